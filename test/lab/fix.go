package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// fixTarget is the share of the faults that must get a fix which can be run, in percent.
	fixTarget = 70
	// fixLimit allows for a controller that has backed off during the fault.
	fixLimit = 2 * time.Minute
)

// fix is the command of the top diagnosis's first step, or empty where that changes nothing.
func (a answer) fix() string {
	if len(a.diagnoses) == 0 {
		return ""
	}
	return fixOf(a.diagnoses[0])
}

func fixOf(d diagnosis.Diagnosis) string {
	if len(d.Actions) == 0 || !d.Actions[0].Changes() {
		return ""
	}
	return phrase.CommandLine(d.Actions[0].Command)
}

// mend runs the collector's fixes as printed, if there is one for each of a scenario's faults.
// Otherwise it runs the scenario's own repair. That repair also follows a fix which does not heal.
func (l *lab) mend(ctx context.Context, r *result, st *stage) error {
	for _, d := range r.live.Found {
		r.fixes = append(r.fixes, fixOf(d))
	}
	if len(r.fixes) < len(r.Truth) || slices.Contains(r.fixes, "") {
		r.fixes = nil
	}
	if len(r.fixes) > 0 {
		err := st.run(ctx, "fix", strings.Join(r.fixes, "\n"))
		if r.repairedAt = time.Now(); err == nil {
			err = l.recorder.awaitReady(ctx, r.namespace, readyLimit)
		}
		if err == nil {
			err = l.awaitResolution(ctx, r)
		}
		if r.healed = err == nil; r.healed {
			return nil
		}
		r.note(fmt.Errorf("its fix did not heal (%s): %w", strings.Join(r.fixes, "; "), err))
	}
	if err := st.run(ctx, "repair", r.Repair); err != nil {
		return err
	}
	r.repairedAt = time.Now()
	return l.recorder.awaitReady(ctx, r.namespace, readyLimit)
}

// tryFix runs the printed fix as it is. It has healed once the shop is ready and serves, and that root no longer pages.
func (s *shop) tryFix(ctx context.Context, o *outcome) {
	if o.live.fix() == "" {
		return
	}
	if o.unhealed = s.stage.run(ctx, "fix", o.live.fix()); o.unhealed != nil {
		return
	}
	if o.unhealed = s.awaitHealth(ctx, fixLimit); o.unhealed != nil {
		return
	}
	root := o.live.diagnoses[0].Root
	o.unhealed = await(ctx, fixLimit, func() error { return stillPages(diagnose(ctx).diagnoses, root) })
}

func stillPages(all []diagnosis.Diagnosis, root diagnosis.Ref) error {
	for _, d := range all {
		if d.Pages() && d.Root == root {
			return fmt.Errorf("it still says: %s", d.Title)
		}
	}
	return nil
}

func (o *outcome) fixMark() string {
	return fixMark(o.broken == nil && o.live.fix() != "", o.unhealed == nil)
}

func fixMark(given, healed bool) string {
	switch {
	case !given:
		return "none"
	case !healed:
		return "FAILED"
	}
	return "healed"
}

func (c *drillCard) fixes() (given, healed int) {
	for _, o := range c.outcomes {
		if mark := o.fixMark(); mark == "healed" {
			given, healed = given+1, healed+1
		} else if mark != "none" {
			given++
		}
	}
	return given, healed
}
