package detect

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/causes"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const maxEvidenceText = 900

// Stage is how far a pod got, which limits what can be to blame.
type Stage int

// The stages. NoStage is for findings that are not about pods.
const (
	NoStage Stage = iota
	Creating
	Scheduling
	Mounting
	Networking
	Pulling
	Running
	Terminating
)

// Finding is what is wrong with one subject. Its Diagnosis is how it reads if it turns out to be a root.
type Finding struct {
	diagnosis.Diagnosis
	// Subject is nil where the root is no object that was seen.
	Subject *store.Entry
	// Symptom and Why make the title: "crash-loops" and "port 80 is already taken".
	Symptom, Why string
	// Headline stands in the title in place of the subject's name and Symptom.
	Headline string
	Stage    Stage
	// Pods are those that fail in this way, the one explained first, and Container the one in them.
	Pods      []*store.Entry
	Container string
	// Message is the error as it was written, and Match the rule that fits it.
	Message string
	Match   *signature.Match
	Target  signature.Target
	// Needs lists the objects that it waits for.
	Needs []diagnosis.Ref
	// Release and Scope are the Helm release and the namespace that a client was working on. A shared root has its first victim's Scope.
	Release, Scope string
	// Further holds steps that show more, and come after the fix.
	Further []string
	// OwnCheck sets aside the cause's usual last step, for WrongIf or for none.
	OwnCheck bool
	WrongIf  string
	// Tally is a count, such as of restarts, whose order of magnitude is worth a new revision.
	Tally int

	// InGracePeriod marks what is still within its usual time.
	InGracePeriod bool
	// Retrying marks a crash loop that is in its grace period only because what it calls has just come up, or was just changed.
	Retrying bool
	// Relayed marks an object that may only be passing on the trouble of what it owns or names.
	Relayed bool
	// Overdue marks a deadline that ran out: what it waited for is then no longer merely waiting.
	Overdue bool
	// Advisory marks a note on something that works: it takes no blame, but for objects that wait on it as their controller.
	Advisory bool
	// OnlySymptom marks what is worth telling only under the fault of a Service that it calls.
	OnlySymptom bool
	// Isolated marks a fault that is its own, however many others read like it.
	Isolated bool
	// LogUnread marks a cause that a log would sharpen, were it to arrive.
	LogUnread bool
}

// New starts a finding whose cause is not known yet.
func New(class diagnosis.Class, symptom string, since time.Time) *Finding {
	return &Finding{Symptom: symptom, Diagnosis: diagnosis.Diagnosis{
		Class: class, Since: since, Cause: diagnosis.Unknown, Confidence: diagnosis.Low, Severity: diagnosis.Warning, Facts: map[string]any{},
	}}
}

// Because sets the cause.
func (f *Finding) Because(cause diagnosis.Cause, confidence diagnosis.Confidence, why string, args ...any) {
	f.Cause, f.Confidence, f.Why = cause, confidence, fmt.Sprintf(why, args...)
	f.OwnCheck, f.WrongIf = false, ""
}

// Adopt takes the cause from a signature, with its explanation and its fix.
func (f *Finding) Adopt(m *signature.Match, namespace string) {
	f.Because(m.Cause, diagnosis.High, "%s", m.Fill(m.Title))
	if m.Rank == signature.Vague {
		f.Confidence = diagnosis.Medium
		// A vague title says less than the error itself.
		if !m.Target.Known() {
			f.Why += " (" + phrase.Clip(m.Innermost(), 110) + ")"
		}
	}
	f.Match, f.Target, f.Rule, f.Runbook, f.Team = m, m.Target, m.ID, m.Runbook, m.Team
	f.Message = cmp.Or(f.Message, m.Text)
	if f.Class != diagnosis.CrashLoop {
		f.Class = m.Class()
	}
	f.Explain("%s", m.Fill(m.Explanation))
	if m.Target.Known() {
		f.Facts["endpoint"] = m.Target.String()
	}
	if f.OwnCheck = m.OwnCheck; m.WrongIf != "" {
		f.WrongIf = m.Step(m.WrongIf, namespace)
	}
	if m.Fix != "" {
		f.NextSteps = append(f.NextSteps, m.Step(m.Fix, namespace))
	}
}

// Explain adds a sentence to the explanation.
func (f *Finding) Explain(sentence string, args ...any) {
	f.Explanation = phrase.Sentences(f.Explanation, fmt.Sprintf(sentence, args...))
}

// AddFix adds a next step. The command may be empty.
func (f *Finding) AddFix(sentence, command string) {
	f.NextSteps = append(f.NextSteps, phrase.Step(sentence, command))
}

// AddFirstFix adds a next step above the others.
func (f *Finding) AddFirstFix(sentence, command string) {
	f.NextSteps = slices.Insert(f.NextSteps, 0, phrase.Step(sentence, command))
}

// AddInspection adds a step that shows more.
func (f *Finding) AddInspection(sentence, command string) {
	f.Further = append(f.Further, phrase.Step(sentence, command))
}

// AddEvidence adds evidence.
func (f *Finding) AddEvidence(source diagnosis.Source, object diagnosis.Ref, at time.Time, text string, args ...any) {
	f.Evidence = append(f.Evidence, diagnosis.Evidence{Time: at, Object: object, Source: source, Text: phrase.Clip(fmt.Sprintf(text, args...), maxEvidenceText)})
}

// AddEvent adds an event as evidence.
func (f *Finding) AddEvent(e *store.Event) {
	f.AddEvidence(diagnosis.FromEvent, e.Object, e.Last, "%s: %s", e.Reason, e.Message)
	if e.Count > 1 {
		f.Evidence[len(f.Evidence)-1].Count = e.Count
	}
}

// Pod is the pod that was explained, or nil.
func (f *Finding) Pod() *store.Entry {
	if len(f.Pods) == 0 {
		return nil
	}
	return f.Pods[0]
}

// Summary is the finding in one line, without its subject.
func (f *Finding) Summary() string {
	if f.Why == "" {
		return f.Symptom
	}
	return f.Symptom + ": " + f.Why
}

// Advice returns the next steps, filled up from what is known of the cause:
// its usual fix where nothing more exact is known, and how to tell if we are wrong.
func (f *Finding) Advice() []string {
	steps := slices.Clone(f.NextSteps)
	entry, known := causes.Lookup(f.Cause)
	if !known || f.Cause == diagnosis.Unknown || f.InGracePeriod {
		return append(steps, f.Further...)
	}
	filler, namespace := &signature.Match{Target: f.Target}, cmp.Or(f.Root.Namespace, f.Scope)
	if len(steps) == 0 {
		steps = append(steps, filler.Step(entry.Fix, namespace))
	}
	switch steps = append(steps, f.Further...); {
	case f.WrongIf != "":
		return append(steps, f.WrongIf)
	case f.OwnCheck:
		return steps
	}
	return append(steps, filler.Step(entry.WrongIf, namespace))
}

// IsCall reports whether the cause is a call that got no proper answer, so that its target may be to blame.
func (f *Finding) IsCall() bool { return IsCall(f.Cause) }

// IsCall is Finding.IsCall for a cause alone.
func IsCall(cause diagnosis.Cause) bool {
	switch cause.Base() {
	case diagnosis.DNSTimeout, diagnosis.DNSNotFound, diagnosis.ConnectTimeout, diagnosis.ConnectionRefused,
		diagnosis.NetworkUnreachable, diagnosis.ResponseTimeout:
		return true
	default:
		return cause == "tls_error.handshake_timeout"
	}
}

// IsVague reports whether the cause says little more than that it does not work.
func (f *Finding) IsVague() bool {
	switch f.Cause.Base() {
	case diagnosis.Unknown, diagnosis.NoProgress, diagnosis.DeadlineExceeded:
		return true
	default:
		return false
	}
}
