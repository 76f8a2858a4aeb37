// Package history remembers a week of what has ended and what has changed, for the page.
package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	// Length is how far back it goes at most.
	Length = 7 * 24 * time.Hour

	maxResolved = 1000
	maxChanges  = 2000
	// maxOfObject keeps what flaps, or is scaled all day, from crowding out the rest.
	maxOfObject = 50
)

// Week is not safe for concurrent use.
type Week struct {
	// began is when the first collector that contributed to it started.
	began    time.Time
	resolved map[string]diagnosis.Diagnosis
	changes  []diagnosis.Change
	// untidy counts what was added since the last trim.
	untidy int
	// Dropped counts what was dropped for lack of room.
	Dropped int64
}

// New returns a week that begins now.
func New(now time.Time) *Week {
	return &Week{began: now.UTC(), resolved: map[string]diagnosis.Diagnosis{}}
}

// AddResolved keeps a diagnosis that has ended, and reports whether it was new or newer.
// A diagnosis of severity info paged nobody, and is left out.
func (w *Week) AddResolved(d diagnosis.Diagnosis, now time.Time) bool {
	held, known := w.resolved[d.ID]
	if d.State != diagnosis.Resolved || d.Severity == diagnosis.Info || known && !d.UpdatedAt.After(held.UpdatedAt) {
		return false
	}
	d.Why = nil
	w.resolved[d.ID] = d
	w.added(now)
	return true
}

// AddChange keeps a change. One that comes twice is kept once.
func (w *Week) AddChange(c diagnosis.Change, now time.Time) {
	w.changes = append(w.changes, c)
	w.added(now)
}

func (w *Week) added(now time.Time) {
	if w.untidy++; w.untidy >= maxResolved/4 {
		w.trim(now)
	}
}

// View is a week as it is shown and saved. Both lists have the latest first.
type View struct {
	// Remembers is how far back it goes.
	Remembers time.Time             `json:"remembers"`
	Resolved  []diagnosis.Diagnosis `json:"resolved,omitempty"`
	Changes   []diagnosis.Change    `json:"changes,omitempty"`
}

// View returns a copy.
func (w *Week) View(now time.Time) View {
	return View{Resolved: w.trim(now), Changes: slices.Clone(w.changes), Remembers: w.began}
}

// Merge adds what another collector, or an earlier run of this one, remembered.
func (w *Week) Merge(other View, now time.Time) {
	if !other.Remembers.IsZero() && other.Remembers.Before(w.began) {
		w.began = other.Remembers
	}
	w.changes = append(w.changes, other.Changes...)
	for _, d := range other.Resolved {
		w.AddResolved(d, now)
	}
	w.trim(now)
}

// trim applies the bounds, and returns the diagnoses in order.
func (w *Week) trim(now time.Time) []diagnosis.Diagnosis {
	oldest := now.Add(-Length).UTC()
	if w.untidy = 0; w.began.Before(oldest) {
		w.began = oldest
	}
	slices.SortFunc(w.changes, diagnosis.LatestChangeFirst)
	sameChange := func(a, b diagnosis.Change) bool { return diagnosis.LatestChangeFirst(a, b) == 0 }
	w.changes = slices.CompactFunc(w.changes, sameChange)
	w.changes = bounded(w, w.changes, maxChanges, oldest, func(c diagnosis.Change) (string, time.Time) {
		return c.Cluster + " " + c.Object.String() + " " + c.Writer, c.Time
	})
	resolved := slices.SortedFunc(maps.Values(w.resolved), func(a, b diagnosis.Diagnosis) int {
		return cmp.Or(b.ResolvedAt.Compare(a.ResolvedAt), cmp.Compare(a.ID, b.ID))
	})
	resolved = bounded(w, resolved, maxResolved, oldest, func(d diagnosis.Diagnosis) (string, time.Time) {
		return d.Fingerprint, d.ResolvedAt
	})
	clear(w.resolved)
	for _, d := range resolved {
		w.resolved[d.ID] = d
	}
	return resolved
}

// bounded trims a list that has the latest first.
// It keeps items that are not too old, up to a limit, and at most maxOfObject of one subject.
func bounded[T any](w *Week, items []T, limit int, oldest time.Time, about func(T) (subject string, at time.Time)) []T {
	kept, ofSubject := 0, map[string]int{}
	return slices.DeleteFunc(items, func(item T) bool {
		subject, at := about(item)
		switch ofSubject[subject]++; {
		case at.Before(oldest):
		case kept == limit || ofSubject[subject] > maxOfObject:
			w.Dropped++
		default:
			kept++
			return false
		}
		return true
	})
}

// Under returns a report with the week's diagnoses after its own.
func (v View) Under(report diagnosis.Report) diagnosis.Report {
	shown := map[string]bool{}
	for _, d := range report.Diagnoses {
		shown[d.ID] = true
	}
	report.Diagnoses = slices.Clone(report.Diagnoses)
	for _, d := range v.Resolved {
		if !shown[d.ID] {
			report.Diagnoses = append(report.Diagnoses, d)
		}
	}
	isResolved := func(d diagnosis.Diagnosis) bool { return d.State == diagnosis.Resolved }
	if first := slices.IndexFunc(report.Diagnoses, isResolved); first >= 0 {
		latestFirst := func(a, b diagnosis.Diagnosis) int { return b.ResolvedAt.Compare(a.ResolvedAt) }
		slices.SortStableFunc(report.Diagnoses[first:], latestFirst)
	}
	return report
}
