package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// canary is a plain fault that is injected after the run.
// A collector that misses it was not watching, and its silence proves nothing.
const canary = "kubectl create deployment canary --image=registry.lab/busybox:never-pushed"

// chore is an entry of drill/routine.yaml.
type chore struct {
	Name string `json:"name"`
	Step string `json:"step"`
	Once bool   `json:"once"`
}

func loadRoutine(file string) (routine []chore, err error) {
	if err := readYAML(file, &routine); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if !slices.ContainsFunc(routine, func(c chore) bool { return !c.Once }) {
		return nil, fmt.Errorf("%s has no step to repeat", file)
	}
	return routine, nil
}

// vigil is the outcome of a healthy run.
type vigil struct {
	chores, asked int
	// collector has a line for each diagnosis that paged, and oneShot one for each run that did not exit 0.
	collector, oneShot []string
}

func (v *vigil) String() string {
	lines := func(alarms []string) string { return strings.Join(append([]string{""}, alarms...), "\n    ") }
	return fmt.Sprintf("Steps:             %d\nCollector alarms:  %d%s\nOne-shot alarms:   %d of %d runs%s\n",
		v.chores, len(v.collector), lines(v.collector), len(v.oneShot), v.asked, lines(v.oneShot))
}

// drillHealthy does routine work on a healthy shop, and fails if the collector raises an alarm.
func (l *lab) drillHealthy(ctx context.Context, routine []chore) error {
	s, err := l.openShop(ctx)
	if err != nil {
		return err
	}
	// The chart comes second, since a whole shop that starts at once overloads the node, which is a real fault.
	log.Print("Starting the chart")
	if err := l.install(ctx); err != nil {
		return err
	}
	v, began := &vigil{}, time.Now()
	working, stop := context.WithCancel(ctx)
	var watchers sync.WaitGroup
	watchers.Go(func() { s.followCollector(ctx, working, v) })
	watchers.Go(func() { s.askEachMinute(ctx, working, v) })
	err = s.doRoutine(ctx, routine, v)
	stop()
	watchers.Wait()
	card := fmt.Sprintf("Healthy for:       %s\n%s", time.Since(began).Round(time.Second), v)
	fmt.Print("\n", card)
	err = errors.Join(err, writeFile(filepath.Join(l.out, "scorecard.txt"), []byte(card)), s.saveRecording())
	if len(v.collector) > 0 {
		return errors.Join(err, fmt.Errorf("the collector raised false alarms; their cases are in %s", l.out))
	}
	return errors.Join(err, s.checkCanary(ctx))
}

func (s *shop) doRoutine(ctx context.Context, routine []chore, v *vigil) (broken error) {
	deadline := time.Now().Add(s.healthy)
	for i := 0; time.Now().Before(deadline) && ctx.Err() == nil; i++ {
		c := routine[i%len(routine)]
		if c.Once && i >= len(routine) {
			continue
		}
		log.Print("Routine: ", c.Name)
		v.chores++
		if err := errors.Join(s.step(ctx, c.Name, c.Step), s.awaitHealth(ctx, readyLimit)); err != nil {
			broken = errors.Join(broken, fmt.Errorf("BROKEN: %s: %w", c.Name, err))
		}
		// A short run gets through more of the routine with shorter pauses.
		logError(sleep(ctx, min(s.healthy/40, 90*time.Second)))
	}
	return errors.Join(broken, ctx.Err())
}

// followCollector also counts what has resolved again, since it would have woken someone.
func (s *shop) followCollector(ctx, working context.Context, v *vigil) {
	seen := map[string]bool{}
	for last := false; !last; {
		last = sleep(working, time.Second) != nil
		for _, d := range newest(s.sink.Revisions(diagnosis.Diagnosis.Pages)) {
			if !seen[d.ID] {
				seen[d.ID] = true
				name := fmt.Sprintf("collector-%d", len(v.collector)+1)
				v.collector = append(v.collector, s.keepAlarm(ctx, name, label(d), d))
			}
		}
	}
}

func (s *shop) askEachMinute(ctx, working context.Context, v *vigil) {
	for sleep(working, time.Minute) == nil {
		v.asked++
		if a := diagnose(ctx); a.exit != 0 {
			what := strings.Join(append([]string{a.top()}, a.others()...), ", ")
			name := fmt.Sprintf("one-shot-%d", len(v.oneShot)+1)
			v.oneShot = append(v.oneShot, s.keepAlarm(ctx, name, what, a.diagnoses))
		}
	}
}

// keepAlarm saves the moment as a healthy case, and returns the alarm's line for the scorecard.
func (s *shop) keepAlarm(ctx context.Context, name, what string, said any) string {
	line := fmt.Sprintf("%s %s: %s", time.Now().UTC().Format(time.TimeOnly), name, what)
	log.Print("False alarm: ", line)
	c, err := s.captureCase(ctx)
	if err == nil {
		err = c.saveAs(filepath.Join(s.out, "case", name), "The shop is in good health, during routine work.")
	}
	logError(errors.Join(err, writeJSON(filepath.Join(s.out, "answers", name+".json"), said)))
	return line
}

func (s *shop) checkCanary(ctx context.Context) error {
	log.Print("Checking that the collector still notices a fault")
	if err := s.step(ctx, "canary", canary); err != nil {
		return err
	}
	return await(ctx, readyLimit, func() error {
		if len(s.latest(func(d diagnosis.Diagnosis) bool { return d.Pages() && d.Root.Name == "canary" })) == 0 {
			return errors.New("the collector missed a plain fault after the run, so its silence proves nothing")
		}
		return nil
	})
}
