package diagnosisprocessor

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/processor/diagnosisprocessor/internal/metadata"
)

// What becomes of an incoming record.
const (
	outcomeAccepted  = "accepted"
	outcomeDuplicate = "duplicate"
	outcomeLost      = "lost"
	outcomeDamaged   = "damaged"
	outcomeRefused   = "refused"
	outcomeForeign   = "foreign"
)

// What becomes of an outgoing one.
const (
	outcomeSent    = "sent"
	outcomeRetried = "retried"
	outcomeDropped = "dropped"
)

// health is the processor's own telemetry.
type health struct {
	logger  *zap.Logger
	metrics *metadata.TelemetryBuilder
}

func newHealth(settings component.TelemetrySettings) (*health, error) {
	metrics, err := metadata.NewTelemetryBuilder(settings)
	if err != nil {
		return nil, fmt.Errorf("set up own metrics: %w", err)
	}
	h := &health{logger: settings.Logger, metrics: metrics}
	// An alert on a counter's increase misses the first one unless the series starts at zero.
	for _, outcome := range []string{outcomeLost, outcomeDamaged, outcomeRefused} {
		h.observations(context.Background(), outcome, 0)
	}
	h.records(context.Background(), outcomeDropped, 0)
	return h, nil
}

func (h *health) observations(ctx context.Context, outcome string, n int) {
	h.metrics.RootspanObservations.Add(ctx, int64(n), metric.WithAttributes(attribute.String("outcome", outcome)))
}

func (h *health) records(ctx context.Context, outcome string, n int) {
	h.metrics.RootspanRecords.Add(ctx, int64(n), metric.WithAttributes(attribute.String("outcome", outcome)))
}

// count reports a tally and clears it.
func (h *health) count(ctx context.Context, t *tally) {
	for outcome, n := range map[string]int{
		outcomeAccepted: t.accepted, outcomeDuplicate: t.duplicate, outcomeLost: t.lost, outcomeDamaged: t.damaged,
	} {
		if n > 0 {
			h.observations(ctx, outcome, n)
		}
	}
	*t = tally{}
}

func (h *health) engineDrops(ctx context.Context, before, after map[string]int64) {
	for buffer, total := range after {
		if total > before[buffer] {
			h.metrics.RootspanEngineDropped.Add(ctx, total-before[buffer],
				metric.WithAttributes(attribute.String("buffer", buffer)))
		}
	}
}
