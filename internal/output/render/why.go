package render

import (
	"fmt"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const whyHeading = "How it was chosen"

// whyLines lays out a diagnosis's candidates and scores as plain lines, for a font of one width.
func whyLines(d diagnosis.Diagnosis) (lines []string) {
	if d.Why == nil {
		return nil
	}
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	signs := func(margin string, signs []diagnosis.Sign) {
		for _, sign := range signs {
			add("%s%+3d  %s", margin, sign.Score, Plain(sign.Text))
		}
	}
	add("Confidence is %s, with a score of %d", Plain(string(d.Confidence)), diagnosis.Sum(d.Why.Confidence))
	signs("  ", d.Why.Confidence)
	for _, decision := range d.Why.Decisions {
		add("What makes %s fail (%s)?", Plain(Object(decision.Object)), Plain(string(decision.Cause)))
		for _, c := range decision.Candidates {
			name, outcome := "Its own fault", "chosen"
			if c.Object.Name != "" {
				name = fmt.Sprintf("%s (%s)", Object(c.Object), c.Cause)
			}
			if !c.Chosen {
				outcome = join(", since ", "not chosen", c.Rejection)
			}
			add("  %s: score %d, %s", Plain(name), c.Score, Plain(outcome))
			for _, hop := range c.Path {
				add("      →  %s", Plain(fmt.Sprintf("%s %s (%s)", hop.Edge, Object(hop.To), hop.Basis)))
			}
			signs("    ", c.Signs)
		}
	}
	return lines
}
