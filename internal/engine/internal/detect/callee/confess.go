package callee

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/knowledge/classifier"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Confesses reports whether the workload that a failing call goes to keeps logging an error of its own.
// If so, it makes that workload the culprit. Neither log would be enough alone.
func Confesses(p *detect.Pass, f *finding.Finding) bool {
	service := p.ServiceAt(f.Target, p.Subject.Namespace)
	if service == nil {
		return false
	}
	logsOwnError := func(pod *store.Entry) bool { return confesses(p, f, pod) }
	return slices.ContainsFunc(wiring.Backends(p.Store, service), logsOwnError)
}

func confesses(p *detect.Pass, f *finding.Finding, pod *store.Entry) bool {
	r := ownError(p, pod)
	if r.Line == "" || pod.Subject() == p.Subject {
		return false
	}
	culprit := f.Accuse(pod.Subject(), "is ready and fails its callers")
	culprit.Explain("Its own log keeps saying %s", r.Match.Quote(r.Line))
	if r.Match == nil {
		cause := cmp.Or(classifier.Read(r.Line).Cause, diagnosis.Unknown)
		culprit.Because(cause, finding.Guessed, "%s", logread.Gist(r.Line))
	} else {
		culprit.Adopt(r.Match, pod.Subject().Ref())
		culprit.Doubt(finding.IndirectError)
	}
	culprit.AddEvidence(diagnosis.FromLog, pod.Ref(), f.LastFailed, "%s", r.Line)
	culprit.AddInspection("Read its log", phrase.Logs(pod.Ref()))
	return true
}

// ownError returns the error that recurs at the end of a pod's log.
// It leaves out errors about the pod's own calls, whose cause lies further on.
func ownError(p *detect.Pass, pod *store.Entry) logread.Reading {
	const often, ending = 5, 40
	for _, log := range pod.History().Logs {
		if log.Previous || !p.Within(log.Time, detect.RetryLimit) {
			continue
		}
		r := log.RecurringError(p.Rules.Signatures)
		leadsFurther := signature.UnreadCall(r.Line) != nil
		if m := r.Match; m != nil {
			refused := finding.Finding{Cause: m.Cause}
			aboutCall := refused.IsCall() || refused.IsTurnedAway() ||
				refused.Is(diagnosis.TLSError, diagnosis.Unauthorized)
			leadsFurther = m.Rank == signature.Vague || aboutCall
		}
		if r.Failed && !leadsFurther && strings.Count(log.Text, r.Line[max(0, len(r.Line)-ending):]) >= often {
			return r
		}
	}
	return logread.Reading{}
}
