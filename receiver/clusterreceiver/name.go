package clusterreceiver

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/collector/component/componentstatus"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/ingest/watch"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	nameRetry = 2 * time.Second
	// uidShown tells apart clusters that call themselves the same.
	uidShown = 8
)

// nameCluster gives the cluster's identity, its UID and, where those are the same, a name for people.
func (r *clusterReceiver) nameCluster(ctx context.Context, inKubeconfig string) wire.Origin {
	uid := r.config.ClusterUID
	if name := r.config.ClusterName; name != "" || uid == "" && inKubeconfig != "" {
		if uid == "" {
			uid = r.optionalUID(ctx)
		}
		return wire.Origin{Cluster: cmp.Or(name, inKubeconfig), UID: uid}
	}
	if uid == "" {
		uid = r.clusterUID(ctx, r.watcher.Load())
	}
	if uid == watch.UnnamedCluster {
		return wire.Origin{Cluster: uid}
	}
	// An agent gives the alias too, since its logs may reach a new leader before that has listed anything.
	return wire.Origin{
		Cluster: uid, UID: uid, Alias: cmp.Or(r.config.ClusterAlias, "cluster") + "-" + uid[:min(len(uid), uidShown)],
	}
}

// optionalUID asks once, since a cluster that has a name can be reported on without its UID.
func (r *clusterReceiver) optionalUID(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, nameRetry)
	defer cancel()
	uid, err := r.watcher.Load().ClusterUID(ctx)
	if err != nil {
		r.settings.Logger.Info("Leaving out k8s.cluster.uid; set cluster_uid to have it", zap.Error(err))
	}
	return uid
}

// clusterUID waits for the API server, since every fingerprint holds the cluster's name.
func (r *clusterReceiver) clusterUID(ctx context.Context, watcher *watch.Watcher) string {
	for first := true; ; first = false {
		uid, err := watcher.ClusterUID(ctx)
		switch {
		case err == nil:
			return uid
		case errors.Is(err, watch.ErrClusterUIDDenied):
			r.settings.Logger.Warn("The cluster has no name; set cluster_name",
				zap.String("using", watch.UnnamedCluster), zap.Error(err))
			return watch.UnnamedCluster
		case first:
			r.settings.Logger.Warn("Waiting for the API server to name the cluster; with cluster_name set, "+
				"this outage would be reported", zap.Error(err))
			componentstatus.ReportStatus(r.host, componentstatus.NewRecoverableErrorEvent(err))
		}
		select {
		case <-time.After(nameRetry):
		case <-ctx.Done():
			return watch.UnnamedCluster
		}
	}
}
