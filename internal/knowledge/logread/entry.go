package logread

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	maxLines      = 600
	maxLineLength = 4 << 10
)

type level int

const (
	unmarked level = iota
	routine
	warning
	failure
	fatal
)

// entry is one record of a log, with the lines that continue it.
type entry struct {
	level level
	// lines are those that say something, outermost error first. Stack frames are left out.
	lines []string
	// raw is the first line as it was written.
	raw string
	// stamp is the time that kubectl or the runtime put before it, if any.
	stamp string
	// uncaught marks a panic or an exception that reached the top.
	uncaught bool
	// traced marks a record with a stack trace.
	traced bool
	// marked is set where the program gave the level itself.
	marked bool
	// aside marks an error that says nothing of the program's own health.
	aside bool
}

func (e *entry) text() string { return strings.Join(e.lines, " ") }

var (
	colourCode = regex.New(`\x1b\[[0-9;]*[A-Za-z]|\[[0-9]{1,2}(?:;[0-9]{1,3})*m`)

	stackFrame = regex.New(`^(?:` +
		// Frames that are indented or numbered.
		`\s+(?:at|from|File|in) |\s*\.\.\. ?\d* ?(?:more|common frames)|\s*#\d+ |\s*\d+: +(?:0x|\S+::|<\S+ as )|` +
		// Go's frames.
		`\t/|\s+/\S+\.go:\d|goroutine \d+ |created by |` +
		`[\w./-]+(?:\.\(\*?[\w\[\].]+\))?\.[\w.\[\]]+(?:\(.*\))$|panic\(|` +
		// What runtimes print around a trace.
		`\s*[\^~]+\s*$|\s*--- End of |Stack trace:|stack backtrace:|note: run with|Node\.js v\d|\s*[{}\]],?\s*$|` +
		// Frames with no indentation, and further lines around a trace.
		`[\w.-]+/[\w./()*@-]+$|at \S.*(?::\d+\)?|\((?:<anonymous>|Native Method|Unknown Source)\))(?: \{)?$|` +
		`Emitted .error. event on|Bun v\d|\S+:\d+:in [\x60'][^']+'$|Tasks: TOP|\(See full trace)`)
	continuation = regex.New(`^(?:\s|(?i:caused by)|Suppressed:|nested exception|\[signal |Require stack|- /|` +
		`Description:|Action:|Reason:)`)
	// property is a line of the fields that follow an error's stack, whose indentation may be lost.
	property = regex.New(`^\[?[a-z]\w*\]?: (?:.*[,{\[]|\S+)$`)
	// postscript is a line of its own that belongs to the error before it.
	postscript = regex.New(`\b(?:DETAIL|HINT|CONTEXT):\s`)
	chained    = regex.New(`^(?:During handling of the above exception|The above exception was the direct cause)`)
	uncaught   = regex.New(`^(?:panic: |fatal error: |Exception in thread "main"|Unhandled exception|` +
		`Traceback \(most recent|thread '.*' (?:\(\d+\) )?panicked|(?:PHP )?Fatal error: |exit:\{|` +
		`Kernel pid terminated|init terminating in |terminate called|# A fatal error has been detected|Uncaught |` +
		`\S+\.rb:\d+:in .*\(\w[\w:]+\)$|\*\* \(\w)`)
	thrown = regex.New(`^(?:[\w$]+[.:]+)*[\w$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)`)
)

func split(log string) []*entry {
	texts := strings.Split(log, "\n")
	texts = texts[max(0, len(texts)-maxLines):]
	stamps := make([]string, len(texts))
	for i, line := range texts {
		if len(line) > maxLineLength && line[0] != '{' {
			line = strings.ToValidUTF8(line[:maxLineLength/2]+" "+line[len(line)-maxLineLength/2:], "")
		}
		if strings.Contains(line, "[") {
			line = colourCode.ReplaceAllString(line, "")
		}
		stamps[i] = lines.RuntimeStamp(line)
		texts[i] = strings.TrimRight(withoutLabel(line[len(stamps[i]):]), " \r\t")
	}
	var s splitter
	margin := marginOf(texts)
	for i, line := range texts {
		if body := margin.cut(line); body != "" {
			s.add(body, line)
			last := s.entries[len(s.entries)-1]
			last.stamp = cmp.Or(last.stamp, stamps[i])
		}
	}
	return s.entries
}

type splitter struct {
	entries []*entry
	// inTraceback is set from a Python traceback's first line to its exception, and
	// chaining between two tracebacks of one error.
	inTraceback, chaining bool
	// margin is the indentation of that first line, since a logger may indent the whole traceback.
	margin int
}

// add takes a line without its margin, and as it was written.
func (s *splitter) add(line, written string) {
	var last *entry
	if len(s.entries) > 0 {
		last = s.entries[len(s.entries)-1]
	}
	bare := strings.TrimLeft(line, " \t")
	switch indentation := len(line) - len(bare); {
	case s.inTraceback && indentation > s.margin:
	case s.inTraceback:
		// Python prints the innermost exception first.
		last.lines, s.inTraceback = slices.Insert(last.lines, 0, bare), false
	case last != nil && chained.MatchString(bare):
		s.chaining = true
	case strings.HasPrefix(bare, "Traceback (most recent"):
		if !s.chaining {
			s.entries = append(s.entries, &entry{level: failure, uncaught: true, raw: line})
		}
		s.inTraceback, s.chaining, s.margin = true, false, indentation
	case stackFrame.MatchString(line):
		s.frame(line)
	case last != nil && sameRecord(last.raw, line) > 0:
		last.lines = append(last.lines, strings.TrimSpace(line[sameRecord(last.raw, line):]))
	case last != nil && s.continues(last, line):
		last.lines = append(last.lines, strings.TrimSpace(line))
	default:
		// A margin may be the logger's own, with the level.
		if plainLevel(written[:len(written)-len(line)]) != unmarked {
			line = written
		}
		e := parse(strings.TrimSpace(line))
		e.raw = strings.TrimSpace(written)
		s.entries = append(s.entries, e)
	}
}

func (s *splitter) continues(last *entry, line string) bool {
	isContinued := continuation.MatchString(line) && !s.startsRecord(last, line)
	return isContinued || postscript.MatchString(line) || awaitsMessage(last) ||
		last.uncaught && line[0] == '#' || last.traced && property.MatchString(line)
}

// frame takes a line of a stack trace. A tail that begins within one has lost its message.
func (s *splitter) frame(line string) {
	if len(s.entries) == 0 {
		s.entries = append(s.entries, parse(strings.TrimSpace(line)))
		s.entries[0].traced = true
		return
	}
	last := s.rejoin()
	last.traced = true
	headless := len(s.entries) == 1 && stackFrame.MatchString(last.raw) && strings.Contains(line, ".go:")
	if headless {
		last.level = failure
	}
	isThrown := func(own string) bool { return thrown.MatchString(own) && (own == last.lines[0] || !last.marked) }
	last.uncaught = last.uncaught || headless || strings.HasPrefix(line, "Node.js v") ||
		slices.ContainsFunc(last.lines, isThrown)
}

// rejoin puts the plain lines between an exception and its first frame back into its message.
func (s *splitter) rejoin() *entry {
	const longestMessage = 6
	end := len(s.entries)
	for i := end - 1; i >= max(0, end-longestMessage); i-- {
		if e := s.entries[i]; e.marked || e.level >= failure {
			if e.level < failure {
				break
			}
			for _, rest := range s.entries[i+1:] {
				e.lines = append(e.lines, rest.lines...)
			}
			s.entries = s.entries[:i+1]
			return e
		}
	}
	return s.entries[end-1]
}

// startsRecord tells an indented record, such as " ERROR ...", from a continued one.
func (s *splitter) startsRecord(last *entry, line string) bool {
	return line[0] == ' ' && (last.level < warning || last.marked && timeOfDay.MatchString(line)) &&
		parse(strings.TrimSpace(line)).level >= failure
}

// awaitsMessage is true after a line that ends in a colon, as Rust's panics do.
func awaitsMessage(e *entry) bool {
	return e.level >= failure && len(e.lines) > 0 && strings.HasSuffix(e.lines[len(e.lines)-1], ":")
}
