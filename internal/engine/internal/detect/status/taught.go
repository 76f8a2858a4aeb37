package status

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// missingReferent reports whether an object that a rule says the subject needs is known to be absent.
// If so, it makes that the cause.
func missingReferent(p *detect.Pass, f *finding.Finding) bool {
	s := p.Subject
	for _, named := range p.Rules.For(s.Ref()).Referents(s.Object()) {
		if named.Creates || !p.Listed(named.Kind, named.Namespace) {
			continue
		}
		if p.Get(named.Kind, named.Namespace, named.Name) != nil {
			continue
		}
		// A cluster-scoped object names a namespaced one without saying where.
		if named.Namespace == "" && !clusterScoped(p, named.Kind) {
			continue
		}
		if clusterScoped(p, named.Kind) {
			named.Namespace = ""
		}
		f.Because(diagnosis.MissingReference, finding.Inferred, "%s does not exist", phrase.Object(named.Ref))
		f.Class, f.Match, f.Rule, f.Fixes, f.Missing = diagnosis.Stuck, nil, "", nil, named.Ref
		f.Explain("Its %s names %s, which does not exist", named.Path, phrase.Object(named.Ref))
		f.AddEvidence(diagnosis.FromStatus, s.Ref(), time.Time{}, "%s is %s", named.Path, named.Name)
		f.AddFix("Create "+phrase.Object(named.Ref)+", or correct "+named.Path, phrase.KubectlOn(s.Ref(), "edit"))
		return true
	}
	return false
}

// admitUnseenReferents names what the subject needs and a dump lacks, where the dump does not show it to be absent.
func admitUnseenReferents(p *detect.Pass, f *finding.Finding) {
	const most = 3
	s := p.Subject
	if p.Watching() {
		return
	}
	var unseen []string
	for _, named := range p.Rules.For(s.Ref()).Referents(s.Object()) {
		if named.Creates || p.Listed(named.Kind, named.Namespace) || isInInput(p, named.Ref) {
			continue
		}
		// The subject's namespace is only a default, and the kind may have none.
		if named.Namespace == s.Namespace {
			named.Namespace = ""
		}
		text := phrase.Object(named.Ref) + ", which " + named.Path + " names, as it was not in the input"
		if len(unseen) < most && !slices.Contains(unseen, text) {
			unseen = append(unseen, text)
		}
	}
	f.NotSeen = append(f.NotSeen, unseen...)
}

func isInInput(p *detect.Pass, ref diagnosis.Ref) bool {
	if p.Get(ref.Kind, ref.Namespace, ref.Name) != nil || p.Get(ref.Kind, "", ref.Name) != nil {
		return true
	}
	hasName := func(e *store.Entry) bool { return e.Name() == ref.Name }
	return ref.Namespace == "" && slices.ContainsFunc(p.InOrder(ref.Kind, ""), hasName)
}

func clusterScoped(p *detect.Pass, kind string) bool {
	all := p.InOrder(kind, "")
	return len(all) > 0 && all[0].Namespace == ""
}

func classOf(cause diagnosis.Cause) diagnosis.Class {
	switch cause.Base() {
	case diagnosis.DeadlineExceeded, diagnosis.DNSTimeout, diagnosis.ConnectTimeout, diagnosis.ResponseTimeout:
		return diagnosis.Timeout
	default:
		return diagnosis.Stuck
	}
}

// credit adds the ID, runbook, team and fix of the rule that read the object, where a signature gave none.
func credit(f *finding.Finding, rule *rules.Kind, state health.State, ref diagnosis.Ref) {
	if rule == nil {
		return
	}
	f.Rule, f.Runbook, f.Team = cmp.Or(f.Rule, rule.ID), cmp.Or(f.Runbook, rule.Runbook), cmp.Or(f.Team, rule.Team)
	if f.Rule != rule.ID {
		f.Facts["kind_rule"] = rule.ID
	}
	// If a rule tests for a failure, its fix is for that failure and not for being slow.
	if rule.Fix != "" && (state == health.Failed || rule.Failed == "") && len(f.Fixes) == 0 {
		f.Fixes = append(f.Fixes, rule.Action(ref))
	}
}

// tooCostly reports that a rule was stopped for its cost, which would otherwise pass for good health.
func tooCostly(p *detect.Pass, rule string) {
	f := finding.New(diagnosis.Stuck, "is not judged by rule "+rule, p.Subject.Created())
	f.Severity, f.Rule, f.Why = diagnosis.Info, rule, "its CEL goes over the cost limit"
	f.Explain("The expression was stopped after %d steps, and counts as false", rules.CostLimit)
	f.AddFix("Make the rule cheaper: look for a loop within a loop, and add this object to its examples", nil)
	p.Report(f)
}
