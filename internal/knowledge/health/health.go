// Package health reads whether an object of any kind says that it is well.
//
// It goes by convention, not by kind: conditions with their polarity, fields
// named like a phase or an error, and counts of ready replicas. It passes over
// what is history or switched off on purpose. It has no clock, so it says what
// the object claims and not whether that has gone on too long. An object that
// claims nothing is Unknown, never Healthy.
package health

import (
	"cmp"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// State is what an object says of itself.
type State int

// The states, in the order in which one outweighs another.
const (
	Unknown State = iota
	Healthy
	Waiting
	Failed
	Paused
)

func (s State) String() string {
	return [...]string{"unknown", "healthy", "waiting", "failed", "paused"}[s]
}

// Verdict is a State and the part of the status that shows it.
type Verdict struct {
	State State
	// Signal is the field as a person would quote it: "Ready=False (Creating)".
	Signal  string
	Reason  string
	Message string
	// Since is zero where the status gives no time.
	Since time.Time
	// Final marks a state that will not be left without help, or a finished task.
	Final bool
	// Permanent marks a failure that a rule says cannot heal. Final is only a guess from its words.
	Permanent bool
	// Serving marks trouble in an object that still says it is ready.
	Serving bool
	// Fields are the paths that a rule went by, whose last write is then the onset.
	Fields []string
	// TooCostly names a rule that was stopped at the cost limit, and so was not applied.
	TooCostly string
}

// HasStatus reports whether a controller has written anything of its own into the status.
func HasStatus(o *observation.Object) bool {
	if len(o.Conditions) > 0 {
		return true
	}
	status := o.Get("status")
	// A CRD can give these as defaults.
	return status.IsObject() && status.Raw != "{}" && status.Raw != `{"observedGeneration":-1}`
}

// Read judges an object by its own status.
func Read(o *observation.Object) Verdict {
	if signal := pausedBy(o); signal != "" {
		return Verdict{State: Paused, Signal: signal}
	}
	if o.BuiltIn() && readElsewhere[o.Kind] {
		return readBuiltIn(o)
	}
	status := o.Get("status")
	around := settingOf(o.Get("spec"), status)
	if isReport(o) {
		return readReport(o, around)
	}
	conditions := readConditions(o.Conditions, around)
	fields := readFields(status, conditions, around)
	verdict := conditions.Verdict
	// Replica counts follow from conditions where there are any, and dip in every rollout.
	if verdict.State == Unknown && fields.State <= Healthy {
		verdict = readCounts(o)
	}
	// A task that has succeeded leaves its working conditions false.
	if fields.State == Healthy && fields.Final && verdict.State == Waiting {
		return fields
	}
	if fields.State > verdict.State || fields.State == Healthy && fields.Final && verdict.State == Healthy {
		verdict, fields = fields, verdict
	}
	if verdict.State != Healthy && fields.State >= Waiting {
		verdict.Message = longer(verdict.Message, fields.Message)
		verdict.Since = cmp.Or(verdict.Since, fields.Since)
		verdict.Final = verdict.Final || fields.Final
	}
	if labelled := readLabels(o); verdict.State < Waiting && labelled.State != Unknown {
		verdict = labelled
	}
	if verdict.State == Unknown {
		verdict = readRemarks(status)
	}
	if verdict.State == Waiting || verdict.State == Failed {
		verdict.Message = cmp.Or(verdict.Message, status.Get("message").Str, status.Get("reason").Str)
		verdict.Serving = conditions.serving
		if isPlaceholder(o, verdict) {
			return Verdict{State: Paused, Signal: verdict.Signal}
		}
	}
	return verdict
}

func longer(a, b string) string {
	if len(b) > len(a) {
		return b
	}
	return a
}

// readElsewhere lists the built-in kinds whose status needs more than convention.
var readElsewhere = map[string]bool{
	"Pod": true, "Node": true, "Deployment": true, "ReplicaSet": true, "StatefulSet": true, "DaemonSet": true,
	"Job": true, "CronJob": true, "ReplicationController": true,
	"Service": true, "Namespace": true, "PodDisruptionBudget": true,
	"PersistentVolumeClaim": true, "ResourceQuota": true, "HorizontalPodAutoscaler": true,
}

func readBuiltIn(o *observation.Object) Verdict {
	if o.Pod != nil {
		return readPod(o)
	}
	switch o.Kind {
	case "Node":
		return readConditions([]observation.Condition{o.Condition("Ready")}, setting{}).Verdict
	case "Job":
		return readConditions(o.Conditions, setting{}).Verdict
	case "HorizontalPodAutoscaler":
		return readAutoscaler(o)
	case "PersistentVolumeClaim":
		return readFields(o.Get("status"), reading{}, setting{})
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ReplicationController":
		return readCounts(o)
	}
	return Verdict{}
}

func readPod(o *observation.Object) Verdict {
	signal := "phase " + o.Pod.Phase
	switch ready := o.Condition("Ready"); {
	case o.Pod.Phase == "Succeeded":
		return Verdict{State: Healthy, Signal: signal, Final: true}
	case o.Pod.Phase == "Failed":
		return Verdict{State: Failed, Signal: signal, Reason: o.Pod.Reason, Message: o.Pod.Message, Final: true}
	case ready.True():
		return Verdict{State: Healthy, Since: ready.Since}
	default:
		return Verdict{State: Waiting, Signal: signal, Since: ready.Since}
	}
}

func readAutoscaler(o *observation.Object) Verdict {
	for _, c := range []observation.Condition{o.Condition("AbleToScale"), o.Condition("ScalingActive")} {
		if c.False() && c.Reason != "ScalingDisabled" && !has(c.Reason, "backoff") {
			return verdictOf(c, Failed)
		}
	}
	if len(o.Conditions) == 0 {
		return Verdict{}
	}
	return Verdict{State: Healthy}
}
