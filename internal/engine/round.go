package engine

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/blame"
	"github.com/rootspan/rootspan/internal/engine/internal/explain"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/incident"
	"github.com/rootspan/rootspan/internal/engine/internal/remedy"
	"github.com/rootspan/rootspan/internal/engine/internal/work"
)

// The costs of a verdict, and of each of its members, in a step that follows blame.
const (
	verdictCost = 40
	memberCost  = 2
)

// round is one pass of blame, from a set of findings to their incidents. No subject is judged while it lasts.
type round struct {
	work.Plan
	verdicts []blame.Verdict
	// incidents has the one to fix first on top.
	incidents []incident.Incident
}

func (e *Engine) newRound(findings []*finding.Finding) *round {
	r := &round{}
	blame.Plan(&r.Plan, e.store, e.judge.rules, findings, blame.Standing{
		IsMuted:     func(f *finding.Finding) bool { return e.isMuted(f.Root, f.Cause) },
		IsExplained: func(f *finding.Finding) bool { return e.tracker.HasCause(f.Root, f.Class) },
	}, &r.verdicts)
	verdicts := func() []blame.Verdict { return r.verdicts }
	cost := func(v blame.Verdict) int { return verdictCost + memberCost*len(v.Members) }
	r.Then(work.Free, func() { r.incidents = make([]incident.Incident, 0, len(r.verdicts)) })
	work.Each(&r.Plan, verdicts, cost, func(v blame.Verdict) { r.incidents = append(r.incidents, incident.From(v)) })
	explained := 0
	work.Each(&r.Plan, verdicts, cost, func(v blame.Verdict) {
		d := explain.Diagnosis(v, remedy.Adviser{Store: e.store, Rules: e.judge.rules}, e.store.Now)
		e.route(&d)
		e.dropAssumedNamespace(&d)
		if e.why {
			d.Why = explain.Why(v)
		}
		r.incidents[explained].Diagnosis = d
		explained++
	})
	listed := 0
	work.Each(&r.Plan, verdicts, cost, func(v blame.Verdict) {
		explain.ListSymptoms(&r.incidents[listed].Diagnosis, v)
		listed++
	})
	r.Then(r.reviewCost, func() {
		r.verdicts = nil
		slices.SortStableFunc(r.incidents, func(a, b incident.Incident) int {
			return incident.Order(a.Diagnosis, b.Diagnosis)
		})
	})
	return r
}

// reviewCost is the cost of a step that visits every incident.
func (r *round) reviewCost() (cost int) {
	for i := range r.incidents {
		cost += verdictCost + len(r.incidents[i].Members)
	}
	return cost
}

// incidentsOf folds findings under their roots in one go.
func (e *Engine) incidentsOf(findings []*finding.Finding) []incident.Incident {
	r := e.newRound(findings)
	r.Run(&work.Budget{})
	return r.incidents
}

// beginRound starts a round over all findings. The engine keeps its present incidents until the round ends.
func (e *Engine) beginRound() {
	r := e.newRound(e.judgeable(e.judge.all()))
	e.round, e.unblamed, e.blamed = r, noNews, e.store.Now
	r.Then(r.reviewCost, func() {
		e.round, e.muted = nil, map[string]bool{}
		e.tracker.Lag = e.store.Now.Sub(e.blamed)
		e.incidents = slices.DeleteFunc(r.incidents, func(in incident.Incident) bool {
			if !e.silences(in) {
				return false
			}
			e.muted[e.tracker.Fingerprint(in.Diagnosis)] = true
			return true
		})
	})
}

// dropRound gives up a round whose findings no longer count.
func (e *Engine) dropRound() {
	if e.round != nil {
		e.round, e.unblamed = nil, ofFaults
	}
}
