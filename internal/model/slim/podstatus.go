package slim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// addRareFields keeps, as conditions, the fields of the status that few pods have.
func (p *Slimmer) addRareFields(o *observation.Object, status *corev1.PodStatus) {
	if status.NominatedNodeName != "" && !o.Pod.Scheduled {
		o.Conditions = append(o.Conditions, observation.Condition{
			Type: observation.Nominated, Status: "True", Reason: status.NominatedNodeName,
		})
	}
	for _, volume := range status.VolumeHealth {
		for _, c := range volume.HealthConditions {
			text := fmt.Sprintf("volume %s is %s (%s): %s", volume.Name, c.Status, c.Reason, c.Message)
			o.Conditions = append(o.Conditions, observation.Condition{
				Type: observation.VolumeUnhealthy, Status: "True", Reason: string(c.Status),
				Since: firstSet(volume.LastTransitionTime.Time), Message: p.message(strings.TrimSuffix(text, ": ")),
			})
		}
	}
	if !resizing(status) {
		return
	}
	// Up to Kubernetes 1.32, a pending resize is in a field and not in a condition.
	reason := string(status.Resize)
	isPending := reason == corev1.PodReasonDeferred || reason == corev1.PodReasonInfeasible
	if isPending && !o.Condition(observation.ResizePending).True() {
		o.Conditions = append(o.Conditions, observation.Condition{
			Type: observation.ResizePending, Status: "True", Reason: reason,
		})
	}
	for i, s := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses) {
		o.Pod.Statuses[i].InForce = p.inForce(s.Resources, status.Resources, o.Pod.Spec)
	}
}

func resizing(status *corev1.PodStatus) bool {
	for i := range status.Conditions {
		if kind := status.Conditions[i].Type; kind == corev1.PodResizePending || kind == corev1.PodResizeInProgress {
			return true
		}
	}
	return status.Resize != ""
}

// inForce gives a container with no limit of its own that of the whole pod, where the pod has one.
func (p *Slimmer) inForce(own, pod *corev1.ResourceRequirements, spec *observation.PodSpec) *observation.Resources {
	if own == nil && (pod == nil || spec.Limits == nil) {
		return nil
	}
	limits := corev1.ResourceList{}
	if spec.Limits != nil {
		maps.Copy(limits, valueOf(pod).Limits)
	}
	maps.Copy(limits, valueOf(own).Limits)
	return &observation.Resources{Requests: p.quantities(valueOf(own).Requests), Limits: p.quantities(limits)}
}

// addDeviceHealth keeps the first unhealthy device of each resource or claim.
func (p *Slimmer) addDeviceHealth(o *observation.Object, s *corev1.ContainerStatus) {
	isUnhealthy := func(d corev1.ResourceHealth) bool { return d.Health == corev1.ResourceHealthStatusUnhealthy }
	for _, held := range s.AllocatedResourcesStatus {
		i := slices.IndexFunc(held.Resources, isUnhealthy)
		if i < 0 {
			continue
		}
		device := held.Resources[i]
		text := fmt.Sprintf("device %s (%s) is Unhealthy: %s", device.ResourceID, held.Name, valueOf(device.Message))
		o.Conditions = append(o.Conditions, observation.Condition{
			Type: observation.DeviceUnhealthy, Status: "True", Reason: s.Name,
			Message: p.message(strings.TrimSuffix(text, ": ")),
		})
	}
}
