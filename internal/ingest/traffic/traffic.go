// Package traffic pairs an application's spans, and sums them up as one observation for each pod and interval.
//
// Copy takes what is needed from a batch of spans. A Pairer holds that by trace until no more of the trace is
// likely to come, works out who called whom and where the time went, and forgets the spans.
//
// Spans may be sampled, late, repeated, out of order or without their parents. Where a loss may have hidden one of
// a request's calls, its own time is left out. The loss of a call that left no other span cannot be seen.
//
// There is no clock or goroutine here: the same calls give the same observations in the same order.
package traffic

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// Counts says what has become of the spans so far.
type Counts struct {
	// Paired spans are in the sums, or soon will be.
	Paired int64
	// Shed spans were of traces for which there was no room.
	Shed int64
	// Excess spans came after the most that one trace may have.
	Excess int64
	// Invalid spans lack an id or a time, or end before they start.
	Invalid   int64
	Duplicate int64
	// Folded counts the requests and calls that went under "other". NoOwnTime counts the requests whose
	// own time is unknown.
	Folded, NoOwnTime int64
}

// Pairer turns spans into observations of Traffic. It is not safe for concurrent use.
type Pairer struct {
	names  names
	held   held
	tree   tree
	sums   sums
	counts Counts
}

// NewPairer returns one that holds at most maxBytes of spans. Past that it sheds whole traces.
func NewPairer(redactor *redact.Redactor, maxBytes int) *Pairer {
	p := &Pairer{names: names{redactor: redactor}}
	p.held = held{maxBytes: maxBytes, traces: map[pcommon.TraceID]*trace{}, keep: allHashes, counts: &p.counts}
	p.sums = sums{redactor: redactor, intervals: map[int64]*interval{}, maxRows: MaxRows(maxBytes), counts: &p.counts}
	p.tree = tree{sums: &p.sums, counts: &p.counts}
	return p
}

// MaxRows is how many pods, operations and callees such a Pairer sums up at once.
// They take about half as much memory as the spans.
func MaxRows(maxBytes int) int { return maxBytes >> 10 }

// Counts returns the totals since the start.
func (p *Pairer) Counts() Counts { return p.counts }

// Share is the share of traces that is being kept, from 0 to 1.
func (p *Pairer) Share() float64 { return float64(p.held.keep) / allHashes }

// Idle reports whether nothing is held, so that Advance has nothing to do.
func (p *Pairer) Idle() bool { return len(p.held.traces)+len(p.sums.intervals) == 0 }

// Add takes spans that arrived at now.
func (p *Pairer) Add(b Batch, now time.Time) {
	if b.Len() == 0 {
		return
	}
	sender, spans := p.names.directSender(b), b.spans
	for _, r := range b.resources {
		if r.party.Pod == "" && r.party.IP == "" {
			r.party.IP = sender
		}
		p.addFrom(r.party, spans[:r.count], now.UnixNano())
		spans = spans[r.count:]
	}
}

func (p *Pairer) addFrom(raw observation.Party, spans []copied, now int64) {
	var from *party
	for i := range spans {
		s := &spans[i]
		t := p.held.admit(s, now)
		if t == nil {
			continue
		}
		label, bytes := p.names.label(s)
		if from == nil {
			var more int
			from, more = p.names.party(raw)
			bytes += more
		}
		p.held.add(t, span{s.timing, from, label}, bytes)
	}
}

// Missed says that spans which arrived up to now may not have been added, as before a start.
func (p *Pairer) Missed(now time.Time) { p.held.missed = max(p.held.missed, now.UnixNano()) }

// Advance pairs the traces that have waited long enough, and emits the intervals that are over, with the time now.
// Call it about once a second.
func (p *Pairer) Advance(now time.Time, emit func(observation.Observation)) {
	send := func(t *observation.Traffic) { emit(observation.Observation{Time: now, Traffic: t}) }
	for _, t := range inOrder(p.held.due(now.UnixNano(), &p.tree)) {
		p.finish(t, now.UnixNano(), send)
	}
	p.sums.emit(func(i *interval) bool { return now.UnixNano()-i.opened >= int64(intervalWait) }, send)
	p.held.relax(now.UnixNano())
}

// Flush pairs and emits all that is held, in order of time. Each observation has the time of its interval's end.
func (p *Pairer) Flush(emit func(observation.Observation)) {
	var clock time.Time
	send := func(t *observation.Traffic) {
		if end := t.Start.Add(observation.Interval); end.After(clock) {
			clock = end
		}
		emit(observation.Observation{Time: clock, Traffic: t})
	}
	var reached int64
	for _, t := range inOrder(p.held.all()) {
		// No trace from here on has a span in an earlier interval.
		if start := intervalOf(t.firstEnd); start > reached {
			reached = start
			p.sums.emit(func(i *interval) bool { return i.start < start }, send)
		}
		p.finish(t, t.last, send)
	}
	p.sums.emit(func(*interval) bool { return true }, send)
}

func (p *Pairer) finish(t *trace, now int64, send func(*observation.Traffic)) {
	p.sums.now = now
	p.tree.sum(t, p.held.seenFor(t))
	p.held.remove(t)
	p.sums.makeRoom(send)
}

func inOrder(traces []*trace) []*trace {
	slices.SortFunc(traces, func(a, b *trace) int {
		return cmp.Or(cmp.Compare(a.firstEnd, b.firstEnd), bytes.Compare(a.id[:], b.id[:]))
	})
	return traces
}
