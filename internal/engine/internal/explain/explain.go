// Package explain writes a verdict as a diagnosis. It reads a finding's wording, and decides nothing.
package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/blame"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/remedy"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/causes"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	maxSymptoms = 60
	maxUnlisted = 1000
	maxEvidence = 16
	// podsShown is how many of a workload's pods are listed.
	podsShown = 5
)

// Diagnosis writes a verdict. The result has no identity yet, and ListSymptoms adds its symptoms.
func Diagnosis(v blame.Verdict, adviser remedy.Adviser, now time.Time) diagnosis.Diagnosis {
	root := *v.Members[0]
	root.Facts, root.Evidence = maps.Clone(root.Facts), slices.Clone(root.Evidence)
	root.Sentences = slices.Clip(root.Sentences)
	if root.Field != "" {
		root.Facts["field"] = root.Field
	}
	if v.StandIn != nil {
		rewordStandIn(&root, v)
	}
	root.InGracePeriod = v.InGracePeriod
	adviser.Advise(&root, v.Members[1:])
	admitExcluded(&root, adviser)
	if v.InGracePeriod {
		root.Explain("It is too early to tell, as this is still within its usual time")
	} else if root.Cause == diagnosis.Unknown && !slices.ContainsFunc(root.Fixes, diagnosis.Action.Changes) {
		root.Explain("The cause is not known, and so neither is the fix")
		root.Inspections = root.Inspections[:min(len(root.Inspections), 1)]
	}
	tellOfSymptoms(&root, v)
	d := diagnosis.Diagnosis{
		Root: root.Root, Class: root.Class, Cause: root.Cause, Since: root.Since,
		Severity: v.Severity, Confidence: finding.ConfidenceAt(diagnosis.Sum(v.Signs)),
		Title: title(&root), NotSeen: root.NotSeen, Facts: root.Facts,
		Evidence: root.Evidence[:min(len(root.Evidence), maxEvidence)],
		Timeline: root.Timeline, Fight: root.Fight, Trigger: root.Trigger,
		Rule: root.Rule, Runbook: root.Runbook, Team: root.Team, RowOnly: root.RowOnly,
		TooEarly: v.InGracePeriod && !root.Advisory, Shared: shared(adviser.Store, v),
		Traced: root.Traced, Traces: root.Traces, DelayMS: int(root.Delay.Milliseconds()),
	}
	for _, rival := range v.Rivals {
		other := phrase.Object(rival.OtherRoot.Root)
		if slices.Contains(v.Members, rival.Symptom) {
			root.Explain("The fault in %s, reported apart, may also explain %s",
				other, phrase.Object(rival.Symptom.Root))
		} else {
			root.Explain("This may also be behind the fault in %s, which is reported apart", other)
		}
		d.Rivals = append(d.Rivals, rival.OtherRoot.Root)
	}
	d.Explanation = phrase.Sentences(root.Sentences...)
	d.SetActions(runnable(actions(&root, v.InGracePeriod)))
	if d.Since.IsZero() || d.Since.After(now) {
		d.Since = now
	}
	return d
}

func title(root *finding.Finding) string {
	if root.Headline != "" {
		return phrase.Clip(root.Headline+": "+root.Why, 300)
	}
	name := root.Root.Name
	if name == observation.Nameless {
		name = "The " + root.Root.Kind
	} else if !store.IsWorkload(root.Root) && root.Root.Kind != diagnosis.External {
		name = root.Root.Kind + " " + name
	}
	if root.Affected != "" {
		name = root.Affected + ": " + name
	}
	return phrase.Clip(name+" "+summary(root), 300)
}

// summary is a finding in one line, without its subject.
func summary(f *finding.Finding) string {
	if f.Why == "" {
		return f.Symptom
	}
	if f.Joined != "" {
		return f.Symptom + " " + f.Joined + " " + f.Why
	}
	return f.Symptom + ": " + f.Why
}

// actions completes the next steps from the list of causes. It adds the cause's usual fix where no more exact one is
// known, and how to tell if the diagnosis is wrong.
func actions(f *finding.Finding, inGracePeriod bool) []diagnosis.Action {
	steps := slices.Clone(f.Fixes)
	entry, known := causes.Lookup(f.Cause)
	if !known || f.Cause == diagnosis.Unknown || inGracePeriod {
		return append(steps, f.Inspections...)
	}
	filler, namespace := &signature.Match{Target: cmp.Or(f.Target, f.CalledAt)}, cmp.Or(f.Root.Namespace, f.Scope)
	if len(steps) == 0 {
		steps = append(steps, filler.Action(diagnosis.Fix, entry.Fix, namespace))
	}
	switch steps = append(steps, f.Inspections...); {
	case f.WrongIf.Text != "":
		return append(steps, f.WrongIf)
	case f.OwnCheck || !filler.CanFill(entry.WrongIf):
		return steps
	}
	return append(steps, filler.Action(diagnosis.Verify, entry.WrongIf, namespace))
}

// runnable removes a step's command where that needs a name which the input does not give.
func runnable(steps []diagnosis.Action) []diagnosis.Action {
	lacksName := func(word string) bool { return strings.Contains(word, observation.Nameless) }
	for i, step := range steps {
		if slices.ContainsFunc(step.Command, lacksName) {
			steps[i].Command = nil
		}
	}
	return steps
}
