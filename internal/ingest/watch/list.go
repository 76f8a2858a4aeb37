package watch

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// maxSeams is over five hours of listing, with etcd's usual compaction.
const maxSeams = 64

// listing is how far a list has got. It outlives a failure, so that the next try asks for the same page.
type listing struct {
	begun bool
	// token points at the next page, and last is the key of the object before it.
	token, last string
	// version is that of the first page. A watch from there misses nothing.
	version string
	seams   []seam
	// unpaged is set where the server will not go on with an expired list.
	unpaged bool
}

// seam is where a list outlived etcd's history: the objects after a key are of a later version.
type seam struct{ after, version string }

// keyOf orders objects as a paged list does.
func keyOf(object metav1.Object) string { return path.Join(object.GetNamespace(), object.GetName()) }

// superseded reports whether the list has already shown a later version of the object than this write.
func superseded(seams []seam, object metav1.Object) bool {
	for _, s := range slices.Backward(seams) {
		if keyOf(object) > s.after {
			order, err := resourceversion.CompareResourceVersion(object.GetResourceVersion(), s.version)
			return err == nil && order <= 0
		}
	}
	return false
}

// list sends every object in s, between a Listing and a Listed.
func (f *follower) list(ctx context.Context, s scope) error {
	f.heard = time.Now()
	release, err := f.takeSlot(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := f.admit(ctx); err != nil {
		return err
	}
	// A list that gets no answer must not keep the others waiting.
	unanswered := time.AfterFunc(f.pace.streamIdle/2, release)
	defer unanswered.Stop()
	began := time.Now()
	f.heard = began
	progress := func() {
		unanswered.Stop()
		f.heard = time.Now()
		f.listProgress.mark()
	}
	if err := f.read(ctx, s, progress); err != nil {
		if apifault.Stalled(err) {
			f.listStalled.mark()
		}
		return err
	}
	f.listFinished.mark()
	f.begin(ctx, s)
	f.known.sweep(s, func(ref observation.Ref) {
		f.observe(ctx, f.slimmer.Deleted(now(), ref, ""))
	})
	f.cover(ctx, f.listCoverage(s, observation.Listed))
	f.version, f.seams, f.listing = f.listing.version, f.listing.seams, listing{}
	f.listTook, f.listFailures = time.Since(began), streak{}
	f.lists.Add(1)
	return nil
}

// read streams the list where that may work, and otherwise pages through it.
func (f *follower) read(ctx context.Context, s scope, progress func()) error {
	var refusal error
	if f.mayStream() {
		f.listing = listing{}
		streaming := apifault.WithPatience(ctx, apifault.Patience{Idle: f.pace.streamIdle, Progress: progress})
		var version string
		version, refusal = f.client.stream(streaming, s, func(o metav1.Object) { f.take(ctx, s, o) })
		if refusal == nil {
			f.listing.version = version
			return nil
		}
	}
	if err := f.pages(ctx, s, progress); err != nil {
		return err
	}
	// A 429 is temporary. Any other refusal to stream a kind that could be paged will happen again.
	if refusal != nil && !apierrors.IsTooManyRequests(refusal) {
		f.paged = true
		if s.core() && s.fullName() != events { // events alone have no watch cache
			f.allPaged.Store(true)
		}
	}
	return nil
}

// mayStream is false after trouble, and for one node's pods, which only a plain list finds by the server's index.
func (f *follower) mayStream() bool {
	return !f.paged && !f.allPaged.Load() && !f.known.unwatched && f.listFailures.failures == 0 && f.scope.node == ""
}

func (f *follower) pages(ctx context.Context, s scope, progress func()) error {
	l := &f.listing
	for {
		limit, last := pageSize, l.last
		if l.token == "" {
			*l = listing{unpaged: l.unpaged}
		}
		if l.unpaged {
			limit = 0
		}
		patience := apifault.Patience{Idle: f.listFailures.patience(f.pace), Progress: progress}
		paging := apifault.WithPatience(ctx, patience)
		page, err := f.client.page(paging, s, limit, l.token, func(object metav1.Object) {
			last = keyOf(object)
			f.take(ctx, s, object)
		})
		if expired(err) && l.token != "" {
			l.outlive(err)
			continue
		}
		if err != nil {
			return err
		}
		if n := len(l.seams); n > 0 {
			l.seams[n-1].version = page.ResourceVersion
		}
		l.version, l.token, l.last = cmp.Or(l.version, page.ResourceVersion), page.Continue, last
		if l.token == "" {
			return nil
		}
		f.listFailures = streak{stalls: f.listFailures.stalls}
	}
}

// outlive goes on with a list whose version etcd has compacted, since starting over would meet the
// next compaction. The server offers a token for the rest as it is now; without one, a single request must do.
func (l *listing) outlive(err error) {
	var token string
	if status := apierrors.APIStatus(nil); errors.As(err, &status) {
		token = status.Status().Continue
	}
	if token == "" || token == l.token || len(l.seams) == maxSeams {
		*l = listing{unpaged: true}
		return
	}
	l.token, l.seams = token, append(l.seams, seam{after: l.last})
}

func expired(err error) bool { return apierrors.IsResourceExpired(err) || apierrors.IsGone(err) }

// begin is called with the first object, so that a list which is refused outright does not count as begun.
func (f *follower) begin(ctx context.Context, s scope) {
	if !f.listing.begun {
		f.listing.begun = true
		f.known.beginList()
		f.cover(ctx, f.listCoverage(s, observation.Listing))
	}
}

func (f *follower) take(ctx context.Context, s scope, object metav1.Object) {
	f.delivering.Add(1)
	defer f.delivering.Add(-1)
	f.begin(ctx, s)
	if f.drops(object) {
		return
	}
	f.remember(object)
	f.observe(ctx, f.listed(object))
}
