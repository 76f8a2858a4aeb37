package kubectl

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// rowReaders put the cells of a row back into the fields that they were printed from.
var rowReaders = map[string]func(tree, row){
	"Pod": podRow, "Deployment": replicatedRow, "StatefulSet": replicatedRow, "ReplicaSet": replicatedRow,
	"ReplicationController": replicatedRow, "MachineSet": replicatedRow, "DaemonSet": daemonSetRow, "Job": jobRow,
	"Node": nodeRow, "Service": serviceRow,
	"PersistentVolumeClaim": claimRow, "PersistentVolume": volumeRow, "StorageClass": storageClassRow,
	"Endpoints": endpointsRow, "EndpointSlice": endpointSliceRow, "Ingress": ingressRow, "NetworkPolicy": policyRow,
	"ResourceQuota": quotaRow, "HorizontalPodAutoscaler": autoscalerRow, "CronJob": cronJobRow,
	"Lease":        func(obj tree, r row) { set(obj, "spec.holderIdentity", r["HOLDER"]) },
	"Secret":       func(obj tree, r row) { set(obj, "type", r["TYPE"]) },
	"IngressClass": func(obj tree, r row) { set(obj, "spec.controller", r["CONTROLLER"]) },
	"PodDisruptionBudget": func(obj tree, r row) {
		set(obj, "spec.minAvailable", numberOrText(strings.TrimPrefix(r["MIN AVAILABLE"], "N/A")))
		set(obj, "spec.maxUnavailable", numberOrText(strings.TrimPrefix(r["MAX UNAVAILABLE"], "N/A")))
		set(obj, "status.disruptionsAllowed", number(r["ALLOWED DISRUPTIONS"]))
	},
	"APIService": func(obj tree, r row) {
		if namespace, name, found := strings.Cut(r["SERVICE"], "/"); found {
			set(obj, "spec.service", tree{"namespace": namespace, "name": name})
		}
		customRow(obj, r)
	},
}

// number reads a whole number. It is nil for anything else.
func number(text string) any {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	return nil
}

// numberOrText reads a field that may be either, such as a port.
func numberOrText(text string) any { return cmp.Or(number(text), any(text)) }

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
	workloadColumns(obj, "spec", r)
}

// workloadColumns reads what -o wide adds to the row of any workload.
func workloadColumns(obj tree, spec string, r row) {
	set(obj, spec+".selector", parseSelector(r["SELECTOR"]))
	if names, images := words([]string{r["CONTAINERS"]}), words([]string{r["IMAGES"]}); len(names) == len(images) {
		for i, name := range names {
			add(obj, spec+".template.spec.containers", tree{"name": name, "image": images[i]})
		}
	}
}

func cronJobRow(obj tree, r row) {
	set(obj, "spec.schedule", r["SCHEDULE"])
	set(obj, "spec.timeZone", r["TIMEZONE"])
	set(obj, "spec.suspend", r["SUSPEND"] == "True")
	set(obj, "status.lastScheduleTime", moment(r["LAST SCHEDULE"]))
	workloadColumns(obj, "spec.jobTemplate.spec", r)
}

func daemonSetRow(obj tree, r row) {
	setNumbers(obj, r, "DESIRED", "status.desiredNumberScheduled", "CURRENT", "status.currentNumberScheduled",
		"READY", "status.numberReady", "UP-TO-DATE", "status.updatedNumberScheduled",
		"AVAILABLE", "status.numberAvailable")
	set(obj, "spec.template.spec.nodeSelector", parseLabels(strings.Split(r["NODE SELECTOR"], ",")))
	workloadColumns(obj, "spec", r)
}

func jobRow(obj tree, r row) {
	succeeded, wanted, _ := strings.Cut(r["COMPLETIONS"], "/")
	set(obj, "status.succeeded", number(succeeded))
	set(obj, "spec.completions", number(wanted))
	workloadColumns(obj, "spec", r)
	switch status := r["STATUS"]; {
	case status == "Failed" || status == "Complete":
		add(obj, "status.conditions", condition(status, "True", "", ""))
	case status == "Suspended":
		set(obj, "spec.suspend", true)
	case status == "" && succeeded == wanted:
		add(obj, "status.conditions", condition("Complete", "True", "", ""))
	}
}

// setPhase also reads the word that kubectl shows in place of a phase. When the
// deletion began is not shown, so it counts from the moment of the dump.
func setPhase(obj tree, phase string) {
	if rest, terminating := strings.CutPrefix(phase, "Terminating"); terminating {
		since := moment(strings.Trim(strings.TrimPrefix(rest, " (lasts"), " )"))
		set(obj, "metadata.deletionTimestamp", cmp.Or(since, ago(0)))
		if obj["kind"] != "Namespace" {
			return
		}
	}
	set(obj, "status.phase", phase)
}

// conditionColumns are printed from the condition of the same name.
var conditionColumns = []string{
	"Ready", "Available", "Synced", "Healthy", "Installed", "Degraded", "Progressing", "Updated", "Updating",
	"Programmed", "Approved",
}

var conditionCell = regex.New(`^(True|False|Unknown)(?: \((\w+)\))?$`)

// customRow reads the columns that custom resources commonly print.
func customRow(obj tree, r row) {
	message, reason, phase := r["MESSAGE"], r["REASON"], cmp.Or(r["PHASE"], r["STATE"])
	if strings.Contains(r["STATUS"], " ") {
		message = cmp.Or(message, r["STATUS"])
	} else {
		phase = cmp.Or(phase, r["STATUS"])
	}
	if strings.Contains(reason, " ") {
		message, reason = cmp.Or(message, reason), ""
	}
	explained := false
	for _, conditionType := range conditionColumns {
		m := conditionCell.FindStringSubmatch(r[strings.ToUpper(conditionType)])
		if m == nil {
			continue
		}
		c := condition(conditionType, m[1], m[2], "")
		// The one message of a row is that of the first condition which is amiss.
		bad := m[1] == "True" == (conditionType == "Degraded")
		if bad && !explained && conditionType != "Progressing" && conditionType != "Updating" {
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

var operatorCondition = regex.New(`(?m)Cluster operator ([-a-z0-9]+) (Available|Progressing|Degraded) ` +
	`is (True|False|Unknown) with (\w*): ?(.*?)"?\s*$`)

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
