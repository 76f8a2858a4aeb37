// Package crashloop reports containers that keep exiting, and says why.
//
// Structure outweighs text: the runtime's reason, the probe events and the
// length of a run are read before the log. A container is still looping while
// it runs, until it has clearly outlived its recent runs. A pod's restart count
// alone proves nothing, since it never falls.
//
// It does not see a log that goes to a file, nor the kernel's OOM kill of a child process.
package crashloop

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// minExits is above two because clients often exit twice while their database starts.
	minExits = 3
	// longRun is the run length at which the kubelet resets its back-off. Such a loop never shows as CrashLoopBackOff.
	longRun = 10 * time.Minute
	// slowestLoop is the longest run that still counts as part of a loop.
	slowestLoop = 6 * time.Hour
	maxBackOff  = 5 * time.Minute
)

// Detector reports crash loops.
var Detector = &detect.Detector{ID: "crashloop", Pod: explain}

func explain(p *detect.Pass, pod *store.Entry) *finding.Finding {
	if !pod.Deleting().IsZero() || pod.Phase() == "Failed" || !anyWaiting(pod) && p.OnLostNode(pod) {
		return nil
	}
	var best *finding.Finding
	for i := range pod.Statuses() {
		f := explainContainer(p, pod, &pod.Statuses()[i])
		if f != nil && (best == nil || explainsMore(f, best)) {
			best = f
		}
	}
	return best
}

// explainsMore reports whether one container's finding is a better account of its pod than another's.
func explainsMore(f, other *finding.Finding) bool {
	moreSpecific := other.IsVague() && !f.IsVague()
	// A container that cannot reach its sidecar follows from the sidecar's crash.
	otherFollows := other.Target.Local() && !f.Target.Local()
	return !f.InGracePeriod && (other.InGracePeriod || moreSpecific || otherFollows)
}

func anyWaiting(pod *store.Entry) bool {
	isDown := func(s observation.ContainerStatus) bool { return s.Waiting != "" || !s.Ready }
	return slices.ContainsFunc(pod.Statuses(), isDown)
}

func explainContainer(p *detect.Pass, pod *store.Entry, s *observation.ContainerStatus) *finding.Finding {
	spec := pod.PodSpec().Container(s.Name)
	last := cmp.Or(s.Ended, s.Last)
	if last == nil && s.Waiting == "CrashLoopBackOff" {
		last = &observation.Run{ExitCode: unknownExit}
	} else if last == nil {
		last = forgottenRun(pod, s)
	}
	if last == nil || !(loop{p, pod, s, *last}).goesOn(spec) {
		return nil
	}
	exits := loop{p, pod, s, *last}.exits()
	between := exits < minExits && !s.Running.IsZero()
	// Only a probe can show that this run has got further than the last.
	unproven := last.Length() < longRun && (!s.Ready || spec.Readiness == nil && spec.Startup == nil)
	if between && (last.ExitCode == 0 || !unproven && !pod.Partial()) {
		return nil
	}
	f := finding.New(diagnosis.CrashLoop, "crash-loops", onset(pod, s, *last, exits))
	f.Stage, f.Container, f.Tally = finding.Running, s.Name, int(s.Restarts)
	describeRuns(f, pod, s, spec, *last)
	ExplainRun(p, f, pod, s, *last)
	if log := p.LogOf(pod, s.Name, true); log != nil && log.Borrowed {
		f.LogUnread = true
		f.NotSeen = append(f.NotSeen,
			"the log of its very last run; the one that was read is of a run just before, which ended alike")
	}
	// A database that is still setting itself up refuses its users, so that cause may heal after all.
	permanent := f.Match != nil && f.Match.Permanent && f.Cause.Base() != diagnosis.Unauthorized
	permanent = permanent || p.Asked && f.Is(diagnosis.LivenessProbe) && f.Isolated
	switch {
	case between && !pod.Partial() && !permanent:
		return nil
	case between && pod.Partial(): // someone who pastes a pod that runs again is asking about its last exit
		f.InGracePeriod = s.Restarts < minExits || f.Cause.Base() != diagnosis.OutOfMemory
		f.Symptom = "has restarted " + times(int(s.Restarts))
	case pod.Partial() && s.Waiting == "" && s.Ended == nil && f.Is(diagnosis.OutOfMemory):
		f.Symptom = "has been restarted"
	case exits < minExits && !permanent && p.Within(last.Finished, longRun):
		f.InGracePeriod, f.Symptom = true, "has exited "+times(exits)
	case last.Length() >= longRun && retires(f, spec, *last):
		return nil // workers retire themselves after a time or a number of tasks
	case last.Length() >= longRun:
		f.Symptom = "restarts about every " + phrase.Duration(last.Length())
	default:
		f.Severity = diagnosis.Critical
	}
	return f
}

// retires is true of a run that ended on purpose: with success, or with no error and a code that asks for a restart.
func retires(f *finding.Finding, spec observation.Container, last observation.Run) bool {
	return f.Cause == diagnosis.ExitsCleanly || f.Cause == diagnosis.Unknown && spec.AsksForRestart(last.ExitCode)
}

func onset(pod *store.Entry, s *observation.ContainerStatus, last observation.Run, exits int) time.Time {
	since := last.Finished
	for i, run := range slices.Backward(pod.Runs(s.Name)) {
		if pod.ExitsSince(s.Name, i) >= exits {
			return run.Finished
		}
	}
	// Waits double from 10 s up to the limit.
	for i, wait := 1, 10*time.Second; i < exits && since.After(pod.Created()); i, wait = i+1, min(2*wait, maxBackOff) {
		since = since.Add(-wait - last.Length())
	}
	if backOff := pod.Event("BackOff"); backOff != nil && backOff.Count > exits {
		since = cmp.Or(backOff.First, since)
	}
	return detect.Later(since, pod.Created())
}

func describeRuns(
	f *finding.Finding, pod *store.Entry,
	s *observation.ContainerStatus, spec observation.Container, last observation.Run,
) {
	if s.Restarts == 0 {
		f.Explain("%s has exited%s", phrase.Capital(detect.ContainerName(spec)), DescribeEnd("; its last run", last))
		f.AddEvidence(diagnosis.FromStatus, pod.Ref(), last.Finished,
			"%s: %s%s", detect.ContainerName(spec), cmp.Or(s.Waiting, "terminated"), DescribeEnd("; the last run",
				last))
		return
	}
	f.Explain("%s has restarted %s%s",
		phrase.Capital(detect.ContainerName(spec)), times(int(s.Restarts)), DescribeEnd("; its last run", last))
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), last.Finished,
		"%s: restart count %d%s", detect.ContainerName(spec), s.Restarts, DescribeEnd("; the last run", last))
	f.Facts["restarts"] = int(s.Restarts)
	for _, run := range pod.Runs(s.Name) {
		if !run.Started.IsZero() {
			text := fmt.Sprintf("exit %d %s", run.ExitCode, run.Reason)
			f.Timeline = append(f.Timeline, diagnosis.Moment{Time: run.Started, End: run.Finished, Text: text})
		}
	}
}

// DescribeEnd says how a run ended, after the lead, or nothing where that is not known.
func DescribeEnd(lead string, run observation.Run) string {
	if run.ExitCode == unknownExit {
		return ""
	}
	text := fmt.Sprintf("%s ended with code %d", lead, run.ExitCode)
	if run.Length() > 0 {
		text += " after " + phrase.Duration(run.Length())
	} else if !run.Started.IsZero() {
		text += " within a second"
	}
	if run.Reason != "" && run.Reason != "Error" {
		text += " (" + run.Reason + ")"
	}
	return text
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}
