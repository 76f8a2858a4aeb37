package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

type scorecard struct {
	results []*result
	// strays are the false alarms that were about no scenario.
	strays []string
	// problems are those of the installed chart.
	problems []string
}

// publish prints the scorecard and keeps a copy. It fails unless every scenario passes.
func (c *scorecard) publish(folder string) error {
	slices.SortFunc(c.results, func(a, b *result) int { return strings.Compare(a.name, b.name) })
	var text strings.Builder
	c.writeTable(&text)
	for _, r := range c.results {
		if !r.right() {
			fmt.Fprintln(&text, r.summary())
		}
	}
	for _, stray := range c.strays {
		fmt.Fprintln(&text, "false alarm outside the scenarios:", stray)
	}
	for _, problem := range c.problems {
		fmt.Fprintln(&text, problem)
	}
	c.writeTotals(&text)
	passed := count(c.results, (*result).passes)
	failed := len(c.results) - passed + len(c.strays) + len(c.problems)
	fmt.Fprintf(&text, "lab: %d passed, %d failed\n", passed, failed)
	fmt.Print("\n", text.String())
	err := os.WriteFile(filepath.Join(folder, "scorecard.txt"), []byte(text.String()), 0o600)
	if failed > 0 {
		err = errors.Join(err, fmt.Errorf("the lab failed; each scenario's diagnoses and recording are in %s", folder))
	}
	return err
}

func (c *scorecard) writeTable(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SCENARIO\tROOT\tCAUSE\tAGREE\tFALSE ALARMS\tTO OPEN\tTO RESOLVE\tFIX\tRESULT")
	yes := map[bool]string{true: "yes", false: "no"}
	for _, r := range c.results {
		root, cause, agree := yes[r.live.Roots], yes[r.live.Causes], yes[r.agree]
		if r.Traffic {
			agree = "-"
		}
		if len(r.Truth) == 0 {
			root, cause = "-", "-"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%s\t%s\t%s\t%s\n", r.name, root, cause, agree, len(r.falseAlarms),
			seconds(r.toOpen), seconds(r.toResolve), fixMark(len(r.fixes) > 0, r.healed), r.status())
	}
	fmt.Fprintln(table)
	table.Flush()
}

func (c *scorecard) writeTotals(w io.Writer) {
	var faulty, healthy []*result
	var toOpen, toResolve []time.Duration
	alarms := len(c.strays)
	for _, r := range c.results {
		switch {
		case r.broken != nil:
			continue
		case len(r.Truth) == 0:
			healthy = append(healthy, r)
		default:
			faulty = append(faulty, r)
		}
		alarms += len(r.falseAlarms)
		toOpen, toResolve = append(toOpen, r.toOpen), append(toResolve, r.toResolve)
	}
	fmt.Fprintf(w, "\nFaults:        %d, of which %d wholly right\n", len(faulty), count(faulty, (*result).right))
	if n := count(faulty, func(r *result) bool { return r.Traffic }); n > 0 {
		fmt.Fprintf(w, "In traffic:    %d, about which the one-shot is not asked\n", n)
	}
	fmt.Fprintf(w, "Root right:    collector %d, one-shot %d\n",
		count(faulty, func(r *result) bool { return r.live.Roots }),
		count(faulty, func(r *result) bool { return r.oneShot.Roots }))
	fmt.Fprintf(w, "And cause:     collector %d, one-shot %d\n",
		count(faulty, func(r *result) bool { return r.live.Causes }),
		count(faulty, func(r *result) bool { return r.oneShot.Causes }))
	fmt.Fprintf(w, "Both agree:    %d\n", count(faulty, func(r *result) bool { return r.agree }))
	fmt.Fprintf(w, "Fixes to run:  %d, of which %d healed\n",
		count(faulty, func(r *result) bool { return len(r.fixes) > 0 }),
		count(faulty, func(r *result) bool { return r.healed }))
	fmt.Fprintf(w, "Healthy:       %d, of which %d silent\n", len(healthy), count(healthy, (*result).right))
	fmt.Fprintf(w, "False alarms:  %d\n", alarms)
	fmt.Fprintf(w, "To open:       %s\n", spread(toOpen))
	fmt.Fprintf(w, "To resolve:    %s\n", spread(toResolve))
}

func count(results []*result, fits func(*result) bool) (n int) {
	for _, r := range results {
		if fits(r) {
			n++
		}
	}
	return n
}

func seconds(d time.Duration) string {
	if d == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f s", d.Seconds())
}

// spread leaves out the times that were not measured, which are zero.
func spread(times []time.Duration) string {
	times = slices.DeleteFunc(times, func(d time.Duration) bool { return d == 0 })
	if len(times) == 0 {
		return "-"
	}
	slices.Sort(times)
	return fmt.Sprintf("median %s, longest %s", seconds(times[len(times)/2]), seconds(times[len(times)-1]))
}
