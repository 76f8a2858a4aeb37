package incident

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	pastLength = 7 * 24 * time.Hour
	maxPast    = 1000
	// maxPastOfRoot keeps one object that flaps from crowding out the others.
	maxPastOfRoot = 50
	maxEarlier    = 3
)

// Ended is an episode that paged, and that ended by recovering.
type Ended struct {
	diagnosis.Episode
	Root  diagnosis.Ref   `json:"root"`
	Class diagnosis.Class `json:"class"`
	Cause diagnosis.Cause `json:"cause"`
}

// Past holds the episodes of the last week, oldest first.
type Past []Ended

func endedOf(d diagnosis.Diagnosis) Ended {
	return Ended{
		Episode: diagnosis.Episode{ID: d.ID, Since: d.Since, ResolvedAt: d.ResolvedAt, Resolution: d.Resolution},
		Root:    d.Root, Class: d.Class, Cause: d.Cause,
	}
}

// Merge adds episodes, and keeps the latest.
func (p *Past) Merge(more Past) {
	if len(more) == 0 {
		return
	}
	all := slices.Concat(*p, more)
	slices.SortStableFunc(all, func(a, b Ended) int { return a.ResolvedAt.Compare(b.ResolvedAt) })
	var kept Past
	known, ofRoot := map[string]bool{}, map[diagnosis.Ref]int{}
	for _, e := range slices.Backward(all) {
		expired := all[len(all)-1].ResolvedAt.Sub(e.ResolvedAt) > pastLength
		if !expired && !known[e.ID] && ofRoot[e.Root] < maxPastOfRoot && len(kept) < maxPast {
			known[e.ID] = true
			kept = append(kept, e)
			ofRoot[e.Root]++
		}
	}
	slices.Reverse(kept)
	*p = kept
}

// like returns the latest episodes with a diagnosis's root and cause in the week before it opened, and their number.
func (p *Past) like(d diagnosis.Diagnosis, opened time.Time) (latest []diagnosis.Episode, count int) {
	for _, e := range slices.Backward(*p) {
		alike := e.Cause.Base() == d.Cause.Base() && (d.Cause != diagnosis.Unknown || e.Class == d.Class)
		if !alike || !e.Root.Same(d.Root) || e.ResolvedAt.After(opened) || opened.Sub(e.ResolvedAt) > pastLength {
			continue
		}
		if count++; count <= maxEarlier {
			latest = append(latest, e.Episode)
		}
	}
	return latest, count
}

// endedSince reports whether an episode with a diagnosis's root and class ended at or after a moment.
func (p *Past) endedSince(d diagnosis.Diagnosis, moment time.Time) bool {
	return slices.ContainsFunc(*p, func(e Ended) bool {
		return !e.ResolvedAt.Before(moment) && e.Class == d.Class && e.Root.Same(d.Root)
	})
}
