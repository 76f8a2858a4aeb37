package watch

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
)

// A quiet watch and a dead one look alike: bookmarks are not promised, and a
// proxy may answer pings for a stream that it has lost. So the server is asked
// to end each watch soon, and one that fails to end is dead. Each renewal also
// has the server check access again.

// emptyRenewalsPerSecond bounds what the kinds with no objects cost together. Most custom kinds have none.
const emptyRenewalsPerSecond = 3

var errEndedAtOnce = errors.New("each watch ends at once, with nothing in it")

// watch sends the writes to s, until the stream ends.
func (f *follower) watch(ctx context.Context, s scope) error {
	if !s.core() && len(f.known.seen) == 0 {
		f.emptyKinds.Add(1)
		defer f.emptyKinds.Add(-1)
	}
	length, began := f.watchLength(), time.Now()
	var heard, written bool
	watching := apifault.WithPatience(ctx, apifault.Patience{Idle: f.pace.overdue, NotBefore: began.Add(length)})
	err := f.client.watch(watching, s, f.version, length, func(what apiwatch.EventType, object metav1.Object) error {
		if !heard {
			heard = true
			f.watchWorks(ctx)
		}
		f.version = object.GetResourceVersion()
		if what != apiwatch.Bookmark && !superseded(f.seams, object) {
			written, f.quietUntil = true, time.Time{}
			f.apply(ctx, s, what, object)
		}
		return nil
	})
	lasted := time.Since(began)
	switch {
	case err != nil:
		return err
	case lasted >= f.pace.trialWatch/2:
		f.watchWorks(ctx)
	case !heard:
		return errEndedAtOnce
	default:
		sleep(ctx, f.pace.firstRetry)
	}
	if !written && lasted >= length {
		f.quietUntil = time.Now()
	}
	return nil
}

// watchLength is in whole seconds, as the server takes it, and is spread so that watches do not all end together.
func (f *follower) watchLength() time.Duration {
	if f.watchFailures.failures > 0 || f.known.unwatched {
		return f.pace.trialWatch
	}
	length := f.pace.watch
	if !f.scope.core() && len(f.known.seen) == 0 {
		length = max(length, time.Duration(f.emptyKinds.Load())*time.Second/emptyRenewalsPerSecond)
	}
	return wait.Jitter(length, 0.2).Truncate(time.Second)
}

func (f *follower) watchWorks(ctx context.Context) {
	f.watchFailures = streak{}
	if f.known.unwatched {
		f.known.unwatched = false
		f.cover(ctx, f.scope.watchRestored())
	}
}

func (f *follower) apply(ctx context.Context, s scope, what apiwatch.EventType, object metav1.Object) {
	name := s.fullName()
	switch {
	case f.drops(object):
	case what != apiwatch.Deleted:
		f.remember(object)
		f.observe(ctx, f.written(object))
	case name != events: // an Event that expires is no news
		f.known.remove(object.GetNamespace(), object.GetName())
		ref := s.ref(object.GetNamespace(), object.GetName())
		f.observe(ctx, f.slimmer.Deleted(now(), ref, string(object.GetUID())))
	}
	if name == crds || name == apiServices {
		f.catalog.suspectChange()
	}
}

// reconnect drops every connection, since what silenced one request has likely
// silenced its neighbours, and HTTP/2 would send the next down the same dead
// connection. It spares a list that is under way, and does not repeat itself soon.
func (r *reading) reconnect() {
	if !r.listProgress.within(r.pace.probe) && !r.reconnected.within(r.pace.watch) {
		r.reconnected.mark()
		r.client.dialer.CloseAll()
	}
}
