package kubectl

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// knownKeys are the keys that kubectl's own describers print. Knowing them is
// what lets a description be read with no indentation.
var knownKeys = wordSet(`Name,Namespace,Labels,Annotations,
	CreationTimestamp,Finalizers,Controlled By,Selector,Conditions,Events,
	Priority,Priority Class Name,Runtime Class Name,Service Account,
	Node,Start Time,Status,Termination Grace Period,Reason,Message,
	SeccompProfile,IP,IPs,NominatedNodeName,Resources,Init Containers,
	Containers,Ephemeral Containers,Readiness Gates,Volumes,QoS Class,
	Node-Selectors,Tolerations,Topology Spread Constraints,
	Container ID,Image,Image ID,Port,Ports,Host Port,Host Ports,Command,
	Args,State,Last State,Exit Code,Signal,Started,Finished,Ready,
	Restart Count,Limits,Requests,Liveness,Readiness,Startup,Environment Variables from,Environment,Mounts,Devices,
	Type,ClaimName,SecretName,Path,Optional,SizeLimit,Driver,
	Replicas,StrategyType,MinReadySeconds,RollingUpdateStrategy,
	Pod Template,OldReplicaSets,NewReplicaSet,Pods Status,Update Strategy,
	Volume Claims,Node-Selector,Desired Number of Nodes Scheduled,Current Number of Nodes Scheduled,
	Number of Nodes Scheduled with Up-to-date Pods,
	Number of Nodes Scheduled with Available Pods,Number of Nodes Misscheduled,
	Parallelism,Completions,Completion Mode,Suspend,Backoff Limit,
	Completed At,Duration,Active Deadline Seconds,Pods Statuses,
	Schedule,Concurrency Policy,Last Schedule Time,Active Jobs,
	Roles,Taints,Unschedulable,Lease,RenewTime,Addresses,Capacity,
	Allocatable,System Info,Kubelet Version,Architecture,PodCIDR,PodCIDRs,
	ProviderID,Non-terminated Pods,Allocated resources,
	StorageClass,Volume,Access Modes,VolumeMode,Used By,Mounted By,Claim,Reclaim Policy,Source,
	IP Family Policy,IP Families,LoadBalancer Ingress,TargetPort,NodePort,Endpoints,Session Affinity,External Name,
	Ingress Class,Address,Default backend,TLS,Rules,IsDefaultClass,Provisioner,VolumeBindingMode,
	Reference,Metrics,Min replicas,Max replicas,Min available,Max unavailable,
	Allowed disruptions,Subsets,Image pull secrets,AddressType,
	HolderIdentity,External IPs,AppProtocol,External Traffic Policy,
	Internal Traffic Policy,NotReadyAddresses,- Addresses,TargetRef,NodeName,
	Created on,PodSelector,Policy Types,Scopes,Node Affinity,DataSource,
	Parameters,AllowVolumeExpansion,MountOptions,ReclaimPolicy,Controller,
	Service Name,Pod Management Policy,Partition,Time Zone,
	Starting Deadline Seconds,Current,Desired,Total,ConfigMapName`)

// freeText are the keys under which a line may look like a key and be none.
var freeText = wordSet("Command,Args,Message,Environment,Annotations")

// Keys for the lines that name a container or a volume.
const (
	containerKey = "<container>"
	volumeKey    = "<volume>"
)

// field is a known key, with its value and the lines under it.
type field struct {
	entry
	body []entry
}

// values are the value and the lines under it.
func (f field) values() []string {
	var values []string
	if value := orNothing(f.value); value != "" {
		values = append(values, value)
	}
	for _, e := range f.body {
		values = append(values, e.text)
	}
	return values
}

// group gathers entries under the known keys.
func group(entries []entry) []field {
	var fields []field
	for i, e := range entries {
		last := len(fields) - 1
		inFreeText := last >= 0 && freeText[fields[last].key]
		nested := inFreeText && e.indent > fields[last].indent && (last > 0 || e.indent > 1)
		next := ""
		if i+1 < len(entries) && e.value == "" && kinds.IsName(e.key) {
			next = entries[i+1].key
		}
		switch {
		case !nested && (next == "Container ID" || next == "Image"):
			fields = append(fields, field{entry: entry{key: containerKey, value: e.key}})
		case !nested && next == "Type":
			fields = append(fields, field{entry: entry{key: volumeKey, value: e.key}})
		case !nested && (knownKeys[e.key] || e.text == "Spec:"):
			fields = append(fields, field{entry: e})
		case last >= 0:
			fields[last].body = append(fields[last].body, e)
		}
	}
	return fields
}

// kindKeys tell a kind by a key that only its description has. The first that fits wins.
var kindKeys = []struct{ key, kind string }{
	{"Schedule", "CronJob"}, {"Parallelism", "Job"}, {"Pods Statuses", "Job"}, {"StrategyType", "Deployment"},
	{"NewReplicaSet", "Deployment"}, {"Desired Number of Nodes Scheduled", "DaemonSet"},
	{"Update Strategy", "StatefulSet"}, {"Volume Claims", "StatefulSet"}, {"Pods Status", "ReplicaSet"},
	{"Unschedulable", "Node"}, {"Roles", "Node"}, {"Allocatable", "Node"}, {"Reclaim Policy", "PersistentVolume"},
	{"VolumeMode", "PersistentVolumeClaim"}, {"Used By", "PersistentVolumeClaim"}, {"Session Affinity", "Service"},
	{"TargetPort", "Service"}, {"Rules", "Ingress"}, {"Provisioner", "StorageClass"},
	{"Min replicas", "HorizontalPodAutoscaler"}, {"Allowed disruptions", "PodDisruptionBudget"},
	{"Subsets", "Endpoints"}, {"Image pull secrets", "ServiceAccount"}, {"AddressType", "EndpointSlice"},
	{"PodSelector", "NetworkPolicy"}, {"Containers", "Pod"}, {"Init Containers", "Pod"}, {"Node", "Pod"},
	{"Container ID", "Pod"}, {"Restart Count", "Pod"}, {"Last State", "Pod"},
}

func kindByFields(fields []field) kinds.Kind {
	for _, sign := range kindKeys {
		if slices.ContainsFunc(fields, func(f field) bool { return f.key == sign.key }) {
			return kinds.KindOf(sign.kind)
		}
	}
	hasLine := func(form *regex.Regexp) bool {
		return slices.ContainsFunc(fields, func(f field) bool {
			return slices.ContainsFunc(f.body, func(e entry) bool { return form.MatchString(e.text) })
		})
	}
	switch {
	case hasLine(quotaHeader):
		return kinds.KindOf("ResourceQuota")
	case hasLine(limitHeader):
		return kinds.KindOf("LimitRange")
	case len(fields) > 0 && fields[0].key == "State":
		return kinds.KindOf("Pod")
	case len(fields) > 3 && fields[1].key == "Labels" && fields[3].key == "Status" &&
		(fields[3].value == "Active" || fields[3].value == "Terminating"):
		return kinds.KindOf("Namespace")
	}
	return kinds.Kind{}
}

// dataKind tells apart the two kinds whose descriptions have a Data section.
func dataKind(fields []field) kinds.Kind {
	if slices.ContainsFunc(fields, func(f field) bool { return f.key == "Type" }) {
		return kinds.KindOf("Secret")
	}
	return kinds.KindOf("ConfigMap")
}

const datePattern = `[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} [\d:]{8} [-+]\d{4}`

// conditionRow matches Type and Status, then any of two times, a reason and a message.
var conditionRow = regex.New(`^(\S+)\s+(True|False|Unknown)(?:\s+(` + datePattern + `))?(?:\s+(` + datePattern + `))?` +
	`(?:\s+([A-Z]\w+|<none>))?(?:\s+(.*))?$`)

func describedConditions(f field) any {
	var conditions []any
	for _, e := range f.body {
		m := conditionRow.FindStringSubmatch(e.text)
		if m == nil {
			continue
		}
		c := condition(m[1], m[2], orNothing(m[5]), m[6])
		if m[4] == "" {
			m[3], m[4] = "", m[3]
		}
		set(c, "lastHeartbeatTime", moment(m[3]))
		set(c, "lastTransitionTime", moment(m[4]))
		conditions = append(conditions, c)
	}
	if conditions == nil {
		return nil
	}
	return conditions
}

// pairs reads lines of `key: value`. It is nil where there are none.
func pairs(lines []string) any {
	found := tree{}
	for _, line := range lines {
		key, value, ok := strings.Cut(strings.Replace(line, ":\t", ": ", 1), ": ")
		if ok && !strings.ContainsAny(key, " {\"") {
			found[key] = strings.TrimSpace(value)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found
}

// words splits values at spaces and commas.
func words(values []string) []string {
	isSeparator := func(r rune) bool { return r == ' ' || r == ',' || r == '[' || r == ']' }
	return strings.FieldsFunc(strings.Join(values, " "), isSeparator)
}

func anyList(items []string) any {
	if len(items) == 0 {
		return nil
	}
	converted := make([]any, len(items))
	for i, item := range items {
		converted[i] = item
	}
	return converted
}
