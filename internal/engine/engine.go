// Package engine turns observations into diagnoses. It is the only way into
// the packages that judge.
//
//	observations → store → detect → findings → blame over the topology → explain → incidents
//
// It has no client, clock, goroutine or file: time comes in with observations
// and with calls of Advance, and the same input gives the same bytes out. Work
// follows change: an observation marks a few subjects, and timers wake those that wait.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/change"
	"github.com/rootspan/rootspan/internal/engine/internal/incident"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/work"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

// The defaults of Config.
const (
	DefaultResolveAfter = 2 * time.Minute
	DefaultHold         = 20 * time.Second
)

// LiveSlice is a Slice of about 15 ms, for an engine whose observations cannot wait for a whole storm to be judged.
const LiveSlice = 15_000

const (
	// replayStep is the least time between two advances of a replay, and replayStride the time between them in a pause.
	replayStep   = time.Second
	replayStride = 10 * time.Second
	// maxReplayTicks bounds the work for one pause, however long.
	maxReplayTicks = 720
)

// Config is what a user can set. The zero value is the default.
type Config struct {
	Cluster string
	// Scope tells apart the episodes of engines that each see a part of one cluster.
	Scope string
	// ResolveAfter is the quiet period before a diagnosis resolves.
	ResolveAfter time.Duration
	// Hold is how long a likely symptom waits for its root, and a crash for its log.
	Hold  time.Duration
	Mutes []Mute
	// Labels lists the label keys that a diagnosis copies from its root, the root's owners or its namespace.
	Labels []string
	// Rules defaults to the built-in ones.
	Rules *rules.Set
	// Why adds to each diagnosis the candidates that were weighed.
	Why bool
	// Slice bounds the work of one Advance, in units of about a microsecond. Zero means no bound.
	Slice int
}

// Stats is the engine's own health.
type Stats struct {
	Objects, Findings, Open, Muted int
	// Dropped counts what each bounded buffer has dropped.
	Dropped map[string]int64
}

// Engine judges one cluster. It is not safe for concurrent use.
type Engine struct {
	store   *store.Store
	judge   *judge
	tracker *incident.Tracker
	changes change.Log
	mutes   []Mute
	labels  []string
	why     bool
	slice   int

	// round is nil unless one is under way.
	round *round
	busy  bool
	// unjudged is set if an observation may have come too late for the work that is under way.
	unjudged bool
	due      time.Time

	incidents []incident.Incident
	muted     map[string]bool // by fingerprint
	// unblamed is the most urgent news since the last round began.
	unblamed         news
	blamed, advanced time.Time
}

// New returns an engine that has seen nothing.
func New(config Config) *Engine {
	w := store.New()
	if config.Rules == nil {
		config.Rules = rules.Builtin()
	}
	e := &Engine{
		store: w, judge: newJudge(w, config.Rules), mutes: config.Mutes, labels: config.Labels, why: config.Why,
		slice: config.Slice,
		tracker: &incident.Tracker{
			Rules:   config.Rules,
			Cluster: config.Cluster, Scope: config.Scope,
			ResolveAfter: cmp.Or(config.ResolveAfter, DefaultResolveAfter), Hold: cmp.Or(config.Hold, DefaultHold),
		},
	}
	e.tracker.Changes, e.tracker.Unseen = e.changesBefore, e.lacksSpans
	return e
}

// SetRules replaces the rules. Everything is judged again at the next Advance.
func (e *Engine) SetRules(set *rules.Set) {
	e.judge.rules, e.tracker.Rules, e.judge.matches = set, set, signature.Memo{}
	e.dropRound()
	e.store.ForgetReadings()
	e.store.TouchAll()
}

// Observe takes in one observation and judges nothing.
func (e *Engine) Observe(o observation.Observation) {
	o.Time = o.Time.UTC()
	o = slim.ScreenChanges(o)
	e.changeReader().Watch(o)
	e.store.Observe(o)
	e.judge.observeTraffic(o)
	e.unjudged = true
	if o.Coverage != nil && o.Coverage.Status != observation.Alive {
		e.unblamed = ofFaults
	}
}

// Advance judges what changed or fell due, and returns the new revisions. It
// is cheap when nothing did. After a Listing it waits for Synced, once.
// With a Slice it may leave work for the next call, and revises nothing until that is done.
func (e *Engine) Advance(now time.Time) []diagnosis.Diagnosis {
	return e.advance(now, &work.Budget{Limit: e.slice})
}

func (e *Engine) advance(now time.Time, budget *work.Budget) []diagnosis.Diagnosis {
	w := e.store
	if now.After(w.Now) {
		w.Now = now.UTC()
	}
	e.unjudged = e.unjudged && e.busy
	e.advanced, e.busy, e.due = w.Now, false, time.Time{}
	w.Expire()
	if w.Syncing() && w.Outage == nil {
		e.dropRound()
		return nil
	}
	defer e.noteDue()
	if e.round == nil {
		told, caughtUp := e.judge.advance(budget)
		e.unblamed = max(e.unblamed, told)
		e.busy = !caughtUp
		if e.busy {
			return nil
		}
		if reviewDue := e.tracker.Due(w.Now); e.blameDue(reviewDue) {
			e.beginRound()
		} else if !reviewDue {
			return nil
		}
	}
	e.busy = e.round != nil && !e.round.Run(budget)
	if e.busy {
		return nil
	}
	return e.tracker.Update(w, e.incidents, e.muted, false)
}

// Replay observes a recorded observation, first advancing to its time. It leaves no work for later.
func (e *Engine) Replay(o observation.Observation) []diagnosis.Diagnosis {
	var revisions []diagnosis.Diagnosis
	// A dump's End follows its snapshot, which shows only the last moment, so the time before it is not replayed.
	ends := o.Coverage != nil && o.Coverage.Status == observation.End
	if last := e.store.Now; !last.IsZero() && !ends && o.Time.Sub(e.advanced) >= replayStep && o.Time.After(last) {
		stride := max(replayStride, o.Time.Sub(last)/maxReplayTicks)
		for at := last; at.Before(o.Time); at = at.Add(stride) {
			revisions = append(revisions, e.advance(at, &work.Budget{})...)
		}
	}
	e.Observe(o)
	return revisions
}

// Report ends a one-shot run: nothing is held back, and what is only waiting
// shows as info. It fails where too little was seen to judge.
func (e *Engine) Report(now time.Time) (diagnosis.Report, error) {
	w := e.store
	if !now.IsZero() {
		w.Now = now.UTC()
	}
	w.TouchAll()
	e.judge.final = true
	e.judge.advance(&work.Budget{})
	assumed := e.endGrace()
	e.beginRound()
	e.busy = !e.round.Run(&work.Budget{})
	e.tracker.Update(w, e.incidents, e.muted, true)
	report := diagnosis.Report{
		Now: w.Now, Diagnoses: e.Open(), Gaps: append(assumed, e.Gaps()...), Muted: len(e.muted),
		Seen: diagnosis.Seen{Objects: w.Objects, Events: w.Events, Logs: w.Logs, Requests: e.judge.traffic.Requests},
	}
	for _, d := range e.tracker.Closed() {
		if d.FoldedInto == "" && d.Severity != diagnosis.Info {
			report.Diagnoses = append(report.Diagnoses, d)
		}
	}
	err := e.tooLittle(report)
	// An error takes the place of the report, so it names what was lost.
	unreadable := func(gap diagnosis.Gap) bool { return gap.Reason == string(observation.Unreadable) }
	if i := slices.IndexFunc(report.Gaps, unreadable); err != nil && i >= 0 {
		err = fmt.Errorf("%w (%s)", err, report.Gaps[i].Text)
	}
	return report, err
}

func (e *Engine) tooLittle(report diagnosis.Report) error {
	switch w := e.store; {
	case slices.ContainsFunc(report.Diagnoses, diagnosis.Diagnosis.Pages):
		return nil
	case w.Outage != nil:
		return errors.New("the API server is out of reach: " + w.Outage.Error)
	case report.Blindness() != nil:
		return report.Blindness()
	case w.Objects == 0 && w.Events == 0 && !w.Watching() && !e.judge.traffic.Empty():
		return e.tooFewSpans()
	case w.Objects == 0 && w.Events == 0 && !w.Watching() && w.Logs > 0:
		return errors.New("only logs were understood, and none ends in an error; " +
			"add the objects, as `kubectl get -o yaml` or `kubectl describe` prints them")
	case w.Objects == 0 && w.Events == 0 && !w.Watching():
		return errors.New("nothing was understood; " +
			"supply objects as `kubectl get -o yaml` or `kubectl describe` prints them")
	case w.Watching() && !w.EverListed("Pod"):
		return errors.New("no list of pods was read to its end, so a healthy report would mean nothing")
	}
	return nil
}

// Open returns the open diagnoses, the one to fix first on top.
func (e *Engine) Open() []diagnosis.Diagnosis {
	open := []diagnosis.Diagnosis{}
	for _, episode := range e.tracker.Episodes() {
		open = append(open, episode.Published)
	}
	return open
}

// Gaps returns what cannot be seen at present.
func (e *Engine) Gaps() []diagnosis.Gap { return append(e.store.Gaps(), e.trafficGaps()...) }

// Stats returns the engine's own health.
func (e *Engine) Stats() Stats {
	dropped := maps.Clone(e.store.Dropped)
	dropped["diagnoses"], dropped["changes"] = e.tracker.Dropped, e.changes.Dropped
	dropped["traffic"] = e.judge.traffic.Dropped
	return Stats{
		Objects: e.store.Objects, Findings: e.judge.count, Open: e.tracker.Count(), Muted: len(e.muted),
		Dropped: dropped,
	}
}
