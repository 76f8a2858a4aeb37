package clusterreceiver

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/collector/component/componentstatus"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/watch"
)

const (
	nameRetry = 2 * time.Second
	// uidShown tells apart clusters that call themselves the same.
	uidShown = 8
)

// nameCluster returns the cluster's identity and, where that is its UID, a name for people.
func (r *clusterReceiver) nameCluster(ctx context.Context, inKubeconfig string) (identity, alias string) {
	if name := r.config.ClusterName; name != "" || r.config.ClusterUID == "" && inKubeconfig != "" {
		return cmp.Or(name, inKubeconfig), ""
	}
	uid := r.config.ClusterUID
	if uid == "" {
		uid = r.clusterUID(ctx, r.watcher.Load())
	}
	// An agent gives the alias too, since its logs may reach a new leader before that has listed anything.
	if uid == watch.UnnamedCluster {
		return uid, ""
	}
	return uid, cmp.Or(r.config.ClusterAlias, "cluster") + "-" + uid[:min(len(uid), uidShown)]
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
