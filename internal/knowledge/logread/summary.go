package logread

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// longestReport is how many undated lines can still be a report, and not the output of work.
const longestReport = 16

var (
	// summary marks an error that only counts or refers to those before it.
	summary = regex.New(`(?i)error(?:s|\(s\)) (?:were )?(?:found|detected|occurred)|contains errors|` +
		`(?:previous|above|preceding) errors?|exit (?:status|code) \d+\W*$`)
	timeOfDay = regex.New(`\b\d\d:\d\d:\d\d\b`)
)

// detailOf returns the error that a summary stands for. The earlier errors come the latest first.
func detailOf(r Reading, earlier []*entry) string {
	if !summary.MatchString(r.Line) {
		return ""
	}
	for _, e := range earlier {
		if line := e.read(nil).Line; e.level >= failure && !summary.MatchString(line) {
			return line
		}
	}
	return ""
}

// beforeReport reads a log that ends in a fault which cannot heal, followed by undated lines. Those lines are a report
// on the fault or a clean-up, and not further work.
func (l Log) beforeReport(rules signature.Catalogue) Reading {
	loggedOn := false
	for _, e := range slices.Backward(l.entries[max(0, len(l.entries)-longestReport):]) {
		// In a log with no times, records with a level are work all the same.
		dated := timeOfDay.MatchString(e.raw)
		r := e.read(rules)
		cannotHeal := r.sure() && (r.Match.Permanent || r.Match.Cause.Base() == diagnosis.Conflict)
		if (dated || !loggedOn) && e.level >= failure && cannotHeal {
			r.Indirect = true
			return r
		}
		loggedOn = loggedOn || e.marked
		if dated {
			break
		}
	}
	return Reading{}
}

// around returns the rest of an error's record, a bare error just before it, and the bare lines that follow it up to
// the end of the log.
func (l Log) around(e *entry, line string) string {
	const few = 4
	at := slices.Index(l.entries, e)
	var lines []string
	if at > 0 && !e.marked && !e.uncaught {
		if before := l.entries[at-1]; !before.marked && !before.aside && complaint.MatchString(before.text()) {
			lines = append(lines, before.read(nil).Line)
		}
	}
	if !e.uncaught && len(e.lines) <= few {
		lines = append(lines, e.lines...)
	}
	isRecord := func(next *entry) bool { return next.marked || next.uncaught }
	if after := l.entries[at+1:]; len(after) <= few && !slices.ContainsFunc(after, isRecord) {
		for _, next := range after {
			lines = append(lines, next.text())
		}
	}
	addsNothing := func(other string) bool { return strings.Contains(other, line) || farewell.MatchString(other) }
	lines = slices.DeleteFunc(lines, addsNothing)
	return strings.Join(slices.Compact(lines), " ")
}
