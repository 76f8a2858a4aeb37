package blame

import (
	"cmp"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// adoptCulprits folds each root that has a culprit under a finding on the culprit's object. That is a finding which the
// object already has, or else a copy of the culprit.
func (t *trial) adoptCulprits() {
	adopted := map[diagnosis.Ref]*finding.Finding{}
	for _, f := range t.roots() {
		accused := f.Culprit
		if accused == nil {
			continue
		}
		root := cmp.Or(adopted[accused.Root], t.ownFault(accused))
		if root == nil {
			root = new(*accused)
			root.Rule, root.Severity, root.InGracePeriod = cmp.Or(root.Rule, f.Rule), f.Severity, f.InGracePeriod
			root.Runbook, root.Team = cmp.Or(root.Runbook, f.Runbook), cmp.Or(root.Team, f.Team)
			t.add(root)
		}
		adopted[accused.Root] = root
		if t.rootOf(root) != f {
			t.tie([]*finding.Finding{f}, root, Accused)
		}
	}
}

// ownFault returns a finding that the accused object already has, if that can explain its caller's error.
func (t *trial) ownFault(accused *finding.Finding) *finding.Finding {
	if stopped := t.stopped[accused.Subject]; t.standIns[stopped] != nil {
		return stopped
	}
	for _, own := range t.On(accused.Subject) {
		if !own.Advisory && (own.FailsWork || own.Cause == accused.Cause) {
			return own
		}
	}
	return nil
}
