package blame

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	// maxPath is enough for this chain: an autoscaler, its metrics API, the API's Service and adapter, and the Service
	// and server behind the adapter.
	maxPath = 6
	// maxReach bounds what is found behind one object, and maxHypotheses what is kept for one finding.
	maxReach      = 32
	maxHypotheses = 16
)

// reach is a finding and the path that leads to it.
type reach struct {
	cause *finding.Finding
	path  []topology.Edge
}

// weigh scores every hypothesis for a finding.
func (t *trial) weigh(f *finding.Finding) []*Hypothesis {
	c := t.cases[f]
	c.Own = t.ownSigns(f)
	stranded := t.isStranded(f)
	for i := range table {
		r := &table[i]
		if stranded && r.live || !r.symptom(f) {
			continue
		}
		if r.edge == topology.StartsWith && t.Now.Sub(f.Pod().Created()) > startUp {
			continue
		}
		for _, found := range t.follow(t.Edges(f, r.edge), passesThrough(f, r.edge)) {
			h := &t.draft
			*h = Hypothesis{Symptom: f, Cause: found.cause, Path: found.path, Signs: h.Signs}
			leadsBack := h.Cause == f || h.Cause.Subject == f.Subject && r.edge != topology.Is
			if leadsBack || !r.cause(h) || h.wellOnTheWay() > 0 && f.WasNotReached() {
				continue
			}
			h.Signs = t.signsOf(h, r)
			h.Score, h.rank = diagnosis.Sum(h.Signs), t.cases[h.Cause].rank
			c.Hypotheses = append(c.Hypotheses, t.shared.copyOf(h))
		}
	}
	slices.SortStableFunc(c.Hypotheses, bestFirst)
	seen := make([]*finding.Finding, 0, maxHypotheses)
	c.Hypotheses = slices.DeleteFunc(c.Hypotheses, func(h *Hypothesis) bool {
		surplus := slices.Contains(seen, h.Cause) || len(seen) == maxHypotheses
		if !surplus && !h.restsOnAName() {
			seen = append(seen, h.Cause)
		}
		return surplus
	})
	return c.Hypotheses
}

// isStranded is true of a pod that shows no error and is on a lost node. Its failure says nothing about what it calls.
func (t *trial) isStranded(f *finding.Finding) bool {
	isLost := func(node topology.Edge) bool { return t.On(node.To)[0].Is(diagnosis.NodeNotReady) }
	return f.Class != diagnosis.CrashLoop && f.Message == "" && slices.ContainsFunc(t.Edges(f, topology.RunsOn), isLost)
}

// passesThrough reports whether a symptom can come from behind an object that looks well.
func passesThrough(f *finding.Finding, edge topology.Kind) bool {
	switch edge {
	case topology.Calls, topology.MayCall, topology.UsesAPI, topology.ResolvesWith, topology.RefersTo:
		return true
	case topology.WaitsFor:
		return f.Installer
	default:
		return false
	}
}

// wellOnTheWay counts the workloads that a path leads through.
func (h *Hypothesis) wellOnTheWay() (count int) {
	for _, edge := range h.Path[:max(0, len(h.Path)-1)] {
		if store.IsWorkload(edge.To.Ref()) || edge.To.IsPod() {
			count++
		}
	}
	return count
}

// follow returns the findings at the ends of some edges. With onward set, it also looks behind each end that has no
// fault.
func (t *trial) follow(edges []topology.Edge, onward bool) (found []reach) {
	stopped := allAtZero(edges)
	found = make([]reach, 0, len(edges))
	for i, edge := range edges {
		faulty := false
		for _, cause := range t.Behind(edge) {
			found = append(found, reach{cause, edges[i : i+1 : i+1]})
			faulty = faulty || !cause.Advisory && !cause.Root.Is("Service")
		}
		if stopped && !faulty && edge.To.Kind != "DaemonSet" {
			found = append(found, reach{t.standInAtZero(edge.To), edges[i : i+1 : i+1]})
		}
		if faulty || stopped || !onward {
			continue
		}
		for _, behind := range t.behind(edge.To) {
			if len(behind.path) < maxPath {
				found = append(found, reach{behind.cause, append([]topology.Edge{edge}, behind.path...)})
			}
		}
	}
	return found
}

// behind returns the findings that can be reached from an object. They are worked out once, and read as empty while
// that is under way, which ends a cycle.
func (t *trial) behind(e *store.Entry) []reach {
	if _, asked := t.reaches[e]; !asked {
		t.reaches[e] = nil
		found := t.follow(slices.DeleteFunc(t.Onward(e), isBareGuess), true)
		slices.SortStableFunc(found, func(a, b reach) int { return len(a.path) - len(b.path) })
		t.reaches[e] = found[:min(len(found), maxReach)]
	}
	return t.reaches[e]
}

// toPrograms are the kinds of edge that lead to the programs which do one job.
var toPrograms = []topology.Kind{
	topology.Selects, topology.ServedBy, topology.ResolvesWith, topology.MadeBy, topology.UsesAPI,
}

// allAtZero reports whether edges lead to programs for one job, of which none has replicas.
func allAtZero(edges []topology.Edge) bool {
	if len(edges) == 0 || !slices.Contains(toPrograms, edges[0].Kind) {
		return false
	}
	stopped := false
	for _, edge := range edges {
		replicas := edge.To.Get("spec.replicas")
		if atZero := store.IsWorkload(edge.To.Ref()) && replicas.Exists() && replicas.Int() == 0; atZero {
			stopped = true
		} else if edge.To.Kind != "DaemonSet" && (edge.Kind != topology.MadeBy || edge.To.BuiltIn()) {
			return false
		}
	}
	return stopped
}
