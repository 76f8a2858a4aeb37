package slim

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

const (
	maxMessage     = 4096
	maxAnnotation  = 256
	maxConditions  = 64
	lastAppliedKey = "kubectl.kubernetes.io/last-applied-configuration"
)

func (p *Slimmer) object(ref observation.Ref, obj tree) *observation.Object {
	meta := nested.Map(obj, "metadata")
	o := &observation.Object{
		Ref:          ref,
		UID:          nested.Text(meta, "uid"),
		GenerateName: nested.Text(meta, "generateName"),
		Generation:   nested.Number(meta, "generation"),
		Created:      nested.Time(meta, "creationTimestamp"),
		Deleting:     nested.Time(meta, "deletionTimestamp"),
		Labels:       observation.PairsOf(textMap(nested.Map(meta, "labels"))),
		Annotations:  p.annotations(textMap(nested.Map(meta, "annotations"))),
		Owners:       ownersOf(ref, meta),
		Managers:     managers(nested.List(meta, "managedFields")),
		Conditions:   p.conditions(obj),
		Body:         p.body(ref, obj),
	}
	for _, finalizer := range nested.List(meta, "finalizers") {
		o.Finalizers = append(o.Finalizers, nested.Text(finalizer))
	}
	if path := templatePath(ref); path != nil {
		o.Template = p.template(nested.Child(obj, path...))
	}
	o.Drift = p.drift(o, obj)
	return o
}

func ownersOf(ref observation.Ref, meta tree) (owners []observation.Ref) {
	for _, owner := range nested.List(meta, "ownerReferences") {
		owners = withOwner(owners, nested.Child(owner, "controller") == true, observation.Ref{
			APIVersion: nested.Text(owner, "apiVersion"), Kind: nested.Text(owner, "kind"),
			Namespace: ref.Namespace, Name: nested.Text(owner, "name"),
		})
	}
	return owners
}

func withOwner(owners []observation.Ref, controller bool, owner observation.Ref) []observation.Ref {
	if controller {
		return append([]observation.Ref{owner}, owners...)
	}
	return append(owners, owner)
}

func templatePath(ref observation.Ref) []string {
	if !ref.BuiltIn() {
		return nil
	}
	switch ref.Kind {
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "ReplicationController":
		return []string{"spec", "template"}
	case "CronJob":
		return []string{"spec", "jobTemplate", "spec", "template"}
	case "ControllerRevision":
		return []string{"data", "spec", "template"}
	}
	return nil
}

func textMap(node tree) map[string]string {
	texts := map[string]string{}
	for key := range node {
		texts[key] = nested.Text(node, key)
	}
	return texts
}

// annotations keeps the short ones. Long ones and JSON hold copies of objects, Secrets among them.
func (p *Slimmer) annotations(all map[string]string) observation.Pairs {
	kept := map[string]string{}
	for key, value := range all {
		isCopy := len(value) > maxAnnotation || strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[")
		if !isCopy && key != endpointsTriggerKey && !ofPodNetwork(key) {
			kept[key] = annotation(p.redactor, key, value)
		}
	}
	return observation.PairsOf(kept)
}

func annotation(redactor *redact.Redactor, key, value string) string {
	if strings.HasPrefix(key, "rootspan.io/") {
		return redactor.Text(value)
	}
	return redactor.Value(redact.Root(redact.Custom).Field(key, redact.Siblings{}), value)
}

// ofPodNetwork picks the annotations in which network plugins note each pod's own address.
// They would keep sibling pods from sharing their annotations.
func ofPodNetwork(key string) bool {
	switch key {
	case "cni.projectcalico.org/podIP", "cni.projectcalico.org/podIPs", "cni.projectcalico.org/containerID",
		"ovn.kubernetes.io/ip_address", "ovn.kubernetes.io/mac_address":
		return true
	}
	return false
}

func managers(entries []any) []observation.Manager {
	var found []observation.Manager
	for _, entry := range entries {
		found = append(found, observation.Manager{
			Name:        nested.Text(entry, "manager"),
			Subresource: nested.Text(entry, "subresource"),
			Time:        nested.Time(entry, "time"),
		})
	}
	return found
}

func (p *Slimmer) conditions(obj tree) []observation.Condition {
	entries := nested.List(obj, "status", "conditions")
	// autoscaling/v1 has no field for them.
	text := nested.Text(obj, "metadata", "annotations", "autoscaling.alpha.kubernetes.io/conditions")
	if entries == nil && text != "" {
		if json.Unmarshal([]byte(text), &entries) != nil {
			return nil
		}
	}
	var found []observation.Condition
	for _, entry := range entries[max(0, len(entries)-maxConditions):] {
		if nested.Text(entry, "type") == "" {
			continue
		}
		found = append(found, observation.Condition{
			Type:    nested.Text(entry, "type"),
			Status:  conditionStatus(nested.Text(entry, "status")),
			Reason:  p.message(nested.Text(entry, "reason")),
			Message: p.message(nested.Text(entry, "message")),
			Since:   cmp.Or(nested.Time(entry, "lastTransitionTime"), nested.Time(entry, "lastUpdateTime")),
		})
	}
	return found
}

func conditionStatus(status string) string {
	for _, proper := range []string{"True", "False", "Unknown"} {
		if strings.EqualFold(status, proper) {
			return proper
		}
	}
	return status
}

func (p *Slimmer) message(text string) string {
	return cut(p.redactor.Text(text), maxMessage)
}
