package store

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	maxLogsPerPod  = 12
	maxLooseLogs   = 16
	maxClientLogs  = 16
	maxClientBytes = 1 << 20
	// sameSpell is the longest time between two tails of one log over which an error is taken to have gone on.
	sameSpell = 5 * time.Minute
)

// Log is the tail of a container's log. Its readings are worked out once.
type Log struct {
	observation.Log
	Time time.Time
	// Borrowed marks the log of an earlier run, which stands in for that of the last.
	Borrowed bool

	run               *observation.Run // once it was seen to end
	parsed            *logread.Log
	ending, complaint *logread.Reading
	complaints        *[]logread.Complaint
	// earlier holds the complaints of the tail that this one replaced.
	earlier []logread.Complaint
}

// Parsed returns the log's records.
func (l *Log) Parsed() logread.Log {
	if l.parsed == nil {
		l.parsed = new(logread.Parse(l.Text))
	}
	return *l.parsed
}

// Ending is logread.Log.Ending.
func (l *Log) Ending(rules signature.Catalogue) logread.Reading {
	if l.ending == nil {
		l.ending = new(l.Parsed().Ending(rules))
	}
	return *l.ending
}

// RecurringError is logread.Log.RecurringError.
func (l *Log) RecurringError(rules signature.Catalogue) logread.Reading {
	if l.complaint == nil {
		l.complaint = new(l.Parsed().RecurringError(rules))
	}
	return *l.complaint
}

// Complaints is logread.Log.Complaints, as of the moment at which it is first asked.
func (l *Log) Complaints(rules signature.Catalogue, now time.Time) []logread.Complaint {
	if l.complaints == nil {
		// A dump holds thousands of healthy logs, which are not worth parsing.
		l.complaints = new([]logread.Complaint)
		if logread.MayComplain(l.Text) {
			*l.complaints = l.Parsed().Complaints(rules, now)
		}
		// A busy log's tail spans only seconds, so how long an error has lasted shows from one tail to the next.
		for i, c := range *l.complaints {
			goesOn := func(old logread.Complaint) bool { return old.Key() == c.Key() && !old.Over }
			if j := slices.IndexFunc(l.earlier, goesOn); c.Cut && j >= 0 {
				(*l.complaints)[i].First, (*l.complaints)[i].Cut = l.earlier[j].First, l.earlier[j].Cut
			}
		}
		l.earlier = nil
	}
	return *l.complaints
}

// ForgetReadings drops all that was worked out from logs and objects, for when the rules have changed.
func (w *Store) ForgetReadings() {
	w.derived = derived{}
	logs := slices.Clone(w.loose)
	for e := range w.logged {
		logs = append(logs, e.history.Logs...)
	}
	for _, log := range logs {
		log.ending, log.complaint, log.complaints = nil, nil, nil
	}
}

// ClientLog is the log of an installer or a CI job.
type ClientLog struct {
	File, Text string
	// Time is when its latest part arrived, or zero for a file.
	Time time.Time
	// Version rises with every part.
	Version int
}

func (w *Store) observeLog(at time.Time, in *observation.Log) {
	if in.Assumed && in.Object.Name == "" {
		w.asides = latest(w.asides, &Log{Log: *in, Time: at}, maxLooseLogs)
		return
	}
	w.Logs++
	if in.Client {
		w.observeClient(at, in)
		return
	}
	own, cutOff := logread.WithoutKubeletError(in.Text)
	if cutOff && own == "" {
		return
	}
	log := &Log{Log: *in, Time: at}
	log.Text = own
	if in.Object.Name == "" {
		w.loose = latest(w.loose, log, maxLooseLogs)
		return
	}
	e := w.entry(in.Object)
	h := w.historyOf(e)
	if s := e.status(in.Container); s != nil {
		log.date(s)
	}
	i := slices.IndexFunc(h.Logs, log.replaces)
	if i >= 0 && h.Logs[i].complaints != nil && at.Sub(h.Logs[i].Time) < sameSpell {
		log.earlier = *h.Logs[i].complaints
	}
	h.Logs = latest(slices.DeleteFunc(h.Logs, log.replaces), log, maxLogsPerPod)
	w.logged[e] = struct{}{}
	w.alignLogs(e)
	w.touch(e)
	w.readers.changed(anyLog)
}

func (w *Store) observeClient(at time.Time, in *observation.Log) {
	i := slices.IndexFunc(w.clients, func(c *ClientLog) bool { return c.File == in.File })
	if i < 0 {
		if len(w.clients) == maxClientLogs {
			w.Dropped["client_logs"]++
		}
		w.clients = latest(w.clients, &ClientLog{File: in.File}, maxClientLogs)
		i = len(w.clients) - 1
	}
	c, part := w.clients[i], strings.TrimSuffix(in.Text, "\n")+"\n"
	if strings.HasSuffix(c.Text, part) {
		return
	}
	c.Text, c.Time, c.Version = c.Text+part, at, c.Version+1
	if len(c.Text) > maxClientBytes {
		// The start has the command line, and the end the error.
		c.Text = c.Text[:maxClientBytes/8] + "\n" + c.Text[len(c.Text)-maxClientBytes/2:]
		w.Dropped["client_logs"]++
	}
}

// Clients returns the clients' logs.
func (w *Store) Clients() []*ClientLog { return w.clients }

// Asides returns the errors that a report quotes outside any log.
func (w *Store) Asides() []*Log { return w.asides }

// LogOf returns a container's log, or else one that was tied only to its workload or to nothing.
func (w *Store) LogOf(pod *Entry, container string, previous bool) *Log {
	for _, logs := range [][]*Log{pod.History().Logs, pod.Subject().History().Logs} {
		for _, log := range logs {
			fitsContainer := log.Container == container || log.Container == "" || container == "" && pod.Partial()
			fitsRun := log.Previous == previous || log.Container == "" || !log.Object.Is("Pod")
			if fitsContainer && fitsRun {
				return log
			}
		}
	}
	if len(w.loose) > 0 && len(w.logged) == 0 && w.onlyTroubled(pod.Subject()) {
		return w.loose[len(w.loose)-1]
	}
	return nil
}

func (w *Store) onlyTroubled(subject *Entry) bool {
	return !slices.ContainsFunc(w.All("Pod", ""), func(pod *Entry) bool {
		return pod.IsPod() && !IsReady(pod) && pod.Restarts() > 0 && pod.Subject() != subject
	})
}

// LooseLogs returns the logs that are tied to no object that was seen.
func (w *Store) LooseLogs() []*Log {
	logs := slices.Clone(w.loose)
	for _, e := range sorted(w.logged) {
		if !e.Known && !e.Gone {
			logs = append(logs, e.history.Logs...)
		}
	}
	return logs
}

// LogsNaming returns the logs of other workloads that name an object: its controller's, most likely.
func (w *Store) LogsNaming(e *Entry) []*Log {
	w.readers.read(anyLog)
	var found []*Log
	for _, pod := range sorted(w.logged) {
		for _, log := range pod.history.Logs {
			if !log.Previous && pod.Subject() != e && logread.Names(log.Text, e.Name()) {
				found = append(found, log)
			}
		}
	}
	return found
}
