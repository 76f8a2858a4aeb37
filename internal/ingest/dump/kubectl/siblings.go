package kubectl

import (
	"cmp"
	"maps"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Generated names end in characters that cannot spell a word.
const safe = `[bcdfghjklmnpqrstvwxz2456789]`

var (
	replicaSet   = regex.New(`^(.+)-(` + safe + `{8,10})$`)
	cronJobPod   = regex.New(`^(.+-\d{8})-` + safe + `{5}$`)
	scheduledJob = regex.New(`^(.+)-\d{8}$`)
	generatedPod = regex.New(`^(.+)-(?:` + safe + `{5}|\d+)$`)
)

// Siblings remembers what the views so far tell of those to come. Its zero value is ready.
type Siblings struct {
	// specs and labels are those of each set of pods with a common name.
	specs, labels map[string]tree
	// ready has the readiness of pods by namespace and address.
	ready map[string]bool
	// portNames has the names of ports by namespace, address and protocol.
	portNames map[string]any
	cronJobs  map[string]bool
	// Unlabelled has the namespaces with a pod whose labels nothing shows.
	Unlabelled map[string]bool
}

// Complete adds to a merged view what follows from its name and from its
// siblings: its owner, its labels and the names of its containers.
func (s *Siblings) Complete(obj map[string]any) {
	if s.specs == nil {
		s.specs, s.labels, s.portNames = map[string]tree{}, map[string]tree{}, map[string]any{}
		s.ready, s.cronJobs, s.Unlabelled = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	name := text(obj, "metadata.name")
	switch obj["kind"] {
	case "Endpoints":
		s.rememberPortNames(obj)
	case "EndpointSlice":
		s.completeSlice(obj)
	case "ReplicaSet":
		s.rememberLabels(obj, name)
		if m := replicaSet.FindStringSubmatch(name); m != nil {
			own(obj, "Deployment/"+m[1])
			label(obj, "pod-template-hash", m[2])
		}
	case "CronJob":
		s.cronJobs[inNamespace(obj, name)] = true
	case "Deployment", "StatefulSet", "DaemonSet", "Job":
		m := scheduledJob.FindStringSubmatch(name)
		if m != nil && obj["kind"] == "Job" && s.cronJobs[inNamespace(obj, m[1])] {
			own(obj, "CronJob/"+m[1])
		}
		s.remember(obj)
		s.rememberLabels(obj, cmp.Or(text(obj, "status.newReplicaSet"), name))
	case "Pod":
		s.shareLabels(obj)
		s.rememberReadiness(obj)
		s.namePorts(obj)
		ownByName(obj, name)
		if m := generatedPod.FindStringSubmatch(name); m != nil {
			s.share(text(obj, "metadata.namespace")+"/"+m[1], obj)
		}
		nameStatuses(obj, "spec.containers", "status.containerStatuses")
		nameStatuses(obj, "spec.initContainers", "status.initContainerStatuses")
	}
}

func inNamespace(obj tree, name string) string { return text(obj, "metadata.namespace") + "/" + name }

// rememberLabels keeps a template's labels under the name that its pods start with.
func (s *Siblings) rememberLabels(workload tree, prefix string) {
	if labels, shown := get(workload, "spec.template.metadata.labels").(tree); shown {
		s.labels[inNamespace(workload, prefix)] = labels
	}
}

// shareLabels gives a pod that shows no labels those of its template, or of another pod of its ReplicaSet.
func (s *Siblings) shareLabels(pod tree) {
	name, prefix := text(pod, "metadata.name"), ""
	if m := generatedPod.FindStringSubmatch(name); m != nil {
		prefix = inNamespace(pod, m[1])
	}
	switch labels, shown := get(pod, "metadata.labels").(tree); {
	case shown && labels["pod-template-hash"] != nil && prefix != "" && s.labels[prefix] == nil:
		s.labels[prefix] = labels
	case shown:
	case s.labels[prefix] != nil:
		set(pod, "metadata.labels", maps.Clone(s.labels[prefix]))
		if text(last(s.specs[prefix], "metadata.ownerReferences"), "kind") == "StatefulSet" {
			put(pod, "metadata.labels", "statefulset.kubernetes.io/pod-name", name)
		}
	default:
		s.Unlabelled[text(pod, "metadata.namespace")] = true
	}
}

func ownByName(pod tree, name string) {
	labels, _ := get(pod, "metadata.labels").(tree)
	job, _ := labels["job-name"].(string)
	if m := cronJobPod.FindStringSubmatch(name); m != nil && job == "" {
		job = m[1]
	}
	if job != "" {
		own(pod, "Job/"+job)
	} else if replicaSet, hash := kinds.ReplicaSetOf(name); hash != "" {
		own(pod, "ReplicaSet/"+replicaSet)
		label(pod, "pod-template-hash", hash)
	}
}

func own(obj tree, owner string) {
	if ref, ok := reference(owner).(tree); ok && get(obj, "metadata.ownerReferences") == nil {
		ref["controller"] = true
		add(obj, "metadata.ownerReferences", ref)
	}
}

func label(obj tree, key, value string) {
	if get(obj, "metadata.labels."+key) == nil {
		set(obj, "metadata.labels."+key, value)
	}
}

// remember keeps what a workload tells of its pods. An old pod may run another
// image or command, so of the containers only the names are kept.
func (s *Siblings) remember(workload tree) {
	pod := tree{}
	for _, path := range []string{"spec.containers", "spec.initContainers"} {
		for _, container := range list(workload, "spec.template."+path) {
			add(pod, path, tree{"name": text(container, "name")})
		}
	}
	if workload["kind"] != "Deployment" {
		own(pod, text(workload, "kind")+"/"+text(workload, "metadata.name"))
	}
	if key := text(workload, "metadata.namespace") + "/" + text(workload, "metadata.name"); s.specs[key] == nil {
		s.specs[key] = pod
	}
}

func (s *Siblings) share(prefix string, pod tree) {
	if get(pod, "spec.containers") != nil {
		if get(pod, "metadata.ownerReferences") != nil {
			s.specs[prefix] = pod
		}
		return
	}
	if s.specs[prefix] == nil {
		prefix = strings.TrimSuffix(prefix, "-"+text(pod, "metadata.labels.pod-template-hash"))
	}
	for _, path := range []string{"spec.containers", "spec.initContainers", "metadata.ownerReferences"} {
		if get(pod, path) == nil {
			set(pod, path, get(s.specs[prefix], path))
		}
	}
}

// nameStatuses names a row's container, where the pod has only one.
func nameStatuses(pod tree, containers, statuses string) {
	if specs, rows := list(pod, containers), list(pod, statuses); len(specs) == 1 && len(rows) == 1 {
		if status, ok := rows[0].(tree); ok && text(status, "name") == "" {
			status["name"] = text(specs[0], "name")
		}
	}
}
