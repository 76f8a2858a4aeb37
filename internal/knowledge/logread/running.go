package logread

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// recent is how many of the last records speak of the present.
const recent = 40

// stalled marks a routine record that may say what the program lacks.
var stalled = regex.New(`(?i)waiting|not (?:yet|initialized|ready)|sealed|retry`)

// noUpstream is a proxy's error about one request that is no fault of the client.
var noUpstream = regex.New(`(?:ing to|from) upstream|could not be resolved`)

// mayBeTrouble leaves out the records that say nothing of a running program's own health.
func (e *entry) mayBeTrouble() bool {
	if e.aside {
		return noUpstream.MatchString(e.text())
	}
	return e.level != routine || complaint.MatchString(e.text()) || stalled.MatchString(e.text())
}

// RecurringError reads the log of a program that still runs: the cause that its
// latest records give most often, or else its last error.
func (l Log) RecurringError(rules signature.Catalogue) Reading {
	latest := l.entries
	// A worker's signal, long before the end, stopped nothing.
	if before := l.untilSignal(); len(latest)-len(before) <= maxErrors {
		latest = before
	}
	latest = latest[max(0, len(latest)-recent):]
	var best Reading
	counts, newest, most := map[string]int{}, map[string]int{}, 0
	for at, e := range slices.Backward(latest) {
		if !e.mayBeTrouble() {
			continue
		}
		r, last := e.read(rules), at
		if r.Match != nil {
			if counts[r.Match.ID]++; counts[r.Match.ID] == 1 {
				newest[r.Match.ID] = at
			}
			r.Count, last = counts[r.Match.ID], newest[r.Match.ID]
		}
		// An error counts as over once it has been absent for longer than its usual interval.
		isOver := len(latest)-last > 2*max(workAfterError, (last-at)/max(1, r.Count-1))
		if isOver || r.Match == nil && e.level < failure {
			continue
		}
		if worth := r.worth(); best.Line == "" || worth > most || worth == most && r.Count > best.Count {
			best, most = r, worth
		}
	}
	best.Unbroken = best.Match != nil && 3*best.Count >= min(len(latest), recent/2)
	if best.Line == "" && len(latest) > 0 {
		best.Line = latest[len(latest)-1].read(nil).Line
	}
	return best
}

// About keeps the records that name an object.
func (l Log) About(name string) Log {
	var kept Log
	for _, e := range l.entries {
		if Names(e.raw, name) || Names(e.text(), name) {
			kept.entries = append(kept.entries, e)
		}
	}
	return kept
}

// Holding keeps the records that have one of some texts, in any case.
func (l Log) Holding(texts ...string) Log {
	return Log{slices.DeleteFunc(slices.Clone(l.entries), func(e *entry) bool {
		record := strings.ToLower(e.raw + e.text())
		isInRecord := func(text string) bool { return strings.Contains(record, strings.ToLower(text)) }
		return !slices.ContainsFunc(texts, isInRecord)
	})}
}

// Lines returns each record's first line as it was written.
func (l Log) Lines() []string {
	lines := make([]string, len(l.entries))
	for i, e := range l.entries {
		lines[i] = e.raw
	}
	return lines
}

// Names reports whether a text holds a name as a whole, and not as part of a longer one.
func Names(text, name string) bool {
	inName := func(i int) bool { return i >= 0 && i < len(text) && isNameByte(text[i]) }
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		if from += i + 1; !inName(from-2) && !inName(from-1+len(name)) {
			return true
		}
	}
	return false
}

func isNameByte(c byte) bool {
	const lowerCase = 0x20
	return c == '-' || c == '_' || '0' <= c && c <= '9' || 'a' <= c|lowerCase && c|lowerCase <= 'z'
}

// Message is what the last record says, without its time and other fields.
func (l Log) Message() string {
	if len(l.entries) == 0 {
		return ""
	}
	return l.entries[len(l.entries)-1].read(nil).Line
}

// SaysItServes reports whether the last record says that the program is up.
func (l Log) SaysItServes() bool { return serving.MatchString(l.Message()) }
