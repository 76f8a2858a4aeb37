// Package logerrors notes workloads that are ready and log one error over and over.
//
// By itself that is only a note, since healthy programs complain too. It
// becomes a root where the objects that such a controller should act on are stuck.
package logerrors

import (
	"slices"
	"strings"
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
	minRepeats = 3
	podsRead   = 3
	// glanceBytes is how much of a log's end is searched before it is parsed, since a dump holds thousands of healthy ones.
	glanceBytes = 8 << 10
)

// Detector notes ready workloads that keep logging an error.
var Detector = &detect.Detector{ID: "complaint", Run: run}

func run(p *detect.Pass) {
	if len(p.Findings) > 0 || !p.Subject.BuiltIn() || p.Subject.IsBatch() {
		return
	}
	var logged []*store.Entry
	for pod := range p.Subject.NotablePods {
		if len(pod.History().Logs) > 0 && store.IsReady(pod) {
			logged = append(logged, pod)
		}
	}
	slices.SortFunc(logged, store.Compare)
	for _, pod := range logged[:min(len(logged), podsRead)] {
		for _, log := range pod.History().Logs {
			if log.Previous || !p.Within(log.Time, detect.EventLife) || !mayComplain(log.Text) {
				continue
			}
			if r := log.RecurringError(p.Rules.Signatures); r.Match != nil && r.Count >= minRepeats && r.Unbroken && (r.Match.Rank > signature.Vague || r.Match.Target.Known()) {
				report(p, pod, log, r)
				return
			}
		}
	}
}

func mayComplain(text string) bool {
	end, count := strings.ToLower(text[max(0, len(text)-glanceBytes):]), 0
	for _, word := range []string{"error", "fail", "unable", "cannot", "denied", "refused", "exception", "timeout"} {
		count += strings.Count(end, word)
	}
	return count >= minRepeats
}

func report(p *detect.Pass, pod *store.Entry, log *store.Log, r logread.Reading) {
	f := finding.New(diagnosis.Stuck, "runs and keeps logging an error", time.Time{})
	f.Severity, f.Advisory, f.InGracePeriod = diagnosis.Info, true, p.Watching()
	f.Explain("Pod %s is ready, and %d of its latest log records say %s", pod.Name, r.Count, phrase.Quote(r.Line))
	f.AddEvidence(diagnosis.FromLog, pod.Ref, log.Time, "%s", r.Line)
	f.Adopt(r.Match, pod.Namespace)
	f.AddInspection("Read its log", phrase.Kubectl(pod.Namespace, "logs", pod.Name, "--all-containers", "--tail=100"))
	p.Report(f)
}
