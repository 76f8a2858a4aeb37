package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/otlpsink"
	"github.com/rootspan/rootspan/test/truth"
)

const (
	// lasting is how long after a right answer it is scored, so that a lucky moment does not count.
	lasting = 15 * time.Second
	// askEvery is how often the one-shot command is run during a healthy scenario.
	askEvery = 45 * time.Second
	// exportLimit is how long a backend may lag behind the collector's log record.
	exportLimit = time.Minute
	// resolveLimit covers the collector's quiet time, and three pauses of a loop.
	resolveLimit = 5 * time.Minute
)

// awaitAnswer returns when the collector has been right for a while, or its time is up.
func (l *lab) awaitAnswer(ctx context.Context, r *result) error {
	for left := r.Within.Duration; left > 0; {
		if len(truth.Judge(r.Truth, l.latest(r.concerns)).Shortfalls) == 0 {
			return sleep(ctx, lasting)
		}
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
		// On a busy node the fault itself comes late, so a second counts for less. Traffic scenarios keep real time.
		if l.pace.busy.Load() && !r.Traffic {
			left -= time.Second / 3
		} else {
			left -= time.Second
		}
	}
	return nil
}

// watchSilence asks the one-shot command on the way too, since what only looks like a fault soon passes.
func (l *lab) watchSilence(ctx context.Context, r *result) error {
	deadline := time.Now().Add(r.Within.Duration)
	for !r.Traffic && time.Until(deadline) > askEvery {
		if err := sleep(ctx, askEvery); err != nil {
			return err
		}
		if _, err := l.askOneShot(ctx, r); err != nil {
			return err
		}
	}
	return sleep(ctx, time.Until(deadline))
}

// observe waits for the collector's answer, asks the one-shot command too, and saves what both had to go on.
func (l *lab) observe(ctx context.Context, r *result) error {
	wait := l.awaitAnswer
	if len(r.Truth) == 0 {
		wait = l.watchSilence
	}
	if err := wait(ctx, r); err != nil {
		return err
	}
	before := l.latest(r.concerns)
	var oneShot []diagnosis.Diagnosis
	if r.Traffic { // the one-shot command sees no traces
		r.judgeLive(before)
	} else {
		var err error
		if oneShot, err = l.askOneShot(ctx, r); err != nil {
			return err
		}
		r.judge(before, l.latest(r.concerns), oneShot)
	}
	if err := l.save(ctx, r, oneShot); err != nil {
		return err
	}
	for _, d := range r.live.Found {
		r.note(await(ctx, exportLimit, func() error {
			return errors.Join(inJaeger(ctx, d), alertFires(ctx, d, true), l.pagesItsTeam(ctx, r.scenario, d))
		}))
	}
	return nil
}

func (l *lab) awaitResolution(ctx context.Context, r *result) error {
	return await(ctx, resolveLimit, func() error {
		for _, d := range l.latest(r.concerns) {
			if d.Pages() && !r.onlyAllows(d.Root) {
				return fmt.Errorf("%s did not resolve", label(d))
			}
		}
		return nil
	})
}

func (l *lab) checkResolution(ctx context.Context, r *result) {
	r.note(l.awaitResolution(ctx, r))
	for _, d := range r.live.Found {
		r.note(await(ctx, exportLimit, func() error { return alertFires(ctx, d, false) }))
	}
	r.review(l.sink.Revisions(r.concerns))
	r.note(l.writeResult(r, "revisions.json", l.sink.Revisions(r.concerns)))
	r.note(l.saveWholeWatch(r))
}

// latest returns the newest revision of each of the collector's diagnoses, where that fits.
func (l *lab) latest(fits func(diagnosis.Diagnosis) bool) []diagnosis.Diagnosis {
	all := newest(l.sink.Revisions(func(diagnosis.Diagnosis) bool { return true }))
	return slices.DeleteFunc(all, func(d diagnosis.Diagnosis) bool { return !fits(d) })
}

func newest(revisions []otlpsink.Revision) []diagnosis.Diagnosis {
	byID := map[string]diagnosis.Diagnosis{}
	for _, revision := range revisions {
		if revision.Revision >= byID[revision.ID].Revision {
			byID[revision.ID] = revision.Diagnosis
		}
	}
	inOrder := func(a, b diagnosis.Diagnosis) int { return strings.Compare(a.ID, b.ID) }
	return slices.SortedFunc(maps.Values(byID), inOrder)
}

// strays returns the alarms that were about no scenario: about the neighbours, the shared node or rootspan itself.
func (l *lab) strays(scenarios []*scenario) []string {
	stray := func(d diagnosis.Diagnosis) bool {
		return d.Pages() && !slices.ContainsFunc(scenarios, func(s *scenario) bool { return s.concerns(d) })
	}
	found := slices.DeleteFunc(slices.Clone(l.oneShot.alarms), func(d diagnosis.Diagnosis) bool { return !stray(d) })
	return labels(append(found, newest(l.sink.Revisions(stray))...))
}

// oneShot runs `rootspan diagnose` on the whole cluster. One run serves all who asked before it began.
type oneShot struct {
	mu     sync.Mutex
	began  time.Time
	report diagnosis.Report
	// alarms has the paging diagnoses of every run.
	alarms []diagnosis.Diagnosis
}

func (o *oneShot) ask(ctx context.Context) ([]diagnosis.Diagnosis, error) {
	asked := time.Now()
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.began.After(asked) {
		return slices.Clone(o.report.Diagnoses), nil
	}
	began := time.Now()
	command := exec.CommandContext(ctx, "bin/rootspan", "diagnose", "-o", "json")
	var complaints strings.Builder
	command.Stderr = &complaints
	output, exit := command.Output()
	var report diagnosis.Report
	if err := json.Unmarshal(output, &report); err != nil {
		return nil, fmt.Errorf("rootspan diagnose: %w: %s", errors.Join(exit, err), &complaints)
	}
	alarms := truth.Judge(nil, report.Diagnoses).Others
	if code := command.ProcessState.ExitCode(); code != min(len(alarms), 1) {
		return nil, fmt.Errorf("rootspan diagnose exits %d with %d diagnoses to act on", code, len(alarms))
	}
	o.began, o.report, o.alarms = began, report, append(o.alarms, alarms...)
	return slices.Clone(report.Diagnoses), nil
}

func (l *lab) askOneShot(ctx context.Context, r *result) ([]diagnosis.Diagnosis, error) {
	all, err := l.oneShot.ask(ctx)
	own := slices.DeleteFunc(all, func(d diagnosis.Diagnosis) bool { return !r.concerns(d) })
	r.countFalseAlarms(own)
	return own, err
}
