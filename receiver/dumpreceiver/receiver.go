package dumpreceiver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/collector/receiver/receiverhelper"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/receiver/dumpreceiver/internal/metadata"
)

// A batch stays well under gRPC's default limit of 4 MiB, should it go to a gateway.
const (
	batchWeight       = 1 << 20
	observationWeight = 4 << 10
)

type dumpReceiver struct {
	config    *Config
	settings  receiver.Settings
	next      consumer.Logs
	report    *receiverhelper.ObsReport
	telemetry *metadata.TelemetryBuilder
	stop      func()
}

// Start refuses a path that does not exist, and reads in the background.
func (r *dumpReceiver) Start(_ context.Context, host component.Host) error {
	redactor, err := redact.New(r.config.Redact)
	if err != nil {
		return fmt.Errorf("redact: %w", err)
	}
	for _, path := range r.config.Paths {
		if _, err := os.Stat(path); err != nil && path != "-" {
			return fmt.Errorf("paths: %w", err)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	r.stop = func() { cancel(); <-done }
	go func() {
		defer close(done)
		if err := r.read(ctx, redactor); err != nil && ctx.Err() == nil {
			r.settings.Logger.Error("The input could not be read", zap.Error(err))
			componentstatus.ReportStatus(host, componentstatus.NewPermanentErrorEvent(err))
		}
	}()
	return nil
}

// Shutdown stops the reading, if it is still going on.
func (r *dumpReceiver) Shutdown(context.Context) error {
	r.stop()
	r.telemetry.Shutdown()
	return nil
}

func (r *dumpReceiver) read(ctx context.Context, redactor *redact.Redactor) error {
	encoder := wire.NewEncoder(wire.Origin{
		Cluster: r.config.ClusterName, Source: r.settings.ID.String(), Epoch: time.Now().UnixNano(), Recorded: true,
	})
	var counted int64
	options := dump.Options{Redactor: redactor, Stdin: stdin(ctx), Now: r.config.Now}
	options.Progress = func(_ int, bytes int64) {
		r.telemetry.RootspanDumpBytes.Add(ctx, bytes-counted)
		counted = bytes
	}
	var batch []observation.Observation
	weight, begun := 0, false
	err := dump.Read(ctx, r.config.Paths, options, func(o observation.Observation) error {
		batch, weight = append(batch, o), weight+weigh(o)
		var status observation.CoverageStatus
		if o.Coverage != nil {
			status = o.Coverage.Status
		}
		if status == observation.Unreadable || status == observation.Skipped {
			r.telemetry.RootspanDumpGaps.Add(ctx, 1)
		}
		if weight < batchWeight && status != observation.End {
			return nil
		}
		logs := encoder.Encode(batch)
		batch, weight, begun = batch[:0], 0, true
		return r.send(ctx, logs)
	})
	// Once a part has gone out, an end would have it judged as if it were the whole.
	if err == nil || begun || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, r.send(ctx, encoder.Encode(r.unreadable(redactor.Text(err.Error())))))
}

// unreadable is an input of nothing but the reason, so that it reaches the page and not only the log.
func (r *dumpReceiver) unreadable(reason string) []observation.Observation {
	now := cmp.Or(r.config.Now, time.Now().UTC())
	return []observation.Observation{
		{Time: now, Coverage: &observation.Coverage{
			Status: observation.Unreadable, Subject: r.settings.ID.String(), Text: reason,
		}},
		{Time: now, Coverage: &observation.Coverage{Status: observation.End}},
	}
}

func weigh(o observation.Observation) int {
	switch {
	case o.Log != nil:
		return observationWeight + len(o.Log.Text)
	case o.State != nil:
		return observationWeight + len(o.State.Body)
	}
	return observationWeight
}

// send retries until shutdown: the input waits, and a lost batch would change the answer.
func (r *dumpReceiver) send(ctx context.Context, logs plog.Logs) error {
	wait := backoff.NewExponentialBackOff()
	wait.InitialInterval, wait.MaxInterval = 50*time.Millisecond, 5*time.Second
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		attempt := logs
		if r.next.Capabilities().MutatesData {
			attempt = plog.NewLogs()
			logs.CopyTo(attempt)
		}
		records := attempt.LogRecordCount()
		op := r.report.StartLogsOp(ctx)
		err := r.next.ConsumeLogs(op, attempt)
		r.report.EndLogsOp(op, metadata.Type.String(), records, err)
		if consumererror.IsPermanent(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(wait), backoff.WithMaxElapsedTime(0))
	if err != nil {
		return fmt.Errorf("the pipeline refused the input: %w", err)
	}
	return nil
}
