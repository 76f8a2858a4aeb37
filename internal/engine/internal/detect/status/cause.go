package status

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func sure(m *signature.Match) bool { return m != nil && m.Rank > signature.Vague }

// findCause takes the cause from the status, the events or the controller's log, whichever is most specific.
// It reports whether one of them gave an error.
func findCause(p *detect.Pass, f *finding.Finding, v health.Verdict) bool {
	if sure(p.Match(v.Message)) {
		return p.Read(f, "Its controller's message is", v.Message)
	}
	event := p.MostSpecific(p.Warnings(p.Subject))
	if event != nil && (sure(p.Match(event.Message)) || v.Message == "") {
		return byEvent(p, f, event)
	}
	logged := finding.New(f.Class, f.Symptom, f.Since)
	if p.AskController(logged) && (sure(logged.Match) || v.Message == "") {
		return p.AskController(f)
	}
	f.LogUnread = true
	explained := p.Read(f, "Its controller's message is", v.Message)
	if !explained {
		byReason(p, f, v.Reason, cmp.Or(v.Message, v.Signal))
	}
	return v.State == health.Failed && sharpen(p, f, v, event, logged) || explained
}

// sharpen adds what an event or the log says beyond the status, which many controllers keep generic.
// It reports whether that gave the cause.
func sharpen(p *detect.Pass, f *finding.Finding, v health.Verdict, event *store.Event, logged *finding.Finding) bool {
	switch open := f.Cause == diagnosis.Unknown; {
	case event != nil && !event.Last.Before(v.Since) && adds(event.Message, v.Message):
		if open && p.Match(event.Message) != nil {
			return byEvent(p, f, event)
		}
		f.Explain("Its controller says %s", phrase.Quote(event.Message))
		f.AddEvent(event)
	case adds(logged.Message, v.Message):
		if open && logged.Match != nil {
			return p.AskController(f)
		}
		f.Explain("Its controller logs %s", phrase.Quote(logged.Message))
		f.Evidence = append(f.Evidence, logged.Evidence...)
	}
	return false
}

func adds(text, known string) bool { return !strings.Contains(known, text) }

func byEvent(p *detect.Pass, f *finding.Finding, event *store.Event) bool {
	f.AddEvent(event)
	if !p.Read(f, "Its controller says", event.Message) {
		byReason(p, f, event.Reason, event.Message)
	}
	return true
}

// byReason takes what cause it can from a reason such as SecretNotFound.
func byReason(p *detect.Pass, f *finding.Finding, reason, text string) {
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
	f.Basis = finding.Inferred
}
