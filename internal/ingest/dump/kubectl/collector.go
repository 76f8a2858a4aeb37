package kubectl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// maxEntries bounds one description. A large ConfigMap has fewer lines.
const maxEntries = 100_000

var (
	ruler = regex.New(`^(?:[-=_*\s]{2,}|[-=_])$`)
	// ownProse matches the sentences that kubectl itself prints.
	ownProse = regex.New(`^(?:<none> \(|\(Total limits |\* Matches all |Type Resource Min |Namespace Name CPU )`)
	// foreignLine is the start of a log, a manifest or a section of a report.
	foreignLine = regex.New(`^(?:\d{4}[-/]\d\d[-/]\d\d|[IWEF]\d{4} |\{"|apiVersion: |#{1,4} |\*\*|` +
		`NAME(?:SPACE)?\s+[A-Z]|LAST SEEN)`)
)

// collector finds where a description ends.
type collector struct {
	in      *lines.Reader
	stop    func(lines.Line) bool
	entries []entry
	// section is the last key seen that may have free text under it.
	section       string
	sectionIndent int
	// custom says that this is the description of a kind with no describer of its own.
	custom bool
	// data says that it has a Data section, and values are the lines of that.
	data   bool
	values []lines.Line
}

func (c *collector) collect() {
	afterBlank := false
	for line, ok := c.in.Peek(0); ok; line, ok = c.in.Peek(0) {
		e := parseEntry(line)
		if line.Blank() || line.Continued || c.isRuler(e) {
			afterBlank = line.Blank()
			c.keepValue(line)
			c.keepEmptyArgument(e)
			c.in.Next()
			continue
		}
		if len(c.entries) > 0 && c.endsAt(line, e, afterBlank) {
			return
		}
		c.in.Next()
		afterBlank = false
		hadData := c.data
		c.keep(e)
		c.keepValue(line)
		if e.key == "Events" && e.value != "" {
			return
		}
		if c.data && !hadData && !slices.ContainsFunc(c.entries, func(e entry) bool { return e.key == "Type" }) {
			for range linesOfValues(c.in) {
				line, _ := c.in.Next()
				c.keepValue(line)
			}
		}
	}
}

// isRuler reports whether a line only underlines or separates. Among arguments, dashes are a value.
func (c *collector) isRuler(e entry) bool {
	return ruler.MatchString(e.text) && len(c.entries) > 0 && !c.inArguments()
}

func (c *collector) inArguments() bool { return c.section == "Command" || c.section == "Args" }

// keepEmptyArgument keeps a blank line that is indented as an argument is.
func (c *collector) keepEmptyArgument(e entry) {
	if e.text == "" && c.inArguments() && e.indent > c.sectionIndent && len(c.entries) < maxEntries {
		c.entries = append(c.entries, e)
	}
}

func (c *collector) keepValue(line lines.Line) {
	if c.section == "Data" && !line.Continued && len(c.values) < maxEntries {
		c.values = append(c.values, line)
	}
}

func (c *collector) keep(e entry) {
	c.custom = c.custom || e.key == "API Version"
	if c.section != "Events" && (eventsHeader.MatchString(e.text) || describedEventRow(e.text) != nil) {
		c.entries, c.section = append(c.entries, entry{key: "Events", indent: -1}), "Events"
	}
	if c.section == "Events" {
		e.key = ""
	} else if knownKeys[e.key] && (c.section != "Data" || e.key == "Events") || e.text == "Data" {
		c.section, c.sectionIndent, c.data = cmp.Or(e.key, e.text), e.indent, c.data || e.text == "Data"
	}
	if len(c.entries) < maxEntries && c.section != "Data" {
		c.entries = append(c.entries, e)
	}
}

func (c *collector) endsAt(line lines.Line, e entry, afterBlank bool) bool {
	outermost := e.indent <= max(c.entries[0].indent, 0)
	if outermost && (c.stop(line) || e.key == "Name" && c.startsNext()) {
		return true
	}
	switch c.section {
	case "Events":
		return !eventsHeader.MatchString(e.text) && describedEventRow(e.text) == nil &&
			!c.continuesEvent(line, afterBlank)
	case "Data", "Message", "Command", "Args", "Annotations":
		return false
	}
	isSentence := e.key == "" && strings.Count(e.text, " ") >= 7 &&
		!strings.Contains(e.text, "  ") && !strings.ContainsAny(e.text, "=%")
	isProse := isSentence && !conditionRow.MatchString(e.text) && !ownProse.MatchString(e.text)
	return outermost && (foreignLine.MatchString(e.text) || isProse)
}

func (c *collector) startsNext() bool {
	next := parseEntry(c.in.PeekText(1))
	// With indentation lost, a volume or a reference to another object has a name too.
	if c.custom && c.section != "Events" {
		return next.key == "Namespace" && parseEntry(c.in.PeekText(2)).key == "Labels"
	}
	return afterName[next.key] && c.section != "Type"
}

// continuesEvent reports whether a line is more of the last event's message.
func (c *collector) continuesEvent(line lines.Line, afterBlank bool) bool {
	if c.stop(line) || foreignLine.MatchString(line.Trimmed()) && line.Indent() == 0 {
		return false
	}
	for n := 1; n <= maxMessageLines; n++ {
		next, _ := c.in.Peek(n)
		if c.stop(next) || eventsHeader.MatchString(next.Trimmed()) {
			break
		}
		if describedEventRow(next.Trimmed()) != nil {
			return true
		}
	}
	last := c.entries[len(c.entries)-1]
	return !afterBlank && (line.Indent() > 0 || strings.HasSuffix(last.text, ":"))
}
