package schedule

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/placement"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"

	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	// patience is about what an autoscaler needs to add a node. It doubles once the autoscaler says that it will.
	patience      = 5 * time.Minute
	shortPatience = 30 * time.Second
	// joining is how long a new node may take to lose the taints that it starts with.
	joining = 2 * time.Minute
)

// ofNodePools fits the labels of nodes that an autoscaler may add from zero. It announces that within seconds.
var ofNodePools = regex.New(`(?i)pool|group|provisioner|capacity-type|instance|accelerator|gpu`)

func patienceFor(p *detect.Pass, f *finding.Finding, pod *store.Entry, hopeless bool) detect.Patience {
	if nominated := pod.Condition(observation.Nominated); nominated.True() {
		f.Explain("Room is being made for it on node %s, where pods of lower priority have to end first",
			nominated.Reason)
		f.AddEvidence(diagnosis.FromStatus, pod.Ref(), time.Time{}, "nominatedNodeName: %s", nominated.Reason)
		return detect.Always(3 * patience)
	}
	switch event := pod.Event("TriggeredScaleUp", "Nominated", "NotTriggerScaleUp", "FailedScaleUp"); {
	case event != nil && (event.Reason == "TriggeredScaleUp" || event.Reason == "Nominated"):
		f.Explain("An autoscaler has set out to add a node")
		f.AddEvent(event)
		return detect.Always(2 * patience)
	case event != nil:
		f.Explain("The autoscaler cannot help: %s", phrase.Quote(event.Message))
		f.AddEvent(event)
		return detect.Patience{Paging: patience / 2, Asked: askedPatience(p, f, hopeless)}
	case hopeless && ofNodePools.MatchString(f.Constraint) && !nodeJoined(p, 2*patience):
		return detect.Patience{Paging: shortPatience, Asked: detect.Briefly}
	case hopeless && !nodeJoined(p, 2*patience):
		return detect.Patience{Paging: shortPatience, Asked: detect.AtOnce}
	}
	return detect.Patience{Paging: patience, Asked: askedPatience(p, f, hopeless)}
}

// askedPatience gives the usual time only where something is under way that could place the pod.
func askedPatience(p *detect.Pass, f *finding.Finding, hopeless bool) time.Duration {
	switch {
	case !p.Asked, nodeJoined(p, joining):
		return patience
	case hopeless:
		return detect.AtOnce
	case f.Is(diagnosis.NoController) && len(f.Awaits) > 0 && !schedulersInUse(p)[f.Awaits[0]]:
		return detect.Retried
	case f.Is("no_controller.scheduler"):
		return shortPatience
	case !f.Is(diagnosis.InsufficientResources, diagnosis.PlacementConstraints):
		return patience
	case p.Subject.IsBatch(), makesWay(p.Subject), awaitsNodes(f):
		return patience
	}
	return detect.Briefly
}

// makesWay is true while one of a workload's pods is ending, or is starting and will then retire another.
func makesWay(workload *store.Entry) bool {
	for pod := range workload.NotablePods {
		starting := pod.Scheduled() && pod.Phase() != "Failed" && !store.IsReady(pod) && pod.Restarts() == 0
		if !pod.Deleting().IsZero() || starting {
			return true
		}
	}
	return false
}

// awaitsNodes is true where the scheduler names a taint that comes from a node's fault.
// That fault has its own grace period.
func awaitsNodes(f *finding.Finding) bool {
	return slices.ContainsFunc(f.Awaits, func(taint string) bool {
		return placement.IsPassing(taint) && !strings.HasPrefix(taint, corev1.TaintNodeUnschedulable)
	})
}

// nodeJoined is true while nodes are joining, so that one that fits may be next.
func nodeJoined(p *detect.Pass, within time.Duration) bool {
	newest := store.OfNodes(p.Store, "newest", func() (at time.Time) {
		for _, n := range p.InOrder("Node", "") {
			at = detect.Later(at, n.Created())
		}
		return at
	})
	return !newest.IsZero() && p.Age(newest) < within
}

// schedulersInUse returns the names of the schedulers that have placed a pod.
func schedulersInUse(p *detect.Pass) map[string]bool {
	return store.Derive(p.Store, "schedulers in use", "", []string{"Pod"}, func() map[string]bool {
		names := map[string]bool{}
		for _, pod := range p.InOrder("Pod", "") {
			if pod.IsPod() && pod.NodeName() != "" {
				names[pod.PodSpec().Scheduler] = true
			}
		}
		return names
	})
}
