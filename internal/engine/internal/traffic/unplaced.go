package traffic

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	// unplacedLasts gives the tests that say where a fault begins the time to do so.
	unplacedLasts = 2 * time.Minute
	// unplacedShare is high, since a whole call adds up the noise of all the calls below it.
	unplacedShare = 0.6
)

// findUnplaced blames an object whose callers suffer, though no part of it is unusual by itself. It may have begun to
// call something else, which has no past to compare with, or a proxy in front of it may fail.
func (a *assessment) findUnplaced() {
	for _, n := range a.nodes {
		if t := a.troubles[n]; t != nil && t.hasFaults() {
			continue
		}
		f := a.byCallers(n)
		if f == nil {
			f = a.lasting(failure, n, &n.whole)
		}
		if f == nil {
			continue
		}
		for _, e := range n.out {
			if e.whole.first >= max(tickAt(f.Since)-ticks(unplacedLasts), n.whole.first+ticks(Learning)) {
				f.NewCallees = append(f.NewCallees, e.to.ref)
				f.Examples = append(examplesOf(&e.whole, f), f.Examples...)
			}
		}
		a.of(n).Own = append(a.of(n).Own, f)
	}
}

func (a *assessment) byCallers(n *node) *Fault {
	for _, measures := range [][]measure{slowness, failure} {
		for _, e := range n.in {
			if t := a.troubles[e.from]; t == nil || t.SpoilsCallsTo(n.ref) {
				continue
			}
			if f := a.lasting(measures, n, &e.whole); f != nil {
				f.Peers = []observation.Ref{e.from.ref}
				return f
			}
		}
	}
	return nil
}

func (a *assessment) lasting(measures []measure, n *node, s *stream) *Fault {
	r := a.test(measures, sureSurprise).find(s, &s.window)
	if r == nil || r.risen-r.usual < unplacedShare {
		return nil
	}
	s.markFault(r)
	needed := unplacedLasts
	if a.asked {
		needed = lasts
	}
	// A new pod's warm-up is not counted at that pod, but shows in all the calls above it. So the wait starts again.
	if from := max(s.onset(r.from), newestBelow(n, map[*node]bool{})); r.to+1-from < ticks(needed) {
		return nil
	}
	return describe(Unplaced, s, r, nil)
}

// newestBelow returns when the latest pod came, of an object or of anything that it calls.
func newestBelow(n *node, visited map[*node]bool) tick {
	newest := n.newest
	visited[n] = true
	for _, e := range n.out {
		if !visited[e.to] {
			newest = max(newest, newestBelow(e.to, visited))
		}
	}
	return newest
}

// SpoilsCallsTo reports whether its calls to a callee are slow or fail on its own way out.
func (t *Trouble) SpoilsCallsTo(callee observation.Ref) bool {
	return slices.ContainsFunc(t.Own, func(own *Fault) bool {
		return own.Place == WayOut && slices.Contains(own.Peers, callee)
	})
}
