package status

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/detect"
	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/health"
	"github.com/rootspan/rootspan/internal/phrase"
	"github.com/rootspan/rootspan/internal/signature"
	"github.com/rootspan/rootspan/internal/world"
)

func sure(m *signature.Match) bool { return m != nil && m.Rank > signature.Vague }

// findCause takes the most specific of the status, the events and the controller's log, and reports whether one gave an error.
func findCause(p *detect.Pass, f *detect.Finding, v health.Verdict) bool {
	if sure(p.Match(v.Message)) {
		return p.Read(f, "It says", v.Message)
	}
	event := p.MostTelling(p.Warnings(p.Subject))
	if event != nil && (sure(p.Match(event.Message)) || v.Message == "") {
		return byEvent(p, f, event)
	}
	logged := detect.New(f.Class, f.Symptom, f.Since)
	if p.AskController(logged) && (sure(logged.Match) || v.Message == "") {
		return p.AskController(f)
	}
	f.Unread = true
	explained := p.Read(f, "It says", v.Message)
	if !explained {
		byReason(p, f, v.Reason, cmp.Or(v.Message, v.Signal))
	}
	return v.State == health.Failed && sharpen(p, f, v, event, logged) || explained
}

// sharpen adds what an event or the log says beyond the status, which many controllers keep generic. It reports whether that gave the cause.
func sharpen(p *detect.Pass, f *detect.Finding, v health.Verdict, event *world.Event, logged *detect.Finding) bool {
	switch open := f.Cause == diagnosis.Unknown; {
	case event != nil && !event.Last.Before(v.Since) && adds(event.Message, v.Message):
		if open && p.Match(event.Message) != nil {
			return byEvent(p, f, event)
		}
		f.Say("Its controller says %s", phrase.Quote(event.Message))
		f.SawEvent(event)
	case adds(logged.Said, v.Message):
		if open && logged.Match != nil {
			return p.AskController(f)
		}
		f.Say("Its controller logs %s", phrase.Quote(logged.Said))
		f.Evidence = append(f.Evidence, logged.Evidence...)
	}
	return false
}

func adds(text, known string) bool { return !strings.Contains(known, text) }

func byEvent(p *detect.Pass, f *detect.Finding, event *world.Event) bool {
	f.SawEvent(event)
	if !p.Read(f, "Its controller says", event.Message) {
		byReason(p, f, event.Reason, event.Message)
	}
	return true
}

// byReason takes what cause it can from a reason such as SecretNotFound.
func byReason(p *detect.Pass, f *detect.Finding, reason, text string) {
	f.Why = phrase.Clip(text, 140)
	words := phrase.Words(reason)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(wanted, w) })
	}
	switch {
	case has("deadline", "timeout", "timedout"):
		f.Cause, f.Class = diagnosis.DeadlineExceeded, diagnosis.Timeout
	case has("found", "missing") && !has("endpoints", "pods"):
		f.Cause = diagnosis.MissingReference
	case has("invalid", "validation"):
		f.Cause = diagnosis.InvalidSpec
	case has("conflict", "conflicted"):
		f.Cause = diagnosis.Conflict
	case has("unauthorized", "authentication"):
		f.Cause = diagnosis.Unauthorized
	case has("forbidden"):
		f.Cause = diagnosis.Forbidden
	case p.Is("APIService"):
		f.Cause = diagnosis.APIUnavailable
	default:
		return
	}
	f.Confidence = diagnosis.Medium
}
