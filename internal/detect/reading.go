package detect

import (
	"time"

	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/logread"
	"github.com/rootspan/rootspan/internal/phrase"
	"github.com/rootspan/rootspan/internal/signature"
	"github.com/rootspan/rootspan/internal/world"
)

// EventLife is how long an event speaks of the present. Recorders back off to a write every 30 minutes.
const EventLife = 40 * time.Minute

// Match returns the signature that fits a message best, or nil.
func (p *Pass) Match(message string) *signature.Match {
	return p.Matches.Match(p.Rules.Signatures, message)
}

// Read takes the cause from a message, quoting it, and reports whether a signature fits.
func (p *Pass) Read(f *Finding, lead, message string) bool {
	if message == "" {
		return false
	}
	f.Said = message
	f.Say("%s %s", lead, phrase.Quote(message))
	m := p.Match(message)
	if m != nil {
		f.Adopt(m, p.Subject.Namespace)
	}
	return m != nil
}

// Warnings returns an object's warning events that still speak of the present, the latest first.
func (p *Pass) Warnings(e *world.Entry) []*world.Event {
	var current []*world.Event
	for _, event := range e.Events() {
		if event.Warning && p.Within(event.Last, EventLife) {
			current = append(current, event)
		}
	}
	return current
}

// MostTelling picks the latest event that a sure signature fits, or else the latest.
func (p *Pass) MostTelling(events []*world.Event) *world.Event {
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
func (p *Pass) AskController(f *Finding) bool {
	var best logread.Reading
	var from *world.Log
	for _, log := range p.LogsNaming(p.Subject) {
		r := log.Parsed().About(p.Subject.Name).Complaint(p.Rules.Signatures)
		if r.Failed && (from == nil || r.Match != nil && (best.Match == nil || r.Match.Rank > best.Match.Rank)) {
			best, from = r, log
		}
	}
	if from == nil {
		f.Unread = true
		return false
	}
	f.Said = best.Line
	f.Saw(diagnosis.FromLog, from.Object, from.Time, "%s", best.Line)
	f.Say("The log of %s says of it: %s", from.Object.Name, phrase.Quote(best.Line))
	if best.Match == nil {
		f.Because(diagnosis.Unknown, diagnosis.Low, "%s", phrase.Clip(best.Line, 120))
	} else {
		f.Adopt(best.Match, p.Subject.Namespace)
	}
	return true
}

// For is " for 25 min", or nothing where the start is not known.
func (p *Pass) For(since time.Time) string {
	if p.Age(since) == 0 {
		return ""
	}
	return " for " + phrase.Duration(p.Age(since))
}
