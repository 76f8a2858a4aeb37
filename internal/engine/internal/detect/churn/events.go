package churn

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	minRepeats = 8
	// slowestReissue keeps out certificates that are meant to live for an hour.
	slowestReissue = 15 * time.Minute
)

// applied is how Flux lists an object that it had to change.
var applied = regexp.MustCompile(`(?m)^(\w+)/(?:([a-z0-9-]+)/)?(\S+) (?:configured|created)$`)

// repeating reports work that should be done once, and that an event says is done at every pass. It serves where the writes were not watched.
func repeating(p *detect.Pass) bool {
	for _, event := range p.Subject.Events() {
		if event.Warning || event.Count < minRepeats || int64(event.Count) <= p.Subject.Generation {
			continue
		}
		every := event.Last.Sub(event.First) / time.Duration(event.Count-1)
		if !p.Within(event.Last, max(3*every, detect.EventLife)) {
			continue
		}
		f := finding.New(diagnosis.ReconcileLoop, "never settles", event.First)
		switch found := applied.FindStringSubmatch(event.Message); {
		case found != nil && every <= passInterval(p.Subject)*5/4 && !newRevisions(p.Subject):
			ref := diagnosis.Ref{Kind: found[1], Namespace: found[2], Name: found[3]}
			f.Rule, f.Relayed, f.Needs = SelfHeal, true, []diagnosis.Ref{ref}
			f.Because(diagnosis.FieldFight, finding.Inferred, "%s differs again at every pass", phrase.Object(ref))
			f.NotSeen = append(f.NotSeen, "the other side's writes")
			f.AddFix("See which field differs and who writes it, then put that value in Git or leave the field out", writer.Watch(ref))
		case event.Reason == "Issuing" && strings.Contains(event.Message, "successfully issued") && every < slowestReissue:
			f.Because(diagnosis.HotLoop, finding.Counted, "it is issued again about every %s", phrase.Duration(every))
			f.AddFix("Look for a second Certificate with the same secretName, or a renewBefore as long as the lifetime that the issuer grants", phrase.Kubectl(p.Subject.Namespace, "get", "certificates"))
		default:
			continue
		}
		f.Tally = event.Count
		f.AddEvent(event)
		f.Explain("Its controller has reported %s %d times in %s", phrase.Quote(event.Message), event.Count, phrase.Duration(event.Last.Sub(event.First)))
		p.Report(f)
		return true
	}
	return false
}

func passInterval(e *store.Entry) time.Duration {
	interval, _ := time.ParseDuration(e.Get("spec.interval").Str)
	return cmp.Or(interval, 10*time.Minute)
}

func newRevisions(e *store.Entry) bool {
	return slices.ContainsFunc(e.History().Fields, func(f *store.Field) bool { return f.Path == "status.lastAppliedRevision" && f.Total > 2 })
}
