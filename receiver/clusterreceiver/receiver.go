package clusterreceiver

import (
	"context"
	"errors"
	"path"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/collector/receiver/receiverhelper"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/rootspan/rootspan/internal/ingest/watch"
	"github.com/rootspan/rootspan/internal/leader"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/receiver/clusterreceiver/internal/metadata"
)

type clusterReceiver struct {
	config    *Config
	settings  receiver.Settings
	next      consumer.Logs
	report    *receiverhelper.ObsReport
	telemetry *metadata.TelemetryBuilder

	host    component.Host
	origin  wire.Origin // set when named ends
	named   context.Context
	watcher atomic.Pointer[watch.Watcher]
	encoder *wire.Encoder
	stop    context.CancelFunc
	running sync.WaitGroup
}

// Start makes no request: a cluster that is down must not keep the collector from starting.
func (r *clusterReceiver) Start(_ context.Context, host component.Host) error {
	connection, err := watch.Connect(r.config.Kubeconfig, &clientcmd.ConfigOverrides{CurrentContext: r.config.Context})
	if err != nil {
		return err
	}
	redactor, err := redact.New(r.config.Redact)
	if err != nil {
		return err
	}
	options := r.config.options()
	options.FallbackNamespace = connection.Namespace
	renew := func() error {
		watcher, err := watch.New(connection.Config, redactor, options)
		if err == nil {
			r.watcher.Store(watcher)
		}
		return err
	}
	if err := renew(); err != nil {
		return err
	}
	if err := r.measure(); err != nil {
		return err
	}
	var election leader.Election
	if r.config.Leader != nil {
		if election, err = leader.Find(host, *r.config.Leader); err != nil {
			return err
		}
	}

	ctx, stop := context.WithCancel(context.Background())
	r.host, r.stop = host, stop
	var named context.CancelFunc
	r.named, named = context.WithCancel(context.Background())
	r.running.Go(func() {
		defer named()
		// A standby too, so that it has the name if it takes over in an outage.
		r.origin = r.nameCluster(ctx, connection.Cluster)
	})
	r.running.Go(func() {
		if election == nil {
			r.observe(ctx)
		} else {
			r.observeWhileLeading(ctx, election, renew)
		}
	})
	return nil
}

func (r *clusterReceiver) observe(ctx context.Context) {
	if r.awaitName(ctx) {
		r.encodeAs(r.origin)
		r.settings.Logger.Info("Watching the cluster", zap.String("cluster", r.origin.Cluster))
		r.watcher.Load().Run(ctx, r.deliver)
	}
}

func (r *clusterReceiver) encodeAs(origin wire.Origin) {
	origin.Source, origin.Epoch = path.Join(r.settings.ID.String(), r.config.Node), time.Now().UnixNano()
	r.encoder = wire.NewEncoder(origin)
}

// observeWhileLeading gives each term a new watcher, so that a standby holds nothing.
func (r *clusterReceiver) observeWhileLeading(ctx context.Context, election leader.Election, renew func() error) {
	for term := election.AwaitTerm(ctx); term != nil; term = election.AwaitTerm(ctx) {
		leading, stop := context.WithCancel(term)
		detach := context.AfterFunc(ctx, stop)
		r.observe(leading)
		detach()
		stop()
		if err := renew(); err != nil {
			componentstatus.ReportStatus(r.host, componentstatus.NewFatalErrorEvent(err))
			return
		}
	}
}

func (r *clusterReceiver) Shutdown(context.Context) error {
	r.stop()
	r.running.Wait()
	r.telemetry.Shutdown()
	return nil
}

func (r *clusterReceiver) measure() error {
	read := func(field func(watch.Stats) int64) metric.Int64Callback {
		return func(_ context.Context, observer metric.Int64Observer) error {
			observer.Observe(field(r.watcher.Load().Stats()))
			return nil
		}
	}
	return errors.Join(
		r.telemetry.RegisterRootspanClusterKindsCallback(read(func(s watch.Stats) int64 { return s.Kinds })),
		r.telemetry.RegisterRootspanClusterListsCallback(read(func(s watch.Stats) int64 { return s.Lists })),
		r.telemetry.RegisterRootspanClusterLogRequestsCallback(
			read(func(s watch.Stats) int64 { return s.LogRequests })),
		r.telemetry.RegisterRootspanClusterLogsDroppedCallback(
			read(func(s watch.Stats) int64 { return s.LogsDropped })),
	)
}
