package kubectl

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
)

// rowReaders put the cells of a row back into the fields that they were printed from.
var rowReaders = map[string]func(tree, row){
	"Pod": podRow, "Deployment": replicatedRow, "StatefulSet": replicatedRow, "ReplicaSet": replicatedRow,
	"ReplicationController": replicatedRow, "MachineSet": replicatedRow, "DaemonSet": daemonSetRow, "Job": jobRow,
	"Node": nodeRow, "Service": serviceRow, "PersistentVolumeClaim": claimRow, "Endpoints": endpointsRow,
	"CronJob": func(obj tree, r row) {
		set(obj, "spec.schedule", r["SCHEDULE"])
		set(obj, "spec.suspend", r["SUSPEND"] == "True")
		set(obj, "status.lastScheduleTime", moment(r["LAST SCHEDULE"]))
	},
	"HorizontalPodAutoscaler": func(obj tree, r row) {
		set(obj, "spec.scaleTargetRef", reference(r["REFERENCE"]))
		setNumbers(obj, r, "MINPODS", "spec.minReplicas", "MAXPODS", "spec.maxReplicas", "REPLICAS", "status.currentReplicas")
	},
	"PodDisruptionBudget": func(obj tree, r row) {
		setNumbers(obj, r, "MIN AVAILABLE", "spec.minAvailable", "MAX UNAVAILABLE", "spec.maxUnavailable", "ALLOWED DISRUPTIONS", "status.disruptionsAllowed")
	},
	"APIService": func(obj tree, r row) {
		if namespace, name, found := strings.Cut(r["SERVICE"], "/"); found {
			set(obj, "spec.service", tree{"namespace": namespace, "name": name})
		}
		customRow(obj, r)
	},
	"StorageClass": func(obj tree, r row) {
		set(obj, "provisioner", r["PROVISIONER"])
		set(obj, "volumeBindingMode", r["VOLUMEBINDINGMODE"])
	},
}

// number reads a whole number. It is nil for anything else.
func number(text string) any {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	return nil
}

// setNumbers takes pairs of a heading and the path that it belongs at.
func setNumbers(obj tree, r row, pairs ...string) {
	for i := 0; i+1 < len(pairs); i += 2 {
		set(obj, pairs[i+1], number(r[pairs[i]]))
	}
}

// reference reads Kind/name. It is nil for anything else.
func reference(text string) any {
	resource, name, found := strings.Cut(text, "/")
	if !found {
		return nil
	}
	kind := kinds.KindOf(resource)
	return tree{"apiVersion": kind.APIVersion, "kind": kind.Name, "name": name}
}

func condition(conditionType, status, reason, message string) tree {
	c := tree{"type": conditionType, "status": status}
	set(c, "reason", reason)
	set(c, "message", message)
	return c
}

func truth(is bool) string {
	if is {
		return "True"
	}
	return "False"
}

func replicatedRow(obj tree, r row) {
	if ready, desired, fraction := strings.Cut(r["READY"], "/"); fraction {
		r["READY"], r["DESIRED"] = ready, desired
	}
	setNumbers(obj, r, "DESIRED", "spec.replicas", "CURRENT", "status.replicas", "READY", "status.readyReplicas",
		"UP-TO-DATE", "status.updatedReplicas", "AVAILABLE", "status.availableReplicas")
	set(obj, "spec.selector.matchLabels", parseLabels(strings.Split(r["SELECTOR"], ",")))
}

func daemonSetRow(obj tree, r row) {
	setNumbers(obj, r, "DESIRED", "status.desiredNumberScheduled", "CURRENT", "status.currentNumberScheduled",
		"READY", "status.numberReady", "UP-TO-DATE", "status.updatedNumberScheduled", "AVAILABLE", "status.numberAvailable")
}

func jobRow(obj tree, r row) {
	succeeded, wanted, _ := strings.Cut(r["COMPLETIONS"], "/")
	set(obj, "status.succeeded", number(succeeded))
	set(obj, "spec.completions", number(wanted))
	switch status := r["STATUS"]; {
	case status == "Failed" || status == "Complete":
		add(obj, "status.conditions", condition(status, "True", "", ""))
	case status == "Suspended":
		set(obj, "spec.suspend", true)
	case status == "" && succeeded == wanted:
		add(obj, "status.conditions", condition("Complete", "True", "", ""))
	}
}

func nodeRow(obj tree, r row) {
	state, _, _ := strings.Cut(r["STATUS"], ",")
	if status := map[string]string{"Ready": "True", "NotReady": "False", "Unknown": "Unknown"}[state]; status != "" {
		add(obj, "status.conditions", condition("Ready", status, "", ""))
	}
	if strings.Contains(r["STATUS"], "SchedulingDisabled") {
		set(obj, "spec.unschedulable", true)
	}
	set(obj, "status.nodeInfo.kubeletVersion", r["VERSION"])
	if r["INTERNAL-IP"] != "" {
		add(obj, "status.addresses", tree{"type": "InternalIP", "address": r["INTERNAL-IP"]})
	}
	labels, _ := get(obj, "metadata.labels").(tree)
	if labels == nil && r["ROLES"] != "" {
		labels = tree{}
		for role := range strings.SplitSeq(r["ROLES"], ",") {
			labels["node-role.kubernetes.io/"+role] = ""
		}
		set(obj, "metadata.labels", labels)
	}
}

var servicePort = regexp.MustCompile(`(\d+)(?::\d+)?/(\w+)`)

func serviceRow(obj tree, r row) {
	set(obj, "spec.type", r["TYPE"])
	set(obj, "spec.clusterIP", r["CLUSTER-IP"])
	set(obj, "spec.selector", parseLabels(strings.Split(r["SELECTOR"], ",")))
	for _, m := range servicePort.FindAllStringSubmatch(r["PORT(S)"], -1) {
		add(obj, "spec.ports", tree{"port": number(m[1]), "protocol": m[2]})
	}
	if r["TYPE"] == "LoadBalancer" {
		setLoadBalancer(obj, r["EXTERNAL-IP"])
	}
}

func setLoadBalancer(obj tree, address string) {
	set(obj, "status.loadBalancer", tree{})
	if first, _, _ := strings.Cut(strings.ReplaceAll(address, " ", ","), ","); first != "" && first != "<pending>" {
		field := "hostname"
		if strings.Trim(first, "0123456789.") == "" || strings.Contains(first, ":") {
			field = "ip"
		}
		add(obj, "status.loadBalancer.ingress", tree{field: first})
	}
}

func claimRow(obj tree, r row) {
	setPhase(obj, r["STATUS"])
	set(obj, "spec.volumeName", r["VOLUME"])
	set(obj, "spec.storageClassName", r["STORAGECLASS"])
}

// setPhase also reads the word that kubectl shows in place of a phase. When the
// deletion began is not shown, so it counts from the moment of the dump.
func setPhase(obj tree, phase string) {
	if rest, terminating := strings.CutPrefix(phase, "Terminating"); terminating {
		set(obj, "metadata.deletionTimestamp", cmp.Or(moment(strings.Trim(strings.TrimPrefix(rest, " (lasts"), " )")), ago(0)))
		if obj["kind"] != "Namespace" {
			return
		}
	}
	set(obj, "status.phase", phase)
}

func endpointsRow(obj tree, r row) {
	var addresses []any
	for _, address := range strings.Split(strings.Fields(r["ENDPOINTS"] + " ,")[0], ",") {
		if colon := strings.LastIndexByte(address, ':'); colon > 0 {
			addresses = append(addresses, tree{"ip": strings.Trim(address[:colon], "[]")})
		}
	}
	if len(addresses) > 0 {
		add(obj, "subsets", tree{"addresses": addresses})
	}
}

// conditionColumns are printed from the condition of the same name.
var conditionColumns = []string{"Ready", "Available", "Synced", "Healthy", "Installed", "Degraded", "Progressing", "Updated", "Updating", "Programmed", "Approved"}

var conditionCell = regexp.MustCompile(`^(True|False|Unknown)(?: \((\w+)\))?$`)

// customRow reads the columns that custom resources commonly print.
func customRow(obj tree, r row) {
	message, reason, phase := r["MESSAGE"], r["REASON"], cmp.Or(r["PHASE"], r["STATE"])
	if strings.Contains(r["STATUS"], " ") {
		message = cmp.Or(message, r["STATUS"])
	} else {
		phase = cmp.Or(phase, r["STATUS"])
	}
	explained := false
	for _, conditionType := range conditionColumns {
		m := conditionCell.FindStringSubmatch(r[strings.ToUpper(conditionType)])
		if m == nil {
			continue
		}
		c := condition(conditionType, m[1], m[2], "")
		// The one message of a row is that of the first condition which is amiss.
		if bad := m[1] == "True" == (conditionType == "Degraded"); bad && !explained && conditionType != "Progressing" && conditionType != "Updating" {
			c, explained = condition(conditionType, m[1], cmp.Or(m[2], reason), message), true
		}
		if conditionType == "Available" {
			set(c, "lastTransitionTime", moment(r["SINCE"]))
		}
		add(obj, "status.conditions", c)
	}
	if !explained {
		set(obj, "status.message", message)
	}
	setPhase(obj, phase)
	set(obj, "status.sync.status", r["SYNC STATUS"])
	set(obj, "status.health.status", r["HEALTH STATUS"])
	if r["SUSPENDED"] == "True" {
		set(obj, "spec.suspend", true)
	}
}

var operatorCondition = regexp.MustCompile(`(?m)Cluster operator ([-a-z0-9]+) (Available|Progressing|Degraded) is (True|False|Unknown) with (\w*): ?(.*?)"?\s*$`)

// OperatorViews reads the conditions of ClusterOperators that openshift-install
// prints when it gives up.
func OperatorViews(log string) []View {
	if !strings.Contains(log, "Cluster operator ") {
		return nil
	}
	var views []View
	for _, m := range operatorCondition.FindAllStringSubmatch(log, -1) {
		obj := newObject(kinds.KindOf("ClusterOperator"), "", m[1])
		add(obj, "status.conditions", condition(m[2], m[3], m[4], strings.ReplaceAll(m[5], `\"`, `"`)))
		views = append(views, View{Rank: Fragment, Object: obj})
	}
	return views
}
