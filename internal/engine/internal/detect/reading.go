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
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// EventLife is how long an event speaks of the present. Recorders back off to a write every 30 minutes.
const EventLife = 40 * time.Minute

// Match returns the signature that fits a message best, or nil.
func (p *Pass) Match(message string) *signature.Match {
	return p.Matches.Match(p.Rules.Signatures, message)
}

// Read takes the cause from a message, quoting it, and reports whether a signature fits.
func (p *Pass) Read(f *finding.Finding, lead, message string) bool {
	if message == "" {
		return false
	}
	f.Message = message
	f.Explain("%s %s", lead, phrase.Quote(message))
	m := p.Match(message)
	if m != nil {
		f.Adopt(m, p.Subject.Namespace)
	}
	return m != nil
}

// Warnings returns an object's warning events that still speak of the present, the latest first.
func (p *Pass) Warnings(e *store.Entry) []*store.Event {
	var current []*store.Event
	for _, event := range e.Events() {
		if event.Warning && p.Within(event.Last, EventLife) {
			current = append(current, event)
		}
	}
	return current
}

// MostSpecific picks the latest event that a sure signature fits, or else the latest.
func (p *Pass) MostSpecific(events []*store.Event) *store.Event {
	for _, event := range events {
		if m := p.Match(event.Message); m != nil && m.Rank > signature.Vague {
			return event
		}
	}
	if len(events) == 0 {
		return nil
	}
	return events[0]
}

// AskController looks in other pods' logs for an error that names the subject, and reports whether it gave the cause.
func (p *Pass) AskController(f *finding.Finding) bool {
	var best logread.Reading
	var from *store.Log
	for _, log := range p.LogsNaming(p.Subject) {
		r := p.recordsAbout(log).RecurringError(p.Rules.Signatures)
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
		f.Adopt(best.Match, p.Subject.Namespace)
	}
	return true
}

// recordsAbout needs more than a name that is one word, since any word may be an object's name: its controller's log, or its kind, its namespace or "name" beside it.
func (p *Pass) recordsAbout(log *store.Log) logread.Log {
	s := p.Subject
	records := log.Parsed().About(s.Name)
	if strings.ContainsAny(s.Name, "-.") {
		return records
	}
	pod := p.Find(log.Object)
	if !s.BuiltIn() && pod != nil && slices.ContainsFunc(topology.Providers(p.Store, p.Rules, topology.ControllerOf(s)), func(edge topology.Edge) bool {
		return edge.To == pod.Subject()
	}) {
		return records
	}
	return records.Holding(s.Kind, cmp.Or(s.Namespace, s.Kind)+"/"+s.Name, `"name":"`+s.Name+`"`, " name="+s.Name, ` name="`+s.Name+`"`)
}

// For is " for 25 min", or nothing where the start is not known.
func (p *Pass) For(since time.Time) string {
	if p.Age(since) == 0 {
		return ""
	}
	return " for " + phrase.Duration(p.Age(since))
}
