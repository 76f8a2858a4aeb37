package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/rootspan/rootspan/test/truth"
)

const (
	// faultAge is how long after the end of the fault step rootspan is asked.
	faultAge = time.Minute
	// repairLimit is how long a repair may take to work, before the whole shop is reset.
	repairLimit = 3 * time.Minute
)

// drillFaults injects each fault in turn into one shop.
func (l *lab) drillFaults(ctx context.Context, faults []*fault) error {
	s, err := l.openShop(ctx)
	if err != nil {
		return err
	}
	// The logs then hold more than the start.
	if err := sleep(ctx, 20*time.Second); err != nil {
		return err
	}
	before := &outcome{fault: &fault{name: healthyName, Story: "The shop is in good health."}}
	if err := s.examine(ctx, before); err != nil {
		return err
	}
	card := &drillCard{planned: len(faults), before: before}
	for _, f := range faults {
		o, began := &outcome{fault: f}, time.Now()
		o.broken = s.inject(ctx, o)
		if err = ctx.Err(); err != nil {
			break
		}
		if o.broken == nil {
			s.tryFix(ctx, o)
		}
		err = s.repair(ctx, o)
		o.took = time.Since(began)
		card.outcomes = append(card.outcomes, o)
		log.Print(o.summary())
		if err = errors.Join(err, writeFile(filepath.Join(l.out, "scorecard.txt"), []byte(card.String()))); err != nil {
			break
		}
	}
	fmt.Print("\n", card)
	return errors.Join(err, card.verdict(), s.saveRecording())
}

func (s *shop) inject(ctx context.Context, o *outcome) error {
	if err := s.step(ctx, o.name, o.Fault); err != nil {
		return err
	}
	for deadline := time.Now().Add(faultAge); time.Now().Before(deadline); {
		if err := sleep(ctx, min(time.Second, time.Until(deadline))); err != nil {
			return err
		}
		if s.pace.busy.Load() {
			o.busy += time.Second
		}
	}
	return s.examine(ctx, o, o.Truth)
}

// examine asks about the live cluster, captures that moment in both forms, and asks about the text.
func (s *shop) examine(ctx context.Context, o *outcome, faults ...truth.Fault) error {
	var text, whole capture
	defer func() { logError(errors.Join(os.RemoveAll(text.folder), os.RemoveAll(whole.folder))) }()
	if err := together(
		func() error { o.live = diagnose(ctx); return nil },
		func() (err error) { text, err = s.captureText(ctx); return err },
		func() (err error) { whole, err = s.captureCase(ctx); return err },
	); err != nil {
		return err
	}
	return together(
		func() error { o.served = serves(ctx) == nil; return nil },
		func() error {
			o.text = diagnose(ctx, "--now", text.now.Format(time.RFC3339), text.folder)
			return errors.Join(
				text.saveAs(filepath.Join(s.out, "text", o.name), o.Story, faults...),
				whole.saveAs(filepath.Join(s.out, "case", o.name), o.Story, faults...),
				writeFile(filepath.Join(s.out, "answers", o.name, "live.json"), o.live.output),
				writeFile(filepath.Join(s.out, "answers", o.name, "text.json"), o.text.output))
		})
}

// repair returns an error only where the shop cannot be restored, so that no further fault can be tried.
func (s *shop) repair(ctx context.Context, o *outcome) error {
	if err := s.step(ctx, "repair", o.Repair); err != nil {
		o.broken = errors.Join(o.broken, err)
	} else if o.slow = s.awaitHealth(ctx, repairLimit); o.slow == nil {
		return nil
	}
	logError(s.step(ctx, "reset", "reset"))
	if err := s.awaitHealth(ctx, readyLimit); err != nil {
		return fmt.Errorf("the shop did not recover from %s: %w", o.name, err)
	}
	return nil
}

func (s *shop) saveRecording() error {
	watch, err := zippedLines(s.recorder.history(everything))
	return errors.Join(err, writeFile(filepath.Join(s.out, "watch.jsonl.gz"), watch))
}
