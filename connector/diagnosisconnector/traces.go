package diagnosisconnector

import (
	"context"
	"fmt"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

type tracesConnector struct {
	base
	component.StartFunc
	component.ShutdownFunc
	next consumer.Traces

	mu sync.Mutex
	// told only spares repeats. Forgetting is safe, since a span's id is a hash of the span.
	told *lru.Cache[pcommon.TraceID, *memory]
}

func newTracesConnector(base base, next consumer.Traces) (*tracesConnector, error) {
	told, err := lru.New[pcommon.TraceID, *memory](ledger.Capacity)
	if err != nil {
		return nil, fmt.Errorf("make the memory of spans: %w", err)
	}
	return &tracesConnector{base: base, next: next, told: told}, nil
}

// ConsumeLogs sends the spans that are new. If that fails, the next record of
// the same diagnosis brings them again.
func (c *tracesConnector) ConsumeLogs(ctx context.Context, logs plog.Logs) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	batch := &spanBatch{traces: ptrace.NewTraces(), spans: map[string]ptrace.SpanSlice{}, told: map[pcommon.TraceID]*memory{}}
	for _, arrival := range c.inbox.Take(ctx, logs) {
		if arrival.Diagnosis != nil {
			c.tell(batch, arrival)
		}
	}
	if batch.traces.SpanCount() == 0 {
		return nil
	}
	if err := c.next.ConsumeTraces(ctx, batch.traces); err != nil {
		return err
	}
	for id, memory := range batch.told {
		c.told.Add(id, memory)
	}
	return nil
}

// tell adds a revision to the trace of the day when it was made and, while the
// diagnosis is open, to the trace of today.
func (c *tracesConnector) tell(batch *spanBatch, arrival ledger.Arrival) {
	d := arrival.Diagnosis
	// Logs and alerts link to the first trace, so it must exist.
	c.storyOf(batch, arrival.Record, 0).root()
	c.storyOf(batch, arrival.Record, dayOf(d, d.UpdatedAt)).tell()
	if d.State == diagnosis.Open && arrival.Outcome != ledger.Stale {
		today := c.storyOf(batch, arrival.Record, dayOf(d, arrival.Sent))
		today.tell()
		today.markOpen(arrival.Sent, c.config.StillOpenInterval)
	}
}

func (c *tracesConnector) storyOf(batch *spanBatch, record wire.Record, day int) *story {
	d := record.Diagnosis
	id := traceOf(d, day)
	if batch.told[id] == nil {
		before, _ := c.told.Get(id)
		batch.told[id] = before.clone()
	}
	return &story{d: d, day: day, trace: id, memory: batch.told[id], out: batch.spansOf(d.Cluster, record.ClusterUID)}
}

// spanBatch is spans with the memory that holds once they are sent.
type spanBatch struct {
	traces ptrace.Traces
	spans  map[string]ptrace.SpanSlice
	told   map[pcommon.TraceID]*memory
}

func (b *spanBatch) spansOf(cluster, uid string) func() ptrace.SpanSlice {
	return func() ptrace.SpanSlice {
		if _, ok := b.spans[cluster]; !ok {
			resource := b.traces.ResourceSpans().AppendEmpty()
			attrs := resource.Resource().Attributes()
			wire.PutResource(attrs, cluster, uid)
			// Jaeger suspects clock skew in a child outside its parent, unless both name one host.
			// Its v3 API reads the one attribute, and the API behind its UI the other.
			attrs.PutStr(attrHost, wire.ServiceName)
			attrs.PutStr(attrJaegerHost, "0.0.0.0")
			scope := resource.ScopeSpans().AppendEmpty()
			scope.Scope().SetName(wire.ScopeName)
			b.spans[cluster] = scope.Spans()
		}
		return b.spans[cluster]
	}
}

const traceLength = 24 * time.Hour

func dayOf(d *diagnosis.Diagnosis, at time.Time) int {
	return max(0, int(at.Sub(d.OpenedAt)/traceLength))
}
