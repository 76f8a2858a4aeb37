package clusterreceiver

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 5 * time.Second
	// retryFor is about as long as the API server keeps history. After that a fresh list is due anyway.
	retryFor = time.Minute
)

// deliver sends a batch, and repeats it while the pipeline refuses, as
// memory_limiter does. An error makes the watcher list everything afresh.
func (r *clusterReceiver) deliver(ctx context.Context, batch []observation.Observation) error {
	logs := r.encoder.Encode(batch)
	if r.config.LogsOnly {
		unnumber(logs, batch)
	}
	if r.config.Logs.ControllersOnly {
		ctx = wire.WithListener(ctx, r)
	}
	if r.config.InProcess {
		var withdraw func()
		ctx, withdraw = wire.WithOriginals(ctx, logs, batch)
		defer withdraw()
	}
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.MaxInterval = firstRetry, lastRetry
	_, err := backoff.Retry(ctx,
		func() (struct{}, error) { return struct{}{}, r.consume(ctx, logs) },
		backoff.WithBackOff(waits), backoff.WithMaxElapsedTime(retryFor))
	switch {
	case err == nil:
		r.reportStatus(batch)
	case ctx.Err() == nil:
		r.telemetry.RootspanClusterObservationsLost.Add(ctx, int64(len(batch)))
		r.settings.Logger.Warn("The pipeline did not take a batch; listing everything again", zap.Error(err))
		componentstatus.ReportStatus(r.host, componentstatus.NewRecoverableErrorEvent(err))
	}
	return err
}

// unnumber lets a gateway take each log at once, since none depends on those before it.
func unnumber(logs plog.Logs, batch []observation.Observation) {
	for i, record := range logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().All() {
		wire.EncodeObservation(record, batch[i], 0)
	}
}

func (r *clusterReceiver) consume(ctx context.Context, logs plog.Logs) error {
	if r.next.Capabilities().MutatesData { // keep the original for a retry
		original := logs
		logs = plog.NewLogs()
		original.CopyTo(logs)
	}
	count := logs.LogRecordCount()
	ctx = r.report.StartLogsOp(ctx)
	err := r.next.ConsumeLogs(ctx, logs)
	r.report.EndLogsOp(ctx, "kubernetes", count, err)
	if consumererror.IsPermanent(err) {
		return backoff.Permanent(err)
	}
	return err
}

// reportStatus follows the heartbeat. A forbidden kind is no ill health: a role
// that leaves kinds out is the rule, and the gap is in the data.
func (r *clusterReceiver) reportStatus(batch []observation.Observation) {
	for _, o := range batch {
		switch c := o.Coverage; {
		case c == nil:
		case c.Status == observation.Alive:
			componentstatus.ReportStatus(r.host, componentstatus.NewEvent(componentstatus.StatusOK))
		case c.Status == observation.Unreachable:
			err := fmt.Errorf("the API server at %s cannot be read: %s", c.Subject, c.Text)
			r.settings.Logger.Warn("The cluster is out of sight", zap.Error(err))
			componentstatus.ReportStatus(r.host, componentstatus.NewRecoverableErrorEvent(err))
		}
	}
}
