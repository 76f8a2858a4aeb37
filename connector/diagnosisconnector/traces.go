package diagnosisconnector

import (
	"context"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

type tracesConnector struct {
	base
	component.StartFunc
	component.ShutdownFunc
	next consumer.Traces

	mu   sync.Mutex
	told *memories
}

func newTracesConnector(base base, next consumer.Traces) (*tracesConnector, error) {
	told, err := newMemories()
	return &tracesConnector{base: base, next: next, told: told}, err
}

// ConsumeLogs sends the spans that are new or due again. If that fails, the next record of
// the same diagnosis brings them again.
func (c *tracesConnector) ConsumeLogs(ctx context.Context, logs plog.Logs) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	batch := &spanBatch{now: time.Now(), traces: ptrace.NewTraces(), told: map[pcommon.TraceID]*memory{}}
	c.told.trim(batch.now)
	for _, arrival := range c.inbox.Take(ctx, logs) {
		if arrival.Diagnosis == nil {
			continue
		}
		if err := c.tell(batch, arrival); err != nil {
			return err
		}
	}
	if batch.traces.SpanCount() > 0 {
		if err := c.next.ConsumeTraces(ctx, batch.traces); err != nil {
			return err
		}
	}
	for id, memory := range batch.told {
		c.told.put(id, memory, batch.now)
	}
	return nil
}

// spanBatch is spans with the memory that holds once they are sent.
type spanBatch struct {
	now    time.Time
	traces ptrace.Traces
	told   map[pcommon.TraceID]*memory
}

// tell adds a revision to the trace of the day when it was made and, while the
// diagnosis is open, to the trace of today.
func (c *tracesConnector) tell(batch *spanBatch, arrival ledger.Arrival) error {
	d := arrival.Diagnosis
	made, today := dayOf(d, d.UpdatedAt), -1
	days := []int{0, made} // Logs and alerts link to the first trace, so it must exist.
	if d.State == diagnosis.Open && arrival.Outcome != ledger.Stale {
		today = dayOf(d, arrival.Sent)
		days = append(days, today)
	}
	for _, day := range slices.Compact(days) {
		s := &story{d: d, day: day, trace: traceOf(d, day)}
		if batch.told[s.trace] == nil {
			batch.told[s.trace] = c.told.copyOf(s.trace)
		}
		s.memory = batch.told[s.trace]
		if err := c.repeat(batch, s.memory, arrival, day == today); err != nil {
			return err
		}
		news, mark := s.newSpans(arrival.Record), ptrace.NewTraces()
		switch s.root(); {
		case day != made && day != today:
		case d.State == diagnosis.Resolved && arrival.ValidFor <= 0:
			s.resolution() // The rest would double what an earlier collector has most likely sent.
		default:
			s.tell()
		}
		if day == today {
			mark = s.newSpans(arrival.Record)
			s.markOpen(arrival.Sent, c.config.StillOpenInterval)
		}
		if c.config.RepeatSpans {
			if err := s.memory.keep(news, mark, batch.now); err != nil {
				return err
			}
		}
		batch.add(news)
		batch.add(mark)
	}
	return nil
}

// repeat sends a whole trace again when that is due. An exporter's queue does not
// say what it dropped, and a backend merges the spans that it has already.
func (c *tracesConnector) repeat(batch *spanBatch, m *memory, arrival ledger.Arrival, ofToday bool) error {
	longest := rememberFor
	if ofToday {
		longest = c.config.StillOpenInterval
	}
	// A record that comes much sooner than the next resend is a retry.
	if m.size() == 0 || arrival.Outcome == ledger.New || !m.repeatDue(batch.now, arrival.ValidFor/6, longest) {
		return nil
	}
	earlier, err := m.again(batch.now)
	if err == nil {
		batch.add(earlier)
	}
	return err
}

func (b *spanBatch) add(traces ptrace.Traces) {
	if traces.SpanCount() > 0 {
		traces.ResourceSpans().MoveAndAppendTo(b.traces.ResourceSpans())
	}
}

// newSpans returns where the spans go that are added to the story from now on.
func (s *story) newSpans(record wire.Record) ptrace.Traces {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	attrs := resource.Resource().Attributes()
	wire.PutResource(attrs, s.d.Cluster, record.ClusterUID)
	// Jaeger suspects clock skew in a child outside its parent, unless both name one host.
	// Its v3 API reads the one attribute, and the API behind its UI the other.
	attrs.PutStr(attrHost, wire.ServiceName)
	attrs.PutStr(attrJaegerHost, "0.0.0.0")
	scope := resource.ScopeSpans().AppendEmpty()
	scope.Scope().SetName(wire.ScopeName)
	s.out = scope.Spans()
	return traces
}

const traceLength = 24 * time.Hour

func dayOf(d *diagnosis.Diagnosis, at time.Time) int {
	return max(0, int(at.Sub(d.OpenedAt)/traceLength))
}
