package traffic

import (
	"slices"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// side is all the calls into one object, or all out of it.
type side struct {
	*node
	place Place
	*rise
	// shows has the edges that take part in the rise, and calm those that clearly do not.
	shows, calm []*edge
}

// peer is the other end of an edge.
func (s *side) peer(e *edge) observation.Ref {
	if s.place == WayOut {
		return e.to.ref
	}
	return e.from.ref
}

// blameWays takes the time and the failures that neither end of a call accounts for, and blames the end that explains
// most of them. A starved or cut-off caller spoils all its calls, and such a callee spoils those of all its callers.
func (a *assessment) blameWays(t test, inside map[*node]*Fault) {
	sides := map[*node][]*side{}
	var suspects []*node
	for _, n := range a.nodes {
		for _, s := range []*side{t.examine(n, WayIn, n.in), t.examine(n, WayOut, n.answerable())} {
			if s != nil {
				sides[n] = append(sides[n], s)
			}
		}
		if sides[n] != nil {
			suspects = append(suspects, n)
		}
	}
	explained := map[*edge]bool{}
	for len(suspects) > 0 {
		scores := map[*node]int{}
		suspects = slices.DeleteFunc(suspects, func(n *node) bool {
			score, possible := explains(sides[n], outweighs(inside[n], sides[n]), explained)
			scores[n] = score
			return !possible
		})
		if len(suspects) == 0 {
			return
		}
		best := slices.MaxFunc(suspects, func(x, y *node) int { return scores[x] - scores[y] })
		for _, s := range sides[best] {
			a.blame(t, s, explained)
		}
		delete(sides, best)
	}
}

// answerable returns the calls for which a caller can be to blame. A callee that has gone quiet answers for itself,
// unless several have.
func (n *node) answerable() []*edge {
	heard := slices.DeleteFunc(slices.Clone(n.out), func(e *edge) bool { return e.quiet })
	if len(heard) == len(n.out)-1 {
		return heard
	}
	return n.out
}

func (t test) examine(n *node, place Place, edges []*edge) *side {
	if !slices.ContainsFunc(edges, func(e *edge) bool { return t.mayRise(&e.way) }) {
		return nil
	}
	all := ways(edges)
	s := &side{node: n, place: place, rise: t.strongest(all, all.pods(n.isNamed))}
	for _, e := range edges {
		if len(edges) > 1 {
			s.rise = stronger(s.rise, t.find(&e.way, &e.way.window))
		}
	}
	if s.rise == nil {
		return nil
	}
	for _, e := range edges {
		shows, calm := s.showsIn(&e.way.window)
		for _, w := range e.way.pods(n.isNamed) {
			inPod, _ := s.showsIn(w)
			shows = shows || inPod
		}
		if shows {
			s.shows = append(s.shows, e)
		} else if calm {
			s.calm = append(s.calm, e)
		}
	}
	if !slices.ContainsFunc(s.shows, s.mattersTo) {
		return nil
	}
	return s
}

// mattersTo is false where a way is several times slower, and still adds little to the calls that take it.
func (r *rise) mattersTo(e *edge) bool {
	way, whole := e.way.since(r.from), e.whole.since(r.from)
	return r.level != 0 || 2*seconds(way.Extra, way.Slow[0]) >= seconds(whole.Usual, whole.Timed)
}

// outweighs reports whether a fault inside an object is a reason to blame its slow calls on it too. A slow database
// makes its callers wait a little for connections. So where the callees send no spans, the extra time inside must be
// more than that of the calls.
func outweighs(inside *Fault, sides []*side) bool {
	if inside == nil {
		return false
	}
	isHeard := func(e *edge) bool { return e.to.sendsSpans && !e.quiet }
	for _, s := range sides {
		if s.place == WayOut && !slices.ContainsFunc(s.shows, isHeard) {
			calls := ways(s.shows).since(s.from)
			return inside.Extra > seconds(calls.Extra, calls.Slow[0])
		}
	}
	return true
}

// explains scores an object by the edges that it would explain and those that speak against it. A tie goes to the
// callee.
func explains(sides []*side, inside bool, explained map[*edge]bool) (score int, possible bool) {
	const perEdge, forInside, forCallee = 2, 4, 1
	if inside {
		score += forInside
	}
	for _, s := range sides {
		left := 0
		for _, e := range s.shows {
			if !explained[e] {
				left++
			}
		}
		if left == 0 {
			continue
		}
		score += perEdge * (left - len(s.calm))
		if s.place == WayIn {
			score += forCallee
		}
		possible = possible || s.place == WayIn || left > 1 || inside
	}
	return score, possible
}

func (a *assessment) blame(t test, s *side, explained map[*edge]bool) {
	// The edges that no other object has explained must show a rise by themselves.
	isExplained := func(e *edge) bool { return explained[e] }
	if slices.ContainsFunc(s.shows, isExplained) {
		s = t.examine(s.node, s.place, slices.DeleteFunc(slices.Concat(s.shows, s.calm), isExplained))
	}
	if s == nil || len(s.shows) == 0 {
		return
	}
	edges := s.shows
	all, place := ways(edges), s.place
	if !s.sendsSpans || place == WayIn && slices.ContainsFunc(edges, func(e *edge) bool { return e.quiet }) {
		place = Opaque
	}
	f := describe(place, all, s.rise, all.pods(s.isNamed))
	var whole tally
	for _, e := range edges {
		f.Peers = append(f.Peers, s.peer(e))
		explained[e] = true
		whole.add(e.whole.since(s.from), 1)
	}
	f.UsualCall = seconds(whole.Usual, whole.Timed)
	for _, e := range s.calm {
		f.CalmPeers = append(f.CalmPeers, s.peer(e))
	}
	a.of(s.node).Own = append(a.of(s.node).Own, f)
}
