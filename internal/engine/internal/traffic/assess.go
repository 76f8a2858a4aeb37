package traffic

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// assessment is one call of Assess.
type assessment struct {
	moment
	nodes    []*node
	troubles map[*node]*Trouble
}

// Assess returns the objects whose requests or calls are slower than usual, or fail more often.
func (t *Table) Assess(w *store.Store, asked bool) map[observation.Ref]*Trouble {
	a := assessment{moment: moment{now: t.seen.last, asked: asked}, nodes: t.graph(w), troubles: map[*node]*Trouble{}}
	for _, measures := range [][]measure{slowness, failure} {
		forRoot := a.test(measures, rootSurprise)
		a.blameWays(forRoot, a.findInside(forRoot))
		a.findCallers(a.test(measures, symptomSurprise))
	}
	a.findUnplaced()
	troubles := map[observation.Ref]*Trouble{}
	for n, trouble := range a.troubles {
		if trouble.hasFaults() {
			trouble.sumUp(n)
			troubles[n.ref] = trouble
		}
	}
	return troubles
}

func (a *assessment) of(n *node) *Trouble {
	a.troubles[n] = cmp.Or(a.troubles[n], &Trouble{})
	return a.troubles[n]
}

// strongest tests a stream as a whole, and each of its pods, since a rise in one pod of many is lost in the whole.
func (t test) strongest(s *stream, pods map[string]*window) *rise {
	best := t.find(s, &s.window)
	if len(pods) < 2 {
		return best
	}
	for _, pod := range slices.Sorted(maps.Keys(pods)) {
		// A rise that all pods share is left to the test of the whole, since one test has fewer false alarms than many.
		if r := t.find(s, pods[pod]); r != nil && r.sparesSome(pods) {
			best = stronger(best, r)
		}
	}
	return best
}

func (r *rise) sparesSome(pods map[string]*window) bool {
	for _, w := range pods {
		if _, calm := r.showsIn(w); calm {
			return true
		}
	}
	return false
}

func stronger(a, b *rise) *rise {
	if a == nil || b != nil && b.surprise > a.surprise {
		return b
	}
	return a
}

func (a *assessment) findInside(t test) (found map[*node]*Fault) {
	for _, n := range a.nodes {
		if !t.mayRise(&n.own) {
			continue
		}
		pods := n.own.pods(n.isNamed)
		var f *Fault
		if r := t.strongest(&n.own, pods); r != nil {
			f = describe(Inside, &n.own, r, pods)
		} else {
			f = t.inOneOperation(n)
		}
		if f != nil {
			a.of(n).Own = append(a.of(n).Own, f)
			put(&found, n, f)
		}
	}
	return found
}

// inOneOperation finds a rise in one operation that the other requests, such as health checks, would hide.
func (t test) inOneOperation(n *node) (f *Fault) {
	var best *rise
	operations := n.own.operations()
	for _, called := range slices.Sorted(maps.Keys(operations)) {
		alone := &stream{window: *operations[called], first: n.own.first, tracks: n.own.tracks}
		r := t.find(alone, &alone.window)
		if r == nil || stronger(best, r) != r {
			continue
		}
		// An operation that is new and fails from the start may come from a scanner, or not be in use yet.
		if before := alone.before(r.from); before.Count > 0 {
			best, f = r, describe(Inside, alone, r, nil)
			f.Operation = called
		}
	}
	return f
}

func (a *assessment) findCallers(t test) {
	for _, n := range a.nodes {
		for _, e := range n.out {
			if r := t.find(&e.whole, &e.whole.window); r != nil {
				calls := describe(Onward, &e.whole, r, nil)
				called := *calls
				calls.Peers, called.Peers = []observation.Ref{e.to.ref}, []observation.Ref{n.ref}
				a.of(n).Calls = append(a.of(n).Calls, calls)
				a.of(e.to).Callers = append(a.of(e.to).Callers, &called)
			}
		}
	}
}
