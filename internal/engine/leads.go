package engine

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/detect"
	"github.com/rootspan/rootspan/internal/detect/fight"
	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/world"
)

// Leads returns the objects that seem to be fought over, where too few writes
// were seen to say so. It visits every object, so it is for a one-shot run.
func (e *Engine) Leads(now time.Time) []diagnosis.Ref {
	e.Advance(now)
	var leads []diagnosis.Ref
	pass := &detect.Pass{World: e.world, Rules: e.judge.rules}
	for pass.Subject = range e.world.Entries {
		if fight.Suspected(pass) {
			leads = append(leads, pass.Subject.Ref)
		}
	}
	slices.SortFunc(leads, world.CompareRefs)
	return leads
}
