package traffic

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// part is what a track measures. Only the first two can be where a fault begins.
type part int

const (
	ownTime part = iota
	way
	wholeRequest
	wholeCall
)

// key names a track. To is zero for requests.
type key struct {
	Part     part
	From, To name
}

const (
	// newNormal is how long a slowdown may last before it is learned.
	newNormal   = 24 * time.Hour
	maxExamples = 3
)

// track follows one part of one program's requests, or of its calls to one other.
type track struct {
	Operations map[string]*operation
	Window     window
	First      tick
	// A fault was seen from FaultFrom to FaultTo, so nothing is learned from that time.
	FaultFrom, FaultTo tick

	last             tick
	pods             map[instance]*window
	slowest, failing []Example
}

// Example is a trace that shows a fault.
type Example struct {
	ID, Operation, Error string
	At                   time.Time
}

type sample struct {
	operation               string
	times                   observation.Latency
	count, failed, timeouts int
	// spoilt counts those that failed for any reason.
	spoilt int
	// unpaired counts the calls whose callee sends spans, and sent none for these.
	unpaired int
	observation.Examples
}

// isNewNormal reports whether a slowdown has lasted so long that it counts as usual. Failures never do.
func (tr *track) isNewNormal() bool {
	m := failure[0]
	return tr.FaultTo-tr.FaultFrom > ticks(newNormal) &&
		m.share(tr.Window.since(0)) < m.share(tr.Window.Learned)+m.least
}

// count adds a sample to a track, and to its windows for some pods.
func (t *Table) count(k key, at tick, s sample, pods ...instance) {
	tr := t.tracks[k]
	if tr == nil {
		if t.windows >= maxWindows {
			t.Dropped++
			return
		}
		tr = &track{First: at}
		put(&t.tracks, k, tr)
		t.windows++
	}
	tr.last = max(tr.last, at)
	counted := tally{
		Count: float32(s.count), Failed: float32(s.failed),
		Timeouts: float32(s.timeouts), Unpaired: float32(s.unpaired),
	}
	if o := t.operation(tr, s.operation, at); o != nil {
		usual, slow := o.judge(s.times, at, &counted)
		o.learn(s, usual, slow, at, tr.FaultTo)
		if k.Part == ownTime && len(tr.Operations) > 1 && (o.window != nil || t.takeWindow(&o.window)) {
			o.window.add(at, counted, tr.learns)
		}
	}
	tr.Window.add(at, counted, tr.learns)
	for _, pod := range pods {
		w := tr.pods[pod]
		if w == nil && pod.pod != "" && t.takeWindow(&w) {
			put(&tr.pods, pod, w)
		}
		if w != nil {
			w.add(at, counted, tr.learns)
		}
	}
	if counted.Slow[0] > 0 && len(s.Slowest) > 0 {
		tr.slowest = latest(tr.slowest, Example{ID: s.Slowest[0], Operation: s.operation, At: at.time()})
	}
	if s.failed > 0 && len(s.Failed) > 0 {
		tr.failing = latest(tr.failing, Example{ID: s.Failed[0], Operation: s.operation, Error: s.Error, At: at.time()})
	}
}

func latest(examples []Example, e Example) []Example {
	if slices.ContainsFunc(examples, func(old Example) bool { return old.ID == e.ID }) {
		return examples
	}
	return append(slices.Delete(examples, 0, max(0, len(examples)+1-maxExamples)), e)
}

func (tr *track) learns(at tick) bool { return at < tr.FaultFrom || at > tr.FaultTo }

// anyOperation stands for the name that only the callee's span would give. What is usual for it starts as that of all
// the others.
const anyOperation = "call"

func (t *Table) operation(tr *track, called string, at tick) *operation {
	if tr.Operations[called] == nil {
		if t.operations >= maxOperations {
			t.Dropped++
			return nil
		}
		o := &operation{First: at}
		if called == anyOperation {
			for _, other := range tr.Operations {
				o.First = min(o.First, other.First)
				o.Usual.Merge(other.Usual)
			}
		}
		put(&tr.Operations, called, o)
		t.operations++
	}
	return tr.Operations[called]
}

// takeWindow makes a window for a pod or an operation. A quarter of the room is kept for whole programs.
func (t *Table) takeWindow(w **window) bool {
	if t.windows >= maxWindows*3/4 {
		t.Dropped++
		return false
	}
	*w, t.windows = &window{}, t.windows+1
	return true
}
