package diagnosisconnector

import (
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/rootspan/rootspan/internal/output/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	maxRemembered = 64 << 20
	// rememberFor is longer than the processor pauses between two records of a diagnosis.
	rememberFor = 12 * time.Hour
	// maxTraces is how many are remembered of one diagnosis: the first, and the latest.
	maxTraces = 4
)

// sentTrace is a trace that has been made.
type sentTrace struct {
	id    pcommon.TraceID
	root  pcommon.SpanID
	start time.Time
	// made and revision are those of the diagnosis that it shows.
	made     time.Time
	revision int
	// pointers counts its rows that lead to newer traces, and pointsTo is the news of the last.
	pointers int
	pointsTo string

	// spans and lastMark are OTLP bytes, which can be joined. Of the "still open" spans only the last is kept.
	spans, lastMark []byte
	marked          time.Time
}

// memory is the traces of one diagnosis, in the order in which they were made.
type memory struct {
	traces []*sentTrace
	// grown is when a revision was last added, and repeated when all were last sent.
	grown, repeated, used time.Time
	// refused is set while the pipeline has not taken the last spans.
	refused bool
	// counted is its size when it was last put.
	counted int
}

func (m *memory) find(id pcommon.TraceID) *sentTrace {
	if i := slices.IndexFunc(m.traces, func(t *sentTrace) bool { return t.id == id }); i >= 0 {
		return m.traces[i]
	}
	return nil
}

func (m *memory) add(t *sentTrace) {
	if m.traces = append(m.traces, t); len(m.traces) > maxTraces {
		m.traces = slices.Delete(m.traces, 1, 2)
	}
}

// dropOld forgets the traces that a backend may have let go by now, so that they are neither sent again nor added to.
func (m *memory) dropOld(record wire.Record) {
	present := wire.PresentTrace(record)
	m.traces = slices.DeleteFunc(m.traces, func(t *sentTrace) bool {
		return t.id != present && record.Sent.Sub(t.start) > wire.TraceDay+maxAxis
	})
}

func (m *memory) size() (bytes int) {
	for _, t := range m.traces {
		bytes += len(t.spans) + len(t.lastMark)
	}
	return bytes
}

// repeatDue lets the pauses grow with the age, so that a trace that was lost is back after half as long again.
func (m *memory) repeatDue(now time.Time, shortest, longest time.Duration) bool {
	return now.Sub(m.repeated) > max(shortest, min(now.Sub(m.grown)/3, longest))
}

// memories may forget a diagnosis, whose present trace is then made anew from its next record.
type memories struct {
	diagnoses *simplelru.LRU[string, *memory]
	bytes     int
}

func newMemories() (*memories, error) {
	all := &memories{}
	var err error
	uncount := func(_ string, m *memory) { all.bytes -= m.counted }
	if all.diagnoses, err = simplelru.NewLRU(ledger.Capacity, uncount); err != nil {
		return nil, fmt.Errorf("make the memory of spans: %w", err)
	}
	return all, nil
}

// of returns a memory that is to be put back once it is changed.
func (all *memories) of(id string, now time.Time) *memory {
	if m, known := all.diagnoses.Peek(id); known {
		return m
	}
	return &memory{grown: now, repeated: now}
}

func (all *memories) put(id string, m *memory, now time.Time) {
	all.diagnoses.Remove(id)
	m.used, m.counted = now, m.size()
	all.diagnoses.Add(id, m)
	all.bytes += m.counted
}

func (all *memories) trim(now time.Time) {
	for {
		_, oldest, found := all.diagnoses.GetOldest()
		if !found || all.bytes <= maxRemembered && now.Sub(oldest.used) < rememberFor {
			return
		}
		all.diagnoses.RemoveOldest()
	}
}
