package controlplane

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A kubelet's back-off, shrunk so that a crash loop shows in seconds.
const (
	runLength  = time.Second
	maxBackOff = 4 * time.Second
)

// Script is how a container behaves. The zero value runs and is ready.
type Script struct {
	// ExitCode, if set, ends each run after about a second.
	ExitCode int32
	// MaxRestarts, if set, leaves it backing off after that many, which is how a real loop is nearly always found.
	MaxRestarts int32
	// Unready runs and never becomes ready; NeverStarts stays in ContainerCreating.
	Unready, NeverStarts bool
	// NoSuchImage fails the pull as containerd does for a tag that was never pushed.
	NoSuchImage bool
	// Log is what every run prints, and LastWords what a dead one printed after it.
	Log, LastWords string
}

// advance moves a pod's status on by at most one step for each container.
func (n *Node) advance(pod *corev1.Pod, now metav1.Time) {
	status := &pod.Status
	if status.Phase == corev1.PodFailed {
		return
	}
	if status.StartTime == nil {
		status.StartTime, status.HostIP = &now, "127.0.0.1"
		for _, c := range pod.Spec.Containers {
			status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
				Name: c.Name, Image: c.Image,
				State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}},
			})
		}
	}
	ready := corev1.ConditionTrue
	for i := range status.ContainerStatuses {
		c := &status.ContainerStatuses[i]
		n.script(c.Image).step(c, now)
		switch {
		case c.State.Terminated != nil && pod.Spec.RestartPolicy == corev1.RestartPolicyNever:
			status.Phase = corev1.PodFailed
		case c.State.Running != nil && status.Phase == corev1.PodPending:
			status.Phase = corev1.PodRunning
		}
		if !c.Ready {
			ready = corev1.ConditionFalse
		}
	}
	setCondition(status, corev1.PodInitialized, corev1.ConditionTrue, now)
	setCondition(status, corev1.ContainersReady, ready, now)
	setCondition(status, corev1.PodReady, ready, now)
}

func (s Script) step(c *corev1.ContainerStatus, now metav1.Time) {
	state, last := c.State, c.LastTerminationState.Terminated
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}}
	switch {
	case s.NoSuchImage:
		const notFound = "rpc error: code = NotFound desc = failed to pull and unpack image %[1]q: " +
			"failed to resolve reference %[1]q: %[1]s: not found"
		c.State.Waiting = &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: fmt.Sprintf(notFound, c.Image)}
	case state.Running != nil && s.ExitCode != 0 && now.Sub(state.Running.StartedAt.Time) > runLength:
		c.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
			ExitCode: s.ExitCode, Reason: "Error", StartedAt: state.Running.StartedAt, FinishedAt: now,
		}}
	case state.Terminated != nil:
		c.LastTerminationState = state
		c.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{
			Reason: "CrashLoopBackOff", Message: "back-off restarting failed container=" + c.Name,
		}}
	case state.Waiting != nil && last == nil && !s.NeverStarts:
		c.State = running
	case s.MaxRestarts > 0 && c.RestartCount >= s.MaxRestarts:
	case state.Waiting != nil && last != nil && now.Sub(last.FinishedAt.Time) > backOff(c.RestartCount):
		c.State = running
		c.RestartCount++
	}
	c.Ready = c.State.Running != nil && s.ExitCode == 0 && !s.Unready
}

func backOff(restarts int32) time.Duration {
	return min(time.Duration(restarts+1)*time.Second, maxBackOff)
}

func setCondition(
	status *corev1.PodStatus, conditionType corev1.PodConditionType, value corev1.ConditionStatus, now metav1.Time,
) {
	condition := corev1.PodCondition{Type: conditionType, Status: value, LastTransitionTime: now}
	if value == corev1.ConditionFalse {
		condition.Reason = "ContainersNotReady"
	}
	ofType := func(c corev1.PodCondition) bool { return c.Type == conditionType }
	if i := slices.IndexFunc(status.Conditions, ofType); i < 0 {
		status.Conditions = append(status.Conditions, condition)
	} else if status.Conditions[i].Status != value {
		status.Conditions[i] = condition
	}
}
