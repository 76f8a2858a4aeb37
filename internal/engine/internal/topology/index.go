package topology

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/work"
)

// index is built from all the findings when it is first read, or ahead of that in slices.
type index[V any] struct {
	value V
	add   func(V, *finding.Finding)
	// added counts the findings that are in it.
	added int
}

func (x *index[V]) upTo(findings []*finding.Finding, count int) V {
	for ; x.added < count; x.added++ {
		x.add(x.value, findings[x.added])
	}
	return x.value
}

func (x *index[V]) of(g *Graph) V { return x.upTo(g.findings, len(g.findings)) }

const (
	// manyFindings is the number from which building an index at once would overrun a slice.
	manyFindings = 1000
	indexCost    = 15
)

// PlanIndexes adds the steps that build a storm's indexes. The graph is asked for when their turn comes.
func PlanIndexes(plan *work.Plan, graph func() *Graph) {
	var g *Graph
	var hasCustom bool
	work.Each(plan, func() []*finding.Finding {
		if g = graph(); len(g.findings) < manyFindings {
			return nil
		}
		hasCustom = slices.ContainsFunc(g.findings, func(f *finding.Finding) bool { return !f.Subject.BuiltIn() })
		return g.findings
	}, work.Flat[*finding.Finding](indexCost), func(*finding.Finding) {
		g.names.upTo(g.findings, g.names.added+1)
		if hasCustom {
			g.marks.upTo(g.findings, g.names.added)
		}
	})
}
