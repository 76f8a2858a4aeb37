package leaderotlpreceiver

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/leader"
)

// drainLimit is how long the HTTP requests under way may take once a term has ended.
const drainLimit = 5 * time.Second

type leaderReceiver struct {
	config   *Config
	settings receiver.Settings
	traces   consumer.Traces
	metrics  consumer.Metrics
	forget   func()

	stop    context.CancelFunc
	running sync.WaitGroup
}

// Start is called once for each signal.
func (r *leaderReceiver) Start(_ context.Context, host component.Host) error {
	election, err := leader.Find(host, r.config.Leader)
	if err != nil || r.stop != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	r.stop = stop
	r.running.Go(func() {
		for term := election.AwaitTerm(ctx); term != nil && ctx.Err() == nil; term = election.AwaitTerm(ctx) {
			if err := r.serve(ctx, term, host); err != nil {
				componentstatus.ReportStatus(host, componentstatus.NewFatalErrorEvent(err))
				return
			}
		}
	})
	return nil
}

// serve runs a stock receiver for one term. Closing its connections sends the senders to the next leader.
func (r *leaderReceiver) serve(ctx, term context.Context, host component.Host) error {
	stock, err := r.newStock(ctx)
	if err != nil {
		return err
	}
	if err := stock.Start(ctx, quietHost{host}); err != nil {
		return err
	}
	select {
	case <-term.Done():
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainLimit)
	defer cancel()
	if err := stock.Shutdown(draining); err != nil {
		r.settings.Logger.Warn("Some exports were still under way when the ports closed", zap.Error(err))
	}
	return nil
}

// newStock relies on the stock factory, too, having one receiver for each configuration.
func (r *leaderReceiver) newStock(ctx context.Context) (stock component.Component, err error) {
	factory, settings := otlpreceiver.NewFactory(), r.settings
	config := &otlpreceiver.Config{Protocols: r.config.Protocols}
	settings.ID = component.NewIDWithName(factory.Type(), settings.ID.String())
	var metricsErr error
	if r.traces != nil {
		stock, err = factory.CreateTraces(ctx, settings, config, r.traces)
	}
	if r.metrics != nil {
		stock, metricsErr = factory.CreateMetrics(ctx, settings, config, r.metrics)
	}
	return stock, errors.Join(err, metricsErr)
}

func (r *leaderReceiver) Shutdown(context.Context) error {
	if r.stop != nil {
		r.stop()
	}
	r.running.Wait()
	r.forget()
	return nil
}

// quietHost passes on only fatal errors. The stock receiver says that it stops with each term, and this one has not.
type quietHost struct{ component.Host }

func (h quietHost) Report(event *componentstatus.Event) {
	if event.Status() == componentstatus.StatusFatalError {
		componentstatus.ReportStatus(h.Host, event)
	}
}
