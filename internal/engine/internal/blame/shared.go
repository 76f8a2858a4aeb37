package blame

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
)

// shared lets hypotheses hold one copy of what they have in common. Those of a storm
// have a few sets of signs, and lead to a few causes.
type shared struct {
	starts map[*rule]finding.Sign
	// signs holds the lists of signs by their sum, and paths the latest path to each object.
	signs map[int][][]finding.Sign
	paths map[*store.Entry][]topology.Edge
}

func newShared() shared {
	return shared{map[*rule]finding.Sign{}, map[int][][]finding.Sign{}, map[*store.Entry][]topology.Edge{}}
}

// startOf is the sign that gives a rule's starting score.
func (s shared) startOf(r *rule) finding.Sign {
	if _, known := s.starts[r]; !known {
		s.starts[r] = finding.Sign{Score: r.score, Text: "such a fault can reach it over “" + string(r.edge) + "”"}
	}
	return s.starts[r]
}

// copyOf returns a copy of a draft that shares no memory with it.
func (s shared) copyOf(draft *Hypothesis) *Hypothesis {
	h := *draft
	known := s.signs[h.Score]
	if i := slices.IndexFunc(known, func(signs []finding.Sign) bool { return slices.Equal(signs, h.Signs) }); i >= 0 {
		h.Signs = known[i]
	} else {
		h.Signs = slices.Clip(slices.Clone(h.Signs))
		s.signs[h.Score] = append(known, h.Signs)
	}
	end := h.Path[len(h.Path)-1].To
	if !slices.Equal(s.paths[end], h.Path) {
		s.paths[end] = slices.Clone(h.Path)
	}
	h.Path = s.paths[end]
	return &h
}
