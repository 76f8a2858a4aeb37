package incident

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// relearnWrites is more writes than any slow loop needs to be found.
const relearnWrites = 8

// AllowRelearning is for an episode that was taken over without the writes behind it.
// If it is a loop, it stays open for as long as it would need to be found again.
func (e *Episode) AllowRelearning() {
	if writes := e.Published.Timeline; e.Published.Class == diagnosis.ReconcileLoop && len(writes) > 1 {
		e.relearn = relearnWrites * writes[len(writes)-1].Time.Sub(writes[0].Time) / time.Duration(len(writes)-1)
	}
}

// Adopt takes over saved episodes, except where a later revision of the same one is open here.
func (t *Tracker) Adopt(episodes []*Episode) {
	if t.open == nil {
		t.open = map[string]*Episode{}
	}
	for _, e := range episodes {
		d := e.Published
		own := t.open[d.Fingerprint]
		later := own == nil || d.UpdatedAt.After(own.Published.UpdatedAt) ||
			d.ID == own.Published.ID && d.Revision > own.Published.Revision
		if later && !t.resolved(d.ID) && len(t.open) < MaxOpen {
			t.open[d.Fingerprint], e.adopted = e, true
		}
	}
}

// Inherit takes over another collector's open diagnoses, and resolves those whose problem has another id here.
func (t *Tracker) Inherit(open []diagnosis.Diagnosis, now time.Time) (doubled []diagnosis.Diagnosis) {
	for _, d := range open {
		d.Cluster = t.Cluster
		switch own := t.open[d.Fingerprint]; {
		case own == nil:
			inherited := &Episode{Published: d}
			inherited.AllowRelearning()
			t.Adopt([]*Episode{inherited})
		case own.Published.ID != d.ID && !t.resolved(d.ID):
			d.FoldedInto = own.Published.ID
			doubled = append(doubled, t.resolve(d, "It goes on under another id, at another gateway", now))
		}
	}
	return doubled
}

func (t *Tracker) resolved(id string) bool {
	return slices.ContainsFunc(t.closed, func(old diagnosis.Diagnosis) bool { return old.ID == id })
}
