package watch

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// once is the plan of Once.
func (r *reading) once(ctx context.Context, window time.Duration) error {
	r.start(ctx)
	misspelt := make(chan error, 1)
	r.workers.Go(func() { misspelt <- r.checkNamespaces(ctx) })
	if err := r.awaitLists(ctx, r.first.core); err != nil {
		return err
	}
	watched := time.After(window)
	if err := <-misspelt; err != nil {
		return err
	}
	if err := r.awaitLists(ctx, r.first.all); err != nil {
		return err
	}
	r.cover(ctx, observation.Coverage{Status: observation.Synced})
	if r.options.Linger != nil {
		watched = r.linger(ctx, watched)
	}
	if r.logs == nil {
		await(ctx, watched)
		return nil
	}
	r.logs.Run(ctx, watched)
	r.logs.Drain(ctx)
	return nil
}

// awaitLists needs no timeout: a list ends, makes progress or becomes a gap, unless the server fails as a whole.
func (r *reading) awaitLists(ctx context.Context, ended <-chan struct{}) error {
	for {
		select {
		case <-ended:
			return nil
		case <-ctx.Done():
			return nil
		case err := <-r.server.failures:
			// Once the core kinds are in, an outage gets a little time to pass.
			if !closed(r.first.core) || !r.server.returnsWithin(ctx, r.pace.probe) {
				return r.unreadable(err)
			}
		}
	}
}

// checkNamespaces finds a misspelt namespace, which lists as empty and would pass for healthy.
func (r *reading) checkNamespaces(ctx context.Context) error {
	for _, namespace := range r.options.Namespaces {
		_, err := r.client.namespaceUID(ctx, namespace, r.pace.patience)
		if apierrors.IsNotFound(err) {
			return fmt.Errorf("there is no namespace %q; see those that there are: kubectl get namespaces", namespace)
		}
		if apifault.Stalled(err) {
			break
		}
	}
	return nil
}

// linger returns a channel that is ready once the window is over and Options.Linger wants no more.
func (r *reading) linger(ctx context.Context, window <-chan time.Time) <-chan time.Time {
	over := make(chan time.Time)
	r.workers.Go(func() {
		defer close(over)
		// Where the lists outlasted the window, the pause lets the last of them reach the sink.
		more := sleep(ctx, time.Second/4) && await(ctx, window)
		for more && r.options.Linger() {
			more = sleep(ctx, time.Second)
		}
	})
	return over
}
