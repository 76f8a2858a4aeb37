package diagnosis

import (
	"errors"
	"slices"
	"strings"
)

// GapBlind is the reason of the gap that is open while no pod of a live cluster can be read.
const GapBlind = "blind"

// Blinding reports whether the gap hides so much that finding nothing wrong means nothing.
func (g Gap) Blinding() bool {
	return g.Reason == GapBlind || g.Reason == "unreachable" || g.Reason == "silent"
}

// Blindness returns an error if the report has nothing to fix, and its gaps would have hidden any fault.
func (r Report) Blindness() error {
	if slices.ContainsFunc(r.Diagnoses, Diagnosis.Pages) {
		return nil
	}
	for _, gap := range r.Gaps {
		if gap.Reason == GapBlind {
			return errors.New("too little was seen to judge.\n" + gap.Text)
		}
	}
	return nil
}

// Detail is the gap's text, for showing after its subject.
func (g Gap) Detail() string { return strings.TrimPrefix(g.Text, g.Subject+": ") }

// CountGaps counts the things that some gaps stand for.
func CountGaps(gaps []Gap) (total int) {
	for _, gap := range gaps {
		total += max(gap.Count, 1)
	}
	return total
}
