package kubectl

import (
	"cmp"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
)

// Keys whose value goes to one field, as text, a number or a time.
var (
	textKeys = map[string]string{
		"Name": "metadata.name", "Namespace": "metadata.namespace", "Reason": "status.reason",
		"Schedule": "spec.schedule", "Concurrency Policy": "spec.concurrencyPolicy",
		"StrategyType": "spec.strategy.type", "Update Strategy": "spec.updateStrategy.type",
		"StorageClass": "spec.storageClassName", "Volume": "spec.volumeName",
		"Ingress Class": "spec.ingressClassName", "External Name": "spec.externalName", "Provisioner": "provisioner",
		"VolumeBindingMode": "volumeBindingMode", "Kubelet Version": "status.nodeInfo.kubeletVersion",
		"Architecture": "status.nodeInfo.architecture", "PodCIDR": "spec.podCIDR", "QoS Class": "status.qosClass",
		"NominatedNodeName": "status.nominatedNodeName", "ProviderID": "spec.providerID",
		"VolumeMode": "spec.volumeMode", "Reclaim Policy": "spec.persistentVolumeReclaimPolicy",
		"ReclaimPolicy": "reclaimPolicy", "Session Affinity": "spec.sessionAffinity",
		"External Traffic Policy": "spec.externalTrafficPolicy",
		"Internal Traffic Policy": "spec.internalTrafficPolicy", "Controller": "spec.controller",
		"Service Name": "spec.serviceName", "Pod Management Policy": "spec.podManagementPolicy",
		"Time Zone": "spec.timeZone", "Completion Mode": "spec.completionMode",
	}
	numberKeys = map[string]string{
		"Parallelism": "spec.parallelism", "Completions": "spec.completions", "Backoff Limit": "spec.backoffLimit",
		"Active Deadline Seconds":                        "spec.activeDeadlineSeconds",
		"Termination Grace Period":                       "metadata.deletionGracePeriodSeconds",
		"Desired Number of Nodes Scheduled":              "status.desiredNumberScheduled",
		"Current Number of Nodes Scheduled":              "status.currentNumberScheduled",
		"Number of Nodes Scheduled with Up-to-date Pods": "status.updatedNumberScheduled",
		"Min replicas":                                   "spec.minReplicas", "Max replicas": "spec.maxReplicas",
		"Allowed disruptions": "status.disruptionsAllowed", "Current": "status.currentHealthy",
		"Desired": "status.desiredHealthy", "Total": "status.expectedPods",
		"Starting Deadline Seconds": "spec.startingDeadlineSeconds", "MinReadySeconds": "spec.minReadySeconds",
		"Partition": "spec.updateStrategy.rollingUpdate.partition",
	}
	timeKeys = map[string]string{
		"CreationTimestamp": "metadata.creationTimestamp", "Start Time": "status.startTime",
		"Completed At": "status.completionTime", "Last Schedule Time": "status.lastScheduleTime",
	}
)

// description is the output of one of kubectl's own describers, as it is read.
type description struct {
	kind   kinds.Kind
	object tree
	// implied is another object of the same name that the description shows, if any.
	implied tree
	// aside says that the present fields are those of a part, and not the object's own.
	aside bool
}

func (d *description) imply(kind kinds.Kind, namespace string) tree {
	if d.implied == nil {
		d.implied = newObject(kind, namespace, text(d.object, "metadata.name"))
	}
	return d.implied
}

var (
	// fieldReaders get each field of their kind first, and report whether they took it.
	fieldReaders = map[string]func(*description, field) bool{
		"Node": readNode, "Service": readService, "Endpoints": readEndpoints, "EndpointSlice": readEndpointSlice,
		"Ingress": readIngress, "PersistentVolumeClaim": readClaim, "PersistentVolume": readPersistentVolume,
		"StorageClass": readStorageClass, "StatefulSet": readStatefulSet,
	}
	// lineReaders read the parts that have no fixed keys.
	lineReaders = map[string]func(tree, []entry){
		"NetworkPolicy": readNetworkPolicy, "ResourceQuota": readQuota, "LimitRange": readLimitRange,
		"HorizontalPodAutoscaler": readAutoscaler, "PersistentVolume": readVolumeSource,
	}
)

func readBuiltIn(kind kinds.Kind, entries []entry, fields []field) *description {
	obj := tree{"apiVersion": kind.APIVersion, "kind": kind.Name}
	d, own := &description{kind: kind, object: obj}, fieldReaders[kind.Name]
	pod := podReader{meta: obj, spec: tree{}, status: tree{}}
	inPod, specPath := kind.Name == "Pod", "spec"
	for _, f := range fields {
		switch {
		case own != nil && own(d, f):
		case f.key == "Pod Template":
			template := tree{}
			specPath = d.path("spec.template")
			set(obj, specPath, template)
			inPod, pod.meta, specPath = true, template, specPath+".spec"
		case inPod && pod.read(f):
		default:
			d.readField(f)
		}
	}
	if len(pod.spec) > 0 {
		set(obj, specPath, pod.spec)
	}
	if kind.Name == "Pod" {
		for key, value := range pod.status {
			set(obj, "status."+key, value)
		}
	}
	if read := lineReaders[kind.Name]; read != nil {
		read(obj, entries)
	}
	return d
}

var jobPaths = wordSet("spec.template,spec.selector,spec.parallelism,spec.completions,spec.activeDeadlineSeconds")

// path moves the fields of a Job to where a CronJob has them.
func (d *description) path(path string) string {
	if d.kind.Name == "CronJob" && jobPaths[path] {
		return "spec.jobTemplate." + path
	}
	return path
}

func (d *description) readField(f field) {
	obj, value := d.object, orNothing(f.value)
	switch {
	case textKeys[f.key] != "":
		set(obj, textKeys[f.key], value)
	case numberKeys[f.key] != "":
		set(obj, d.path(numberKeys[f.key]), number(strings.TrimSuffix(value, "s")))
	case timeKeys[f.key] != "":
		set(obj, timeKeys[f.key], moment(value))
	case f.key == "Selector":
		set(obj, d.path("spec.selector"), parseSelector(strings.Join(f.values(), ",")))
	case f.key == "Type" && d.kind.Name == "Secret":
		set(obj, "type", value)
	case !readCommon(obj, f):
		readCounts(obj, d.kind, f)
	}
}

func readMeta(obj tree, f field) bool {
	switch f.key {
	case "Labels":
		set(obj, "metadata.labels", cmp.Or(parseLabels(words(f.values())), any(tree{})))
	case "Annotations":
		set(obj, "metadata.annotations", pairs(f.values()))
	default:
		return false
	}
	return true
}

func readCommon(obj tree, f field) bool {
	switch f.key {
	case "Controlled By":
		own(obj, f.value)
	case "Finalizers":
		set(obj, "metadata.finalizers", anyList(words(f.values())))
	case "Conditions":
		set(obj, "status.conditions", describedConditions(f))
	case "Status":
		setPhase(obj, f.value)
	case "Message":
		set(obj, "status.message", strings.Join(f.values(), "\n"))
	case "Suspend":
		set(obj, "spec.suspend", strings.EqualFold(f.value, "true"))
	case "Reference":
		set(obj, "spec.scaleTargetRef", reference(f.value))
	case "Min available":
		set(obj, "spec.minAvailable", numberOrText(f.value))
	case "Max unavailable":
		set(obj, "spec.maxUnavailable", numberOrText(f.value))
	case "NewReplicaSet":
		name, _, _ := strings.Cut(orNothing(f.value), " ")
		set(obj, "status.newReplicaSet", name)
	default:
		return readMeta(obj, f)
	}
	return true
}
