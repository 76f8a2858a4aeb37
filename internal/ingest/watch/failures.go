package watch

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// listShare sets the pause between lists that stand in for a watch: this many times as long as a list took.
const listShare = 4

// listFailed opens a gap once the failure has lasted, and returns the pause before the next try.
func (f *follower) listFailed(ctx context.Context, s scope, err error) time.Duration {
	if f.outage(ctx, err) {
		return f.pace.firstRetry
	}
	pause, lasting := f.listFailures.add(f.pace, f.retryLimit(), err, f.heard)
	if apierrors.IsNotFound(err) {
		f.catalog.suspectChange()
	}
	switch {
	case apierrors.IsForbidden(err):
		f.openGap(ctx, s.forbidden(), "")
	case lasting:
		f.openGap(ctx, s.unavailable(err), apifault.Advice(err))
	default:
		return pause
	}
	f.first.ended(f.scope)
	return pause
}

// watchFailed decides whether the watch can resume, and returns the pause before
// the next try. Where watches keep failing, lists stand in for them behind a gap.
func (f *follower) watchFailed(ctx context.Context, s scope, err error) time.Duration {
	upToDate := time.Since(f.quietUntil) < f.pace.overdue
	f.quietUntil = time.Time{}
	if apifault.Stalled(err) && f.watchFailures.failures == 0 {
		f.reconnect()
	}
	if f.outage(ctx, err) {
		return f.pace.firstRetry
	}
	// The version of a kind that nobody writes grows old though nothing was missed.
	if expired(err) && upToDate {
		f.version = ""
		return 0
	}
	pause, lasting := f.watchFailures.add(f.pace, f.retryLimit(), err, time.Now())
	switch {
	case expired(err), apierrors.HasStatusCause(err, metav1.CauseTypeResourceVersionTooLarge):
		f.openGap(ctx, s.historyLost(), "")
	case apierrors.IsNotFound(err) && !lasting:
		f.catalog.suspectChange()
	case apierrors.IsForbidden(err) && apierrors.IsForbidden(f.client.peek(ctx, s, f.pace.patience)):
		f.version = "" // the list will tell of it
		return 0
	case apierrors.IsForbidden(err), lasting, f.watchFailures.stalls > 1:
		pause = max(pause, listShare*f.listTook)
		f.known.unwatched = true
		f.cover(ctx, f.scope.unwatched(err, pause))
	default:
		return pause
	}
	f.version = ""
	return pause
}

// outage reports whether the server as a whole is to blame for err. That is one gap, not one for each kind.
func (f *follower) outage(ctx context.Context, err error) bool {
	aboutTheKind := apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || expired(err)
	return ctx.Err() != nil || !aboutTheKind && !f.server.confirm(ctx)
}

// openGap sends a gap, unless the open one has the same status and advice.
func (f *follower) openGap(ctx context.Context, gap observation.Coverage, advice string) {
	if gist := string(gap.Status) + gap.Namespace + advice; f.told != gist {
		f.told = gist
		f.cover(ctx, gap)
	}
}
