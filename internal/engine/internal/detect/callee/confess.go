package callee

import (
	"cmp"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/knowledge/classifier"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Confesses reports whether the workload that a failing call goes to keeps logging an error which no signature fits, and accuses it then.
// Neither log would be believed alone.
func Confesses(p *detect.Pass, f *finding.Finding) bool {
	service := p.ServiceAt(f.Target, p.Subject.Namespace)
	if service == nil {
		return false
	}
	for _, pod := range wiring.Backends(p.Store, service) {
		line := unknownError(p, pod)
		if line == "" || pod.Subject() == p.Subject {
			continue
		}
		culprit := f.Accuse(pod.Subject(), "is ready and fails its callers")
		culprit.Because(cmp.Or(classifier.Read(line).Cause, diagnosis.Unknown), finding.Guessed, "%s", phrase.Clip(line, 140))
		culprit.Explain("Its own log keeps saying %s", phrase.Quote(line))
		culprit.AddEvidence(diagnosis.FromLog, pod.Ref, f.LastFailed, "%s", line)
		culprit.AddInspection("Read its log", phrase.Logs(pod.Ref))
		return true
	}
	return false
}

// unknownError returns the error that a pod's log ends in again and again, unless that is about a call of its own, which leads further.
func unknownError(p *detect.Pass, pod *store.Entry) string {
	const often, ending = 5, 40
	for _, log := range pod.History().Logs {
		if log.Previous || !p.Within(log.Time, detect.RetryLimit) {
			continue
		}
		r := log.RecurringError(p.Rules.Signatures)
		if r.Failed && r.Match == nil && signature.UnreadCall(r.Line) == nil && strings.Count(log.Text, r.Line[max(0, len(r.Line)-ending):]) >= often {
			return r.Line
		}
	}
	return ""
}
