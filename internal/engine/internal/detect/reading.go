package detect

import (
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// EventLife is how long an event counts as current. Recorders back off to a write every 30 minutes.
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
	m := p.Match(message)
	f.Explain("%s %s", lead, m.Quote(message))
	if m != nil {
		f.Adopt(m, p.Subject.Ref())
	}
	return m != nil
}

// Warnings returns an object's warning events that are still current, the latest first.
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

// For is " for 25 min", or nothing where the start is not known.
func (p *Pass) For(since time.Time) string {
	if p.Age(since) == 0 {
		return ""
	}
	return " for " + phrase.Duration(p.Age(since))
}

// Callee returns what a failed call went to, as the root where nothing says who made it.
func Callee(f *finding.Finding) diagnosis.Ref {
	if !f.Target.Known() || f.Target.Local() {
		return diagnosis.Ref{Kind: diagnosis.External, Name: observation.Nameless}
	}
	if parts := strings.Split(f.Target.Host, "."); len(parts) >= 3 && parts[2] == "svc" {
		return diagnosis.Ref{APIVersion: "v1", Kind: "Service", Namespace: parts[1], Name: parts[0]}
	}
	return diagnosis.Ref{Kind: diagnosis.External, Name: f.Target.String()}
}
