package crashloop

import (
	"fmt"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/probe"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// eventLag allows for the kubelet's recorder, which sends a busy pod's events minutes late.
	eventLag = 15 * time.Minute
	// usualGrace is how long a container that ignores SIGTERM lives on by default.
	usualGrace = 30 * time.Second
)

// killedByProbe explains a run that a liveness or startup probe ended, and reports whether it was one.
func (e *ended) killedByProbe() bool {
	for _, candidate := range []struct {
		kind  string
		probe *observation.Probe
	}{{"startup", e.container.Startup}, {"liveness", e.container.Liveness}} {
		kill := e.probeEvent("Killing", "failed "+candidate.kind+" probe")
		failure := e.probeEvent("Unhealthy", candidate.kind+" probe")
		if basis := e.probeVerdict(candidate.probe, kill, failure); basis != (finding.Sign{}) {
			e.explainProbe(candidate.kind, candidate.probe, basis, kill, failure)
			return true
		}
	}
	return false
}

func (e *ended) probeEvent(reason, words string) *store.Event {
	for _, event := range e.pod.Events() {
		ours := event.Container == "" || e.container.Name == "" || event.Container == e.container.Name
		if !ours || event.Reason != reason || !strings.Contains(strings.ToLower(event.Message), words) {
			continue
		}
		if !event.Last.Before(e.run.Started.Add(-eventLag)) || e.comesEachRun(event) {
			return event
		}
	}
	return nil
}

// comesEachRun reports whether an event was counted for nearly every restart.
// The kubelet sends such events so rarely that the last may be old.
func (e *ended) comesEachRun(event *store.Event) bool {
	restarts := int(e.pod.Restarts())
	return restarts >= minExits && 10*event.Count >= 9*restarts && e.Within(event.Last, time.Hour)
}

// probeVerdict returns the sign that the probe ended the run, or zero if it did not.
func (e *ended) probeVerdict(p *observation.Probe, kill, failure *store.Event) finding.Sign {
	timed := p != nil && !e.run.Started.IsZero()
	signalled := e.run.ExitCode == sigKill || e.run.ExitCode == sigTerm
	if timed && e.run.Length() < probe.Budget(p)-time.Duration(p.Period+2)*time.Second {
		return finding.Sign{} // it ended before the probe could give up
	}
	onSchedule := timed &&
		e.run.Length() <= probe.Budget(p)+time.Duration(p.Period+p.Timeout*p.Failures+10)*time.Second+usualGrace
	fitsKill := signalled || onSchedule && (e.run.ExitCode == 0 || !e.reading.Failed)
	switch {
	case kill != nil && (signalled || !kill.Last.Before(e.run.Started) || !e.reading.Fatal):
		return finding.Stated
	case failure != nil && fitsKill && (p != nil || e.pod.Partial()):
		if onSchedule {
			return finding.Stated
		}
		return finding.Inferred
	case failure != nil && e.run.ExitCode == unknownExit && !e.reading.Failed:
		return finding.Guessed // a paste that shows only the events
	case onSchedule && signalled && e.probeEvent("Killing", "probe") == nil:
		return finding.Inferred
	}
	return finding.Sign{}
}

func (e *ended) explainProbe(kind string, p *observation.Probe, basis finding.Sign, kill, failure *store.Event) {
	f := e.f
	for _, event := range []*store.Event{kill, failure} {
		if event != nil {
			f.AddEvent(event)
		}
	}
	if e.log != nil && (e.reading.Stopping || e.reading.Match == nil || e.reading.Indirect) {
		// What counts is what it was doing when the probe gave up.
		if r := e.log.RecurringError(e.Rules.Signatures); r.Count > 1 && r.Unbroken || e.reading.Stopping {
			e.reading = r
		}
	}
	if e.logBeatsProbe() {
		f.Explain("Its %s probe ends each run, but only because the program has failed first", kind)
		e.adoptLog()
		if !e.reading.Fatal {
			f.Doubt(finding.IndirectError)
		}
		return
	}
	f.Because(diagnosis.LivenessProbe, basis, "its %s probe kills it", kind)
	f.Message = e.reading.Line
	if kill == nil {
		f.NotSeen = append(f.NotSeen, "a Killing event that names the probe; the length and exit code of the run fit")
	}
	if failure != nil {
		f.Explain("The kubelet reports %s", phrase.Quote(failure.Message))
	}
	if p == nil {
		return
	}
	budget := probe.Budget(p)
	f.Explain("The %s probe (%s) gives up after about %s", kind, probe.Describe(p), phrase.Duration(budget))
	f.AddEvidence(diagnosis.FromStatus, e.pod.Ref(), time.Time{},
		"%sProbe: %s, delay %ds, period %ds, timeout %ds, %d failures",
		kind, probe.Describe(p), p.Delay, p.Period, p.Timeout, p.Failures)
	e.adviseOnProbe(kind, p, failure)
}

func (e *ended) adviseOnProbe(kind string, p *observation.Probe, failure *store.Event) {
	f, budget, cpu := e.f, probe.Budget(p), e.limit("cpu")
	edit := phrase.KubectlOn(e.Subject.Ref(), "edit")
	ranAWhile := e.run.Length() > 2*budget+2*usualGrace
	flaw, found := probe.FindFlaw(e.Pass, e.pod, e.container, p, failure)
	switch slow := found && e.onlyTimesOut(kind); {
	case found && flaw.Certain:
		f.Why, f.Isolated = f.Why+", since "+flaw.Text, !flaw.Undeclared
		f.AddFix(flaw.Fix, patch.Or(flaw.Command, edit))
	case found && (ranAWhile || slow):
		f.Why += ", since " + flaw.Text
		if cpu != "" {
			f.Explain("Its CPU limit of %s may slow its answers", cpu)
		}
		if slow && cpu != "" {
			flaw.Fix = "Raise its CPU limit above " + cpu + ", or the probe's timeoutSeconds"
		}
		f.AddFix(flaw.Fix, patch.Or(flaw.Command, edit))
		if !ranAWhile && kind == "liveness" {
			f.SetCheck("If it is that slow only while it starts, give it a startupProbe instead.")
		}
	case ranAWhile:
		f.Explain("It passed the probe for a while first, so it hangs or stalls rather than starts slowly")
		f.AddFix("Find what makes it stop answering, or raise the probe's timeoutSeconds and failureThreshold", nil)
	default:
		f.Why += " before it has started"
		if cpu != "" {
			f.Explain("Its CPU limit of %s may slow its start", cpu)
		}
		allowed := phrase.Duration(max(5*time.Minute, 4*budget))
		f.AddFix(fmt.Sprintf("Give it a startupProbe that allows %s", allowed), edit)
	}
}

// onlyTimesOut tells a program that is up and slow from one that is still starting, which refuses the probe.
func (e *ended) onlyTimesOut(kind string) (timesOut bool) {
	for _, event := range e.pod.Events() {
		ours := event.Container == "" || event.Container == e.container.Name
		if ours && event.Reason == "Unhealthy" && strings.HasPrefix(strings.ToLower(event.Message), kind) {
			if timesOut = probe.TimedOut(event.Message); !timesOut {
				return false
			}
		}
	}
	return timesOut
}

// logBeatsProbe is true where the program had died, or was waiting on a failed call, when the probe gave up.
func (e *ended) logBeatsProbe() bool {
	m := e.reading.Match
	if m == nil || m.Rank == signature.Vague || m.Target.Local() {
		return false
	}
	mayFollowKill := m.Cause == "connection_refused.reset" || m.Cause == diagnosis.LeaderElectionLost
	return e.reading.Fatal || !e.reading.Indirect && !mayFollowKill
}
