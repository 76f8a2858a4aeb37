package kubectl

import (
	"regexp"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
)

// Keys whose value goes to one field, as text, a number or a time.
var (
	textKeys = map[string]string{
		"Name": "metadata.name", "Namespace": "metadata.namespace", "Reason": "status.reason", "Schedule": "spec.schedule",
		"Concurrency Policy": "spec.concurrencyPolicy", "StrategyType": "spec.strategy.type", "Update Strategy": "spec.updateStrategy.type",
		"StorageClass": "spec.storageClassName", "Volume": "spec.volumeName", "Ingress Class": "spec.ingressClassName",
		"External Name": "spec.externalName", "Provisioner": "provisioner", "VolumeBindingMode": "volumeBindingMode",
		"Kubelet Version": "status.nodeInfo.kubeletVersion", "Architecture": "status.nodeInfo.architecture", "PodCIDR": "spec.podCIDR",
		"QoS Class": "status.qosClass", "NominatedNodeName": "status.nominatedNodeName",
	}
	numberKeys = map[string]string{
		"Parallelism": "spec.parallelism", "Completions": "spec.completions", "Backoff Limit": "spec.backoffLimit",
		"Active Deadline Seconds": "spec.activeDeadlineSeconds", "Termination Grace Period": "metadata.deletionGracePeriodSeconds",
		"Desired Number of Nodes Scheduled": "status.desiredNumberScheduled", "Current Number of Nodes Scheduled": "status.currentNumberScheduled",
		"Number of Nodes Scheduled with Up-to-date Pods": "status.updatedNumberScheduled",
		"Min replicas": "spec.minReplicas", "Max replicas": "spec.maxReplicas", "Allowed disruptions": "status.disruptionsAllowed",
		"Min available": "spec.minAvailable", "Max unavailable": "spec.maxUnavailable",
	}
	timeKeys = map[string]string{
		"CreationTimestamp": "metadata.creationTimestamp", "Start Time": "status.startTime", "Completed At": "status.completionTime",
		"Last Schedule Time": "status.lastScheduleTime", "RenewTime": "status.renewTime",
	}
)

// builtInObject reads the output of one of kubectl's own describers.
func builtInObject(kind kinds.Kind, fields []field) tree {
	obj := tree{"apiVersion": kind.APIVersion, "kind": kind.Name}
	pod := podReader{meta: obj, spec: tree{}, status: tree{}}
	inPod, specPath := kind.Name == "Pod", "spec"
	for _, f := range fields {
		switch {
		case f.key == "Volume Claims" || f.key == "Source":
			inPod = false
			pod.closed = true
		case pod.closed:
		case f.key == "Pod Template":
			template := tree{}
			if specPath = "spec.template"; kind.Name == "CronJob" {
				specPath = "spec.jobTemplate.spec.template"
			}
			set(obj, specPath, template)
			inPod, pod.meta, specPath = true, template, specPath+".spec"
		case inPod && pod.read(f):
		default:
			readField(obj, kind, f)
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
	return obj
}

func readField(obj tree, kind kinds.Kind, f field) {
	value := orNothing(f.value)
	switch {
	case textKeys[f.key] != "":
		set(obj, textKeys[f.key], value)
	case numberKeys[f.key] != "":
		set(obj, numberKeys[f.key], number(strings.TrimSuffix(value, "s")))
	case timeKeys[f.key] != "":
		set(obj, timeKeys[f.key], moment(value))
	case readCommon(obj, kind, f):
	case kind.Name == "Node":
		readNode(obj, f)
	case kind.Name == "Service":
		readService(obj, f)
	default:
		readCounts(obj, kind, f)
	}
}

func readMeta(obj tree, f field) bool {
	switch f.key {
	case "Labels":
		set(obj, "metadata.labels", parseLabels(words(f.values())))
	case "Annotations":
		set(obj, "metadata.annotations", pairs(f.values()))
	default:
		return false
	}
	return true
}

func readCommon(obj tree, kind kinds.Kind, f field) bool {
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
	case "Address":
		setLoadBalancer(obj, f.value)
	case "Selector":
		path := "spec.selector.matchLabels"
		if kind.Name == "Service" {
			path = "spec.selector"
		}
		set(obj, path, parseLabels(words(f.values())))
	default:
		return readMeta(obj, f)
	}
	return true
}

var (
	count      = regexp.MustCompile(`(\d+) (\w+)`)
	countPaths = map[string]string{
		"desired": "spec.replicas", "updated": "status.updatedReplicas", "total": "status.replicas", "current": "status.replicas",
		"available": "status.availableReplicas", "unavailable": "status.unavailableReplicas",
	}
	jobCountPaths = map[string]string{
		"Active": "status.active", "Running": "status.active", "Ready": "status.ready", "Succeeded": "status.succeeded", "Failed": "status.failed",
	}
)

// readCounts reads lines such as `3 desired | 3 updated | 3 total`. "Pods
// Status" counts phases, not readiness, and is left alone.
func readCounts(obj tree, kind kinds.Kind, f field) {
	paths := countPaths
	switch {
	case f.key == "Pods Statuses" && kind.Name == "Job":
		paths = jobCountPaths
	case f.key == "Number of Nodes Scheduled with Available Pods":
		set(obj, "status.numberAvailable", number(f.value))
		set(obj, "status.numberReady", number(f.value))
		return
	case f.key != "Replicas":
		return
	}
	for _, m := range count.FindAllStringSubmatch(f.value, -1) {
		if path := paths[m[2]]; path != "" {
			set(obj, path, number(m[1]))
		}
	}
	set(obj, "status.readyReplicas", get(obj, "status.availableReplicas"))
}

// addJobOutcome puts back the condition that ends a Job, which its description leaves out.
func addJobOutcome(v View) {
	if v.Object["kind"] != "Job" || get(v.Object, "status.conditions") != nil {
		return
	}
	var outcome tree
	failed, _ := get(v.Object, "status.failed").(int64)
	if limit, limited := get(v.Object, "spec.backoffLimit").(int64); limited && failed > limit {
		outcome = condition("Failed", "True", "BackoffLimitExceeded", "")
	}
	for _, event := range v.Events {
		if reason := text(event, "reason"); reason == "BackoffLimitExceeded" || reason == "DeadlineExceeded" {
			outcome = condition("Failed", "True", reason, text(event, "message"))
			set(outcome, "lastTransitionTime", event["lastTimestamp"])
		}
	}
	if at := get(v.Object, "status.completionTime"); at != nil {
		outcome = condition("Complete", "True", "", "")
		outcome["lastTransitionTime"] = at
	}
	if outcome != nil {
		add(v.Object, "status.conditions", outcome)
	}
}

func readNode(obj tree, f field) {
	switch f.key {
	case "Unschedulable":
		if f.value == "true" {
			set(obj, "spec.unschedulable", true)
		}
	case "Taints":
		for _, taint := range words(f.values()) {
			if t := parseTaint(taint); t["effect"] != nil {
				add(obj, "spec.taints", t)
			}
		}
	case "Capacity", "Allocatable":
		set(obj, "status."+strings.ToLower(f.key), pairs(f.values()))
	case "Addresses":
		for _, e := range f.body {
			add(obj, "status.addresses", tree{"type": e.key, "address": e.value})
		}
	case "Non-terminated Pods":
		if m := count.FindStringSubmatch(f.value); m != nil {
			set(obj, "status.allocated.pods", m[1])
		}
	}
}

// parseTaint reads key=value:Effect, any part of which may be absent.
func parseTaint(text string) tree {
	pair, effect, _ := strings.Cut(text, ":")
	key, value, _ := strings.Cut(pair, "=")
	taint := tree{}
	set(taint, "key", key)
	set(taint, "value", value)
	set(taint, "effect", effect)
	return taint
}

var describedPort = regexp.MustCompile(`^(?:(\S+)\s+)?(\S+)/(\w+)$`)

func readService(obj tree, f field) {
	m := describedPort.FindStringSubmatch(f.value)
	ports := list(obj, "spec.ports")
	switch {
	case f.key == "Type":
		if set(obj, "spec.type", f.value); f.value == "LoadBalancer" {
			setLoadBalancer(obj, "")
		}
	case f.key == "IP":
		if get(obj, "spec.clusterIP") == nil {
			set(obj, "spec.clusterIP", orNothing(f.value))
		}
	case f.key == "LoadBalancer Ingress":
		setLoadBalancer(obj, f.value)
	case f.key == "Port" && m != nil:
		port := tree{"port": number(m[2]), "protocol": m[3]}
		set(port, "name", orNothing(m[1]))
		add(obj, "spec.ports", port)
	case f.key == "TargetPort" && m != nil && len(ports) > 0:
		port, _ := ports[len(ports)-1].(tree)
		port["targetPort"] = m[2]
		set(port, "targetPort", number(m[2]))
	}
}
