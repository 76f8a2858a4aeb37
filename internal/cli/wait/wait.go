// Package wait follows objects until they are ready, and otherwise says why not.
//
// It gives up before its timeout only on a fault that cannot heal by itself. It
// has no client: observations come from whatever watches the cluster.
package wait

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	tick = 250 * time.Millisecond
	// confirmTime is how long a fault must stand before it ends a wait, in which a log or a deeper cause can arrive.
	confirmTime = 3 * time.Second
	// widenTime bounds the look at the rest of the cluster.
	widenTime = 30 * time.Second
)

// Sink takes a batch of observations.
type Sink = func(context.Context, []observation.Observation) error

// Config says what to wait for, and how.
type Config struct {
	Engine *engine.Engine
	// Objects are waited for even if they do not exist yet.
	Objects []observation.Ref
	// Namespaces are waited for whole, or as far as Selector picks. The empty name stands for all.
	Namespaces []string
	Selector   labels.Selector

	Timeout time.Duration
	// StableFor is how long everything must stay ready.
	StableFor time.Duration
	// FailFast ends the wait at a fault that cannot heal by itself.
	FailFast bool

	// Watch observes the objects and what is around them until its context ends.
	Watch func(context.Context, Sink)
	// Widen, if set, reads the whole cluster once, for a root cause that lies elsewhere.
	Widen func(context.Context, Sink) error
	// Pending, if set, is told at each look what is not ready.
	Pending func(pending []engine.Progress)
}

// Outcome is how a wait ended.
type Outcome int

// The outcomes.
const (
	Ready Outcome = iota
	// Hopeless is an early end.
	Hopeless
	TimedOut
)

// Result is the end of a wait.
type Result struct {
	Outcome Outcome
	Waited  time.Duration
	// Objects holds everything that was waited for.
	Objects []engine.Progress
	// Unread counts the kinds of a namespace that could not be listed, and so were not waited for.
	Unread int
	// Report holds the diagnoses of those that are not ready.
	Report diagnosis.Report
}

type waiter struct {
	Config
	began time.Time

	mu     sync.Mutex // guards the engine too
	synced bool
	// listing holds the lists that are under way, any of which may bring another object of a namespace.
	listing map[[3]string]bool
	// unread holds the gaps of the kinds that cannot be listed.
	unread map[[3]string]observation.Coverage

	objects, pending []engine.Progress
	// readySince and doomedSince are zero while that does not hold.
	readySince, doomedSince time.Time
	// looked is set while no list is outstanding, and explained while the root is a lasting fault.
	looked, explained bool
	// blindness is set while a gap hides what is waited for, and denied if that gap is a lack of access.
	blindness error
	denied    bool
}

// Run waits. It fails where ctx ends first, or where what is waited for cannot be seen.
func Run(ctx context.Context, config Config) (Result, error) {
	w := &waiter{Config: config, began: time.Now(), listing: map[[3]string]bool{},
		unread: map[[3]string]observation.Coverage{}}
	watching, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { w.Watch(watching, w.take) })
	outcome, err := w.follow(ctx)
	stop()
	watcher.Wait()
	if err != nil {
		return Result{}, err
	}
	waited := time.Since(w.began)
	if outcome == Ready {
		report, _ := w.Engine.Report(time.Now().UTC()) // only what was seen is kept of it
		report.Diagnoses = nil
		return Result{Outcome: Ready, Waited: waited, Objects: w.objects, Unread: w.unreadKinds(), Report: report}, nil
	}
	if w.blindness != nil {
		return Result{}, w.blindness
	}
	if w.Widen != nil && !w.explained {
		w.widen(ctx)
	}
	return Result{
		Outcome: outcome, Waited: waited, Objects: w.objects,
		Report: w.Engine.ReportOverdue(time.Now().UTC(), w.pending, waited),
	}, nil
}

func (w *waiter) take(_ context.Context, batch []observation.Observation) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, seen := range batch {
		w.Engine.Observe(seen)
		if seen.Coverage != nil {
			w.cover(seen.Coverage)
		}
	}
	return nil
}

func (w *waiter) follow(ctx context.Context) (Outcome, error) {
	for pause := tick; ; {
		select {
		case <-ctx.Done():
			return 0, fmt.Errorf("the wait was interrupted: %w", context.Cause(ctx))
		case <-time.After(pause):
		}
		now := time.Now()
		w.look(now)
		pause = max(tick, 3*time.Since(now)) // so that a large cluster leaves time to read it
		switch late := now.Sub(w.began) >= w.Timeout; {
		case !w.readySince.IsZero() && (late || now.Sub(w.readySince) >= w.StableFor):
			return Ready, nil
		case w.denied:
			return Hopeless, nil
		case !w.doomedSince.IsZero() && now.Sub(w.doomedSince) >= confirmTime:
			return Hopeless, nil
		// However short the timeout, the objects are looked at once.
		case late && (w.looked || now.Sub(w.began) >= w.Timeout+widenTime):
			return TimedOut, nil
		}
	}
}

func (w *waiter) look(now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.Engine.Advance(now.UTC())
	w.objects = w.progress()
	w.pending = slices.DeleteFunc(slices.Clone(w.objects), func(p engine.Progress) bool { return p.Ready })
	w.checkSight()
	if w.looked = w.synced && len(w.listing) == 0 || w.blindness != nil; !w.synced {
		return
	}
	if w.Pending != nil {
		w.Pending(w.pending)
	}
	refs := make([]diagnosis.Ref, len(w.pending))
	for i, p := range w.pending {
		refs[i] = p.Ref
	}
	w.explained = len(refs) > 0 && w.Engine.Hopeless(refs, w.began)
	gaveUp := slices.ContainsFunc(w.pending, func(p engine.Progress) bool { return p.GaveUp })
	mark(&w.readySince, len(w.pending) == 0, now)
	mark(&w.doomedSince, w.FailFast && (gaveUp || w.explained), now)
}

func mark(since *time.Time, holds bool, now time.Time) {
	if !holds {
		*since = time.Time{}
	} else if since.IsZero() {
		*since = now
	}
}

func (w *waiter) progress() []engine.Progress {
	var all []engine.Progress
	for _, ref := range w.Objects {
		all = append(all, w.Engine.Progress(ref))
	}
	for _, namespace := range w.Namespaces {
		before := len(all)
		for _, o := range w.Engine.Contents(namespace) {
			if w.Selector == nil || w.Selector.Matches(o.Labels) {
				all = append(all, w.Engine.Progress(o.Ref))
			}
		}
		whole := engine.Progress{
			Ref: observation.Ref{APIVersion: "v1", Kind: "Namespace", Name: namespace}, Unseen: true,
		}
		if namespace == "" {
			whole.Ref = observation.Ref{Kind: diagnosis.External, Name: "the cluster"}
		}
		switch gap, hidden := w.gapOverNamespace(namespace); {
		case hidden:
			whole.Text = "its " + gap.Subject + " cannot be listed"
		case !w.synced || len(w.listing) > 0:
			whole.Text = "its objects are still being listed"
		case len(all) == before: // a misspelt namespace or label must not pass
			whole.Text = "nothing in it to wait for has been seen"
		default:
			continue
		}
		all = append(all, whole)
	}
	return all
}

// widen leaves the verdict as it is, and only adds to what can explain it.
func (w *waiter) widen(ctx context.Context) {
	limited, cancel := context.WithTimeout(ctx, widenTime)
	defer cancel()
	if err := w.Widen(limited, w.take); err != nil {
		w.Engine.Observe(observation.Observation{Coverage: &observation.Coverage{
			Status: observation.Skipped, Subject: "other namespaces",
			Text: fmt.Sprintf("They could not be read in full (%v), so a cause there may be missed.", err),
		}})
	}
}
