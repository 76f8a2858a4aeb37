package eviction

import (
	"cmp"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Refused reports whether the kubelet evicted a pod, or would not run it.
func Refused(pod *store.Entry) bool {
	return pod.Phase() == "Failed" && (pod.PodReason() == "Evicted" || Rejected(pod))
}

// Rejected reports whether a pod failed the kubelet's own admission, for a reason that we know or not.
func Rejected(pod *store.Entry) bool {
	reason, message := pod.PodReason(), pod.Pod().Message
	worded := strings.HasPrefix(message, "Pod was rejected") || misplaced(pod)
	return observation.IsRejection(reason) || worded && reason != "Evicted" && !observation.IsShutdown(reason)
}

func misplaced(pod *store.Entry) bool {
	return strings.Contains(pod.Pod().Message, "Predicate "+pod.PodReason()+" failed")
}

// Disrupted reports whether a pod was stopped through no fault of its own, as by a drain,
// preemption or its node's shutdown.
func Disrupted(pod *store.Entry) bool {
	return pod.Condition("DisruptionTarget").True() ||
		observation.IsShutdown(pod.PodReason()) || pod.PodReason() == "Preempting"
}

type rejection struct {
	cause diagnosis.Cause
	fix   string
	// lasting marks one that the next pod on that node will meet too.
	lasting bool
}

const byKubelet diagnosis.Cause = "admission_denied.kubelet"

const dropOrMove = "Drop that setting from the pod, or keep the pod to nodes that support it"

var rejections = map[string]rejection{
	"TopologyAffinityError": {cause: "insufficient_resources.numa",
		fix: "Ask for no more CPUs, memory and devices than one NUMA node has free, " +
			"or relax the kubelet's topologyManagerPolicy; the scheduler does not see NUMA nodes"},
	"UnexpectedAdmissionError": {cause: diagnosis.InsufficientResources,
		fix: "Check the device plugin, or the kubelet's CPU or memory manager, that the message names"},
	"VolumeAttachmentLimitExceeded": {cause: diagnosis.InsufficientResources,
		fix: "Add a node, or put fewer volumes on this one"},
	"SMTAlignmentError": {byKubelet,
		"Ask for whole cores that the node has free, as its full-pcpus-only option demands", true},
	"SysctlForbidden": {byKubelet,
		"Remove the sysctl from the pod, or list it in the kubelet's allowedUnsafeSysctls", true},
	"AppArmor": {byKubelet,
		"Enable AppArmor and load the profile on the node, or drop appArmorProfile from the pod", true},
	"PodOSNotSupported": {diagnosis.PlacementConstraints,
		"Add a nodeSelector on kubernetes.io/os, since the scheduler ignores spec.os, or correct spec.os.name", true},
	"PodOSSelectorNodeLabelDoesNotMatch": {diagnosis.PlacementConstraints,
		"Make the pod's kubernetes.io/os label fit its nodes", true},
	"InitContainerRestartPolicyForbidden":  {byKubelet, dropOrMove, true},
	"PodFeatureUnsupported":                {byKubelet, dropOrMove, true},
	"PodLevelResourcesNotSupported":        {byKubelet, dropOrMove, true},
	"SupplementalGroupsPolicyNotSupported": {byKubelet, dropOrMove, true},
}

func rejectionOf(pod *store.Entry) rejection {
	reason := pod.PodReason()
	switch known, found := rejections[reason]; {
	case found:
		return known
	case strings.HasPrefix(reason, "OutOf"):
		return rejection{cause: diagnosis.InsufficientResources,
			fix: "Lower its requests or free the node, " +
				"and if its template sets nodeName, leave that to the scheduler"}
	case misplaced(pod) || strings.HasPrefix(reason, "Node") || reason == "TaintToleration":
		return rejection{cause: diagnosis.PlacementConstraints,
			fix: "Make the pod's rules fit that node, " +
				"and if its template sets nodeName, leave that to the scheduler"}
	}
	return rejection{cause: byKubelet,
		fix: "Change what the message names, in the pod or in that kubelet's configuration"}
}

// Explain gives a finding the cause for which a pod was refused or disrupted.
func Explain(p *detect.Pass, f *finding.Finding, pod *store.Entry) {
	disruption := pod.Condition("DisruptionTarget")
	reason, node := cmp.Or(pod.PodReason(), disruption.Reason), pod.NodeName()
	if f.Message = cmp.Or(pod.Pod().Message, disruption.Message); f.Message != "" {
		f.Explain("Its status says %s", phrase.Quote(f.Message))
	}
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), endOf(pod), "%s: %s", reason, f.Message)
	them, theyAre := "its pods", "its pods are"
	if p.Subject == pod {
		them, theyAre = "it", "it was"
	}
	switch {
	case Rejected(pod):
		r := rejectionOf(pod)
		f.Because(r.cause, finding.Stated, "node %s refuses %s (%s)", node, them, reason)
		f.AddFix(r.fix, nil)
		f.SetCheck("If a new pod runs on that node, the refusal has passed and the dead pods can be deleted.")
	case observation.IsShutdown(reason) || strings.Contains(f.Message, "node shutdown") || reason == "DeletionByPodGC":
		f.Because("evicted.node_gone", finding.Stated,
			"%s lost with node %s, which was shut down or taken away (%s)", theyAre, node, reason)
		tolerateDisruption(f)
	case strings.HasSuffix(reason, "TaintManager"):
		f.Because("evicted.taint", finding.Stated,
			"%s evicted by a NoExecute taint on node %s or on a device there (%s)", theyAre, node, reason)
		tolerateDisruption(f)
	case strings.HasPrefix(reason, "Preempt"):
		f.Because("evicted.preempted", finding.Stated, "%s preempted by pods of higher priority", theyAre)
		tolerateDisruption(f)
	case reason == "EvictionByEvictionAPI":
		f.Because("evicted.drained", finding.Stated,
			"%s evicted from node %s, as by a drain or a scale-down", theyAre, node)
		tolerateDisruption(f)
	default:
		explainUsage(p, f, node)
	}
}

func tolerateDisruption(f *finding.Finding) {
	f.AddFix("Run it again, with a podFailurePolicy that ignores the condition DisruptionTarget, "+
		"so that such a loss costs no try", nil)
	f.OwnCheck = true
}
