package kubectl

import (
	"regexp"
	"strings"
)

// Generated names end in characters that cannot spell a word.
const safe = `[bcdfghjklmnpqrstvwxz2456789]`

var (
	deploymentPod = regexp.MustCompile(`^(.+-(` + safe + `{8,10}|[0-9a-f]{9,10}))-[a-z0-9]{5}$`)
	replicaSet    = regexp.MustCompile(`^(.+)-(` + safe + `{8,10})$`)
	cronJobPod    = regexp.MustCompile(`^(.+-\d{8})-` + safe + `{5}$`)
	generatedPod  = regexp.MustCompile(`^(.+)-(?:` + safe + `{5}|\d+)$`)
)

// Siblings remembers what is known of each set of pods with a common name.
type Siblings map[string]tree

// Complete adds to a merged view what follows from its name and from its
// siblings: its owner, and the names of its containers.
func (s Siblings) Complete(obj map[string]any) {
	name := text(obj, "metadata.name")
	switch obj["kind"] {
	case "ReplicaSet":
		if m := replicaSet.FindStringSubmatch(name); m != nil {
			own(obj, "Deployment/"+m[1])
			label(obj, "pod-template-hash", m[2])
		}
	case "Deployment", "StatefulSet", "DaemonSet", "Job":
		s.remember(obj)
	case "Pod":
		ownByName(obj, name)
		if m := generatedPod.FindStringSubmatch(name); m != nil {
			s.share(text(obj, "metadata.namespace")+"/"+m[1], obj)
		}
		nameStatuses(obj, "spec.containers", "status.containerStatuses")
		nameStatuses(obj, "spec.initContainers", "status.initContainerStatuses")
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
	} else if m := deploymentPod.FindStringSubmatch(name); m != nil {
		own(pod, "ReplicaSet/"+m[1])
		label(pod, "pod-template-hash", m[2])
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
func (s Siblings) remember(workload tree) {
	pod := tree{}
	for _, path := range []string{"spec.containers", "spec.initContainers"} {
		for _, container := range list(workload, "spec.template."+path) {
			add(pod, path, tree{"name": text(container, "name")})
		}
	}
	if workload["kind"] != "Deployment" {
		own(pod, text(workload, "kind")+"/"+text(workload, "metadata.name"))
	}
	if key := text(workload, "metadata.namespace") + "/" + text(workload, "metadata.name"); s[key] == nil {
		s[key] = pod
	}
}

func (s Siblings) share(prefix string, pod tree) {
	if get(pod, "spec.containers") != nil {
		if get(pod, "metadata.ownerReferences") != nil {
			s[prefix] = pod
		}
		return
	}
	if s[prefix] == nil {
		prefix = strings.TrimSuffix(prefix, "-"+text(pod, "metadata.labels.pod-template-hash"))
	}
	for _, path := range []string{"spec.containers", "spec.initContainers", "metadata.ownerReferences"} {
		if get(pod, path) == nil {
			set(pod, path, get(s[prefix], path))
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
