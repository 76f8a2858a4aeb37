package blame

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	// stormOnset is how close in time the crashes of one storm begin.
	stormOnset = 10 * time.Minute
	// stormMajority is the share of the logs read that must agree, for them to speak for the rest.
	stormMajority = 0.8
)

// groupUnreadCrashes keeps crashes all over the cluster from arriving as thousands of diagnoses.
func (t *trial) groupUnreadCrashes() {
	unread := where(t.roots(), func(f *finding.Finding) bool {
		unexplainedCrash := f.Class == diagnosis.CrashLoop && f.LogUnread && f.Cause == diagnosis.Unknown
		// A new leader has no logs at first, and must not fold what the last one had explained.
		return !f.InGracePeriod && f.Subject != nil && unexplainedCrash && t.Watching() && !t.IsExplained(f)
	})
	for len(unread) >= stormSize {
		onset := unread[len(unread)/2].Since
		near := func(f *finding.Finding) bool { return f.Since.Sub(onset).Abs() <= stormOnset }
		if storm := where(unread, near); len(storm) >= stormSize {
			t.groupUnread(storm, near)
		}
		unread = slices.DeleteFunc(unread, near)
	}
}

// groupUnread handles the crashes that the budget for log requests has not reached. The logs that were read are a
// sample of them.
func (t *trial) groupUnread(storm []*finding.Finding, near func(*finding.Finding) bool) {
	votes, read := map[*finding.Finding]int{}, 0
	var leader *finding.Finding
	for _, f := range t.findings {
		if f.Class == diagnosis.CrashLoop && f.Subject != nil && len(f.Pods) > 0 && !f.LogUnread && near(f) {
			root := t.rootOf(f)
			read++
			votes[root]++
			if votes[root] > votes[leader] {
				leader = root
			}
		}
	}
	if votes[leader] >= stormSize/2 && float64(votes[leader]) >= stormMajority*float64(read) {
		t.tie(storm, leader, LikeTheRest)
		return
	}
	name := "crashes since " + storm[0].Since.UTC().Truncate(time.Hour).Format("2006-01-02 15:04 MST")
	t.tie(storm, t.standIn(&finding.Finding{Root: topology.External(name)}, SameOnset, storm), SameOnset)
}
