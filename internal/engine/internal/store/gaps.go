package store

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	maxGaps = 256
	// lostHistoryShown is how long a hole in a watch stays a gap after the list that followed it.
	lostHistoryShown = 10 * time.Minute
)

// gapKey holds the namespace, since one kind may fail in several and return in each by itself.
type gapKey struct{ reason, subject, namespace string }

type gap struct {
	diagnosis.Gap
	scope scope
	until time.Time // when it lapses, if ever
}

func (g gap) hides() bool {
	return g.Reason == string(observation.Forbidden) || g.Reason == string(observation.Unavailable)
}

func (g gap) hidesPods() bool {
	ofPods := g.scope.kind == "Pod" && g.scope.group == ""
	ofEverything := g.Subject == observation.DiscoverySubject || g.Subject == observation.IdentitySubject
	return g.hides() && (ofPods || ofEverything)
}

// room is how many gaps may be open for g to be added. Hundreds of forbidden
// kinds must not crowd out a failure, nor hundreds of failures the loss of pods.
func (g gap) room() int {
	switch {
	case g.hidesPods(), g.Reason == string(observation.Unreachable):
		return 3 * maxGaps
	case g.Reason == string(observation.Unavailable), g.scope.group == "apps", g.scope.group == "batch":
		return 2 * maxGaps
	}
	return maxGaps
}

func (w *Store) addGap(c *observation.Coverage, s scope) {
	if c.Subject == "pods/log" {
		s = scope{}
	}
	key := gapKey{string(c.Status), cmp.Or(c.Subject, c.Kind), s.namespace}
	g := gap{Gap: diagnosis.Gap{Reason: key.reason, Subject: key.subject, Text: c.Text, Count: c.Count}, scope: s}
	if _, known := w.gaps[key]; !known && len(w.gaps) >= g.room() {
		w.Dropped["gaps"]++
		return
	}
	switch {
	case c.Status == observation.HistoryLost:
		g.until = w.Now.Add(lostHistoryShown)
	case !g.hides():
	case c.ValidFor > 0:
		g.until = w.Now.Add(c.ValidFor)
	case s.kind != "": // a list fails for one reason at a time
		delete(w.gaps, gapKey{string(observation.Forbidden), key.subject, key.namespace})
		delete(w.gaps, gapKey{string(observation.Unavailable), key.subject, key.namespace})
	}
	w.gaps[key], w.shown = g, nil
}

func (c *Coverage) closeGaps(which func(gap) bool) {
	before := len(c.gaps)
	maps.DeleteFunc(c.gaps, func(_ gapKey, g gap) bool { return which(g) })
	if len(c.gaps) != before {
		c.shown = nil
	}
}

// Gaps returns what cannot be seen at present, in order.
func (w *Store) Gaps() []diagnosis.Gap {
	if w.shown == nil || !w.shownUntil.IsZero() && w.Now.After(w.shownUntil) {
		w.sortGaps()
	}
	gaps := []diagnosis.Gap{}
	if why, blind := w.Blindness(); blind {
		text := "No pod can be read, so finding nothing wrong would mean nothing. " + why
		gaps = append(gaps, diagnosis.Gap{Reason: diagnosis.GapBlind, Subject: "cluster", Text: text})
	}
	gaps = append(gaps, w.shown...)
	if w.Silent() && w.Outage == nil {
		const text = "Nothing has arrived from the cluster's receiver for a while, so nothing resolves. " +
			"Check that it runs and can send."
		gaps = append(gaps, diagnosis.Gap{Reason: "silent", Subject: "cluster", Text: text})
		slices.SortStableFunc(gaps, func(a, b diagnosis.Gap) int { return cmp.Compare(a.Reason, b.Reason) })
	}
	return gaps
}

// sortGaps drops the gaps that have lapsed, and merges a subject's gaps in several namespaces into one.
func (w *Store) sortGaps() {
	w.closeGaps(func(g gap) bool { return !g.until.IsZero() && w.Now.After(g.until) })
	w.shown, w.shownUntil, w.podsHiddenBy = []diagnosis.Gap{}, time.Time{}, ""
	keys := slices.SortedFunc(maps.Keys(w.gaps), func(a, b gapKey) int {
		return cmp.Or(cmp.Compare(a.reason, b.reason), cmp.Compare(a.subject, b.subject),
			cmp.Compare(a.namespace, b.namespace))
	})
	var others []string
	for i, key := range keys {
		g := w.gaps[key]
		if !g.until.IsZero() && (w.shownUntil.IsZero() || g.until.Before(w.shownUntil)) {
			w.shownUntil = g.until
		}
		if g.hidesPods() && (w.podsHiddenBy == "" || g.scope.kind != "") {
			w.podsHiddenBy = g.Text
		}
		if i > 0 && keys[i-1].reason == key.reason && keys[i-1].subject == key.subject {
			others = append(others, key.namespace)
		} else {
			w.shown = append(w.shown, g.Gap)
		}
		last := i+1 == len(keys) || keys[i+1].reason != key.reason || keys[i+1].subject != key.subject
		if last && len(others) > 0 {
			told := &w.shown[len(w.shown)-1]
			told.Text, others = "This also holds in "+phrase.List(others)+". "+told.Text, nil
		}
	}
}

// Blindness reports whether no pod of a live cluster can be read, and why. A first list that is still under way does
// not count.
func (w *Store) Blindness() (why string, blind bool) {
	if !w.live && !w.Watching() {
		return "", false
	}
	for s := range w.listed {
		if s.kind == "Pod" && !w.Hidden("Pod", s.namespace) {
			return "", false
		}
	}
	if w.shown == nil {
		w.sortGaps()
	}
	if w.podsHiddenBy != "" {
		return w.podsHiddenBy, true
	}
	for s := range w.listings {
		if s.kind == "Pod" {
			return "", false
		}
	}
	return "Pods are not among the kinds that are read; add them.", w.synced && w.live && w.Watching()
}
