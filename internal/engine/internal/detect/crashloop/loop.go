package crashloop

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// noBackOff is the longest pause between two runs that does not count as a back-off.
const noBackOff = 5 * time.Second

// loop tells from a container's status, past runs and events whether its exits make a loop.
type loop struct {
	*detect.Pass
	pod    *store.Entry
	status *observation.ContainerStatus
	last   observation.Run
}

// goesOn reports whether the container is down after an exit, or has not yet outlived its recent runs.
func (l loop) goesOn(spec observation.Container) bool {
	s, runsOnce, length := l.status, runsToEnd(l.Pass, l.pod, spec), l.last.Length()
	switch {
	case l.last.ExitCode == 0 && runsOnce, !restartedAfter(l.pod, spec, l.last):
		return false
	case s.Waiting == "CrashLoopBackOff":
		return true
	case l.lost(l.last):
		return false
	case s.Running.IsZero():
		// A pasted part of a status may show only the last run.
		onlyLastShown := l.pod.Partial() && s.Waiting == "" && s.Last != nil
		failedToStart := s.Waiting == "RunContainerError" || s.Waiting == "PostStartHookError"
		return s.Ended != nil || onlyLastShown || failedToStart || s.Waiting == restartingAll
	case length >= slowestLoop:
		return false
	case length >= longRun:
		return l.Within(s.Running, length*3/2)
	case !s.Ready && !runsOnce:
		return l.Within(s.Running, max(2*l.longest()+30*time.Second, 2*time.Minute))
	}
	return l.Within(s.Running, 2*l.longest()+20*time.Second)
}

// longest is the length of the longest run in the loop, since runs that die under load or of a leak differ widely.
func (l loop) longest() time.Duration {
	longest := l.last.Length()
	for _, run := range slices.Backward(l.pod.Runs(l.status.Name)) {
		if run.Length() >= longRun || l.lost(run) {
			break
		}
		longest = max(longest, run.Length())
	}
	return longest
}

// lost reports whether a run ended because its node or sandbox was lost. A sandbox that keeps dying is still a loop.
func (l loop) lost(run observation.Run) bool {
	if run.Reason == "Unknown" || run.Reason == "ContainerStatusUnknown" {
		return true
	}
	changed := l.pod.Event("SandboxChanged")
	if changed == nil || changed.Count >= minExits {
		return false
	}
	return changed.Last.After(run.Started) && run.Finished.Sub(changed.Last).Abs() <= usualGrace+noBackOff
}

// exits counts the exits of this loop, leaving out those before a healthy run or a restart of the node.
func (l loop) exits() int {
	s, runs := l.status, l.pod.Runs(l.status.Name)
	total, backsOff := int(s.Restarts), s.Waiting == "CrashLoopBackOff"
	if s.Running.IsZero() {
		total++
	}
	if backsOff && s.Restarts == 0 && l.pod.Partial() {
		return minExits // the count was cut out of the paste
	}
	for i, run := range slices.Backward(runs) {
		if run.Length() > max(longRun, 4*l.last.Length()) || run.Length() >= slowestLoop {
			return l.pod.ExitsSince(s.Name, i)
		}
		if i < len(runs)-1 && l.lost(run) {
			return l.pod.ExitsSince(s.Name, i) - 1
		}
	}
	seen := l.pod.ExitsSince(s.Name, 0)
	switch length := l.last.Length(); {
	case length >= longRun && seen < minExits && l.Age(l.pod.Created()) > 4*length*time.Duration(total):
		return seen // too few for its age to be a steady loop
	case backsOff || length >= longRun || seen == 0:
		return total
	case l.outlivedTheRest(runs, total):
		return 1
	case l.restartedAtOnce() && !l.fillsItsLife(total):
		return min(total, max(seen, l.probeKills()))
	}
	return total
}

// outlivedTheRest is true where a few false starts were followed by a run that worked for a while.
func (l loop) outlivedTheRest(runs []observation.Run, total int) bool {
	nearlyAsLong := func(run observation.Run) bool { return l.last.Length() < 4*run.Length()+time.Minute }
	return total == minExits && len(runs) > 1 && !slices.ContainsFunc(runs[:len(runs)-1], nearlyAsLong)
}

// restartedAtOnce reports a restart with no back-off, which follows a lone exit and also each kill by a probe.
func (l loop) restartedAtOnce() bool {
	backOff := l.pod.Event("BackOff")
	backedOff := backOff != nil && (backOff.Last.IsZero() || !backOff.Last.Before(l.last.Started))
	return !l.status.Running.IsZero() && l.status.Running.Sub(l.last.Finished) < noBackOff && !backedOff
}

// fillsItsLife is true where that many runs like the last account for the time since the pod was made.
func (l loop) fillsItsLife(runs int) bool {
	life, running := l.last.Finished.Sub(l.pod.Created()), time.Duration(runs)*l.last.Length()
	return life >= running*3/4 && life <= running*5/4+time.Minute
}

// probeKills counts the kills in the kubelet's events, if they came one after another and up to the last run.
func (l loop) probeKills() (kills int) {
	for _, e := range l.pod.Events() {
		recent := !e.Last.Before(l.last.Started.Add(-eventLag))
		inSeries := e.Last.Sub(e.First) <= time.Duration(e.Count)*(longRun+maxBackOff)
		if isProbeKill(e, l.status) && recent && inSeries {
			kills += e.Count
		}
	}
	return kills
}

func isProbeKill(e *store.Event, s *observation.ContainerStatus) bool {
	return e.Reason == "Killing" && strings.Contains(e.Message, "probe") && (e.Container == "" || e.Container == s.Name)
}

// forgottenRun estimates the last run from a series of probe kills that led up to the
// present one. The kubelet empties lastState when it removes the dead container.
func forgottenRun(pod *store.Entry, s *observation.ContainerStatus) *observation.Run {
	if s.Restarts < minExits || s.Running.IsZero() {
		return nil
	}
	for _, e := range pod.Events() {
		if !isProbeKill(e, s) || e.Count < minExits || s.Running.Sub(e.Last).Abs() > store.LongestBackOff {
			continue
		}
		if period := e.Last.Sub(e.First) / time.Duration(e.Count-1); period < longRun {
			return &observation.Run{Started: e.Last.Add(-period), Finished: e.Last, ExitCode: unknownExit}
		}
	}
	return nil
}
