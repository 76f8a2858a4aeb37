package observation

import (
	"slices"
	"strings"
)

// The conditions of a pod that is being resized in place.
const (
	ResizePending    = "PodResizePending"
	ResizeInProgress = "PodResizeInProgress"
)

// Conditions that stand for rare fields of a pod's status. As conditions, they take no room in other pods.
const (
	// Nominated has as its reason the node on which the scheduler is making room.
	Nominated = "rootspan.io/Nominated"
	// DeviceUnhealthy has the container as its reason.
	DeviceUnhealthy = "rootspan.io/DeviceUnhealthy"
	// VolumeUnhealthy has Inaccessible, DataLoss or Degraded as its reason.
	VolumeUnhealthy = "rootspan.io/VolumeUnhealthy"
)

// Impaired reports whether a condition shows trouble that a pod can have while it is ready.
func (c Condition) Impaired() bool {
	switch c.Type {
	case ResizePending, DeviceUnhealthy, VolumeUnhealthy:
		return c.True()
	case ResizeInProgress:
		return c.Reason == "Error"
	}
	return false
}

var rejections = []string{
	"AppArmor", "InitContainerRestartPolicyForbidden", "InvalidNodeInfo", "NodeAffinity", "NodeName", "NodePorts",
	"PodFeatureUnsupported", "PodLevelResourcesNotSupported", "PodOSNotSupported", "PodOSSelectorNodeLabelDoesNotMatch",
	"SMTAlignmentError", "SupplementalGroupsPolicyNotSupported", "SysctlForbidden", "TaintToleration",
	"TopologyAffinityError", "UnexpectedAdmissionError", "VolumeAttachmentLimitExceeded",
}

// IsRejection reports whether a pod's reason is one with which a kubelet refuses to run it.
func IsRejection(reason string) bool {
	return strings.HasPrefix(reason, "OutOf") || slices.Contains(rejections, reason)
}

// IsShutdown reports whether a pod's reason is one that a kubelet gives when its node shuts down.
func IsShutdown(reason string) bool {
	return reason == "Terminated" || reason == "NodeShutdown" || reason == "Shutdown"
}
