// Package remedy turns the advice on a root cause into what a person can run: the undoing
// of the rollout that brought the fault, or an exact patch. It also says where a
// change belongs, if a chart, a GitOps tool or an operator owns the object.
//
// Nothing here writes to a cluster. Detectors give the patches for what they alone know.
package remedy

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Adviser knows the cluster and the rules.
type Adviser struct {
	Store *store.Store
	Rules *rules.Set
}

// Advise rewrites the fixes of a copy of a root's finding. The symptoms are all that fails because of it.
func (a Adviser) Advise(root *finding.Finding, symptoms []*finding.Finding) {
	root.Fixes = slices.Clone(root.Fixes)
	if !root.InGracePeriod {
		raiseQuota(root, symptoms)
		fitLimitRange(root)
		createAccount(root)
		grantAccess(root)
		dropServiceLinks(root)
		a.restartStale(root, symptoms)
		if workload := rolledOut(root, symptoms); workload != nil {
			undo(root, workload)
		}
		a.revert(root)
	}
	a.place(root, symptoms)
	rerun(root, symptoms)
}

func dropServiceLinks(root *finding.Finding) {
	command := patch.Pods(root.Subject, phrase.Nest("enableServiceLinks", false))
	if root.Is("bad_config.service_link") && command != nil {
		root.Fixes = nil
		root.AddFix("Set enableServiceLinks to false, unless it finds other Services by those variables", command)
	}
}
