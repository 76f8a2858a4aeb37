package traffic

import (
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Place is where extra time or errors begin.
type Place int

// The places.
const (
	// Inside is the object's own work.
	Inside Place = iota
	// WayIn is between its callers and it, and WayOut between it and what it calls.
	WayIn
	WayOut
	// Opaque is a callee that sends no spans or has stopped, or the way to it.
	Opaque
	// Unplaced is the object as a whole, where no part of it is unusual by itself.
	Unplaced
	// Onward is further down, in something that it calls.
	Onward
)

// Fault is a rise in slow or failed requests or calls.
type Fault struct {
	Place Place
	// Failing is false where they are slow.
	Failing bool
	Since   time.Time
	// Sure marks evidence far beyond what is needed.
	Sure bool
	// All counts the requests of the latest minutes, Bad those that were slow or failed, and Timeouts those that the
	// caller gave up on. UsualShare is the share of bad ones before the fault.
	Bad, All, Timeouts int
	UsualShare         float64
	// Usual is what this part takes as a rule, and Extra what a slow one takes beyond that.
	Usual, Extra time.Duration
	// UsualCall is what the whole of such a call takes as a rule, where the fault is on its way.
	UsualCall time.Duration
	// Peers are the other ends of the calls that show it, and CalmPeers of those that do not.
	Peers, CalmPeers []observation.Ref
	// Pods are those that show it, by name or address. They are set only if other pods do not, and CalmPods counts
	// those.
	Pods     []string
	CalmPods int
	// Operation is set where only one operation shows it. NewCallees are, for an Unplaced fault, the callees that the
	// object has just begun to call.
	Operation  string
	NewCallees []observation.Ref
	Examples   []Example
}

// Share is the share of requests that were slow or failed.
func (f *Fault) Share() float64 { return float64(f.Bad) / float64(max(f.All, 1)) }

// Delay is what the fault adds to the average request.
func (f *Fault) Delay() time.Duration { return time.Duration(f.Share() * float64(f.Extra)) }

// Trouble is all that the spans show of one object.
type Trouble struct {
	// Own holds the faults that begin at the object. Calls holds those of its calls, each with the callee as its one
	// peer.
	Own, Calls []*Fault
	// Callers holds the faults of others' calls to it, each with the caller as its one peer.
	Callers []*Fault
	// Usual is what one of its requests takes as a rule. Load is its present rate of requests against that before.
	Usual time.Duration
	Load  float64
	// Failed is the share of its requests that fail, for any reason.
	Failed float64
}

// hasFaults is false where only its callers have any.
func (t *Trouble) hasFaults() bool { return len(t.Own)+len(t.Calls) > 0 }

func seconds(sum, count float32) time.Duration {
	return time.Duration(float64(sum/max(count, 1)) * float64(time.Second))
}

// describe turns a rise into a Fault. It also keeps the rise from being learned as usual.
func describe(place Place, s *stream, r *rise, pods map[string]*window) *Fault {
	s.markFault(r)
	f := &Fault{Place: place, Failing: r.level < 0, Since: s.onset(r.from).time(), Sure: r.surprise >= sureSurprise}
	var shown tally
	for _, pod := range slices.Sorted(maps.Keys(pods)) {
		if shows, calm := r.showsIn(pods[pod]); shows {
			f.Pods = append(f.Pods, pod)
			shown.add(pods[pod].since(r.from), 1)
		} else if calm && pods[pod].last() >= r.to-1 {
			f.CalmPods++
		}
	}
	if f.CalmPods == 0 || f.Pods == nil {
		f.Pods, f.CalmPods, shown = nil, 0, s.since(r.from)
	}
	plain := r.measure
	plain.level = min(plain.level, 0)
	bad, all := plain.of(shown)
	f.Bad, f.All, f.Timeouts = int(bad), int(all), int(shown.Timeouts)
	f.UsualShare = plain.share(s.before(r.from))
	f.Usual = seconds(shown.Usual, shown.Timed)
	if !f.Failing {
		f.Extra = seconds(shown.Extra, shown.Slow[0])
	}
	f.Examples = examplesOf(s, f)
	return f
}

// examplesOf returns the latest traces of a stream that show a fault.
func examplesOf(s *stream, f *Fault) (all []Example) {
	for _, tr := range s.tracks {
		if f.Failing {
			all = append(all, tr.failing...)
		} else {
			all = append(all, tr.slowest...)
		}
	}
	slices.SortStableFunc(all, func(a, b Example) int { return b.At.Compare(a.At) })
	all = slices.DeleteFunc(all, func(e Example) bool { return e.At.Before(f.Since) })
	return all[:min(len(all), maxExamples)]
}

// sumUp adds what its requests as a whole show.
func (t *Trouble) sumUp(n *node) {
	bySince := func(a, b *Fault) int { return a.Since.Compare(b.Since) }
	onset := slices.MinFunc(slices.Concat(t.Own, t.Calls), bySince).Since
	from, cells := tickAt(onset), n.whole.cells
	n.whole.markFault(&rise{from: from, to: n.whole.last()})
	since := n.whole.since(from)
	t.Usual, t.Failed = seconds(since.Usual, since.Timed), failure[0].share(since)
	// Idle intervals are left out. That understates a rise in sparse traffic, so none is claimed by chance.
	if i := slices.IndexFunc(cells, func(c cell) bool { return c.at >= from }); i >= leastCells {
		earlier := n.whole.since(0).Count - since.Count
		t.Load = float64(since.Count/float32(len(cells)-i)) / float64(max(earlier/float32(i), independent/2))
	}
}
