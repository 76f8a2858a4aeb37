// Package schedule reports pods that get no node, and explains the scheduler's tally.
//
// The scheduler counts each node once, under the first rule that it fails, so
// the largest count is often of nodes that the pod could never use. The cause
// is what stops the nodes that it could use: lack of room where there is any
// such node, else the rule that takes the last nodes away.
//
// Node affinity, taints and requests are evaluated with the scheduler's own code. Pod affinity, topology spread and
// the selectors of device claims are not, so there the scheduler's tally decides. For a PodGroup or a device claim
// that a dump does not show, the cause is unknown.
package schedule

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/placement"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Detector reports unscheduled pods.
var Detector = &detect.Detector{ID: "schedule", Pod: explain}

func explain(p *detect.Pass, pod *store.Entry) *finding.Finding {
	if !awaitsNode(pod) {
		return nil
	}
	if isPlaceholder(pod) {
		return nil
	}
	if len(pod.PodSpec().Gates) > 0 {
		return gated(p, pod)
	}
	f := finding.New(diagnosis.Stuck, "cannot be scheduled", pod.Created())
	f.Stage = finding.Scheduling
	for _, v := range pod.PodSpec().Volumes {
		if claim := v.Claim(pod.Name()); claim != "" {
			ref := diagnosis.Ref{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: pod.Namespace, Name: claim}
			f.Needs = append(f.Needs, ref)
		}
	}
	condition, event := pod.Condition("PodScheduled"), pod.Event("FailedScheduling")
	if event != nil {
		f.AddEvent(event)
		f.Message = event.Message
	}
	if condition.Message != "" {
		if f.Message = condition.Message; event == nil || event.Message != condition.Message {
			f.AddEvidence(diagnosis.FromStatus, pod.Ref(), condition.Since, "PodScheduled=False: %s", condition.Message)
		}
	}
	f.Message, _, _ = strings.Cut(f.Message, " preemption:")
	if f.Message = strings.TrimSuffix(f.Message, " no new claims to deallocate,"); f.Message != "" {
		f.Explain("The pod has been Pending%s. The scheduler says %s", p.For(f.Since), phrase.Quote(f.Message))
	}
	hopeless := false
	switch {
	case unmadeClaim(p, f, pod), incompleteGroup(p, f, pod):
	case f.Message == "":
		unseen(p, f, pod)
	default:
		hopeless = readTally(p, f, pod)
	}
	f.InGracePeriod = p.Waits(f.Since, patienceFor(p, f, pod, hopeless))
	if f.Is(diagnosis.PlacementConstraints) && len(f.Awaits) > 0 {
		blameNode(p, f, pod)
	}
	return f
}

// isPlaceholder is true of a pod that runs only the pause image. It is there to hold room, and to give way.
func isPlaceholder(pod *store.Entry) bool {
	containers := pod.PodSpec().Containers
	return len(containers) == 1 && placeholder.MatchString(containers[0].Image) &&
		placeholderName.MatchString(pod.Name())
}

func awaitsNode(pod *store.Entry) bool {
	startsOnNode := func(s observation.ContainerStatus) bool { return s.Waiting != "" && s.Waiting != "Pending" }
	unstarted := !slices.ContainsFunc(pod.Statuses(), startsOnNode)
	// Only a kubelet writes Ready, so a row of a table that has it is on some node.
	rowOnNode := pod.Condition("Ready").Status != "" && !pod.Condition("PodScheduled").False() && pod.Partial()
	placed := pod.Scheduled() || rowOnNode
	return !placed && pod.Phase() == "Pending" && pod.Deleting().IsZero() && unstarted
}

var (
	placeholder     = regex.New(`(?:^|/)pause(?:[:@]|$)`)
	placeholderName = regex.New(`overprovision|placeholder|balloon|headroom|buffer|reserv`)
)

func unseen(p *detect.Pass, f *finding.Finding, pod *store.Entry) {
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), pod.Created(),
		"phase Pending, with no node and no word from a scheduler")
	switch scheduler, missing := pod.PodSpec().Scheduler, unseenNeeds(p, pod); {
	case pod.Partial():
		f.Why = "the scheduler's reason was not seen"
		f.AddFix("Its FailedScheduling event would say why", phrase.KubectlOn(pod.Ref(), "describe"))
	case scheduler != "" && scheduler != "default-scheduler":
		f.Because(diagnosis.NoController, finding.Stated, "no scheduler named %s has looked at it", scheduler)
		f.Awaits = []string{scheduler}
		f.AddFix("Start that scheduler, or remove schedulerName from the pod's spec", nil)
	case len(missing) > 0:
		explainUnseen(f, pod, missing)
	case pod.PodSpec().Group != "" || len(pod.PodSpec().DeviceClaims) > 0:
		f.Why = "the scheduler has not queued it, as when its group is incomplete or a device claim is not made yet"
		f.AddFix("Check the PodGroup and the claims that it names", phrase.KubectlOn(pod.Ref(), "describe"))
	default:
		f.Because("no_controller.scheduler", finding.Inferred, "the scheduler has not looked at it")
		f.AddFix("Check that kube-scheduler runs and renews its lease",
			phrase.Kubectl("kube-system", "get", "lease", "kube-scheduler", "-o", "yaml"))
	}
	f.Explain("The pod has been Pending%s with no event or condition", p.For(f.Since))
}

var (
	lacking = regex.New(`Insufficient ([\w./-]*\w)|Too many (pods)` +
		`|exceed max (volume) count|not have enough free (storage)`)
	unbound = regex.New(`unbound immediate PersistentVolumeClaims|persistent volumes to bind` +
		`|VolumeBinding[^\]]|is being deleted`)
)

// readTally names the cause, and reports whether no change of load could cure it.
func readTally(p *detect.Pass, f *finding.Finding, pod *store.Entry) (hopeless bool) {
	says := func(words string) bool { return strings.Contains(f.Message, words) }
	nodes := &nodeFilter{p, placement.NewFilter(p.Store, pod), pod}
	switch m := p.Match(f.Message); {
	case m != nil && m.Cause == diagnosis.MissingReference && m.Group("name") != "":
		f.Adopt(m, pod.Subject().Ref())
		return true
	case m != nil && m.Cause == "invalid_spec.device_selector":
		f.Adopt(m, pod.Subject().Ref())
		return true
	case m != nil && m.Cause == "volume_attach.no_driver" && !lacking.MatchString(f.Message):
		f.Adopt(m, pod.Subject().Ref())
	case says("resourceclaim") && says("is being deleted"):
		f.Because(diagnosis.MissingReference, finding.Stated, "its resource claim is being deleted")
	case speaksOfVolumes(f.Message) && unbound.MatchString(f.Message):
		f.Because(diagnosis.VolumeUnbound, finding.Stated, "its claim has no volume")
	case lacking.MatchString(f.Message) && !nodes.heldByVolume(f.Message):
		return nodes.explainRoom(f)
	case says("ReadWriteOncePod"):
		explainHolder(p, f, pod)
	case says("cannot allocate all claims") || says("resourceclaim in use"):
		explainDevices(p, f, pod)
	case ofGang.MatchString(f.Message):
		f.Because(diagnosis.InsufficientResources, finding.Inferred,
			"there is no room for all the pods of its group at once")
	case says("no nodes available"):
		f.Because(diagnosis.InsufficientResources, finding.Stated, "the cluster has no nodes")
	case says("nodes are available") || says("node(s)") || says("incompatible"):
		return nodes.explainRules(f)
	case m != nil:
		f.Adopt(m, pod.Subject().Ref())
	default:
		f.Why = phrase.Clip(f.Message, 120)
	}
	return false
}

// speaksOfVolumes is a cheap test that spares most pods of a storm the regular expression.
func speaksOfVolumes(message string) bool { return strings.Contains(message, "olume") }
