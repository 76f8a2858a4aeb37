package crashloop

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/probe"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Doomed reports a running container whose liveness or startup probe can never pass.
// It does so only for someone who is asking: a collector waits for the kills.
var Doomed = &detect.Detector{ID: "crashloop", Run: doomed}

func doomed(p *detect.Pass) {
	if !p.Asked || slices.ContainsFunc(p.Findings, func(f *finding.Finding) bool { return !f.InGracePeriod }) {
		return
	}
	for _, pod := range slices.SortedFunc(p.Subject.NotablePods, store.Compare) {
		for _, c := range pod.PodSpec().Containers {
			if f := doomedRun(p, pod, c); f != nil {
				ofThisPod := func(other *finding.Finding) bool { return slices.Contains(other.Pods, pod) }
				p.Findings = slices.DeleteFunc(p.Findings, ofThisPod)
				p.Report(f)
				return
			}
		}
	}
}

func doomedRun(p *detect.Pass, pod *store.Entry, c observation.Container) *finding.Finding {
	for _, failure := range pod.Events() {
		kind, _, _ := strings.Cut(strings.ToLower(failure.Message), " probe ")
		check := map[string]*observation.Probe{"liveness": c.Liveness, "startup": c.Startup}[kind]
		ours := cmp.Or(failure.Container, c.Name) == c.Name
		if failure.Reason != "Unhealthy" || check == nil || !ours || !pod.Deleting().IsZero() {
			continue
		}
		// A probe that passed for a time is set up correctly, and one that no longer fails has passed since.
		period := time.Duration(check.Period) * time.Second
		fromTheStart := failure.First.Sub(pod.Created()) < probe.Budget(check)+2*time.Minute
		longestPause := time.Duration(check.Delay)*time.Second + 2*period + usualGrace
		if !fromTheStart || failure.Count < 2 || !p.Within(failure.Last, longestPause) {
			continue
		}
		flaw, _ := probe.FindFlaw(p, pod, c, check, failure)
		if !flaw.Definite || kind == "startup" && !flaw.OfPort {
			continue
		}
		f := finding.New(diagnosis.CrashLoop, "is restarted by its "+kind+" probe", failure.First)
		f.Stage, f.Pods, f.Container, f.Isolated = finding.Running, []*store.Entry{pod}, c.Name, true
		f.Because(diagnosis.LivenessProbe, finding.Stated, "%s", flaw.Text)
		f.Explain("The %s probe (%s) has never passed, and gives up after about %s",
			kind, probe.Describe(check), phrase.Duration(probe.Budget(check)))
		f.Explain("The kubelet reports %s", phrase.Quote(failure.Message))
		f.AddEvent(failure)
		f.AddFix(flaw.Fix, patch.Or(flaw.Command, phrase.KubectlOn(p.Subject.Ref(), "edit")))
		return f
	}
	return nil
}
