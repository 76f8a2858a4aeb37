package traffic

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/pdata/pcommon"
)

const (
	// batchDelay is how long an SDK keeps a span that has ended.
	batchDelay = 5 * time.Second
	// idleWait is how long a trace that looks whole is kept after its last span came.
	idleWait = batchDelay + 2*time.Second
	// calleeWait replaces idleWait for a trace in which a caller gave up, since its callee may still be at work.
	calleeWait = 20 * time.Second
	// maxWait is how long any trace is kept after its first span came.
	maxWait = time.Minute

	maxTraceSpans = 4096

	// What a span takes, and a trace with its entry in the map.
	spanBytes  = 48
	traceBytes = 160

	allHashes = 1 << 32
)

type span struct {
	timing
	party *party
	*label
}

type trace struct {
	id    pcommon.TraceID
	hash  uint64
	spans []span
	bytes int
	// first and last are when its spans arrived, and due is when to look at it again.
	first, last, due int64
	// firstEnd is the earliest end of its spans, by their clocks.
	firstEnd int64
	// cut says that one of its spans was dropped here.
	cut bool
}

// held keeps traces until they are paired. When it is full it keeps only those
// with a low hash, which have nothing else in common.
type held struct {
	traces          map[pcommon.TraceID]*trace
	bytes, maxBytes int
	counts          *Counts

	// keep is the hash below which traces are kept.
	keep uint64
	// peak is the most bytes held since keep was last adjusted, and weighed is when that was.
	peak    int
	weighed int64
	// Traces with a hash of raisedFrom or above were shed until the time raised.
	raisedFrom uint64
	raised     int64
	// missed is the last time at which any span may have been lost.
	missed int64
}

// admit returns the trace that has room for a span, or counts the span as dropped.
func (h *held) admit(s *copied, now int64) *trace {
	if s.trace.IsEmpty() {
		h.counts.Invalid++
		return nil
	}
	hash := xxhash.Sum64(s.trace[:])
	if hash%allHashes >= h.keep {
		h.counts.Shed++
		return nil
	}
	t := h.traces[s.trace]
	if t == nil {
		t = &trace{id: s.trace, hash: hash, first: now, firstEnd: math.MaxInt64}
		h.traces[s.trace] = t
		h.charge(t, traceBytes)
	}
	t.last, t.due = now, min(now+int64(idleWait), t.first+int64(maxWait))
	switch {
	case !s.valid():
		h.counts.Invalid++
	case len(t.spans) == maxTraceSpans:
		h.counts.Excess++
	default:
		return t
	}
	t.cut = true
	h.shed(now)
	return nil
}

// add takes a span, and the bytes of the names that were made for it.
func (h *held) add(t *trace, s span, bytes int) {
	room := cap(t.spans)
	if len(t.spans) == room {
		// Doubling would leave a quarter of the memory unused.
		t.spans = append(make([]span, 0, room+room/4+4), t.spans...)
	}
	t.spans, t.firstEnd = append(t.spans, s), min(t.firstEnd, s.end)
	h.charge(t, bytes+(cap(t.spans)-room)*spanBytes)
	h.shed(t.last)
}

func (h *held) charge(t *trace, bytes int) {
	t.bytes += bytes
	h.bytes += bytes
	h.peak = max(h.peak, h.bytes)
}

func (h *held) remove(t *trace) {
	delete(h.traces, t.id)
	h.bytes -= t.bytes
	t.spans = nil
}

// shed lowers the share of traces that is kept by an eighth at a time, until the rest fit.
func (h *held) shed(now int64) {
	for h.bytes > h.maxBytes {
		h.keep, h.weighed = h.keep*7/8, now
		for _, t := range h.traces {
			if t.hash%allHashes >= h.keep {
				h.counts.Shed += int64(len(t.spans))
				h.remove(t)
			}
		}
		h.peak = h.bytes
	}
}

// relax keeps more traces again, after a whole wait in which there was room to spare.
func (h *held) relax(now int64) {
	if h.keep == allHashes || now-h.weighed < int64(maxWait) {
		return
	}
	if room := 0.8 * float64(h.maxBytes) / float64(h.peak+1); room > 1 {
		h.raisedFrom, h.raised = h.keep, now
		h.keep = uint64(min(float64(h.keep+1)*room, allHashes))
	}
	h.peak, h.weighed = h.bytes, now
}

// seenFor is how long spans had been watched without a loss when the trace was first held.
// A request that is longer may have lost a call.
func (h *held) seenFor(t *trace) time.Duration {
	since := h.missed
	if t.hash%allHashes >= h.raisedFrom {
		since = max(since, h.raised)
	}
	switch {
	case t.cut:
		return -1
	case since == 0:
		return math.MaxInt64
	}
	return time.Duration(t.first-since) - batchDelay
}

// due returns the traces that have waited long enough.
func (h *held) due(now int64, tree *tree) (due []*trace) {
	for _, t := range h.traces {
		if now < t.due {
			continue
		}
		if t.due = min(t.last+int64(tree.wait(t)), t.first+int64(maxWait)); now >= t.due {
			due = append(due, t)
		}
	}
	return due
}

func (h *held) all() []*trace { return slices.Collect(maps.Values(h.traces)) }
