package alertmanagerexporter

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// changesText has a line for each change before the onset, oldest first. Without those, it has the trigger.
func changesText(d *diagnosis.Diagnosis) string {
	var lines []string
	for _, c := range d.Changes {
		lines = append(lines, line(c.Time,
			fmt.Sprintf("%s: %s (by %s)", phrase.Object(c.Object), c.Text, cmp.Or(c.Writer, "an unknown writer"))))
	}
	if len(lines) == 0 && d.Trigger != nil {
		return line(d.Trigger.Time, d.Trigger.Text)
	}
	return strings.Join(lines, "\n")
}

// earlierText has a line for each earlier episode and what ended it, the latest first.
func earlierText(d *diagnosis.Diagnosis) string {
	var lines []string
	for _, e := range d.Earlier {
		lines = append(lines, line(e.Since, e.Resolution))
	}
	if more := d.EarlierCount - len(d.Earlier); more > 0 {
		lines = append(lines, fmt.Sprintf("And %d more in the last week.", more))
	}
	return strings.Join(lines, "\n")
}

// examplesText has a line for each example trace, with its link or else its id.
func (c *Config) examplesText(d *diagnosis.Diagnosis) string {
	var lines []string
	for _, t := range d.Traces {
		lines = append(lines, phrase.OneLine(t.String()+": "+cmp.Or(diagnosis.TraceURL(c.TraceURL).Of(t.ID), t.ID)))
	}
	return strings.Join(lines, "\n")
}

func line(at time.Time, text string) string {
	if !at.IsZero() {
		text = at.UTC().Format(time.RFC3339) + " " + text
	}
	return phrase.OneLine(text)
}
