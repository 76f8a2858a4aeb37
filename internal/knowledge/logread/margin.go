package logread

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// processLabel is what a supervisor of several processes puts before the lines of each.
var processLabel = regex.New(`^(?:(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d )?\[?([a-z][\w.@-]*)\]? +\|(?: |$)`)

func withoutLabel(line string) string {
	if !strings.Contains(line[:min(len(line), levelWithin)], " |") {
		return line
	}
	if found := processLabel.FindStringSubmatch(line); found != nil && levels[found[1]] == unmarked {
		return line[len(found[0]):]
	}
	return line
}

// framed finds a line of a stack trace behind what a viewer or a wrapper has put before every line.
var framed = regex.New(`^(\S.{0,90}?[\d:\]>|]) ?(?:\s*at \S+(?: \S+){0,3} ?\(\S*:\d+(?::\d+)?\)|` +
	`\s+File ".*", line \d|goroutine \d+ \[|Traceback \(most recent|thread '[^']*' panicked)`)

var frameHints = []string{"at ", `File "`, "goroutine ", "Traceback"}

// margin is such a prefix. In it, any digit stands for any other.
type margin string

// marginOf finds the margin of a log's stack traces, which is empty where they have none.
func marginOf(lines []string) margin {
	for _, line := range lines {
		start := line[:min(len(line), 2*levelWithin)]
		isInStart := func(hint string) bool { return strings.Contains(start, hint) }
		if !slices.ContainsFunc(frameHints, isInStart) || line[0] == '{' {
			continue
		}
		if found := framed.FindStringSubmatch(line); found != nil {
			m := margin(found[1])
			lacksIt := func(other string) bool { return m.cut(other) == other }
			if len(slices.DeleteFunc(slices.Clone(lines), lacksIt)) > 1 {
				return m
			}
		}
	}
	return ""
}

// cut returns a line without the margin, if it has it.
func (m margin) cut(line string) string {
	if m == "" || len(line) < len(m) {
		return line
	}
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	for i := range len(m) {
		if line[i] != m[i] && (!isDigit(line[i]) || !isDigit(m[i])) {
			return line
		}
	}
	return strings.TrimPrefix(line[len(m):], " ")
}

// recordStart is a time to the microsecond, a level and a process, as a logger repeats them on each line of one record.
var recordStart = regex.New(`^\S+ [\d:]+\.\d{6}\S* \[\w+\] \S+`)

// sameRecord returns the length of that start, where two lines share it.
func sameRecord(first, line string) int {
	if start := len(time.DateTime) + len(".000000"); len(line) <= start || !strings.HasPrefix(first, line[:start]) {
		return 0
	}
	if start := recordStart.FindString(first); strings.HasPrefix(line, start) {
		return len(start)
	}
	return 0
}
