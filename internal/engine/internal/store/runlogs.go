package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// borrowFor is how long an earlier run's log may stand in for the last run's. A workload's logs are read at most every
// 30 s, and a crash loop can be faster.
const borrowFor = 45 * time.Second

// alignLogs keeps each log with the run that wrote it as the container moves on:
// the current log becomes the previous one, and is then dropped.
func (w *Store) alignLogs(e *Entry) {
	h := e.history
	if h == nil || len(h.Logs) == 0 {
		return
	}
	all := slices.Clone(h.Logs)
	h.Logs = slices.DeleteFunc(h.Logs, func(log *Log) bool {
		s := e.status(log.Container)
		return s != nil && !log.align(s, all)
	})
	if len(h.Logs) == 0 {
		delete(w.logged, e)
	}
	w.weigh(h)
}

// date ties a log that does not name its run to the one that the kubelet would serve now.
// A dump's logs have no time, and are taken as they are named.
func (l *Log) date(s *observation.ContainerStatus) {
	if !l.Started.IsZero() || l.Time.IsZero() {
		return
	}
	run := s.Last
	if !l.Previous {
		l.Started, run = s.Running, cmp.Or(s.Ended, s.Last)
	}
	if l.Started.IsZero() && run != nil {
		l.Started = run.Started
	}
}

func (l *Log) replaces(old *Log) bool {
	if l.Started.IsZero() || old.Started.IsZero() {
		return old.Container == l.Container && old.Previous == l.Previous
	}
	return old.Container == l.Container && old.Started.Equal(l.Started)
}

// align reports whether the log still says anything of the running container, or of its last exit.
func (l *Log) align(s *observation.ContainerStatus, all []*Log) bool {
	last := cmp.Or(s.Ended, s.Last)
	switch l.date(s); {
	case l.Started.IsZero():
	case l.Started.Equal(s.Running):
		l.Previous = false
	case last == nil:
		return l.Started.After(s.Running)
	case l.Started.Equal(last.Started):
		l.Previous, l.run = s.Ended == nil, last
	case l.Started.Before(last.Started):
		l.Previous, l.Borrowed = true, true
		return l.endedLike(last) && !slices.ContainsFunc(all, func(newer *Log) bool {
			return newer.Container == l.Container && newer.Started.After(l.Started) &&
				!newer.Started.After(last.Started)
		})
	}
	return true
}

func (l *Log) endedLike(last *observation.Run) bool {
	return l.run != nil && l.run.ExitCode == last.ExitCode && l.run.Reason == last.Reason &&
		last.Finished.Sub(l.run.Finished) <= borrowFor
}
