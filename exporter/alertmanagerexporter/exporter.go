package alertmanagerexporter

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/exporter/alertmanagerexporter/internal/metadata"
	"github.com/rootspan/rootspan/internal/output/ledger"
)

// settleTime gathers a burst of changes into one post, and retryTime follows a failed one.
const (
	settleTime = 250 * time.Millisecond
	retryTime  = 5 * time.Second
)

// alertExporter posts the state that should hold rather than a queue of
// changes, so an outage loses nothing and needs no buffer.
type alertExporter struct {
	config   *Config
	settings component.TelemetrySettings
	own      *metadata.TelemetryBuilder
	inbox    *ledger.Inbox
	board    board // guarded by inbox
	lookUp   func(ctx context.Context, network, host string) ([]netip.Addr, error)

	host      component.Host
	endpoints []*endpoint
	stop      context.CancelFunc
	running   sync.WaitGroup
}

func newExporter(settings component.TelemetrySettings, config *Config) (*alertExporter, error) {
	own, err := metadata.NewTelemetryBuilder(settings)
	if err != nil {
		return nil, fmt.Errorf("set up own metrics: %w", err)
	}
	return &alertExporter{
		config: config, settings: settings, own: own, board: board{config: config},
		inbox:  ledger.NewInbox(settings.Logger, own.RootspanAlertmanagerSkipped),
		lookUp: net.DefaultResolver.LookupNetIP, stop: func() {},
	}, nil
}

func (e *alertExporter) start(ctx context.Context, host component.Host) error {
	for _, base := range append([]string{e.config.ClientConfig.Endpoint}, e.config.Replicas...) {
		point, err := newEndpoint(ctx, base, e.config.ClientConfig, host, e.settings)
		if err != nil {
			return err
		}
		e.endpoints = append(e.endpoints, point)
	}
	e.host = host
	ctx, e.stop = context.WithCancel(context.WithoutCancel(ctx))
	for _, point := range e.endpoints {
		e.follow(ctx, point, nil)
		e.running.Go(func() { e.keepResolving(ctx, point) })
	}
	return nil
}

// keepResolving keeps the last addresses while DNS is down, which is a time to be heard.
func (e *alertExporter) keepResolving(ctx context.Context, point *endpoint) {
	for ctx.Err() == nil {
		if addresses, err := e.lookUp(ctx, "ip", point.url.Hostname()); err == nil {
			e.follow(ctx, point, addresses)
		}
		sleep(ctx, min(resolveEvery, e.config.ResendInterval))
	}
}

// follow gives each new member a loop of its own, so that a dead one delays no other.
func (e *alertExporter) follow(ctx context.Context, point *endpoint, addresses []netip.Addr) {
	point.resolved(addresses, func(m *member) {
		var posting context.Context
		posting, m.stop = context.WithCancel(ctx)
		e.running.Go(func() { e.keepUp(posting, m) })
	})
}

func (e *alertExporter) members() (all []*member) {
	for _, point := range e.endpoints {
		all = append(all, point.present()...)
	}
	return all
}

// shutdown posts what is left to say and ends no alert, so that they outlive a restart.
func (e *alertExporter) shutdown(ctx context.Context) error {
	e.stop()
	e.running.Wait()
	for _, m := range e.members() {
		if len(m.changed) > 0 {
			e.running.Go(func() { e.report(ctx, m, e.update(ctx, m)) })
		}
	}
	e.running.Wait()
	for _, point := range e.endpoints {
		point.close()
	}
	return nil
}

func (e *alertExporter) consume(ctx context.Context, logs plog.Logs) error {
	isNews := func(a ledger.Arrival) bool { return a.Diagnosis != nil && a.Outcome == ledger.New }
	if slices.ContainsFunc(e.inbox.Take(ctx, logs), isNews) {
		for _, m := range e.members() {
			m.wake()
		}
	}
	return nil
}

func (e *alertExporter) keepUp(ctx context.Context, m *member) {
	for failing := false; ctx.Err() == nil; {
		select {
		case <-ctx.Done():
			return
		case <-m.changed:
		case <-time.After(e.config.ResendInterval):
		}
		err, pause := e.update(ctx, m), settleTime
		if err != nil {
			m.wake()
			pause = min(retryTime, e.config.ResendInterval)
		}
		if ctx.Err() != nil {
			return
		}
		e.report(ctx, m, err)
		if err != nil {
			componentstatus.ReportStatus(e.host, componentstatus.NewRecoverableErrorEvent(err))
		} else if failing {
			componentstatus.ReportStatus(e.host, componentstatus.NewEvent(componentstatus.StatusOK))
		}
		failing = err != nil
		sleep(ctx, pause)
	}
}

func (e *alertExporter) report(ctx context.Context, m *member, err error) {
	outcome := "sent"
	if err != nil {
		outcome = "failed"
		e.settings.Logger.Warn("Cannot post alerts", zap.String("host", m.url.Host), zap.Error(err))
	}
	e.own.RootspanAlertmanagerPosts.Add(ctx, 1, metric.WithAttributes(attribute.String("outcome", outcome)))
}

func (e *alertExporter) update(ctx context.Context, m *member) error {
	var alerts []alert
	e.inbox.Read(func(l *ledger.Ledger, now time.Time) { alerts = e.board.alerts(l, now) })
	return m.post(ctx, alerts)
}

func sleep(ctx context.Context, period time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(period):
	}
}
