package traffic

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// stream joins the tracks that turn out to measure the same thing.
type stream struct {
	window
	first  tick
	tracks []*track
}

func (s *stream) add(tr *track) { s.join(tr, &tr.Window) }

func (s *stream) join(tr *track, w *window) {
	if len(s.tracks) == 0 || tr.First < s.first {
		s.first = tr.First
	}
	s.tracks = append(s.tracks, tr)
	s.merge(w)
}

// ways returns the ways of some edges as one stream.
func ways(edges []*edge) *stream {
	all := &stream{first: math.MaxInt32}
	for _, e := range edges {
		all.first, all.tracks = min(all.first, e.way.first), append(all.tracks, e.way.tracks...)
		all.merge(&e.way.window)
	}
	return all
}

// pods returns the windows of the pods at one end.
func (s *stream) pods(at func(name) bool) map[string]*window {
	pods := map[string]*window{}
	for _, tr := range s.tracks {
		for pod, w := range tr.pods {
			if at(pod.of) {
				pods[pod.pod] = cmp.Or(pods[pod.pod], &window{})
				pods[pod.pod].merge(w)
			}
		}
	}
	return pods
}

// operations returns the windows of its operations, where it has several.
func (s *stream) operations() map[string]*window {
	all := map[string]*window{}
	for _, tr := range s.tracks {
		for called, o := range tr.Operations {
			if o.window != nil {
				all[called] = cmp.Or(all[called], &window{})
				all[called].merge(o.window)
			}
		}
	}
	return all
}

// relapse is the longest pause within one fault.
const relapse = windowCells

// continues reports whether a rise is part of a fault that was found before.
func (s *stream) continues(from tick) bool {
	return slices.ContainsFunc(s.tracks, func(tr *track) bool { return from <= tr.FaultTo+1 })
}

// onset returns when the fault behind a rise began, which may be before the window does.
func (s *stream) onset(from tick) tick {
	onset := from
	for _, tr := range s.tracks {
		if tr.FaultTo > 0 && from-tr.FaultTo < relapse {
			onset = min(onset, tr.FaultFrom)
		}
	}
	return onset
}

// markFault keeps a rise from being learned as usual.
func (s *stream) markFault(r *rise) {
	from := s.onset(r.from)
	for _, tr := range s.tracks {
		tr.FaultFrom, tr.FaultTo = from, max(tr.FaultTo, r.to)
	}
}

// node is one object, with its requests and its calls.
type node struct {
	ref        observation.Ref
	names      map[name]bool
	sendsSpans bool
	// newest is when its latest pod came.
	newest     tick
	own, whole stream
	in, out    []*edge
}

func (n *node) isNamed(other name) bool { return n.names[other] }

type edge struct {
	from, to   *node
	way, whole stream
	// quiet marks one whose callee has stopped sending spans.
	quiet bool
}

// graph joins the tracks by the objects that they are about, in order.
func (t *Table) graph(w *store.Store) []*node {
	nodes, edges, find := map[observation.Ref]*node{}, map[[2]*node]*edge{}, t.locator(w)
	nodeOf := func(n name) *node {
		ref := find.object(n)
		if nodes[ref] == nil {
			nodes[ref] = &node{ref: ref, names: map[name]bool{}}
		}
		nodes[ref].names[n] = true
		nodes[ref].sendsSpans = nodes[ref].sendsSpans || n.Address == ""
		if p := t.programs[n]; p != nil {
			nodes[ref].newest = max(nodes[ref].newest, p.newest)
		}
		return nodes[ref]
	}
	keys := slices.SortedFunc(maps.Keys(t.tracks), compareKeys)
	// Whether a callee sends spans must be known before any edge to it is added.
	for _, k := range keys {
		nodeOf(k.From)
	}
	for _, k := range keys {
		from, tr := nodeOf(k.From), t.tracks[k]
		if k.Part == ownTime {
			from.own.add(tr)
			continue
		} else if k.Part == wholeRequest {
			from.whole.add(tr)
			continue
		}
		to := nodeOf(k.To)
		e := edges[[2]*node{from, to}]
		if e == nil && from != to {
			e = &edge{from: from, to: to}
			edges[[2]*node{from, to}] = e
			from.out, to.in = append(from.out, e), append(to.in, e)
		}
		if e != nil {
			e.add(k, tr)
		}
	}
	for _, n := range nodes {
		t.noteAddresses(n)
		for _, e := range n.in {
			e.takeQuietCalls()
		}
	}
	return slices.SortedFunc(maps.Values(nodes), func(a, b *node) int { return store.CompareRefs(a.ref, b.ref) })
}

// noteAddresses records which program answers at each address of an object, so that calls for which it sends no span
// can be compared with those for which it did.
func (t *Table) noteAddresses(n *node) {
	names := slices.SortedFunc(maps.Keys(n.names), compareNames)
	sender := slices.IndexFunc(names, func(n name) bool { return n.Address == "" })
	for _, address := range names {
		if p := t.programs[address]; p != nil && address.Address != "" && sender >= 0 {
			p.answeredBy = names[sender]
		}
	}
}

// takeQuietCalls counts the whole time of calls as time on the way, once the callee has nearly stopped sending spans. A
// starved callee does that.
func (e *edge) takeQuietCalls() {
	const usualAtMost, quietFrom = 0.25, 0.5
	isQuiet := func(c cell) bool { return c.Unpaired > quietFrom*c.Count }
	first := slices.IndexFunc(e.whole.cells, isQuiet)
	if first < 0 {
		return
	}
	if before := e.whole.before(e.whole.cells[first].at); before.Unpaired >= usualAtMost*before.Count {
		return
	}
	for _, c := range e.whole.cells[first:] {
		if isQuiet(c) {
			e.way.insert(c.at, tally{Timed: c.Timed, Slow: c.Slow, Usual: c.Usual, Extra: c.Extra})
		}
	}
	e.quiet, e.way.tracks = true, append(e.way.tracks, e.whole.tracks...)
}

func (e *edge) add(k key, tr *track) {
	switch {
	case k.Part == wholeCall:
		e.whole.add(tr)
	case k.To.Address != "" && e.to.sendsSpans:
		// Its span of these calls was lost or not sampled, so their time says nothing of the way. Their failures do.
		untimed := tr.Window.untimed()
		e.way.join(tr, &untimed)
	default:
		e.way.add(tr)
	}
}

func compareKeys(a, b key) int {
	return cmp.Or(compareNames(a.From, b.From), compareNames(a.To, b.To), int(a.Part-b.Part))
}

func compareNames(a, b name) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Workload, b.Workload),
		cmp.Compare(a.Service, b.Service), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Address, b.Address))
}
