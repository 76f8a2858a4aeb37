package diagnosisconnector

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/output/ledger"
)

const (
	// maxRemembered is about what the traces of 5,000 diagnoses take.
	maxRemembered = 64 << 20
	// rememberFor is longer than the processor pauses between two records of a diagnosis.
	rememberFor = 12 * time.Hour
)

// memory is what has been sent in one trace.
type memory struct {
	spans  map[spanKey]pcommon.SpanID
	counts map[part]int
	// marked is the time of the last "still open" span, and markedAs its verdict.
	marked   time.Time
	markedAs string

	// whole and lastMark are the spans as OTLP bytes, which can be joined. Of the "still open" spans only the last is kept.
	whole, lastMark []byte
	// grown is when a span was last added to whole, and repeated when all of it was last sent.
	grown, repeated, used time.Time
}

func (m *memory) clone() *memory {
	if m == nil {
		return &memory{spans: map[spanKey]pcommon.SpanID{}, counts: map[part]int{}}
	}
	own := *m
	own.spans, own.counts = maps.Clone(m.spans), maps.Clone(m.counts)
	return &own
}

func (m *memory) size() int { return len(m.whole) + len(m.lastMark) }

// repeatDue lets the pauses grow with the age, so that a trace that was lost is back after half as long again.
func (m *memory) repeatDue(now time.Time, shortest, longest time.Duration) bool {
	return now.Sub(m.repeated) > max(shortest, min(now.Sub(m.grown)/3, longest))
}

// keep remembers spans that are about to be sent.
func (m *memory) keep(news, mark ptrace.Traces, now time.Time) (err error) {
	if mark.SpanCount() > 0 {
		m.lastMark, err = new(ptrace.ProtoMarshaler).MarshalTraces(mark)
	}
	if news.SpanCount() > 0 && err == nil {
		var more []byte
		more, err = new(ptrace.ProtoMarshaler).MarshalTraces(news)
		m.whole, m.grown, m.repeated = slices.Concat(m.whole, more), now, now
	}
	return err
}

// again returns the spans just as they were sent.
func (m *memory) again(now time.Time) (ptrace.Traces, error) {
	m.repeated = now
	return new(ptrace.ProtoUnmarshaler).UnmarshalTraces(slices.Concat(m.whole, m.lastMark))
}

// memories may forget a trace, which is then told anew from the next record of its diagnosis.
type memories struct {
	traces *simplelru.LRU[pcommon.TraceID, *memory]
	bytes  int
}

func newMemories() (*memories, error) {
	all := &memories{}
	var err error
	if all.traces, err = simplelru.NewLRU(ledger.Capacity, func(_ pcommon.TraceID, m *memory) { all.bytes -= m.size() }); err != nil {
		return nil, fmt.Errorf("make the memory of spans: %w", err)
	}
	return all, nil
}

// copyOf returns a memory that may be changed, and put back once its spans are sent.
func (all *memories) copyOf(trace pcommon.TraceID) *memory {
	m, _ := all.traces.Peek(trace)
	return m.clone()
}

func (all *memories) put(trace pcommon.TraceID, m *memory, now time.Time) {
	all.traces.Remove(trace)
	m.used = now
	all.traces.Add(trace, m)
	all.bytes += m.size()
}

func (all *memories) trim(now time.Time) {
	for {
		_, oldest, found := all.traces.GetOldest()
		if !found || all.bytes <= maxRemembered && now.Sub(oldest.used) < rememberFor {
			return
		}
		all.traces.RemoveOldest()
	}
}
