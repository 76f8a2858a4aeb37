package main

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"
)

// The shares of the faults that must be right, in percent.
const (
	liveTarget = 90
	textTarget = 80
)

// outcome is what became of one fault.
type outcome struct {
	*fault
	live, text answer
	// served says whether customers were still served, which they are beside a stuck rollout.
	served bool
	// busy is how much of the wait the node had no time to spare, so that the fault itself may have come late.
	busy time.Duration
	// broken is set where the fault or its repair did not run as written. It is then not scored.
	broken error
	// slow is set where the repair ran, and the shop had to be reset all the same. The answers stand.
	slow error
	// unhealed is set where the printed fix was run, and did not heal the fault.
	unhealed error
	took     time.Duration
}

func (o *outcome) mark(a answer) string {
	switch {
	case o.broken != nil:
		return "BROKEN"
	case a.right(o.Truth):
		return "right"
	}
	return "WRONG"
}

func (o *outcome) summary() string {
	if o.broken != nil {
		return fmt.Sprintf("%s: BROKEN\n    %v", o.name, o.broken)
	}
	line := func(source string, a answer) string {
		text := fmt.Sprintf("\n    %s %s, exit %d: %s", source, o.mark(a), a.exit, a.top())
		if others := a.others(); len(others) > 0 {
			text += "; also " + strings.Join(others, ", ")
		}
		return text
	}
	summary := o.name + ":" + line("live", o.live) + line("text", o.text)
	if o.live.fix() != "" {
		summary += fmt.Sprintf("\n    fix %s: %s", o.fixMark(), o.live.fix())
	}
	if o.unhealed != nil {
		summary += fmt.Sprintf("\n    %v", o.unhealed)
	}
	if o.slow != nil {
		summary += fmt.Sprintf("\n    the shop was reset afterwards: %v", o.slow)
	}
	return summary
}

type drillCard struct {
	planned  int
	before   *outcome
	outcomes []*outcome
}

func (c *drillCard) tally() (scored, live, text int) {
	for _, o := range c.outcomes {
		if o.broken != nil {
			continue
		}
		scored++
		if o.live.right(o.Truth) {
			live++
		}
		if o.text.right(o.Truth) {
			text++
		}
	}
	return scored, live, text
}

func (c *drillCard) verdict() error {
	scored, live, text := c.tally()
	given, healed := c.fixes()
	switch {
	case scored < c.planned:
		return fmt.Errorf("only %d of %d faults were scored", scored, c.planned)
	case 100*live < liveTarget*scored || 100*text < textTarget*scored:
		return fmt.Errorf("the drill needs %d%% right on the live cluster, and %d%% from text", liveTarget, textTarget)
	case c.before.live.exit != 0 || c.before.text.exit != 0:
		return errors.New("the healthy shop was not found healthy")
	case healed < given:
		return fmt.Errorf("%d of the printed fixes did not heal their fault", given-healed)
	}
	return nil
}

func (c *drillCard) String() string {
	var w strings.Builder
	table := tabwriter.NewWriter(&w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FAULT\tLIVE\tTEXT\tFIX\tOTHER ALARMS\tSHOP SERVED\tNODE BUSY\tTOOK")
	var times []time.Duration
	for _, o := range c.outcomes {
		times = append(times, o.took)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d, %d\t%t\t%s\t%s\n",
			o.name, o.mark(o.live), o.mark(o.text), o.fixMark(), len(o.live.others()), len(o.text.others()),
			o.served, seconds(o.busy), seconds(o.took))
	}
	fmt.Fprintln(table)
	table.Flush()
	for _, o := range c.outcomes {
		fmt.Fprintln(&w, o.summary())
	}
	scored, live, text := c.tally()
	fmt.Fprintf(&w, "\nHealthy shop:  live %s; text %s\n", c.before.live.top(), c.before.text.top())
	fmt.Fprintf(&w, "Faults:        %d scored, %d broken, %d not run\n",
		scored, len(c.outcomes)-scored, c.planned-len(c.outcomes))
	fmt.Fprintf(&w, "Right, live:   %d (%d%%)\n", live, 100*live/max(scored, 1))
	fmt.Fprintf(&w, "Right, text:   %d (%d%%)\n", text, 100*text/max(scored, 1))
	given, healed := c.fixes()
	fmt.Fprintf(&w, "Fixes to run:  %d (%d%%, of an aim of %d%%), of which %d healed\n",
		given, 100*given/max(scored, 1), fixTarget, healed)
	fmt.Fprintf(&w, "Each fault:    %s\n", spread(times))
	return w.String()
}
