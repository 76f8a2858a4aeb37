package watch

import (
	"context"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// shape adapts the observations of one reading for a reader at the far end of a queue.
func (w *Watcher) shape(sink Sink) Sink {
	if w.options.LogsOnly {
		return logsOnly(sink)
	}
	var began time.Time
	return func(ctx context.Context, batch []observation.Observation) error {
		for _, o := range batch {
			if began.IsZero() {
				began = o.Time
			}
			if o.Coverage != nil && o.Coverage.Status == observation.Synced {
				o.Coverage.Since = began
			}
		}
		return sink(ctx, batch)
	}
}

// logsOnly leaves out states, which could overtake the gateway's own, and
// heartbeats, since a node that is cut off is no outage of the API server.
func logsOnly(sink Sink) Sink {
	return func(ctx context.Context, batch []observation.Observation) error {
		batch = slices.DeleteFunc(batch, func(o observation.Observation) bool {
			return o.Log == nil && (o.Coverage == nil || o.Coverage.Subject != "pods/log")
		})
		if len(batch) == 0 {
			return nil
		}
		return sink(ctx, batch)
	}
}
