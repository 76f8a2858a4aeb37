package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// LongestBackOff is the kubelet's, after which every container has had another try.
const LongestBackOff = 5*time.Minute + 30*time.Second

const maxRuns = 10

// ContainerRuns holds the finished runs of a container that were seen, oldest first.
type ContainerRuns struct {
	Container string
	Runs      []observation.Run
	// numbers holds the restart count during each run, which shows the runs that no status told of.
	numbers []int32
}

// Runs returns the finished runs of a pod's container, oldest first.
func (e *Entry) Runs(container string) []observation.Run {
	for _, c := range e.History().Runs {
		if c.Container == container {
			return c.Runs
		}
	}
	return nil
}

// ExitsSince counts a container's exits from one of its Runs on, including those that no status update showed.
func (e *Entry) ExitsSince(container string, index int) int {
	for _, c := range e.History().Runs {
		if c.Container == container && index < len(c.Runs) {
			return max(len(c.Runs)-index, int(c.numbers[len(c.numbers)-1]-c.numbers[index])+1)
		}
	}
	return 0
}

// LastRun returns the latest finished run of a pod's container, or nil.
func (e *Entry) LastRun(container string) *observation.Run {
	if s := e.status(container); s != nil {
		return cmp.Or(s.Ended, s.Last)
	}
	return nil
}

func (e *Entry) status(container string) *observation.ContainerStatus {
	if !e.IsPod() {
		return nil
	}
	for i := range e.Statuses() {
		if e.Statuses()[i].Name == container {
			return &e.Statuses()[i]
		}
	}
	return nil
}

func (w *Store) notePod(e *Entry, state *observation.Object) {
	if ready := state.Condition("Ready"); ready.True() {
		e.noteReady(ready.Since)
	}
	if settled(e.Object()) {
		// The events of a pod's start are of no more use. A history with a log is kept, as it may be a controller's.
		if h := e.history; h != nil && len(h.Logs) == 0 && len(h.Births) == 0 && e.OftenUnready() == nil {
			w.forgetHistory(e)
			w.touch(e)
		}
		return
	}
	for i := range e.Statuses() {
		s := &e.Statuses()[i]
		for _, run := range []*observation.Run{s.Last, s.Ended} {
			recent := run != nil && (run.Finished.IsZero() || w.Now.Sub(run.Finished) < retention)
			if recent && (s.Restarts > 0 || run.ExitCode != 0) {
				w.historyOf(e).addRun(s, run)
			}
		}
	}
	w.alignLogs(e)
}

func (h *History) addRun(s *observation.ContainerStatus, run *observation.Run) {
	i := slices.IndexFunc(h.Runs, func(c ContainerRuns) bool { return c.Container == s.Name })
	if i < 0 {
		i, h.Runs = len(h.Runs), append(h.Runs, ContainerRuns{Container: s.Name})
	}
	c := &h.Runs[i]
	if len(c.Runs) > 0 && !run.Finished.After(c.Runs[len(c.Runs)-1].Finished) {
		return
	}
	// The count moves when the next run starts.
	number := s.Restarts
	if run == s.Last && (s.Ended != nil || !s.Running.IsZero()) {
		number--
	}
	c.Runs, c.numbers = latest(c.Runs, *run, maxRuns), latest(c.numbers, number, maxRuns)
}
