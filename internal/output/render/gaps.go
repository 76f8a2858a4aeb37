package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	// foldGapsFrom is how many gaps of one reason are shown as one. A user with
	// access to one namespace is forbidden dozens of kinds.
	foldGapsFrom = 5
	maxSubjects  = 12
)

func gapSentence(gap diagnosis.Gap) string {
	return join(" ", gap.Subject, "("+strings.ReplaceAll(gap.Reason, "_", " ")+"):", gap.Detail())
}

// blindingSentences describes the gaps that belong above everything else.
func blindingSentences(gaps []diagnosis.Gap) []string {
	return gapSentences(slices.DeleteFunc(slices.Clone(gaps), func(gap diagnosis.Gap) bool { return !gap.Blinding() }))
}

// gapGroup is the gaps of one reason.
type gapGroup []diagnosis.Gap

// Folded reports whether they are too many to show one by one.
func (g gapGroup) Folded() bool { return len(g) >= foldGapsFrom }

// Heading gives their reason and their number.
func (g gapGroup) Heading() string {
	return fmt.Sprintf("%s: %d", strings.ReplaceAll(g[0].Reason, "_", " "), diagnosis.CountGaps(g))
}

// gapsByReason keeps the order in which the reasons come.
func gapsByReason(gaps []diagnosis.Gap) (groups []gapGroup) {
	for _, gap := range gaps {
		i := slices.IndexFunc(groups, func(g gapGroup) bool { return g[0].Reason == gap.Reason })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], gap)
	}
	return groups
}

func gapSentences(gaps []diagnosis.Gap) (sentences []string) {
	for _, alike := range gapsByReason(gaps) {
		if alike.Folded() {
			sentences = append(sentences, foldedSentence(alike))
			continue
		}
		for _, gap := range alike {
			sentences = append(sentences, gapSentence(gap))
		}
	}
	return sentences
}

func foldedSentence(alike []diagnosis.Gap) string {
	var subjects []string
	for _, gap := range alike[:min(len(alike), maxSubjects)] {
		subjects = append(subjects, gap.Subject)
	}
	folded := diagnosis.Gap{Reason: alike[0].Reason, Subject: strings.Join(subjects, ", ")}
	if more := len(alike) - len(subjects); more > 0 {
		folded.Subject += fmt.Sprintf(" and %d more", more)
	}
	folded.Text = "The JSON report tells each. Of " + alike[0].Subject + ": " + alike[0].Detail()
	return gapSentence(folded)
}
