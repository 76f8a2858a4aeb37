package dump

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/nested"
)

// shapes tell a kind by a field that only it has. The first that fits wins.
var shapes = []struct {
	kind   string
	fields []string
}{
	{"Event", []string{"involvedObject", "regarding"}},
	{"Pod", []string{
		"spec.containers", "status.containerStatuses", "status.initContainerStatuses",
		"status.qosClass", "status.podIP",
	}},
	{"CronJob", []string{"spec.jobTemplate"}},
	{"Job", []string{"spec.backoffLimit", "spec.completions"}},
	{"StatefulSet", []string{"spec.podManagementPolicy", "spec.volumeClaimTemplates", "status.updateRevision"}},
	{"DaemonSet", []string{"status.desiredNumberScheduled"}},
	{"Deployment", []string{
		"spec.progressDeadlineSeconds", "spec.strategy.rollingUpdate", "status.unavailableReplicas",
	}},
	{"ReplicaSet", []string{"status.fullyLabeledReplicas", "spec.selector.matchLabels.pod-template-hash"}},
	{"Service", []string{"spec.clusterIP", "spec.sessionAffinity", "spec.externalName"}},
	{"Node", []string{"status.nodeInfo", "status.allocatable", "spec.podCIDR"}},
	{"PersistentVolume", []string{"spec.persistentVolumeReclaimPolicy"}},
	{"PersistentVolumeClaim", []string{"spec.accessModes"}},
	{"Ingress", []string{"spec.ingressClassName", "spec.defaultBackend"}},
	{"HorizontalPodAutoscaler", []string{"spec.maxReplicas"}},
	{"PodDisruptionBudget", []string{"status.disruptionsAllowed"}},
	{"EndpointSlice", []string{"addressType"}},
	{"Endpoints", []string{"subsets"}},
	{"StorageClass", []string{"provisioner"}},
}

// conditionKinds tell a kind by a type of condition.
var conditionKinds = map[string]string{
	"PodScheduled": "Pod", "ContainersReady": "Pod", "MemoryPressure": "Node", "ReplicaFailure": "Deployment",
	"NamespaceContentRemaining": "Namespace", "NamespaceDeletionDiscoveryFailure": "Namespace",
	"NamespaceFinalizersRemaining": "Namespace",
}

// kindByShape infers the kind of an object that does not say.
func kindByShape(obj tree) kinds.Kind {
	for _, shape := range shapes {
		hasField := func(field string) bool { return has(obj, strings.Split(field, ".")...) }
		if slices.ContainsFunc(shape.fields, hasField) {
			return kinds.KindOf(shape.kind)
		}
	}
	for _, condition := range nested.List(obj, "status", "conditions") {
		if kind := conditionKinds[nested.Text(condition, "type")]; kind != "" {
			return kinds.KindOf(kind)
		}
		reason := nested.Text(condition, "reason")
		if reason == "ProgressDeadlineExceeded" || strings.HasPrefix(reason, "MinimumReplicas") {
			return kinds.KindOf("Deployment")
		}
	}
	if slices.Contains(nested.List(obj, "spec", "finalizers"), any("kubernetes")) {
		return kinds.KindOf("Namespace")
	}
	return kindByLink(nested.Text(obj, "metadata", "selfLink"))
}

// kindByLink reads /apis/GROUP/VERSION/[namespaces/NS/]RESOURCE/NAME.
func kindByLink(link string) kinds.Kind {
	parts := strings.Split(link, "/")
	if len(parts) < 5 {
		return kinds.Kind{}
	}
	kind := kinds.KindOf(parts[len(parts)-2])
	if parts[1] == "apis" {
		kind.APIVersion = parts[2] + "/" + parts[3]
	}
	return kind
}

// kindByPath reads pods.json, or pods/NAMESPACE.json as support bundles have it.
func kindByPath(at place) kinds.Kind {
	segments := at.segments()
	stem, _, _ := strings.Cut(at.base(), ".")
	if len(segments) > 2 && segments[len(segments)-3] == "cluster-resources" {
		stem = segments[len(segments)-2]
	}
	kind, _ := kinds.KnownKind(strings.ReplaceAll(stem, "-", ""))
	if !strings.HasSuffix(stem, "s") && !strings.EqualFold(stem, kind.Name) {
		return kinds.Kind{} // a short name, such as app.yaml, proves nothing
	}
	return kind
}

// statusFields are those that people paste without the word status above them.
var statusFields = []string{"conditions", "containerStatuses", "initContainerStatuses"}

// wrapFragment puts the inside of a status back into one.
func wrapFragment(obj tree) tree {
	if has(obj, "metadata") || has(obj, "kind") || has(obj, "status") {
		return obj
	}
	if slices.ContainsFunc(statusFields, func(field string) bool { return len(nested.List(obj, field)) > 0 }) {
		return tree{"status": obj}
	}
	if has(obj, "lastState", "terminated") || has(obj, "state", "waiting") || has(obj, "state", "terminated") {
		return tree{"status": tree{"containerStatuses": []any{obj}}}
	}
	return obj
}

// metadataFields are those that some archives keep beside the kind.
var metadataFields = []string{
	"name", "namespace", "uid", "labels", "annotations", "creationTimestamp", "deletionTimestamp",
	"generation", "ownerReferences", "finalizers",
}

// withMetadata moves the metadataFields under metadata. It leaves a reference alone, which has a kind
// and a name too, but no spec or status.
func withMetadata(obj tree) tree {
	hasLooseName := nested.Text(obj, "name") != "" && !has(obj, "metadata", "name")
	if !hasLooseName || !has(obj, "kind") || !isTree(obj["spec"]) && !isTree(obj["status"]) {
		return obj
	}
	meta := branch(obj, "metadata")
	for _, field := range metadataFields {
		if has(obj, field) && !has(meta, field) {
			meta[field] = obj[field]
			delete(obj, field)
		}
	}
	return obj
}

// isStatus recognises a status, or its inside, that was cut out of an object.
func isStatus(obj tree) bool {
	status, _ := wrapFragment(obj)["status"].(tree)
	hasItems := func(field string) bool { return len(nested.List(status, field)) > 0 }
	return !has(obj, "metadata") && slices.ContainsFunc(statusFields, hasItems)
}

func isCondition(obj tree) bool {
	return nested.Text(obj, "type") != "" && has(obj, "status") && !isTree(obj["status"]) &&
		(has(obj, "reason") || has(obj, "lastTransitionTime"))
}

func isTree(node any) bool {
	fields, _ := node.(tree)
	return len(fields) > 0
}

// isObject tells a Kubernetes object, or a piece of one, from other YAML and JSON.
func isObject(obj tree) bool {
	if has(obj, "metadata", "name") || has(obj, "involvedObject") {
		return true
	}
	hasBody := isTree(obj["spec"]) || isTree(obj["status"])
	return has(obj, "kind") && has(obj, "apiVersion") && (hasBody || isTree(obj["metadata"]) || len(obj) == 2) ||
		hasBody && (kindByShape(obj).Name != "" || has(obj, "status", "conditions"))
}

// neverApplied recognises a manifest: nothing in it was written by an API server.
func neverApplied(obj tree) bool {
	for _, field := range []string{"uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "generation"} {
		if has(obj, "metadata", field) {
			return false
		}
	}
	return !isTree(obj["status"]) && nested.Text(obj, "kind") != "Event"
}
