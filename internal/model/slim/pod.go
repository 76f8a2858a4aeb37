package slim

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func (p *Slimmer) pod(pod *corev1.Pod) *observation.Object {
	return p.podWith(pod, p.family(&pod.ObjectMeta), p.podSpec(&pod.Spec))
}

func (p *Slimmer) family(meta *metav1.ObjectMeta) *family {
	f := &family{
		generateName: meta.GenerateName, finalizers: meta.Finalizers,
		labels: observation.PairsOf(meta.Labels), annotations: p.annotations(meta.Annotations),
	}
	for _, owner := range meta.OwnerReferences {
		f.owners = withOwner(f.owners, set(owner.Controller), observation.Ref{
			APIVersion: word(owner.APIVersion), Kind: word(owner.Kind),
			Namespace: word(meta.Namespace), Name: owner.Name,
		})
	}
	return f
}

func (p *Slimmer) podWith(pod *corev1.Pod, common *family, spec *observation.PodSpec) *observation.Object {
	o := &observation.Object{
		Ref:          observation.Ref{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name},
		UID:          string(pod.UID),
		GenerateName: common.generateName,
		Created:      firstSet(pod.CreationTimestamp.Time),
		Labels:       common.labels,
		Annotations:  common.annotations,
		Owners:       common.owners,
		Finalizers:   common.finalizers,
		Pod: &observation.Pod{
			Node:      cmp.Or(pod.Spec.NodeName, pinnedNode(&pod.Spec)),
			Scheduled: pod.Spec.NodeName != "",
			IP:        pod.Status.PodIP,
			Phase:     string(pod.Status.Phase),
			Reason:    pod.Status.Reason,
			Message:   p.message(pod.Status.Message),
			Spec:      spec,
		},
	}
	if pod.Status.StartTime != nil && o.Created.IsZero() {
		o.Created = firstSet(pod.Status.StartTime.Time)
	}
	if pod.DeletionTimestamp != nil {
		o.Deleting = firstSet(pod.DeletionTimestamp.Time)
	}
	for _, c := range pod.Status.Conditions {
		if !impliedByReady(c) {
			o.Conditions = append(o.Conditions, observation.Condition{
				Type: word(c.Type), Status: word(c.Status), Reason: word(c.Reason),
				Message: p.message(c.Message), Since: firstSet(c.LastTransitionTime.Time),
			})
		}
	}
	ofInit, ofMain := pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses
	o.Pod.Statuses = slices.Grow(o.Pod.Statuses, len(ofInit)+len(ofMain))
	for _, statuses := range [][]corev1.ContainerStatus{ofInit, ofMain} {
		for i := range statuses {
			o.Pod.Statuses = append(o.Pod.Statuses, p.containerStatus(&statuses[i]))
			p.addDeviceHealth(o, &statuses[i])
		}
	}
	p.addRareFields(o, &pod.Status)
	return o
}

// impliedByReady picks the conditions that would only take up room in every pod.
func impliedByReady(c corev1.PodCondition) bool {
	if c.Type == corev1.PodScheduled {
		return c.Status == corev1.ConditionTrue
	}
	return slices.Contains(impliedTypes, c.Type)
}

var impliedTypes = []corev1.PodConditionType{
	corev1.PodInitialized, corev1.ContainersReady, corev1.PodReadyToStartContainers,
}

func (p *Slimmer) containerStatus(s *corev1.ContainerStatus) observation.ContainerStatus {
	status := observation.ContainerStatus{
		Name: word(s.Name), Ready: s.Ready, Restarts: s.RestartCount,
		Ended: p.run(s.State.Terminated), Last: p.run(s.LastTerminationState.Terminated),
	}
	if waiting := s.State.Waiting; waiting != nil {
		status.Waiting, status.Message = word(cmp.Or(waiting.Reason, "Waiting")), p.message(waiting.Message)
	}
	if running := s.State.Running; running != nil {
		status.Running = firstSet(running.StartedAt.Time)
	}
	return status
}

func (p *Slimmer) run(ended *corev1.ContainerStateTerminated) *observation.Run {
	if ended == nil {
		return nil
	}
	return &observation.Run{
		Started: firstSet(ended.StartedAt.Time), Finished: firstSet(ended.FinishedAt.Time),
		ExitCode: ended.ExitCode, Reason: word(ended.Reason), Message: p.message(ended.Message),
	}
}
