// Package incident gives each incident an identity and a life: it opens once,
// is revised only when something material changes, and resolves after a quiet
// period, or is folded into a deeper root.
package incident

import (
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/redact"
)

const (
	// MaxOpen bounds the open episodes. Incidents come worst first, so the mildest are the ones left out.
	MaxOpen = 5000
	// maxClosed is how many resolved episodes are remembered.
	maxClosed   = 500
	maxAbsorbed = 20
	// lookAgain is how soon an episode with no incident is looked at again. Its root may go out of sight or come back
	// without any finding changing.
	lookAgain = time.Second
)

// Episode is one open diagnosis.
type Episode struct {
	// Published is its latest revision.
	Published   diagnosis.Diagnosis `json:"diagnosis"`
	RevisionKey RevisionKey         `json:"gist"`

	// quietSince is when its incident went missing, and milderSince when it first looked milder than was published.
	quietSince, milderSince time.Time
	// relapse is how long the problem had been quiet, if it came back soon after it was resolved.
	relapse time.Duration
	// relearn is how long a loop that was taken over without its history needs to show itself again.
	relearn time.Duration
	// adopted marks an episode that another engine began.
	adopted bool
}

// Tracker follows the incidents of one cluster.
type Tracker struct {
	Cluster, Scope     string
	ResolveAfter, Hold time.Duration
	// Rules name the writer of the change that ended an episode.
	Rules *rules.Set
	// Changes returns the changes on an incident's path just before an onset.
	Changes func(in Incident, onset time.Time) []diagnosis.Change
	// Unseen reports whether what a diagnosis rests on, besides its root, is out of sight.
	Unseen func(diagnosis.Diagnosis) bool
	// Past holds the episodes that have ended.
	Past Past
	// Dropped counts the incidents that were not opened because of MaxOpen.
	Dropped int64
	// Lag is how long the next Update's incidents took to work out. That counts towards their hold.
	Lag time.Duration

	open   map[string]*Episode  // by fingerprint
	held   map[string]time.Time // since when
	blamed map[diagnosis.Ref]blamed
	// carried has the fingerprint to use in place of a problem's own.
	carried map[string]string
	closed  []diagnosis.Diagnosis
	due     time.Time
}

// Due reports whether time alone may have brought a revision since the last Update.
func (t *Tracker) Due(now time.Time) bool { return !t.due.IsZero() && !now.Before(t.due) }

func (t *Tracker) dueBy(at time.Time) {
	if t.due.IsZero() || at.Before(t.due) {
		t.due = at
	}
}

// Update takes all present incidents, and returns the new revisions. With final
// set, nothing is held back or given a quiet period, and what only waits is opened too.
func (t *Tracker) Update(
	w *store.Store, incidents []Incident, muted map[string]bool, final bool,
) []diagnosis.Diagnosis {
	if t.open == nil {
		t.open = map[string]*Episode{}
	}
	u := update{
		Tracker: t, w: w, final: final,
		present: map[string]bool{}, revised: map[string]bool{}, memberOf: map[diagnosis.Ref]string{},
		unwell: map[diagnosis.Ref]bool{}, starting: map[diagnosis.Ref]bool{},
	}
	held := t.held
	t.held, t.due = map[string]time.Time{}, time.Time{}
	t.noteCarried()
	defer func() {
		t.Lag = 0
		t.noteCarried()
	}()
	u.noteBlame(incidents)
	for _, in := range incidents {
		u.take(in, held)
	}
	var out []diagnosis.Diagnosis
	for _, fingerprint := range slices.Sorted(maps.Keys(t.open)) {
		if !u.present[fingerprint] {
			out = append(out, u.miss(t.open[fingerprint], muted[fingerprint])...)
		}
	}
	t.Past.Merge(u.recovered)
	var revised []diagnosis.Diagnosis
	for fingerprint := range u.revised {
		e := t.open[fingerprint]
		e.Published.Revision++
		e.Published.UpdatedAt = w.Now
		revised = append(revised, e.Published)
	}
	slices.SortFunc(revised, Order)
	return append(revised, out...)
}

func (t *Tracker) resolve(d diagnosis.Diagnosis, resolution string, now time.Time) diagnosis.Diagnosis {
	d.State, d.ResolvedAt, d.UpdatedAt = diagnosis.Resolved, now, now
	d.Resolution = phrase.Sentences(new(redact.Numbers).Replace(resolution))
	d.Revision++
	t.closed = append(t.closed[max(0, len(t.closed)+1-maxClosed):], d)
	return d
}

// Episodes returns the open episodes, the one to fix first on top.
func (t *Tracker) Episodes() []*Episode {
	return slices.SortedFunc(maps.Values(t.open), func(a, b *Episode) int { return Order(a.Published, b.Published) })
}

// Closed returns the latest resolved diagnoses.
func (t *Tracker) Closed() []diagnosis.Diagnosis { return t.closed }

// Count is the number of open episodes.
func (t *Tracker) Count() int { return len(t.open) }
