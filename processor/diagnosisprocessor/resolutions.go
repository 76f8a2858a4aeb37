package diagnosisprocessor

import (
	"math/bits"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	// recentFor is how long a resolution is news, and goes out with every resend.
	recentFor = 5 * time.Minute
	// keepResolvedFor is the longest outage of a backend that loses no resolution.
	keepResolvedFor = 24 * time.Hour
	maxResolved     = 1000
	// maxSavedOld keeps the saved state small, since it is written before each revision.
	maxSavedOld = 200
)

// resolutions are the diagnoses that were resolved, oldest first. An export queue does not say
// what it dropped, and may go with its pod, so each is repeated whenever its age has doubled.
type resolutions []diagnosis.Diagnosis

func (r resolutions) with(d diagnosis.Diagnosis) resolutions {
	r = slices.DeleteFunc(r, func(old diagnosis.Diagnosis) bool { return old.ID == d.ID })
	if d.State != diagnosis.Resolved {
		return r
	}
	return append(slices.Delete(r, 0, max(0, len(r)+1-maxResolved)), d)
}

func (r resolutions) unexpired(now time.Time) resolutions {
	return slices.DeleteFunc(r, func(d diagnosis.Diagnosis) bool { return now.Sub(d.UpdatedAt) > keepResolvedFor })
}

// due returns the repeats that have fallen due since the last resend, or all if there was none. One that expires
// comes a last time.
func (r resolutions) due(last, now time.Time, interval time.Duration) (recent, old []wire.Record) {
	news := max(recentFor, 2*interval)
	for _, d := range r {
		doublings := func(at time.Time) int { return bits.Len64(uint64(max(0, at.Sub(d.UpdatedAt)) / news)) }
		if now.Sub(d.UpdatedAt) <= news {
			recent = append(recent, wire.Record{Diagnosis: &d})
		} else if doublings(now) > doublings(last) || now.Sub(d.UpdatedAt) > keepResolvedFor {
			old = append(old, wire.Record{Diagnosis: &d})
		}
	}
	return recent, old
}

// toSave returns a copy of the latest, with at most limit in all.
func (r resolutions) toSave(now time.Time, limit int) resolutions {
	old := 0
	for old < len(r) && now.Sub(r[old].UpdatedAt) > recentFor {
		old++
	}
	return slices.Clone(r[max(0, old-maxSavedOld, len(r)-limit):])
}
