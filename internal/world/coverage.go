package world

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/observation"
)

const (
	maxGaps = 256
	// lostHistoryShown is how long a hole in a watch stays a gap after the list that followed it.
	lostHistoryShown = 10 * time.Minute
)

type scope struct{ group, kind, namespace, node string }

type gap struct {
	diagnosis.Gap
	scope scope
	at    time.Time
}

// Outage is a source's loss of the API server.
type Outage struct {
	Since          time.Time
	Address, Error string
}

// Coverage is what can and cannot be seen.
type Coverage struct {
	ServerVersion string
	// Outage is set while the API server is out of reach.
	Outage *Outage

	listing     uint32
	listings    map[scope]uint32
	listed      map[scope]bool
	gaps        map[[2]string]gap // reason, subject
	syncing     bool
	sawDeletion bool
	synced      bool
	aliveUntil  time.Time
}

func newCoverage() Coverage {
	return Coverage{listings: map[scope]uint32{}, listed: map[scope]bool{}, gaps: map[[2]string]gap{}}
}

func (w *World) observeCoverage(c *observation.Coverage) {
	w.ServerVersion = cmp.Or(c.ServerVersion, w.ServerVersion)
	s := scope{observation.Ref{APIVersion: c.APIVersion}.Group(), c.Kind, c.Namespace, c.Node}
	switch c.Status {
	case observation.Listing:
		w.listing++
		w.listings[s], w.syncing = w.listing, !w.synced
	case observation.Listed, observation.Removed:
		if since, listing := w.listings[s]; listing || c.Status == observation.Removed {
			w.removeUnlisted(s, since, c.Status == observation.Removed)
		}
		delete(w.listings, s)
		w.listed[scope{"", s.kind, s.namespace, s.node}] = true
		maps.DeleteFunc(w.gaps, func(_ [2]string, g gap) bool { return g.scope == s && g.Reason != string(observation.HistoryLost) })
	case observation.Restored:
		maps.DeleteFunc(w.gaps, func(_ [2]string, g gap) bool { return g.Subject == c.Subject })
	case observation.Alive:
		if c.ValidFor > 0 {
			w.aliveUntil = w.Now.Add(c.ValidFor)
		}
		w.Outage = nil
		maps.DeleteFunc(w.gaps, func(_ [2]string, g gap) bool { return g.Reason == string(observation.Unreachable) })
	case observation.Synced, observation.End:
		w.syncing, w.synced = false, true
	case observation.Unreachable:
		w.Outage = &Outage{Since: cmp.Or(w.Outage, &Outage{Since: w.Now}).Since, Address: c.Subject, Error: c.Text}
		w.addGap(c, s)
	default:
		w.addGap(c, s)
	}
}

func (w *World) addGap(c *observation.Coverage, s scope) {
	key := [2]string{string(c.Status), cmp.Or(c.Subject, c.Kind)}
	if _, known := w.gaps[key]; !known && len(w.gaps) >= maxGaps {
		w.Dropped["gaps"]++
		return
	}
	if c.Subject == "pods/log" {
		s.kind = ""
	}
	w.gaps[key] = gap{diagnosis.Gap{Reason: key[0], Subject: key[1], Text: c.Text}, s, w.Now}
}

func (w *World) removeUnlisted(s scope, since uint32, all bool) {
	var gone []*Entry
	for namespace, entries := range w.byKind[s.kind] {
		for _, e := range entries {
			inScope := (s.namespace == "" || s.namespace == namespace) && e.Group() == s.group && (s.node == "" || e.Pod != nil && e.Pod.Node == s.node)
			if inScope && (all || e.listing < since) {
				gone = append(gone, e)
			}
		}
	}
	slices.SortFunc(gone, Compare)
	for _, e := range gone {
		w.remove(e)
	}
}

// Syncing reports whether the first lists are still coming in.
func (c *Coverage) Syncing() bool { return c.syncing }

// Listed reports whether every object of the kind in the namespace was seen, so that one not seen is absent.
func (w *World) Listed(kind, namespace string) bool {
	w.readers.read(topic{kind: kind, name: coverageOfKind})
	return (w.listed[scope{kind: kind}] || w.listed[scope{kind: kind, namespace: namespace}]) && !w.hidden(kind, namespace)
}

func (c *Coverage) hidden(kind, namespace string) bool {
	for _, g := range c.gaps {
		closed := g.Reason == string(observation.Forbidden) || g.Reason == string(observation.Unavailable)
		if closed && g.scope.kind == kind && (g.scope.namespace == namespace || g.scope.namespace == "" && !c.listed[scope{kind: kind, namespace: namespace}]) {
			return true
		}
	}
	return false
}

// Silent reports whether the source has stopped saying that it is alive.
func (w *World) Silent() bool { return !w.aliveUntil.IsZero() && w.Now.After(w.aliveUntil) }

// Blind reports whether what is known of an object may be out of date, so that no sign of trouble is no recovery.
func (w *World) Blind(ref observation.Ref) bool {
	if w.Outage != nil || w.Silent() || w.syncing || w.hidden(ref.Kind, ref.Namespace) || IsWorkload(ref) && w.hidden("Pod", ref.Namespace) {
		return true
	}
	for s := range w.listings {
		if s.kind == ref.Kind && w.Find(ref) == nil {
			return true
		}
	}
	return false
}

// Gaps returns what cannot be seen at present, in order.
func (w *World) Gaps() []diagnosis.Gap {
	gaps := []diagnosis.Gap{}
	for key, g := range w.gaps {
		if g.Reason == string(observation.HistoryLost) && w.Now.Sub(g.at) > lostHistoryShown {
			delete(w.gaps, key)
		} else {
			gaps = append(gaps, g.Gap)
		}
	}
	if w.Silent() && w.Outage == nil {
		gaps = append(gaps, diagnosis.Gap{Reason: "silent", Subject: "cluster", Text: "Nothing has arrived from the cluster's receiver for a while, so nothing resolves. Check that it runs and can send."})
	}
	slices.SortFunc(gaps, func(a, b diagnosis.Gap) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Subject, b.Subject))
	})
	return gaps
}

// Watching reports whether the input is a watch that lists each kind, and no dump.
func (c *Coverage) Watching() bool { return c.listing > 0 }

// EverListed reports whether the kind was listed in any scope.
func (c *Coverage) EverListed(kind string) bool {
	for s := range c.listed {
		if s.kind == kind {
			return true
		}
	}
	return false
}

// AwaitSync makes an empty world count as unseen, and not as recovered, until the first lists are in.
func (c *Coverage) AwaitSync() { c.syncing = !c.synced }

// MayBeUnseen reports whether an object that only events name may exist all the same, and was not merely deleted.
func (w *World) MayBeUnseen(ref observation.Ref) bool {
	return !w.Watching() && !w.sawDeletion && !w.Listed(ref.Kind, ref.Namespace)
}
