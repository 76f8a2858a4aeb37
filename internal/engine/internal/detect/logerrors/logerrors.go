// Package logerrors reports workloads that are ready and fail their work: their
// logs keep showing errors, now, against something that they depend on.
//
// Healthy programs complain too, so any other error that keeps coming is only a
// note. A note becomes a root where the objects that such a controller should
// act on are stuck. An error that has stopped is history, and gives nothing.
package logerrors

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	podsRead = 3
	// logLife is how long a log that was read counts as current. One with errors is read again sooner.
	logLife = 10 * time.Minute
)

// Detector reports ready workloads that keep logging an error.
var Detector = &detect.Detector{ID: "complaint", Run: run}

// complaint is an error that keeps coming in a pod's log.
type complaint struct {
	logread.Complaint
	pod *store.Entry
	log *store.Log
	// read is when the log was read.
	read time.Time
}

func run(p *detect.Pass) {
	if len(p.Findings) > 0 || !p.Subject.BuiltIn() || p.Subject.IsBatch() {
		return
	}
	var best, note *finding.Finding
	for _, c := range complaints(p) {
		f, contradicted := failsWork(p, c)
		if f != nil && (best == nil || contradicted || best.OnlySymptom && !f.OnlySymptom) {
			if best = f; contradicted {
				break
			}
		}
		if note == nil && c.isWorthANote(p) {
			note = asNote(p, c)
		}
	}
	if best != nil {
		p.Report(best)
	}
	if note != nil && (best == nil || best.OnlySymptom) {
		p.Report(note)
	}
}

// isWorthANote allows for a controller's pauses, which grow for as long as it fails.
func (c complaint) isWorthANote(p *detect.Pass) bool {
	silence := min(max(c.Overdue()+dumpLag, c.Last.Sub(c.First)), detect.RetryLimit)
	known := c.Match.ID != "" && (c.Match.Rank > signature.Vague || c.Match.Target.Known())
	goesOn := c.Last.IsZero() || c.read.Sub(c.Last) <= silence
	return known && c.Unbroken && goesOn && p.Within(c.log.Time, detect.EventLife)
}

// complaints returns the errors that still come in the first few ready pods that have a log.
func complaints(p *detect.Pass) (all []complaint) {
	var logged []*store.Entry
	for pod := range p.Subject.NotablePods {
		if len(pod.History().Logs) > 0 && store.IsReady(pod) && pod.Deleting().IsZero() {
			logged = append(logged, pod)
		}
	}
	slices.SortFunc(logged, store.Compare)
	for _, pod := range logged[:min(len(logged), podsRead)] {
		for _, log := range pod.History().Logs {
			if log.Previous || !p.Within(log.Time, detect.EventLife) {
				continue
			}
			read := cmp.Or(log.Time, p.Now)
			for _, c := range log.Complaints(p.Rules.Signatures, read) {
				if !c.Over {
					all = append(all, complaint{c, pod, log, read})
				}
			}
		}
	}
	return all
}

func start(p *detect.Pass, c complaint, symptom string) *finding.Finding {
	f := finding.New(diagnosis.Stuck, symptom, c.First)
	f.Root, f.Message = p.Subject.Ref(), c.Line
	f.Explain("Pod %s is ready, and %d of its latest log records say %s", c.pod.Name(), c.Count, c.Match.Quote(c.Line))
	f.AddEvidence(diagnosis.FromLog, c.pod.Ref(), cmp.Or(c.Last, c.log.Time), "%s", c.Line)
	f.Evidence[0].Count = c.Count
	f.Adopt(c.Match, c.pod.Subject().Ref())
	f.AddInspection("Read its log", phrase.Logs(c.pod.Ref()))
	return f
}

func asNote(p *detect.Pass, c complaint) *finding.Finding {
	f := start(p, c, "runs and keeps logging an error")
	f.Since, f.Severity, f.Advisory, f.InGracePeriod = time.Time{}, diagnosis.Info, true, p.Watching()
	return f
}
