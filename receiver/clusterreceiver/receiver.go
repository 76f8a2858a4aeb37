package clusterreceiver

import (
	"cmp"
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

	"github.com/rootspan/rootspan/internal/heap"
	"github.com/rootspan/rootspan/internal/leader"
	"github.com/rootspan/rootspan/internal/redact"
	"github.com/rootspan/rootspan/internal/watch"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/receiver/clusterreceiver/internal/metadata"
)

const nameRetry = 2 * time.Second

type clusterReceiver struct {
	config    *Config
	settings  receiver.Settings
	next      consumer.Logs
	report    *receiverhelper.ObsReport
	telemetry *metadata.TelemetryBuilder

	host    component.Host
	cluster string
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
	r.host, r.stop, r.cluster = host, stop, cmp.Or(r.config.ClusterName, connection.Cluster)
	r.running.Go(func() { heap.Pace(ctx) })
	r.running.Go(func() {
		// A standby too, so that it has the name if it takes over in an outage.
		if r.cluster == "" {
			r.cluster = r.clusterUID(ctx, r.watcher.Load())
		}
		if election == nil {
			r.observe(ctx)
		} else {
			r.observeWhileLeading(ctx, election, renew)
		}
	})
	return nil
}

func (r *clusterReceiver) observe(ctx context.Context) {
	source := path.Join(r.settings.ID.String(), r.config.Node)
	r.encoder = wire.NewEncoder(wire.Origin{Cluster: r.cluster, Source: source, Epoch: time.Now().UnixNano()})
	r.encoder.BarePods = r.config.InProcess
	r.watcher.Load().Run(ctx, r.deliver)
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

// clusterUID waits for the API server, since every fingerprint holds the cluster's name.
func (r *clusterReceiver) clusterUID(ctx context.Context, watcher *watch.Watcher) string {
	for first := true; ; first = false {
		uid, err := watcher.ClusterUID(ctx)
		switch {
		case err == nil:
			return uid
		case errors.Is(err, watch.ErrClusterUIDDenied):
			r.settings.Logger.Warn("The cluster has no name; set cluster_name", zap.String("using", watch.UnnamedCluster), zap.Error(err))
			return watch.UnnamedCluster
		case first:
			r.settings.Logger.Warn("Waiting for the API server to name the cluster; with cluster_name set, this outage would be reported", zap.Error(err))
			componentstatus.ReportStatus(r.host, componentstatus.NewRecoverableErrorEvent(err))
		}
		select {
		case <-time.After(nameRetry):
		case <-ctx.Done():
			return watch.UnnamedCluster
		}
	}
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
		r.telemetry.RegisterRootspanClusterLogRequestsCallback(read(func(s watch.Stats) int64 { return s.LogRequests })),
		r.telemetry.RegisterRootspanClusterLogsDroppedCallback(read(func(s watch.Stats) int64 { return s.LogsDropped })),
	)
}
