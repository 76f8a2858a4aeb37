package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/otlpsink"
	"github.com/rootspan/rootspan/test/truth"
)

// result is what became of one scenario.
type result struct {
	*scenario
	// broken is set where the scenario itself did not run as written.
	broken               error
	brokenAt, repairedAt time.Time

	live, oneShot     truth.Verdict
	agree             bool
	falseAlarms       []string
	toOpen, toResolve time.Duration
	// fixes are the printed commands that were run in place of the repair.
	fixes  []string
	healed bool
	// mistakes has all else that rootspan got wrong.
	mistakes []string
}

func label(d diagnosis.Diagnosis) string {
	return fmt.Sprintf("%s (%s)", truth.Name(d.Root), d.Cause.Base())
}

// labels names each of the diagnoses that page, once and in order.
func labels(diagnoses []diagnosis.Diagnosis) []string {
	var all []string
	for _, d := range diagnoses {
		if d.Pages() {
			all = append(all, label(d))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (r *result) note(err error) {
	if err != nil {
		r.mistakes = append(r.mistakes, err.Error())
	}
}

func (r *result) judgeLive(diagnoses []diagnosis.Diagnosis) {
	r.live = truth.Judge(r.Truth, diagnoses)
	for _, shortfall := range r.live.Shortfalls {
		r.mistakes = append(r.mistakes, "collector: "+shortfall)
	}
	atTrueRoot := func(d diagnosis.Diagnosis) bool { return r.isTrueRoot(d.Root) }
	if r.Traffic && slices.ContainsFunc(r.live.Others, atTrueRoot) {
		r.note(fmt.Errorf("the root has more than one diagnosis: %v", labels(diagnoses)))
	}
}

// judge takes the collector's diagnoses from before and after the one-shot run, which lasts some seconds.
func (r *result) judge(before, after, oneShot []diagnosis.Diagnosis) {
	r.judgeLive(after)
	r.oneShot = truth.Judge(r.Truth, oneShot)
	for _, shortfall := range r.oneShot.Shortfalls {
		r.mistakes = append(r.mistakes, "one-shot: "+shortfall)
	}
	said := func(diagnoses []diagnosis.Diagnosis) []string {
		isOptional := func(d diagnosis.Diagnosis) bool { return r.onlyAllows(d.Root) }
		return labels(slices.DeleteFunc(slices.Clone(diagnoses), isOptional))
	}
	if r.agree = slices.Equal(said(before), said(oneShot)) || slices.Equal(said(after), said(oneShot)); !r.agree {
		r.note(fmt.Errorf("the collector says %v, and the one-shot %v", said(after), said(oneShot)))
	}
	r.checkSecrets(oneShot)
}

func (r *result) checkSecrets(output any) {
	text, err := json.Marshal(output)
	r.note(err)
	for _, secret := range []string{pullPassword, databasePassword} {
		if strings.Contains(string(text), secret) {
			r.note(fmt.Errorf("it shows the password %s", secret))
		}
	}
}

func (r *result) countFalseAlarms(diagnoses []diagnosis.Diagnosis) {
	for _, d := range diagnoses {
		if d.Pages() && !r.expects(d.Root) && !slices.Contains(r.falseAlarms, label(d)) {
			r.falseAlarms = append(r.falseAlarms, label(d))
		}
	}
}

// review goes through all that the collector sent about the scenario, from its start to the end of the repair.
func (r *result) review(revisions []otlpsink.Revision) {
	r.checkSecrets(revisions)
	// A symptom that came before its root, and was then folded into it, was no false alarm.
	folded := map[string]bool{}
	for _, d := range newest(revisions) {
		folded[d.ID] = d.FoldedInto != ""
	}
	for _, revision := range revisions {
		if !folded[revision.ID] {
			r.countFalseAlarms([]diagnosis.Diagnosis{revision.Diagnosis})
		}
	}
	for _, found := range r.live.Found {
		var opened, resolved time.Time
		for _, revision := range revisions {
			switch {
			case revision.Root != found.Root:
			case revision.State == diagnosis.Resolved && revision.FoldedInto == "":
				resolved = cmp.Or(resolved, revision.Arrived)
			case revision.Pages() && !resolved.IsZero():
				r.note(fmt.Errorf("%s resolved and opened again", label(found)))
				resolved = time.Time{}
			case revision.Pages():
				opened = cmp.Or(opened, revision.Arrived)
			}
		}
		r.toOpen = max(r.toOpen, opened.Sub(r.brokenAt))
		if !resolved.IsZero() {
			r.toResolve = max(r.toResolve, resolved.Sub(r.repairedAt))
		}
	}
}

func (r *result) right() bool { return r.broken == nil && len(r.mistakes)+len(r.falseAlarms) == 0 }

// passes is true where the scenario ran and went as its file says: right, or wrong if it is a known failure.
func (r *result) passes() bool { return r.broken == nil && r.right() == (r.KnownFailure == "") }

func (r *result) status() string {
	switch {
	case r.broken != nil:
		return "BROKEN"
	case r.right() && r.passes():
		return "right"
	case r.right():
		return "RIGHT, SO NO KNOWN FAILURE"
	case r.passes():
		return "known failure"
	}
	return "WRONG"
}

// summary is its status, and a line for each thing that went wrong.
func (r *result) summary() string {
	lines := append([]string{r.name + ": " + r.status()}, r.mistakes...)
	for _, alarm := range r.falseAlarms {
		lines = append(lines, "false alarm: "+alarm)
	}
	if r.broken != nil {
		lines = append(lines, r.broken.Error())
	}
	return strings.Join(lines, "\n    ")
}
