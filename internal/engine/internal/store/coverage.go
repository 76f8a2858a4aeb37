package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

type scope struct{ group, kind, namespace, node string }

func (s scope) covers(other scope) bool {
	if s.namespace == "" {
		other.namespace = ""
	}
	return s == other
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
	excluded    []string // patterns of namespaces, as the latest list gave them
	gaps        map[gapKey]gap
	syncing     bool
	sawDeletion bool
	synced      bool
	aliveUntil  time.Time
	// live is set once a source has shown itself to be a receiver, and no dump.
	live bool

	// shown caches the sorted gaps until shownUntil, and is nil after a change. podsHiddenBy is the text of a gap that
	// hides the pods.
	shown        []diagnosis.Gap
	shownUntil   time.Time
	podsHiddenBy string
}

func newCoverage() Coverage {
	return Coverage{listings: map[scope]uint32{}, listed: map[scope]bool{}, gaps: map[gapKey]gap{}}
}

func (w *Store) observeCoverage(c *observation.Coverage) {
	w.ServerVersion = cmp.Or(c.ServerVersion, w.ServerVersion)
	kind := observation.Ref{APIVersion: c.APIVersion, Kind: c.Kind}
	s := scope{kind.Group(), KindKey(kind), c.Namespace, c.Node}
	w.live = w.live || c.Status == observation.Alive || c.Subject == observation.IdentitySubject
	if c.Status == observation.Listing || c.Status == observation.Listed {
		w.excluded = c.ExcludedNamespaces
	}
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
		w.closeGaps(func(g gap) bool { return s.covers(g.scope) && g.Reason != string(observation.HistoryLost) })
	case observation.Restored:
		w.closeGaps(func(g gap) bool { return g.Subject == c.Subject })
	case observation.Alive:
		if c.ValidFor > 0 {
			w.aliveUntil = w.Now.Add(c.ValidFor)
		}
		w.Outage = nil
		w.closeGaps(func(g gap) bool { return g.Reason == string(observation.Unreachable) })
	case observation.Synced, observation.End:
		w.syncing, w.synced = false, true
	case observation.Unreachable:
		w.Outage = &Outage{Since: cmp.Or(w.Outage, &Outage{Since: w.Now}).Since, Address: c.Subject, Error: c.Text}
		w.addGap(c, s)
	default:
		w.addGap(c, s)
	}
}

func (w *Store) removeUnlisted(s scope, since uint32, all bool) {
	var gone []*Entry
	for namespace, entries := range w.byKind[s.kind] {
		for _, e := range entries {
			inScope := (s.namespace == "" || s.namespace == namespace) && e.Group() == s.group &&
				(s.node == "" || e.IsPod() && e.NodeName() == s.node)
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
func (w *Store) Listed(kind, namespace string) bool {
	w.readers.read(topic{kind: kind, name: coverageOfKind})
	if w.Excludes(namespace) || kind == "Namespace" && w.ExcludesSome() {
		return false
	}
	listed := w.listed[scope{kind: kind}] || w.listed[scope{kind: kind, namespace: namespace}]
	return listed && !w.Hidden(kind, namespace)
}

// Hidden reports whether a gap keeps the kind from being read in the namespace.
func (c *Coverage) Hidden(kind, namespace string) bool {
	for _, g := range c.gaps {
		if g.scope.kind != kind || !g.hides() {
			continue
		}
		if g.scope.namespace == namespace ||
			g.scope.namespace == "" && !c.listed[scope{kind: kind, namespace: namespace}] {
			return true
		}
	}
	return false
}

// Silent reports whether the source has stopped saying that it is alive.
func (w *Store) Silent() bool { return !w.aliveUntil.IsZero() && w.Now.After(w.aliveUntil) }

// Blind reports whether what is known of an object may be out of date, so that silence does not mean recovery.
func (w *Store) Blind(ref observation.Ref) bool {
	if w.Outage != nil || w.Silent() || w.syncing {
		return true
	}
	if w.Hidden(KindKey(ref), ref.Namespace) || IsWorkload(ref) && w.Hidden("Pod", ref.Namespace) {
		return true
	}
	for s := range w.listings {
		if s.kind == KindKey(ref) && w.Find(ref) == nil {
			return true
		}
	}
	return false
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

// AwaitSync makes an empty store count as unseen, and not as recovered, until the first lists are in.
func (c *Coverage) AwaitSync() { c.syncing = !c.synced }

// MayBeUnseen reports whether an object that only events name may exist all the same, and was not merely deleted.
func (w *Store) MayBeUnseen(ref observation.Ref) bool {
	return !w.Watching() && !w.sawDeletion && !w.Listed(KindKey(ref), ref.Namespace)
}
