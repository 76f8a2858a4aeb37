// Package looselog reads the text that belongs to no object: a log whose pod was not seen, and the rest of
// a bug report. It makes a finding only where no object shows a fault, and takes the root from the error itself.
// Beside pasted objects, it supplies the cause or the name that those lack.
package looselog

import (
	"cmp"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/classifier"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/report"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// fromServer starts what kubectl prints when the API server refuses or fails a request.
const fromServer = "Error from server"

// atStart holds the causes that keep a program from running at all.
var atStart = []diagnosis.Cause{
	diagnosis.BadCommand, diagnosis.WrongArchitecture, diagnosis.PortInUse,
	diagnosis.OSLimit, diagnosis.BadConfig, diagnosis.Panic,
}

// Find returns a finding for each such log that ends in an error. It returns none if a whole pod was seen.
func Find(p *detect.Pass) (found []*finding.Finding) {
	logs, besideReady := p.LooseLogs(), false
	for _, pod := range p.InOrder("Pod", "") {
		if pod.Known && !pod.Partial() {
			return nil
		}
		if !pod.Known {
			continue
		}
		// A table row, or a description cut before the containers, weighs less than a log that someone chose to show.
		if besideReady = besideReady || store.IsReady(pod); len(pod.PodSpec().Containers) == 0 {
			logs = append(logs, pod.History().Logs...)
		}
	}
	if besideReady && saysAllIsWell(p) {
		return nil
	}
	for _, log := range logs {
		// Beside a ready pod, the log may be that pod's, and its errors may have passed.
		if r := read(p, log); r.Line != "" && (!besideReady || endsInAnError(p, log)) {
			found = append(found, explain(log, quotation(r)))
		}
	}
	return found
}

func endsInAnError(p *detect.Pass, log *store.Log) bool {
	r := log.Ending(p.Rules.Signatures)
	return r.Failed && !r.Indirect && (r.Fatal || r.Match != nil && r.Match.Rank > signature.Vague)
}

// read returns the error that a log shows, or zero.
func read(p *detect.Pass, log *store.Log) logread.Reading {
	ending := log.Ending(p.Rules.Signatures)
	if ending.Fatal = ending.Fatal || ending.Uncaught; ending.Failed && (ending.Match != nil || ending.Fatal) {
		return ending
	}
	if r := log.RecurringError(p.Rules.Signatures); r.Failed && (r.Match != nil || r.Fatal) {
		return r
	}
	if line, match := quotedError(p, log); match != nil {
		return logread.Reading{Line: line, Match: match}
	}
	// With nothing else to go by, an error that is not understood is still what is being asked about.
	if ending.Failed && p.Objects == 0 && classifier.Read(ending.Line).Cause != "" {
		return ending
	}
	return logread.Reading{}
}

// quotedError returns the last known error among a few lines: someone picked them, so their level does not matter.
func quotedError(p *detect.Pass, log *store.Log) (line string, match *signature.Match) {
	const few = 40
	lines := strings.Split(strings.TrimSpace(log.Text), "\n")
	if len(lines) > few || log.Object.Name != "" && p.Objects == 0 {
		return "", nil
	}
	for _, text := range lines {
		m := p.Match(text)
		isBest := m != nil && (match == nil || m.Rank >= match.Rank)
		if isBest && (m.Rank > signature.Vague || health.SoundsBad(text)) {
			line, match = strings.TrimSpace(text), m
		}
	}
	return line, match
}

func quotation(r logread.Reading) report.Error {
	r.Match = report.Recognize(r.Line, r.Match)
	e := report.Error{Reading: r}
	if r.Match == nil {
		e.Words = classifier.Read(r.Line)
	}
	return e
}

func explain(log *store.Log, r report.Error) *finding.Finding {
	line := r.Line
	if strings.HasPrefix(line, "`") {
		line = strings.TrimRight(line[1:], "`.")
	}
	f := finding.New(diagnosis.Stuck, "logs an error", log.Time)
	f.Root, f.Rule, f.Message, f.Why = report.WorkloadOf(log.Object), "log-alone", line, logread.Gist(line)
	switch {
	case strings.HasPrefix(line, fromServer):
		f.Headline = "kubectl gets an error"
		f.Explain("The API server answers %s", r.Match.Quote(line))
	case log.Assumed && log.Object.Name == "":
		f.Headline = "The report quotes an error"
		f.Explain("The report says %s", r.Match.Quote(line))
		f.NotSeen = append(f.NotSeen, "the object that has this error; add `kubectl describe` of it")
	default:
		f.Explain("Its log ends with %s", r.Match.Quote(line))
		f.NotSeen = append(f.NotSeen, "the pod itself; `kubectl describe pod` would show how it ended")
	}
	f.AddEvidence(diagnosis.FromLog, log.Object, log.Time, "%s", line)
	if nameCause(f, r); f.Cause == diagnosis.Unknown {
		f.AddInspection("Ask the cluster itself, which shows the objects behind this error",
			[]string{"rootspan", "diagnose"})
	}
	if r.Fatal || f.Is(atStart...) || log.Object.Name != "" && r.Failed && r.Match != nil && r.Match.Permanent {
		f.Class, f.Symptom = diagnosis.CrashLoop, "exits"
	}
	about := cmp.Or(objectIn(log, line), report.NamedIn(r.Line+" "+r.Around), meantBy(f))
	if f.Root.Name == "" && about.Name != "" {
		f.Root, f.Symptom, f.Headline, f.NamedByError = about, "fails", "", true
	}
	if f.Root.Name == "" {
		f.Root, f.Headline = detect.Callee(f), cmp.Or(f.Headline, "A program "+f.Symptom)
	}
	return f
}

func nameCause(f *finding.Finding, e report.Error) {
	switch {
	case e.Match != nil:
		f.Adopt(e.Match, f.Root)
		f.Doubt(finding.PartlySeen)
	case e.Words.Cause != "" && (e.Words.Sure || !e.Uncaught):
		f.AdoptWords(e.Words)
	case e.Uncaught:
		f.Cause = diagnosis.Panic
	}
}
