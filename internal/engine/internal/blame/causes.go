package blame

import (
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// These are the kinds of cause that the table speaks of.

func isAny(h *Hypothesis) bool     { return !h.Cause.Advisory }
func isFault(h *Hypothesis) bool   { return isAny(h) && (!h.Cause.IsLoop() || h.Symptom.Relayed) }
func isLoop(h *Hypothesis) bool    { return h.Cause.IsLoop() }
func isOverdue(h *Hypothesis) bool { return h.Cause.Overdue }
func isSilent(h *Hypothesis) bool  { return silent(h.Cause) }
func rollsBack(h *Hypothesis) bool { return h.Cause.Is(finding.RollbackLoop) }
func hasPods(h *Hypothesis) bool   { return isAny(h) && len(h.Cause.Pods) > 0 }
func isRunning(h *Hypothesis) bool {
	return isFault(h) && h.Cause.Stage != finding.Scheduling && !serves(h.Cause)
}

func causeIs(cause diagnosis.Cause) func(*Hypothesis) bool {
	return func(h *Hypothesis) bool { return isAny(h) && h.Cause.Is(cause) }
}

func isConfirmed(h *Hypothesis) bool { return isAny(h) && !h.Cause.InGracePeriod && !h.Cause.Relayed }

// explainsStatus reports whether a fault of an object's pods can explain what its status says. Pods that only wait do
// not explain a missed deadline.
func explainsStatus(h *Hypothesis) bool {
	return isAny(h) && !h.Cause.Relayed && (!h.Symptom.Overdue || !silent(h.Cause))
}

func isOwnLoop(h *Hypothesis) bool {
	return h.Cause.IsLoop() && !h.Cause.Relayed && h.Cause.Severity != diagnosis.Info &&
		(!h.Symptom.IsLoop() || finding.Compare(h.Cause, h.Symptom) < 0)
}

// stopsServing leaves out what is wrong with a Service apart from its endpoints, such as its load balancer.
func stopsServing(h *Hypothesis) bool {
	if h.Cause.FailsWork && h.Symptom.WasNotReached() {
		return false // its pods do take connections
	}
	return isAny(h) && (!h.Cause.Root.Is("Service") || h.Cause.Is(diagnosis.NoEndpoints))
}

func isCertificate(h *Hypothesis) bool {
	return isAny(h) && h.Path[len(h.Path)-1].Kind == topology.ReadsOutputOf
}

func isAgentFault(h *Hypothesis) bool {
	return isAny(h) && h.Cause.Stage != finding.Terminating && !h.Cause.Is(diagnosis.PodNetwork)
}

// stopsWorking is for a controller or an agent. One that is ready counts if it keeps logging an error of its own.
func stopsWorking(h *Hypothesis) bool {
	if h.Cause.Advisory {
		return !h.Cause.IsCall() && !h.Symptom.Root.BuiltIn()
	}
	return h.Cause.Stage != finding.Terminating && h.Cause.Cause != h.Symptom.Cause && !serves(h.Cause)
}

// serves reports whether a workload still does its job in spite of a finding, as when a rollout is stuck and the old
// pods run. An agent does its job on each node, and each pod of a StatefulSet may have a job of its own.
func serves(f *finding.Finding) bool {
	if !store.IsWorkload(f.Root) || f.Subject.IsBatch() || f.FailsWork {
		return false
	}
	total, ready := f.Subject.CountPods()
	switch {
	case ready == 0, f.Severity == diagnosis.Critical && f.Stage != finding.Creating, f.IsLoop() && ready < total:
		return false
	}
	return f.Root.Kind != "DaemonSet" && (f.Root.Kind != "StatefulSet" || f.Stage == finding.Creating)
}

// isDownByItself leaves out what only waits, so that of the parts of an installation the one that fails is blamed.
func isDownByItself(h *Hypothesis) bool {
	return hasPods(h) && !h.Cause.Relayed && !h.Cause.IsLoop() && !heldBack(h.Cause) &&
		h.Cause.Stage != finding.Terminating
}

func isSpokenOf(h *Hypothesis) bool { return isDownByItself(h) && speaksOf(h) }

func hasCause(h *Hypothesis) bool {
	return isFault(h) && !h.Cause.IsVague() && !h.Cause.ByWords && !h.Cause.IsCall()
}

func spoilsCalls(h *Hypothesis) bool { return h.Cause.Traced || failsItsPods(h) }
func isTraced(h *Hypothesis) bool    { return h.Cause.Traced }
func isThrottled(h *Hypothesis) bool { return h.Cause.Traced && h.Cause.Isolated }

// failsItsPods leaves out a fault that the pods which serve do not have, such as a new revision that cannot be pulled.
func failsItsPods(h *Hypothesis) bool {
	f := h.Cause
	return isConfirmed(h) && !f.Traced && !f.OnlySymptom && (f.Stage == finding.Running || !serves(f))
}
