// Package blame folds findings under their root causes.
//
// Each finding gets a hypothesis for every other that it reaches in the
// topology and that can produce such a symptom. The best is taken only if its
// score beats that of the finding being its own fault, by a margin. Roots that
// then fail alike on something with no status, such as a host, are grouped.
package blame

import (
	"cmp"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/engine/internal/work"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Verdict is one root cause with all that fails because of it.
type Verdict struct {
	// Members has the root first, and each symptom after its cause.
	Members []*finding.Finding
	// Cases holds what was weighed for each member.
	Cases map[*finding.Finding]*Case
	// StandIn is set where no detector found the root.
	StandIn *StandIn
	Rivals  []Rival
	// Signs add up to its confidence.
	Signs []finding.Sign
	// InGracePeriod and Severity take the symptoms into account.
	InGracePeriod bool
	Severity      diagnosis.Severity
}

// Case is what was weighed for one finding.
type Case struct {
	// Own holds the signs that the fault is its own.
	Own []finding.Sign
	// Hypotheses has the best first, and Chosen is nil for a root.
	Hypotheses []*Hypothesis
	Chosen     *Hypothesis

	// rank is the finding's place in the order of finding.Compare.
	rank int
	// shortcut is a finding on the way to its root.
	shortcut *finding.Finding
}

// Hypothesis says that one finding is a symptom of another.
type Hypothesis struct {
	Symptom, Cause *finding.Finding
	// Path leads from the symptom to the cause. Where the two were grouped it is empty, and Group says how.
	Path      []topology.Edge
	Group     Grouping
	Signs     []finding.Sign
	Score     int
	Rejection Rejection
	// rank is that of Cause, which settles a tie.
	rank int
}

// Rejection is why a hypothesis was not taken.
type Rejection string

// The rejections.
const (
	TooLow    Rejection = "it does not beat the object's own fault by the margin"
	OnlyGuess Rejection = "it rests on a name alone"
	Outscored Rejection = "another candidate was taken first"
	NoFault   Rejection = "the candidate is no fault by itself, and nothing explains it"
	Circular  Rejection = "it is itself a symptom of this object"
)

// Rival is a close call between two verdicts: Symptom could as well be failing because of Cause.
type Rival struct{ Symptom, Cause, OtherRoot *finding.Finding }

// trial is the state of one Plan.
type trial struct {
	*topology.Graph
	findings []*finding.Finding
	// unchosen holds every finding that is a root, and some that have been folded since.
	unchosen []*finding.Finding
	cases    map[*finding.Finding]*Case
	standIns map[*finding.Finding]*StandIn
	reaches  map[*store.Entry][]reach
	stopped  map[*store.Entry]*finding.Finding
	Standing
	// draft is the hypothesis that is being weighed.
	draft  Hypothesis
	shared shared
}

// Standing is what the engine knows of a finding besides its fault.
type Standing struct {
	IsMuted func(*finding.Finding) bool
	// IsExplained is true where an open diagnosis already gives its cause.
	IsExplained func(*finding.Finding) bool
}

// weighCost is the work of weighing one finding. Any other step costs about 1 for each.
const weighCost = 40

// Plan adds the steps that give one verdict for each root cause. They change no finding.
// The store may change between two of them, so none relies on what an earlier one saw there.
func Plan(
	plan *work.Plan, s *store.Store, known *rules.Set, findings []*finding.Finding,
	standing Standing, verdicts *[]Verdict,
) {
	t := &trial{
		Standing: standing,
		findings: findings, cases: make(map[*finding.Finding]*Case, len(findings)),
		standIns: map[*finding.Finding]*StandIn{}, reaches: map[*store.Entry][]reach{},
		stopped: map[*store.Entry]*finding.Finding{}, shared: newShared(),
	}
	plan.Then(t.size, t.rank)
	plan.Then(t.size, func() { t.Graph = topology.New(s, known, t.findings) })
	topology.PlanIndexes(plan, func() *topology.Graph { return t.Graph })
	var candidates []candidate
	ranked := func() []*finding.Finding { return t.findings }
	work.Each(plan, ranked, work.Flat[*finding.Finding](weighCost), func(f *finding.Finding) {
		for _, h := range t.weigh(f) {
			candidates = append(candidates, candidate{h, int32(h.Score), int32(h.rank), len(candidates)})
		}
	})
	plan.Then(t.size, func() { slices.SortFunc(candidates, compareCandidates) })
	sorted := func() []candidate { return candidates }
	work.Each(plan, sorted, work.Flat[candidate](1), func(c candidate) { t.decide(c.Hypothesis) })
	plan.Then(t.size, func() {
		t.unchosen = slices.Clone(t.findings)
		t.groupStarved()
	})
	plan.Then(t.size, t.freeFromSymptoms)
	plan.Then(t.size, func() {
		// One that is only ever a symptom can be no root, and make no other group.
		t.findings = slices.DeleteFunc(t.findings, func(f *finding.Finding) bool {
			return f.OnlySymptom && t.rootOf(f) == f
		})
		t.unchosen = slices.Clone(t.findings)
		t.adoptStopped()
		t.adoptCulprits()
	})
	t.planGroups(plan)
	plan.Then(t.size, t.groupUnreadCrashes)
	plan.Then(t.size, func() { *verdicts = t.verdicts() })
}

func (t *trial) size() int { return len(t.findings) }

// rank sorts the findings, and opens a case for each.
func (t *trial) rank() {
	t.findings = finding.Sorted(t.findings)
	cases := make([]Case, len(t.findings))
	for i, f := range t.findings {
		cases[i].rank, t.cases[f] = i, &cases[i]
	}
}

// add enters a root that no detector found.
func (t *trial) add(root *finding.Finding) {
	t.findings, t.unchosen, t.cases[root] = append(t.findings, root), append(t.unchosen, root), &Case{}
}

// candidate is a hypothesis with a copy of its sort keys, so that sorting a storm's follows no pointers.
type candidate struct {
	*Hypothesis
	score, causeRank int32
	place            int
}

func compareCandidates(a, b candidate) int {
	return cmp.Or(int(b.score-a.score), int(a.causeRank-b.causeRank), a.place-b.place)
}

// freeFromSymptoms makes a root of a fault that was folded only under OnlySymptom findings, which are dropped next.
func (t *trial) freeFromSymptoms() {
	freed := where(t.findings, func(f *finding.Finding) bool {
		h := t.cases[f].Chosen
		for h != nil && h.Cause.OnlySymptom && t.cases[h.Cause].Chosen != nil {
			h = t.cases[h.Cause].Chosen
		}
		return !f.OnlySymptom && h != nil && h.Cause.OnlySymptom
	})
	for _, f := range freed {
		t.cases[f].Chosen.Rejection, t.cases[f].Chosen = NoFault, nil
	}
	for _, c := range t.cases {
		c.shortcut = nil
	}
}

func bestFirst(a, b *Hypothesis) int {
	return cmp.Or(b.Score-a.Score, a.rank-b.rank)
}

func (t *trial) decide(h *Hypothesis) {
	switch c := t.cases[h.Symptom]; {
	case h.Score < diagnosis.Sum(c.Own)+margin && !h.isInternal():
		h.Rejection = TooLow
	case h.restsOnAName():
		h.Rejection = OnlyGuess
	case c.Chosen != nil:
		h.Rejection = Outscored
	case t.rootOf(h.Cause) == h.Symptom:
		h.Rejection = Circular
	default:
		c.Chosen = h
	}
}

// isInternal reports whether both findings are on one object, so that the fault is that object's own either way.
func (h *Hypothesis) isInternal() bool { return h.Symptom.Subject == h.Cause.Subject }

// rootOf follows the chosen hypotheses. Only roots are ever folded, so a root found earlier is a valid shortcut.
func (t *trial) rootOf(f *finding.Finding) *finding.Finding {
	c := t.cases[f]
	if c.Chosen == nil {
		return f
	}
	c.shortcut = t.rootOf(cmp.Or(c.shortcut, c.Chosen.Cause))
	return c.shortcut
}

func (t *trial) roots() []*finding.Finding {
	t.unchosen = where(t.unchosen, func(f *finding.Finding) bool { return t.cases[f].Chosen == nil })
	return slices.Clip(t.unchosen)
}

func where(findings []*finding.Finding, fits func(*finding.Finding) bool) (kept []*finding.Finding) {
	for _, f := range findings {
		if fits(f) {
			kept = append(kept, f)
		}
	}
	return kept
}
