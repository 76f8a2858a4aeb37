package diagnosisconnector

import (
	"context"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/output/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

// settleTime gathers a burst of changes into one report of the metrics.
const settleTime = time.Second

type metricsConnector struct {
	base
	logger *zap.Logger
	next   consumer.Metrics
	gauges []*gauge

	changed chan struct{}
	stop    context.CancelFunc
	running sync.WaitGroup
}

func newMetricsConnector(base base, logger *zap.Logger, next consumer.Metrics) *metricsConnector {
	return &metricsConnector{
		base: base, logger: logger, next: next, gauges: newGauges(),
		changed: make(chan struct{}, 1), stop: func() {},
	}
}

func (c *metricsConnector) Start(ctx context.Context, _ component.Host) error {
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	c.running.Go(func() { c.run(ctx) })
	return nil
}

func (c *metricsConnector) Shutdown(ctx context.Context) error {
	c.stop()
	c.running.Wait()
	if len(c.changed) > 0 {
		c.emit(ctx)
	}
	return nil
}

func (c *metricsConnector) ConsumeLogs(ctx context.Context, logs plog.Logs) error {
	if slices.ContainsFunc(c.inbox.Take(ctx, logs), func(a ledger.Arrival) bool { return a.Outcome == ledger.New }) {
		select {
		case c.changed <- struct{}{}:
		default:
		}
	}
	return nil
}

func (c *metricsConnector) run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
			return
		case <-c.changed:
		case <-time.After(c.config.MetricsInterval):
		}
		c.emit(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(settleTime):
		}
	}
}

// emit does not retry: the next report holds all that a lost one did.
func (c *metricsConnector) emit(ctx context.Context) {
	metrics := pmetric.NewMetrics()
	resource := metrics.ResourceMetrics().AppendEmpty()
	resource.Resource().Attributes().PutStr(wire.AttrService, wire.ServiceName)
	scope := resource.ScopeMetrics().AppendEmpty()
	scope.Scope().SetName(wire.ScopeName)
	c.inbox.Read(func(l *ledger.Ledger, now time.Time) {
		for _, g := range c.gauges {
			g.appendTo(scope.Metrics(), g.read(l, now, c.config.MaxSeries), now)
		}
	})
	if scope.Metrics().Len() == 0 {
		return
	}
	if err := c.next.ConsumeMetrics(ctx, metrics); err != nil {
		c.logger.Warn("Cannot send metrics", zap.Error(err))
	}
}
