// Package budget reports a PodDisruptionBudget that holds up a drain.
//
// A refused eviction leaves no trace in the API. The sign is a node that has
// long been cordoned and emptied of all but the pods that the budget guards.
package budget

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const patience = 15 * time.Minute

// Detector reports budgets that block a drain.
var Detector = &detect.Detector{ID: "disruption-budget", Run: run}

func run(p *detect.Pass) {
	s := p.Subject
	if !p.Is("PodDisruptionBudget") {
		return
	}
	if s.Get("status.disruptionsAllowed").Int() > 0 || s.Get("status.expectedPods").Int() == 0 {
		return
	}
	guarded := slices.Collect(p.Selected(s.Namespace, store.SelectorOf(s.Get("spec.selector"))))
	for _, pod := range guarded {
		node := p.Get("Node", "", pod.NodeName())
		notDraining := node == nil || !node.Get("spec.unschedulable").Bool() && node.Deleting().IsZero()
		if notDraining || !pod.Deleting().IsZero() || p.OnLostNode(pod) {
			continue
		}
		since := detect.Later(cordonedSince(node), s.Condition("DisruptionAllowed").Since)
		f := finding.New(diagnosis.Stuck, "blocks the drain of "+node.Name(), since)
		healthy, needed := s.Get("status.currentHealthy").Int(), s.Get("status.desiredHealthy").Int()
		f.Because(diagnosis.DisruptionBudget, finding.Stated,
			"it needs %d healthy pods and has %d, so %s cannot be evicted", needed, healthy, pod.Name())
		f.Explain("Node %s has been cordoned%s and still runs %s", node.Name(), p.For(since), pod.Name())
		f.AddEvidence(diagnosis.FromStatus, s.Ref(), since,
			"disruptionsAllowed 0, currentHealthy %d, desiredHealthy %d", healthy, needed)
		f.AddEvidence(diagnosis.FromStatus, node.Ref(), cordonedSince(node),
			"unschedulable, with %s", p.PodsCounted(node.Name()))
		f.Facts["node"], f.Node = node.Name(), node.Name()
		if i := slices.IndexFunc(guarded, func(other *store.Entry) bool { return !store.IsReady(other) }); i >= 0 {
			f.Relayed, f.Needs = true, []diagnosis.Ref{guarded[i].Ref()}
		}
		f.InGracePeriod = !p.Outlasted(since, patience)
		if !drained(p, node) && node.Deleting().IsZero() {
			f.Severity = diagnosis.Info
			f.Doubt(finding.MayBeMeant)
		} else if p.ExcludesSome() && node.Deleting().IsZero() {
			// Pods that are not watched may show that nobody drains it.
			f.Doubt(finding.PartlySeen)
		}
		p.Report(f)
		return
	}
}

func cordonedSince(node *store.Entry) time.Time {
	added := node.Get(`spec.taints.#(key=="node.kubernetes.io/unschedulable").timeAdded`).Str
	since, _ := time.Parse(time.RFC3339, added)
	if event := node.Event("NodeNotSchedulable"); since.IsZero() && event != nil {
		return event.Last
	}
	return detect.Later(since, node.Deleting())
}

// drained is false for a node that is merely cordoned, and so still runs pods that no budget guards.
func drained(p *detect.Pass, node *store.Entry) bool {
	return !slices.ContainsFunc(p.PodsOn(node.Name()), func(pod *store.Entry) bool {
		kind := pod.Subject().Kind
		if kind != "Deployment" && kind != "StatefulSet" || !store.IsReady(pod) {
			return false
		}
		guards := func(b *store.Entry) bool { return store.SelectorOf(b.Get("spec.selector")).Matches(pod.Labels()) }
		return !slices.ContainsFunc(p.All("PodDisruptionBudget", pod.Namespace), guards)
	})
}
