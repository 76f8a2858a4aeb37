package logread

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/knowledge/classifier"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// mostTelling chooses among the errors of one burst, of which the latest comes first.
func (l Log) mostTelling(burst []*entry, rules signature.Catalogue) (best Reading) {
	gaveUp := slices.ContainsFunc(burst, func(e *entry) bool {
		return e.level > warning && surrender.MatchString(e.text()) ||
			e.level == warning && strings.HasSuffix(e.text(), "Terminating")
	})
	most := -1
	for i, e := range burst {
		survivable := e.level == warning || e.level < fatal && shrug.MatchString(e.text())
		if i > 0 && survivable && !gaveUp {
			continue
		}
		r := e.read(rules)
		r.Indirect = i > 0 && !r.Fatal && !farewell.MatchString(burst[0].text())
		if worth := r.worth(); best.Line == "" || worth > most {
			best, most = l.withContext(r, e, burst[i+1:]), worth
		}
		if r.sure() {
			return cmp.Or(l.beforeCrash(r, e, rules), best)
		}
	}
	return best
}

// worth orders the readings of one burst: a sure cause, a likely one, then the line that says most.
func (r Reading) worth() int {
	if r.sure() {
		return 8
	}
	words, parting := classifier.Read(r.Line), farewell.MatchString(r.Line)
	switch {
	case words.Sure && r.Uncaught:
		return 7
	case words.Sure && !parting:
		return 6
	case r.Match != nil:
		return 5
	case r.Uncaught:
		return 4
	case words.Cause != "" && !parting:
		return 3
	case r.Fatal && !parting:
		return 2
	case !parting:
		return 1
	}
	return 0
}

// isSummary is true of a reading that may only say that something failed, while another line says why.
func (r Reading) isSummary() bool {
	return !r.sure() || r.Match.Cause.Base() == diagnosis.Panic || r.Match.Cause == "bad_config.file"
}

// ofTheHost are the causes that a system call gives. Programs log them at any level, and then give up in their own
// words.
var ofTheHost = []diagnosis.Cause{
	diagnosis.PortInUse, diagnosis.PermissionDenied, diagnosis.DiskFull, diagnosis.OSLimit,
	diagnosis.CorruptData, diagnosis.Conflict,
}

// nextDoor is how many records before an error still belong with it.
const nextDoor = 2

func (l Log) placeOf(r Reading) int {
	for i, e := range slices.Backward(l.entries) {
		if strings.Contains(e.text(), r.Line) {
			return i
		}
	}
	return 0
}

// reasonFor finds the known error behind a summary. That is either the start of the same paragraph of lines with no
// level, or a failed system call that comes just before it or shares a word with it.
func (l Log) reasonFor(summary Reading, rules signature.Catalogue) Reading {
	at, bare := l.placeOf(summary), true
	saysLittle := func(word string) bool { return len(word) < 4 || word[0] <= '9' || signature.IsGeneric(word) }
	words := slices.DeleteFunc(phrase.Words(Gist(summary.Line)), saysLittle)
	isShared := func(word string) bool { return slices.Contains(words, word) }
	for i := at - 1; i >= max(0, at-maxErrors); i-- {
		e, next := l.entries[i], l.entries[i+1]
		bare = bare && !summary.Uncaught && !next.marked && !timeOfDay.MatchString(next.raw) && at-i < longestReport/2
		r := e.read(rules)
		if !r.sure() || e.aside || shrug.MatchString(e.text()) {
			continue
		}
		related := at-i <= nextDoor || slices.ContainsFunc(phrase.Words(Gist(r.Line)), isShared)
		isSystemCall := related && !summary.Uncaught && slices.Contains(ofTheHost, r.Match.Cause.Base())
		if isSystemCall || bare && !e.marked && summary.Match == nil {
			r.Indirect, r.Fatal, r.After = true, summary.Fatal, summary.Line
			return r
		}
	}
	return Reading{}
}

// neighbours returns the errors before and after a reading's own, where they say something that it does not.
// The one before is the first of the burst, unless a line just before it, of any level, reads like an error.
func (l Log) neighbours(r Reading, burst []*entry) (before, after string) {
	told, at := r.Line+" "+r.Detail+" "+r.Around, l.placeOf(r)
	adds := func(e *entry) string {
		if line := e.read(nil).Line; !e.aside && !farewell.MatchString(line) && !strings.Contains(told, line) {
			return line
		}
		return ""
	}
	for _, e := range burst {
		switch place := slices.Index(l.entries, e); {
		case e.level < failure:
		case place > at:
			after = cmp.Or(after, adds(e))
		case place < at:
			before = cmp.Or(adds(e), before)
		}
	}
	for _, e := range slices.Backward(l.entries[max(0, at-nextDoor):at]) {
		if before == "" && complaint.MatchString(e.text()) {
			before = adds(e)
		}
	}
	return before, after
}

// LastComplaint is for a run that failed though its log does not end in an error: the latest line that may be one, at
// any level. Failed is false where the program went on with its work after it.
func (l Log) LastComplaint(rules signature.Catalogue) (best Reading) {
	work, most := 0, 0
	for _, e := range slices.Backward(l.entries[max(0, len(l.entries)-maxErrors):]) {
		if e.aside || e.level < failure && !complaint.MatchString(e.text()) || shrug.MatchString(e.text()) {
			if e.marked && !farewell.MatchString(e.text()) {
				work++
			}
			continue
		}
		if r := e.read(rules); r.worth() > most && (best.Line == "" || work == 0) {
			best, most = r, r.worth()
			best.Failed, best.Indirect = work == 0, true
		}
	}
	return best
}

// Errors reads each record by itself.
func (l Log) Errors(rules signature.Catalogue) (all []Reading) {
	for _, e := range l.entries {
		r := e.read(rules)
		r.Around = e.text()
		all = append(all, r)
	}
	return all
}
