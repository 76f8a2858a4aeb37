package schedule

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	gatePatience = 30 * time.Minute
	// queuePatience applies to a gate that is taken to be a queue's only by its name.
	queuePatience = 6 * time.Hour
)

// gated reports a scheduling gate that nobody lifts. A known queue's gate may stay for as long as the queue is full.
func gated(p *detect.Pass, pod *store.Entry) *finding.Finding {
	names := strings.Join(pod.PodSpec().Gates, " ")
	queued := strings.Contains(names, "queue") || strings.Contains(names, "quota")
	ofQueue := func(gate string) bool { return p.Rules.Serves(rules.Queue, gate) }
	knownQueue := slices.ContainsFunc(pod.PodSpec().Gates, ofQueue)
	if knownQueue || queued && (pod.Created().IsZero() || !p.Outlasted(pod.Created(), queuePatience)) {
		return nil
	}
	gates := phrase.List(pod.PodSpec().Gates)
	f := finding.New(diagnosis.Stuck, "is not scheduled", pod.Created())
	f.Stage, f.Awaits = finding.Scheduling, pod.PodSpec().Gates
	f.InGracePeriod = !p.Outlasted(pod.Created(), gatePatience)
	f.Because(diagnosis.NoController, finding.Inferred, "nothing has lifted its scheduling gate %s", gates)
	f.Explain("The scheduler does not look at a gated pod, and this one has been gated%s", p.For(pod.Created()))
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), pod.Created(), "schedulingGates: %s", gates)
	if queued {
		f.Doubt(finding.MayBeMeant)
		f.Explain("Going by its name, the gate is a queue's, which may only be full")
		f.NotSeen = append(f.NotSeen, "the queue or quota behind the gate")
	}
	f.AddFix("Get the controller that owns the gate running, or remove the gate from the pod",
		phrase.KubectlOn(pod.Ref(), "edit"))
	return f
}
