package blame

import (
	"fmt"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// stormSize is how many workloads must fail alike before that alone ties them together.
	stormSize = 10
	// stormOnset is how close in time the crashes of one storm begin.
	stormOnset = 10 * time.Minute
	// stormMajority is the share of the logs read that must agree, for them to speak for the rest.
	stormMajority = 0.8
)

// capacityKey is equal for all that lack room for one resource, whatever nodes they ask for.
func capacityKey(_ *graph, f *finding) string {
	if resource := f.Facts["resource"]; resource != nil && !f.InGracePeriod && f.Subject != nil && f.Stage == detect.Scheduling && is(f, diagnosis.InsufficientResources) {
		return fmt.Sprint(resource)
	}
	return ""
}

func capacityRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	return external("node capacity (" + capacityKey(g, findings[0]) + ")"), "the nodes' room"
}

func tellCapacity(root *finding, group []*finding) {
	root.Headline, root.Why = count(group)+" cannot be scheduled", fmt.Sprintf("the nodes have no room (%s)", root.Facts["resource"])
}

// groupCrashes keeps crashes all over the cluster from arriving as thousands of diagnoses.
func (g *graph) groupCrashes() {
	unread := where(g.roots(), func(f *finding) bool {
		return !f.InGracePeriod && f.Subject != nil && f.Class == diagnosis.CrashLoop && f.LogUnread && f.Cause == diagnosis.Unknown && g.Watching()
	})
	for len(unread) >= stormSize {
		onset := unread[len(unread)/2].Since
		near := func(f *finding) bool { return f.Since.Sub(onset).Abs() <= stormOnset }
		if storm := where(unread, near); len(storm) >= stormSize {
			g.groupUnread(storm, near)
		}
		unread = where(unread, func(f *finding) bool { return !near(f) })
	}
}

// groupUnread handles the crashes that the budget for log requests has not reached.
// The logs that were read are a sample of them.
func (g *graph) groupUnread(storm []*finding, near func(*finding) bool) {
	votes, read := map[*finding]int{}, 0
	var leader *finding
	for _, f := range g.findings {
		if f.Class == diagnosis.CrashLoop && f.Subject != nil && len(f.Pods) > 0 && !f.LogUnread && near(f) {
			root := g.rootOf(f)
			if read, votes[root] = read+1, votes[root]+1; votes[root] > votes[leader] {
				leader = root
			}
		}
	}
	through := "a guess, as its log is not read yet: it began to crash with the others"
	if votes[leader] < stormSize/2 || float64(votes[leader]) < stormMajority*float64(read) {
		leader, through = g.standIn(external("crashes since "+storm[0].Since.UTC().Truncate(time.Hour).Format("2006-01-02 15:04 MST")), storm), "the same onset"
		leader.Headline, leader.Why = count(storm)+" began to crash together", "their logs were not read"
	}
	g.tie(storm, leader, through)
}

func (g *graph) tie(symptoms []*finding, cause *finding, through string) {
	for _, f := range symptoms {
		g.edges[f] = edge{cause: cause, through: through}
	}
}

func count(group []*finding) string {
	return fmt.Sprint(len(group), " ", phrase.Plural(commonKind(group)))
}
