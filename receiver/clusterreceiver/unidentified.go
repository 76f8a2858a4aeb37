package clusterreceiver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rootspan/rootspan/internal/ingest/watch"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
)

// namingGrace is how long a cluster may go unnamed before the receiver finds out why.
const namingGrace = 3 * time.Second

// awaitName reports whether the cluster got its name before ctx ended. Nothing is read
// until then, since every fingerprint holds the name, and a gap under a stand-in name says so.
func (r *clusterReceiver) awaitName(ctx context.Context) bool {
	var told bool
	tell := func(c observation.Coverage) {
		if !told {
			told = true
			r.encodeAs(wire.Origin{Cluster: observation.UnidentifiedCluster})
		}
		c.Subject = observation.IdentitySubject
		// deliver logs and counts a loss.
		_ = r.deliver(ctx, []observation.Observation{{Time: time.Now().UTC(), Coverage: &c}})
	}
	for pause := namingGrace; ; pause = min(2*pause, 30*time.Second) {
		select {
		case <-ctx.Done():
			return false
		case <-r.named.Done():
			if told {
				tell(observation.Coverage{Status: observation.Restored})
			}
			return ctx.Err() == nil
		case <-time.After(pause):
		}
		if err := r.whyUnnamed(ctx); err != nil && !r.config.LogsOnly {
			tell(observation.Coverage{Status: observation.Unavailable, ValidFor: 2 * time.Minute, Text: fmt.Sprintf(
				"Nothing is read until the cluster has a name; set cluster_name to start without its UID. "+
					"The receiver could not %v", err)})
		}
	}
}

// whyUnnamed returns nil if the name is at hand.
func (r *clusterReceiver) whyUnnamed(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.named, cancel)()
	_, err := r.watcher.Load().ClusterUID(ctx)
	if ctx.Err() != nil || errors.Is(err, watch.ErrClusterUIDDenied) {
		return nil
	}
	return err
}
