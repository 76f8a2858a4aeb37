package store

import "github.com/rootspan/rootspan/internal/model/observation"

// IsPod reports whether the state of a pod was seen.
func (e *Entry) IsPod() bool { return e.isPod }

// Pod is nil unless IsPod. It may have to unpack the pod. The methods below never do, and must be called only where
// IsPod.
func (e *Entry) Pod() *observation.Pod {
	if !e.isPod {
		return nil
	}
	return e.state().Pod
}

// PodSpec is never nil.
func (e *Entry) PodSpec() *observation.PodSpec { return e.common().Pod.Spec }

// Phase is a pod's status.phase.
func (e *Entry) Phase() string { return e.common().Pod.Phase }

// PodReason is a pod's status.reason.
func (e *Entry) PodReason() string { return e.common().Pod.Reason }

// Scheduled reports whether a pod is bound to a node.
func (e *Entry) Scheduled() bool { return e.common().Pod.Scheduled }

// NodeName is where a pod runs, or the one node that a DaemonSet pinned it to.
func (e *Entry) NodeName() string {
	if e.isPackedPod() {
		return e.packedPod().node()
	}
	return e.state().Pod.Node
}

// IP is a pod's address, or nothing.
func (e *Entry) IP() string {
	if e.isPackedPod() {
		return e.packedPod().address()
	}
	return e.state().Pod.IP
}

// Statuses returns those of a pod's containers, the init containers first. It is empty for a pod that runs well.
func (e *Entry) Statuses() []observation.ContainerStatus {
	if e.trouble != nil {
		return e.trouble.containers
	}
	return e.common().Pod.Statuses
}

// Restarts sums the restarts of a pod's containers.
func (e *Entry) Restarts() int32 { return restarts(e.Statuses()) }

func restarts(statuses []observation.ContainerStatus) (sum int32) {
	for i := range statuses {
		sum += statuses[i].Restarts
	}
	return sum
}
