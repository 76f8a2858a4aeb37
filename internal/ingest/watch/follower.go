package watch

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// follower lists and watches one scope, for as long as its kind is served.
type follower struct {
	*reading
	scope scope
	known *inventory
	stop  func() // returns once it has stopped

	// version is where the next watch resumes, or empty where a list must come first.
	version string
	seams   []seam // of the latest list
	// quietUntil is the end of the latest watch that ran its whole length without a write.
	quietUntil time.Time

	listing  listing
	paged    bool          // this kind cannot be streamed
	heard    time.Time     // when the list began, or last brought something
	listTook time.Duration // the latest that ended

	listFailures, watchFailures streak
	// narrowed is set while the fallback namespace stands in for the scope.
	narrowed bool
	// told is what the open gap says, in short, so that it is not sent with each try.
	told string
}

func startFollower(ctx context.Context, r *reading, s scope) *follower {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	f := &follower{reading: r, scope: s, known: r.inventoryOf(s)}
	f.stop = func() {
		cancel()
		<-stopped
	}
	r.workers.Go(func() {
		defer close(stopped)
		f.run(ctx)
	})
	return f
}

func (f *follower) run(ctx context.Context) {
	if !f.scope.core() { // the core kinds get a head start
		select {
		case <-f.first.core:
		case <-time.After(f.pace.syncGrace / 2):
		case <-ctx.Done():
		}
	}
	for ctx.Err() == nil {
		err := f.follow(ctx, f.scope)
		if narrow, ok := f.fallback(); ok && apierrors.IsForbidden(err) {
			if err = f.followNarrowly(ctx, narrow); err == nil {
				continue
			}
		}
		if ctx.Err() != nil {
			return
		}
		sleep(ctx, f.listFailed(ctx, f.scope, err))
	}
}

// follow lists s and watches it, through every failure but a list that is forbidden.
func (f *follower) follow(ctx context.Context, s scope) error {
	f.version, f.listing = "", listing{}
	for ctx.Err() == nil {
		if f.version != "" {
			f.keepWatching(ctx, s)
			continue
		}
		switch err := f.list(ctx, s); {
		case apierrors.IsForbidden(err):
			if f.listFailures.failures == 0 { // the first lists are getting on
				f.listProgress.mark()
			}
			return err
		case err != nil:
			sleep(ctx, f.listFailed(ctx, s, err))
		default:
			f.listEnded(ctx, s)
		}
	}
	return ctx.Err()
}

func (f *follower) listEnded(ctx context.Context, s scope) {
	f.told, f.narrowed = "", s.namespace != f.scope.namespace
	if f.narrowed {
		f.cover(ctx, f.scope.narrowedTo(s.namespace))
	}
	f.first.ended(f.scope)
	if f.listOnly {
		<-ctx.Done()
	} else if f.version == "" { // some aggregated APIs have no versions
		f.version = "0"
	}
}

// keepWatching renews the watch of s until it fails, and then waits until the next try is due.
func (f *follower) keepWatching(ctx context.Context, s scope) {
	for f.admit(ctx) == nil {
		if err := f.watch(ctx, s); err != nil {
			sleep(ctx, f.watchFailed(ctx, s, err))
			return
		}
	}
}

// admit waits until a list or a watch may begin.
func (f *follower) admit(ctx context.Context) error {
	if !f.server.awaitUp(ctx) {
		return ctx.Err()
	}
	if f.scope.core() && len(f.options.Namespaces) <= 1 {
		return ctx.Err() // a dozen requests, which must not queue behind hundreds
	}
	return f.requests.Wait(ctx)
}

func (f *follower) retryLimit() time.Duration {
	if f.scope.core() {
		return f.pace.coreRetry
	}
	return f.pace.otherRetry
}

// fallback is the scope to read where all namespaces together are forbidden.
func (f *follower) fallback() (scope, bool) {
	narrow := f.scope
	narrow.namespace = f.options.FallbackNamespace
	return narrow, narrow.namespaced && narrow.namespace != "" && f.scope.namespace == ""
}

// followNarrowly follows narrow until that is forbidden, or returns nil once the whole scope is allowed.
func (f *follower) followNarrowly(ctx context.Context, narrow scope) error {
	denied, stop := context.WithCancel(ctx)
	defer stop()
	f.workers.Go(func() {
		defer stop()
		again := f.pace.backoff(f.retryLimit())
		for sleep(denied, 10*f.pace.firstRetry+again.Step()) && f.admit(denied) == nil {
			if f.client.peek(denied, f.scope, f.pace.patience) == nil {
				return
			}
		}
	})
	err := f.follow(denied, narrow)
	if denied.Err() != nil {
		return nil
	}
	if f.narrowed {
		f.narrowed = false
		f.cover(ctx, narrow.forbidden())
	}
	return err
}
