package wait

import (
	"errors"
	"maps"
	"slices"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

func (w *waiter) cover(c *observation.Coverage) {
	scope := [3]string{c.APIVersion, c.Kind, c.Namespace}
	switch c.Status {
	case observation.Synced:
		w.synced = true
	case observation.Listing:
		w.listing[scope] = true
	case observation.Listed, observation.Removed:
		delete(w.listing, scope)
		delete(w.unread, scope)
	case observation.Forbidden, observation.Unavailable:
		if delete(w.listing, scope); c.Kind != "" {
			w.unread[scope] = *c
		}
	}
}

// findGap returns the first gap that fits, in an order that does not change.
func (w *waiter) findGap(fits func(observation.Coverage) bool) (observation.Coverage, bool) {
	inOrder := func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }
	for _, scope := range slices.SortedFunc(maps.Keys(w.unread), inOrder) {
		if fits(w.unread[scope]) {
			return w.unread[scope], true
		}
	}
	return observation.Coverage{}, false
}

// gapOverNamespace finds a gap that keeps a whole namespace from counting as ready:
// one for its pods, or a failure of a built-in kind that can be unready.
func (w *waiter) gapOverNamespace(namespace string) (observation.Coverage, bool) {
	return w.findGap(func(c observation.Coverage) bool {
		builtIn := observation.Ref{APIVersion: c.APIVersion, Kind: c.Kind}.BuiltIn()
		hidesRollout := c.Status == observation.Unavailable && health.HasRollout(c.Kind)
		return c.Namespace == namespace && builtIn && (c.Kind == "Pod" || hidesRollout)
	})
}

// checkSight sets blindness while a gap hides something that is waited for.
func (w *waiter) checkSight() {
	gap, hidden := w.hidingGap()
	w.blindness, w.denied = nil, hidden && gap.Status == observation.Forbidden
	if hidden {
		w.blindness = errors.New("what is waited for cannot be seen.\n" + gap.Text)
	} else if !w.synced {
		w.blindness = diagnosis.Report{Gaps: w.Engine.Gaps()}.Blindness()
	}
}

func (w *waiter) hidingGap() (observation.Coverage, bool) {
	for _, namespace := range w.Namespaces {
		if gap, hidden := w.gapOverNamespace(namespace); hidden {
			return gap, true
		}
	}
	for _, p := range w.pending {
		if p.HiddenKind == "" {
			continue
		}
		if gap, hidden := w.findGap(func(c observation.Coverage) bool {
			return c.Kind == p.HiddenKind && (c.Namespace == "" || c.Namespace == p.Ref.Namespace)
		}); hidden {
			return gap, true
		}
	}
	return observation.Coverage{}, false
}

// unreadKinds counts the kinds of the namespaces that were not waited for.
func (w *waiter) unreadKinds() (count int) {
	for _, gap := range w.unread {
		if slices.Contains(w.Namespaces, gap.Namespace) {
			count++
		}
	}
	return count
}
