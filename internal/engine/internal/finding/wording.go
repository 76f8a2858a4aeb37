package finding

import (
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const maxEvidenceText = 900

// Wording is the material from which package explain writes a diagnosis, should the finding be a root.
type Wording struct {
	// Symptom and Why make the title: "crash-loops" and "port 80 is already taken".
	Symptom, Why string
	// Headline stands in the title in place of the subject's name and Symptom.
	Headline string
	// Affected goes before the title: "checkout times out". Joined is a word that stands before Why, in place of a
	// colon.
	Affected, Joined string
	Traces           []diagnosis.Trace
	Sentences        []string
	Facts            map[string]any
	Evidence         []diagnosis.Evidence
	// NotSeen lists what would have made it surer.
	NotSeen []string

	Fixes, Inspections []diagnosis.Action
	// OwnCheck replaces the cause's usual last step with WrongIf, or with nothing if that is empty.
	OwnCheck bool
	WrongIf  diagnosis.Action
}

// Explain adds a sentence to the explanation.
func (w *Wording) Explain(sentence string, args ...any) {
	w.Sentences = append(w.Sentences, fmt.Sprintf(sentence, args...))
}

// AddFix adds a next step that mends the fault. The command may be nil.
func (w *Wording) AddFix(sentence string, command []string) {
	w.Fixes = append(w.Fixes, diagnosis.NewAction(diagnosis.Fix, sentence, command))
}

// AddFirstFix is AddFix above the others.
func (w *Wording) AddFirstFix(sentence string, command []string) {
	w.Fixes = slices.Insert(w.Fixes, 0, diagnosis.NewAction(diagnosis.Fix, sentence, command))
}

// AddInspection adds a step that shows more, and comes after the fixes.
func (w *Wording) AddInspection(sentence string, command []string) {
	w.Inspections = append(w.Inspections, diagnosis.NewAction(diagnosis.Inspect, sentence, command))
}

// SetCheck says how to tell if the diagnosis is wrong.
func (w *Wording) SetCheck(sentence string) {
	w.WrongIf = diagnosis.NewAction(diagnosis.Verify, sentence, nil)
}

// AddEvidence adds something that was seen.
func (w *Wording) AddEvidence(source diagnosis.Source, object diagnosis.Ref, at time.Time, text string, args ...any) {
	text = phrase.Clip(fmt.Sprintf(text, args...), maxEvidenceText)
	w.Evidence = append(w.Evidence, diagnosis.Evidence{Time: at, Object: object, Source: source, Text: text})
}

// AddEvent adds an event as evidence.
func (w *Wording) AddEvent(e *store.Event) {
	w.AddEvidence(diagnosis.FromEvent, e.Object, e.Last, "%s: %s", e.Reason, e.Message)
	if e.Count > 1 {
		w.Evidence[len(w.Evidence)-1].Count = e.Count
	}
}
