package explain

import (
	"cmp"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/blame"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Why lists what was weighed for a verdict's root and for as many symptoms as a diagnosis lists.
func Why(v blame.Verdict) *diagnosis.Why {
	why := &diagnosis.Why{Confidence: v.Signs, Decisions: []diagnosis.Decision{}}
	for _, f := range v.Members[:min(len(v.Members), maxSymptoms+1)] {
		c := v.Cases[f]
		if c.Own == nil { // a stand-in, for which nothing was weighed
			continue
		}
		own := diagnosis.Candidate{Signs: c.Own, Score: diagnosis.Sum(c.Own), Chosen: c.Chosen == nil}
		decision := diagnosis.Decision{Object: f.Root, Cause: f.Cause, Candidates: []diagnosis.Candidate{own}}
		for _, h := range c.Hypotheses {
			candidate := diagnosis.Candidate{
				Object: h.Cause.Root, Cause: h.Cause.Cause, Signs: h.Signs, Score: h.Score,
				Chosen: h == c.Chosen, Rejection: string(h.Rejection),
			}
			for _, edge := range h.Path {
				hop := diagnosis.Hop{Edge: string(edge.Kind), Basis: string(edge.Basis), To: edge.To.Ref()}
				candidate.Path = append(candidate.Path, hop)
			}
			decision.Candidates = append(decision.Candidates, candidate)
		}
		slices.SortStableFunc(decision.Candidates, func(a, b diagnosis.Candidate) int {
			return cmp.Or(finding.FalseFirst(!a.Chosen, !b.Chosen), b.Score-a.Score)
		})
		why.Decisions = append(why.Decisions, decision)
	}
	return why
}
