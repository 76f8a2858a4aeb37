package detect

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// AskController looks in other pods' logs for an error that names the subject, and reports whether it gave the cause.
func (p *Pass) AskController(f *finding.Finding) bool {
	// An error from long before the fault began was overcome.
	return p.askController(f, func(log *store.Log) logread.Log {
		return p.recordsAbout(log).Since(Earlier(f.Since, p.Now).Add(-RetryLimit), cmp.Or(log.Time, p.Now))
	})
}

// RetryLimit is the longest that a controller waits before it tries again.
const RetryLimit = 20 * time.Minute

// ControllerComplains is AskController for an object that shows no trouble itself. That needs an
// error which still comes, in records that leave no doubt which object is meant.
func (p *Pass) ControllerComplains(f *finding.Finding) bool {
	s := p.Subject
	return p.askController(f, func(log *store.Log) logread.Log {
		now := cmp.Or(log.Time, p.Now)
		records := p.recordsAbout(log).Since(now.Add(-RetryLimit), now)
		if !p.isOfItsController(log) {
			records = records.Holding(s.Kind)
		}
		if records.RecurringError(p.Rules.Signatures).Count < 2 {
			return logread.Log{}
		}
		return records
	})
}

func (p *Pass) askController(f *finding.Finding, recordsOf func(*store.Log) logread.Log) bool {
	var best logread.Reading
	var from *store.Log
	for _, log := range p.LogsNaming(p.Subject) {
		r := recordsOf(log).RecurringError(p.Rules.Signatures)
		if r.Failed && (from == nil || r.Match != nil && (best.Match == nil || r.Match.Rank > best.Match.Rank)) {
			best, from = r, log
		}
	}
	if from == nil {
		f.LogUnread = true
		return false
	}
	f.Message = best.Line
	f.AddEvidence(diagnosis.FromLog, from.Object, from.Time, "%s", best.Line)
	f.Explain("The log of %s says of it: %s", from.Object.Name, phrase.Quote(best.Line))
	if best.Match == nil {
		f.Because(diagnosis.Unknown, finding.Guessed, "%s", phrase.Clip(best.Line, 120))
	} else {
		f.Adopt(best.Match, p.Subject.Ref())
	}
	return true
}

// recordsAbout returns the records that name the subject. A name of one word may appear by chance,
// so it counts only in the controller's log, or beside the kind, the namespace or "name".
func (p *Pass) recordsAbout(log *store.Log) logread.Log {
	s := p.Subject
	records := log.Parsed().About(s.Name())
	if strings.ContainsAny(s.Name(), "-.") || p.isOfItsController(log) {
		return records
	}
	return records.Holding(s.Kind, cmp.Or(s.Namespace, s.Kind)+"/"+s.Name(),
		`"name":"`+s.Name()+`"`, " name="+s.Name(), ` name="`+s.Name()+`"`)
}

func (p *Pass) isOfItsController(log *store.Log) bool {
	pod := p.Find(log.Object)
	if p.Subject.BuiltIn() || pod == nil {
		return false
	}
	controllers := topology.Providers(p.Store, p.Rules, topology.ControllerOf(p.Subject))
	return slices.ContainsFunc(controllers, func(edge topology.Edge) bool { return edge.To == pod.Subject() })
}
