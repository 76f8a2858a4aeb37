// Package logread reads a log as an engineer does: it finds the record that
// ended the process, or that keeps coming back, and then its innermost cause.
//
// It takes JSON, logfmt, klog and plain lines, and the stack traces of the
// common runtimes. An error after which the program went on with its work is
// not a cause. It cannot know what a program wrote elsewhere than to its log.
package logread

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	// workAfterError is how many routine records show that an error was survived.
	workAfterError = 3
	// maxErrors bounds how far back in one burst of errors the cause is sought.
	maxErrors = 12
)

// Log is a parsed log.
type Log struct {
	entries []*entry
}

// Parse reads the tail of a log.
func Parse(text string) Log { return Log{entries: split(text)} }

// Reading is what a log says went wrong. It is zero for an empty log.
type Reading struct {
	// Match is nil where no rule fits. Line is then the most telling line.
	Match *signature.Match
	Line  string
	// Detail is the error before Line, where Line only says that there were errors.
	Detail string
	// Around holds what stands next to Line and belongs with it, since the detail is often there.
	Around string
	// Before and After are the first and the last error with which the run ended, where Line is another.
	Before, After string
	// Failed is false where Line is merely the last line, and no error.
	Failed bool
	// Fatal marks a record that ends a process, and Uncaught a panic or an exception.
	Fatal, Uncaught bool
	// Indirect marks a cause taken from an error before the last one.
	Indirect bool
	// Stopping marks an error from after the program was told to stop.
	Stopping bool
	// Stopped marks a log that ends with no error, after the program was told to stop.
	Stopped bool
	// Unbroken marks a running program that logs little else.
	Unbroken bool
	// Count is how many records had this cause.
	Count int
}

// Ending reads the log of a run that ended.
func (l Log) Ending(rules signature.Catalogue) Reading {
	burst := l.finalErrors(rules)
	if usage := l.usage(); usage >= 0 && (len(burst) == 0 || slices.Index(l.entries, burst[len(burst)-1]) > usage) {
		r := l.entries[usage].read(rules)
		r.Line, r.Indirect = l.entries[usage].text(), true
		return r
	}
	if len(burst) == 0 {
		return l.withoutError(rules)
	}
	best := l.mostTelling(burst, rules)
	if best.isSummary() {
		best = cmp.Or(l.reasonFor(best, rules), best)
	}
	if best.isSummary() {
		best.Before, best.After = l.neighbours(best, burst)
	}
	if best.Match != nil && best.Match.Cause == diagnosis.DeadlineExceeded {
		best = cmp.Or(l.awaited(rules), best)
	}
	// A server that is up logs the errors of single requests, and need not have died of the last.
	best.Indirect = best.Indirect || !best.Fatal && len(burst) == 1 && burst[0].marked && l.wasServing()
	best.Stopping = !slices.Contains(l.untilSignal(), burst[len(burst)-1])
	if best.Match != nil {
		for _, e := range burst {
			best.Match.Aim(e.text())
		}
		best.Match = l.withAttempt(best, burst[len(burst)-1], rules)
	}
	return best
}

// withoutError reads a log whose last records are no errors.
func (l Log) withoutError(rules signature.Catalogue) Reading {
	last := l.lastWords(rules)
	if last.Match != nil {
		return last
	}
	if running := l.untilSignal(); len(running) < len(l.entries) {
		last.Line, last.Stopped = l.entries[len(running)].read(nil).Line, true
	}
	return cmp.Or(l.beforeReport(rules), last)
}

var ofNothing = regex.New(`(?i)nil pointer|NullPointer|NullReference|segmentation fault|of (?:undefined|null)`)

// beforeCrash returns the known error right before a crash on a null value. Such a crash comes from carrying on after a
// call has failed.
func (l Log) beforeCrash(crash Reading, e *entry, rules signature.Catalogue) Reading {
	at := slices.Index(l.entries, e)
	if at < 1 || !ofNothing.MatchString(crash.Line) {
		return Reading{}
	}
	before := l.entries[at-1]
	if before.level < failure || shrug.MatchString(before.text()) {
		return Reading{}
	}
	r := before.read(rules)
	if !r.sure() || r.Match.Cause.Base() == diagnosis.Panic {
		return Reading{}
	}
	r.Indirect, r.Fatal, r.Around = true, true, crash.Line
	return r
}

func (l Log) withContext(r Reading, e *entry, earlier []*entry) Reading {
	if r.Detail = detailOf(r, earlier); r.Detail == "" {
		r.Around = l.around(e, r.Line)
	}
	return r
}

var serving = regex.New(`(?i)\blistening (?:on|at)\b|ready to (?:accept|serve)|server (?:is )?(?:started|running)\b`)

// wasServing reports whether the program said that it was up, and after that logged only its last error.
func (l Log) wasServing() bool {
	last := l.entries[len(l.entries)-1]
	saysUp := func(e *entry) bool { return e.level < warning && serving.MatchString(e.text()) }
	return last.level == failure && !farewell.MatchString(last.text()) && slices.ContainsFunc(l.entries, saysUp)
}

// untilSignal returns the records from before the program was told to stop.
func (l Log) untilSignal() []*entry {
	for i := max(0, len(l.entries)-recent); i < len(l.entries); i++ {
		if signalled.MatchString(l.entries[i].text()) {
			return l.entries[:i]
		}
	}
	return l.entries
}

func (r Reading) sure() bool { return r.Match != nil && r.Match.Rank > signature.Vague }

func (r Reading) outweighs() bool { return r.Match != nil && r.Match.Rank == signature.Outer }

// awaited finds why a wait ran out: an error that kept coming while the program went on with its other work.
func (l Log) awaited(rules signature.Catalogue) Reading {
	counts := map[string]int{}
	for _, e := range slices.Backward(l.entries[max(0, len(l.entries)-2*recent):]) {
		if e.level < warning || e.aside {
			continue
		}
		if r := e.read(rules); r.sure() {
			if counts[r.Match.ID]++; counts[r.Match.ID] > 1 {
				r.Indirect = true
				return r
			}
		}
	}
	return Reading{}
}

// finalErrors returns the errors that no further work followed, the latest first.
func (l Log) finalErrors(rules signature.Catalogue) []*entry {
	var burst []*entry
	work := 0
	for _, e := range slices.Backward(l.entries) {
		switch {
		case e.aside, len(e.lines) == 0: // a traceback that is cut before its exception says nothing
		case e.level == fatal && len(burst) == 0 && work <= 10*workAfterError,
			e.level >= failure && work < workAfterError:
			burst = append(burst, e)
		case e.level == warning && len(burst) > 0 && work < workAfterError:
			burst = append(burst, e)
		case e.level < warning && len(burst) > 0 && work == 0 &&
			(!e.marked || complaint.MatchString(e.text())) && e.read(rules).sure(),
			e.level < warning && work == 0 && complaint.MatchString(e.text()) && e.read(rules).outweighs(),
			!e.marked && work < workAfterError && e.read(rules).sure():
			burst = append(burst, e)
		case e.level < warning && !farewell.MatchString(e.text()) && !shrug.MatchString(e.text()):
			// Plain text after an error is as often usage help as it is work.
			if e.level == routine || len(burst) > 0 || !l.printsUsage() {
				work++
			}
			// If a program went on after one error and then died with another, the second is the cause.
			if e.marked && len(burst) > 0 && burst[len(burst)-1].standsAlone() {
				return burst
			}
		}
		if len(burst) == maxErrors || len(burst) > 0 && work >= workAfterError {
			break
		}
	}
	return burst
}

// standsAlone is true of a fatal record that does not look back to earlier ones.
func (e *entry) standsAlone() bool {
	return e.level == fatal && !surrender.MatchString(e.text()) &&
		!complaint.MatchString(messageOf(e.text())) && !farewell.MatchString(e.text())
}

// messageOf leaves out the words that only give a record's level.
func messageOf(text string) string { return levelWord.ReplaceAllString(text, "") }

func (l Log) printsUsage() bool { return slices.ContainsFunc(l.entries, isUsage) }

func isUsage(e *entry) bool { return len(e.raw) > 4 && strings.EqualFold(e.raw[:5], "usage") }

// usage returns the place of the help text with which a log ends, or -1.
func (l Log) usage() int {
	at := slices.IndexFunc(l.entries, isUsage)
	isRecord := func(e *entry) bool { return e.marked || e.uncaught || timeOfDay.MatchString(e.raw) }
	if at < 0 || slices.ContainsFunc(l.entries[at:], isRecord) {
		return -1
	}
	return at
}

// lastWords reads a log that ends in no error: some programs give their reason at a low level.
func (l Log) lastWords(rules signature.Catalogue) Reading {
	if len(l.entries) == 0 {
		return Reading{}
	}
	for _, e := range slices.Backward(l.entries[max(0, len(l.entries)-workAfterError):]) {
		r, isLast := e.read(rules), e == l.entries[len(l.entries)-1]
		if r.Match != nil && (!e.aside || isLast && ofTelemetry.MatchString(e.text())) {
			r.Indirect = e.level != unmarked
			return r
		}
		if !farewell.MatchString(e.text()) && !shrug.MatchString(e.text()) {
			break
		}
	}
	return Reading{Line: l.entries[len(l.entries)-1].read(nil).Line}
}

var ofObjects = []diagnosis.Cause{diagnosis.MissingReference, diagnosis.InvalidSpec, diagnosis.Conflict}

// read finds the innermost cause within one record.
func (e *entry) read(rules signature.Catalogue) Reading {
	r := Reading{Failed: e.level >= warning, Fatal: e.level == fatal, Uncaught: e.uncaught, Count: 1, Line: e.raw}
	if len(e.lines) == 0 {
		return r
	}
	r.Line = e.lines[0]
	for _, line := range e.lines {
		isInner := strings.HasPrefix(line, "Caused by") || strings.HasPrefix(line, "--->")
		if isInner || strings.HasSuffix(r.Line, ":") || thrown.MatchString(line) && !thrown.MatchString(r.Line) {
			r.Line = line
		}
	}
	for _, line := range slices.Backward(e.lines) {
		onlyCode := strings.HasPrefix(r.Line, "code: ") // an error's code says less than its text
		if m := rules.Match(line); m != nil && (r.Match == nil || m.Rank > r.Match.Rank || onlyCode) {
			r.Match, r.Line = m, line
		}
	}
	// An exception's "not found" or "already exists" is as a rule about the program's own data.
	if m := r.Match; m != nil && e.uncaught && m.Rank == signature.Vague && slices.Contains(ofObjects, m.Cause) {
		r.Match = nil
	}
	if r.Match != nil {
		r.Failed = true
		r.Match.Aim(e.text())
	}
	r.Line = stamp.ReplaceAllString(r.Line, "")
	return r
}
