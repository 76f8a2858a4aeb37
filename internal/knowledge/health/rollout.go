package health

import (
	"fmt"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Stale reports whether the status speaks of an older spec, by its own account or by its conditions'.
func Stale(o *observation.Object) bool {
	observed := o.Get("status.observedGeneration")
	// Some write it as text, and some a hash in its place, which reads as 0.
	if observed.Int() != 0 {
		return observed.Int() < o.Generation
	}
	latest := int64(0)
	const paths = "status.[conditions.#.observedGeneration,parents.#.conditions.#.observedGeneration]"
	for _, generation := range o.Get(paths + `|@flatten:{"deep":true}`).Array() {
		latest = max(latest, generation.Int())
	}
	return latest > 0 && latest < o.Generation
}

// AtRest reports whether the object is paused by a setting, and not by a step of its own work.
func AtRest(o *observation.Object) bool { return pausedBy(o) != "" }

// Rollout reads whether a built-in object has become what its spec asks, as
// `kubectl rollout status` does for workloads. That is stricter than Read, for
// which old pods that still serve are enough. It is Unknown for a kind with nothing to wait for.
func Rollout(o *observation.Object) Verdict {
	if o.Pod != nil {
		return readPod(o)
	}
	switch o.Kind {
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController":
		return workloadRollout(o)
	case "Job":
		return jobRollout(o)
	case "PersistentVolumeClaim":
		phase := o.Get("status.phase").Str
		return waitUnless(phase == "Bound", "phase %s", phase)
	case "Service":
		if o.Get("spec.type").Str == "LoadBalancer" {
			return waitUnless(o.Get("status.loadBalancer.ingress.#").Int() > 0, "its load balancer has no address")
		}
	case "CustomResourceDefinition":
		return waitUnless(o.Condition("Established").True(), "not established")
	case "APIService":
		return waitUnless(o.Condition("Available").True(), "not available")
	case "Node":
		return waitUnless(o.Condition("Ready").True(), "not ready")
	}
	return Verdict{}
}

// HasRollout reports whether Rollout can have anything to say of a built-in kind.
func HasRollout(kind string) bool {
	switch kind {
	case "Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job",
		"PersistentVolumeClaim", "Service", "CustomResourceDefinition", "APIService", "Node":
		return true
	}
	return false
}

func waitUnless(done bool, format string, args ...any) Verdict {
	if done {
		return Verdict{State: Healthy}
	}
	return Verdict{State: Waiting, Signal: fmt.Sprintf(format, args...)}
}

func jobRollout(o *observation.Object) Verdict {
	switch failed := o.Condition("Failed"); {
	case failed.True():
		return Verdict{State: Failed, Signal: Quote(failed), Message: failed.Message, Since: failed.Since, Final: true}
	case o.Condition("Complete").True():
		return Verdict{State: Healthy, Final: true}
	case AtRest(o):
		return Verdict{State: Paused, Signal: pausedBy(o)}
	}
	return Verdict{State: Waiting, Signal: "it has not completed"}
}

func workloadRollout(o *observation.Object) Verdict {
	status := o.Get("status")
	count := func(field string) int64 { return status.Get(field).Int() }
	if count("observedGeneration") < o.Generation {
		return Verdict{State: Waiting, Signal: "its controller has not seen its latest spec"}
	}
	wanted := o.Get("spec.replicas").Int()
	updated, toUpdate := count("updatedReplicas"), wanted
	available, old := count("availableReplicas"), count("replicas")-wanted
	switch o.Kind {
	case "DaemonSet":
		wanted = count("desiredNumberScheduled")
		updated, toUpdate, available, old = count("updatedNumberScheduled"), wanted, count("numberAvailable"), 0
	case "StatefulSet":
		toUpdate -= o.Get("spec.updateStrategy.rollingUpdate.partition").Int()
	case "ReplicaSet", "ReplicationController":
		toUpdate = 0
	}
	if o.Get("spec.updateStrategy.type").Str == "OnDelete" {
		toUpdate = 0
	}
	var v Verdict
	switch {
	case updated < toUpdate:
		v = waitUnless(false, "%d of %d replicas are up to date", updated, toUpdate)
	// A Deployment removes old pods that are not ready first, so those that stay unready are the new ones.
	case old > 0 && o.Kind == "Deployment" && count("replicas") > updated &&
		max(count("readyReplicas"), available) < count("replicas"):
		v = waitUnless(false, "new replicas are not ready, so old ones still run")
	case old > 0:
		v = waitUnless(false, "old replicas still run beside the new")
	default:
		v = waitUnless(available >= wanted, "%d of %d replicas are available", available, wanted)
	}
	if c := o.Condition("Progressing"); v.State == Waiting && c.False() && c.Reason == "ProgressDeadlineExceeded" {
		v.State, v.Signal, v.Since, v.Final = Failed, v.Signal+", past its progress deadline", c.Since, true
	}
	return v
}
