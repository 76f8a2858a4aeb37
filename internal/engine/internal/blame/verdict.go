package blame

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// maxRivals bounds the rivals that one verdict names.
const maxRivals = 3

func (t *trial) verdicts() []Verdict {
	symptoms := map[*finding.Finding][]*finding.Finding{}
	for _, f := range t.findings {
		if chosen := t.cases[f].Chosen; chosen != nil {
			symptoms[chosen.Cause] = append(symptoms[chosen.Cause], f)
		}
	}
	rivals := t.rivals()
	var all []Verdict
	for _, root := range t.roots() {
		v := Verdict{Members: []*finding.Finding{root}, Cases: t.cases, StandIn: t.standIns[root], Rivals: rivals[root]}
		for i := 0; i < len(v.Members); i++ {
			v.Members = append(v.Members, symptoms[v.Members[i]]...)
		}
		v.Signs = t.confidenceSigns(v)
		v.InGracePeriod, v.Severity = t.urgency(root, v.Members[1:])
		all = append(all, v)
	}
	return all
}

// rivals finds the hypotheses that came close to being taken, and gives each to the roots at both its ends.
func (t *trial) rivals() map[*finding.Finding][]Rival {
	rivals := map[*finding.Finding][]Rival{}
	note := func(root, other *finding.Finding, h *Hypothesis) {
		isOther := func(r Rival) bool { return r.OtherRoot == other }
		if known := rivals[root]; len(known) < maxRivals && !slices.ContainsFunc(known, isOther) {
			rivals[root] = append(known, Rival{Symptom: h.Symptom, Cause: h.Cause, OtherRoot: other})
		}
	}
	for _, f := range t.findings {
		c := t.cases[f]
		needed := diagnosis.Sum(c.Own)
		if c.Chosen != nil && c.Chosen.Group == "" {
			needed = max(needed, c.Chosen.Score-margin+1)
		}
		for _, h := range c.Hypotheses {
			ours, theirs := t.rootOf(f), t.rootOf(h.Cause)
			if h.Score >= needed && ours != theirs && !theirs.InGracePeriod && ours.Root != theirs.Root {
				note(ours, theirs, h)
				note(theirs, ours, h)
			}
		}
	}
	return rivals
}

func (t *trial) confidenceSigns(v Verdict) []finding.Sign {
	root := v.Members[0]
	signs := append([]finding.Sign{root.Basis}, root.Doubts...)
	if slices.ContainsFunc(v.Rivals, func(r Rival) bool {
		return r.Symptom == root || v.StandIn != nil && slices.Contains(v.StandIn.Victims, r.Symptom)
	}) {
		signs = append(signs, closeRival)
	}
	if mayHideDeeperFault(root, v.StandIn) {
		signs = append(signs, mayBeDeeper)
	}
	if slices.ContainsFunc(v.Members[1:], t.isNarrow) {
		signs = append(signs, narrowFold)
	}
	return signs
}

// mayHideDeeperFault is true of a call to an unknown address, of a driver's error that was not understood, and of a
// server that is blamed though it looks well.
func mayHideDeeperFault(root *finding.Finding, standIn *StandIn) bool {
	if standIn != nil {
		return store.IsWorkload(root.Root) && standIn.Grouping != ScaledToZero
	}
	unread := root.Message != "" && (root.Match == nil || root.Match.Rank == signature.Vague)
	callsUnknown := root.IsCall() && !root.Traced && !root.Target.Known() && root.Policy.Name == ""
	return callsUnknown || unread && root.Is(diagnosis.VolumeUnbound, diagnosis.VolumeAttach, diagnosis.PodNetwork)
}

// isNarrow is true of a symptom that could well have a fault of its own, which the fold would then hide.
func (t *trial) isNarrow(f *finding.Finding) bool {
	c := t.cases[f]
	return !f.Relayed && !f.InGracePeriod && !f.Advisory && c.Chosen.Group == "" && !c.Chosen.isInternal() &&
		c.Chosen.Score < diagnosis.Sum(c.Own)+2*margin
}

// maxStartupGrace is how long a symptom may last before its root is reported, even if that root is still starting.
const maxStartupGrace = 15 * time.Minute

// urgency makes a verdict as severe as its worst symptom. Symptoms share their root's grace period only while the root
// is on its way up.
func (t *trial) urgency(
	root *finding.Finding, symptoms []*finding.Finding,
) (inGracePeriod bool, severity diagnosis.Severity) {
	inGracePeriod, severity = root.InGracePeriod, root.Severity
	for _, f := range symptoms {
		// A symptom that is retrying counts once its root is a confirmed fault, since its next run will fail too.
		if f.InGracePeriod && (!f.Retrying || root.InGracePeriod) || f.Severity == diagnosis.Info {
			continue
		}
		if f.Overdue || !f.Since.IsZero() && t.Now.Sub(f.Since) > maxStartupGrace || !comingUp(root) {
			inGracePeriod = false
		}
		if f.Severity.Rank() > severity.Rank() {
			severity = f.Severity
		}
	}
	if inGracePeriod {
		return true, diagnosis.Info
	}
	return false, severity
}

// comingUp is false of a root that nothing is about to mend: one that runs and
// logs errors, a Service that leads nowhere, a node that evicts, or a container that was ready and no longer is.
func comingUp(root *finding.Finding) bool {
	if root.Advisory || root.Is(diagnosis.NoEndpoints, diagnosis.Evicted) {
		return false
	}
	pod := root.Pod()
	return pod == nil || root.Stage != finding.Running || root.Class == diagnosis.CrashLoop ||
		!pod.LostReadiness(root.Container)
}
