package kubectl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
)

// entry is a line of a description.
type entry struct {
	indent int
	// key and value are set where the line reads `Key: value`.
	key, value string
	// text is the whole line, trimmed.
	text string
}

const maxKeyBytes = 128

func parseEntry(line lines.Line) entry {
	e := entry{text: line.Trimmed()}
	for _, c := range line.Text[:line.Indent()] {
		if e.indent++; c == '\t' {
			e.indent += 7
		}
	}
	for i := 1; i < min(len(e.text), maxKeyBytes); i++ {
		if e.text[i] == ':' && (i+1 == len(e.text) || e.text[i+1] == ' ' || e.text[i+1] == '\t') {
			e.key, e.value = e.text[:i], strings.TrimSpace(e.text[i+1:])
			break
		}
	}
	return e
}

var (
	afterName    = wordSet("Namespace,Labels,Roles,Role,Selector,Priority,Annotations,IsDefaultClass,Node,API Version,Status")
	eventsHeader = regexp.MustCompile(`^(?:Type\s+Reason\s+Age\s+From\s+Message|FirstSeen\s+LastSeen\s)`)
	stateWords   = wordSet("Waiting,Running,Terminated")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.SplitSeq(words, ",") {
		set[strings.TrimSpace(word)] = true
	}
	return set
}

// startsDescription also recognises the pieces that people cut out of one.
func startsDescription(in *lines.Reader, command kinds.Command) bool {
	line, _ := in.Peek(0)
	e := parseEntry(line)
	if e.text == "" {
		return false
	}
	// A tool that wraps its output in JSON may leave a quote in front.
	key := strings.TrimPrefix(e.key, `"`)
	if command.Is("describe") && key != "" && key[0] >= 'A' && key[0] <= 'Z' && !strings.HasPrefix(key, "Error from") && !quotedMessage.MatchString(e.text) {
		return true
	}
	next := func() entry { return parseEntry(in.PeekText(1)) }
	switch key {
	case "Name":
		return afterName[next().key]
	case "Containers", "Init Containers":
		return e.value == "" && next().key != "" && next().value == ""
	case "Container ID":
		return next().key == "Image"
	case "State", "Last State":
		return stateWords[e.value] && (next().key == "Reason" || next().key == "Started")
	case "Status":
		return e.value == "" && next().key == "Conditions"
	case "Conditions":
		return e.value == "" && next().key == "Last Transition Time"
	case "Events":
		return eventsHeader.MatchString(next().text) || describedEventRow(next().text) != nil
	}
	return strings.IndexByte("TFNW123456789", e.text[0]) >= 0 && (eventsHeader.MatchString(e.text) || describedEventRow(e.text) != nil)
}

// maxEntries bounds one description. A large ConfigMap has fewer lines.
const maxEntries = 100_000

var (
	ruler = regexp.MustCompile(`^[-=_*\s]+$`)
	// foreignLine is the start of a log, a manifest or a section of a report.
	foreignLine = regexp.MustCompile(`^(?:\d{4}[-/]\d\d[-/]\d\d|[IWEF]\d{4} |\{"|apiVersion: |#{1,4} |\*\*|NAME(?:SPACE)?\s+[A-Z]|LAST SEEN)`)
)

// collector finds where a description ends.
type collector struct {
	in      *lines.Reader
	stop    func(lines.Line) bool
	entries []entry
	// section is the last key seen that may have free text under it.
	section string
	// custom says that this is the description of a kind with no describer of its own.
	custom bool
	// data says that it has a Data section, whose lines are never kept.
	data bool
}

func (c *collector) collect() {
	afterBlank := false
	for line, ok := c.in.Peek(0); ok; line, ok = c.in.Peek(0) {
		e := parseEntry(line)
		if line.Blank() || line.Continued || ruler.MatchString(e.text) && len(c.entries) > 0 && c.section != "Command" && c.section != "Args" {
			afterBlank = line.Blank()
			c.in.Next()
			continue
		}
		if len(c.entries) > 0 && c.endsAt(line, e, afterBlank) {
			return
		}
		c.in.Next()
		afterBlank = false
		c.keep(e)
		if e.key == "Events" && e.value != "" {
			return
		}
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
		c.section, c.data = cmp.Or(e.key, e.text), c.data || e.text == "Data"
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
		return !eventsHeader.MatchString(e.text) && describedEventRow(e.text) == nil && !c.continuesEvent(line, afterBlank)
	case "Data", "Message", "Command", "Args", "Annotations":
		return false
	}
	isProse := e.key == "" && strings.Count(e.text, " ") >= 7 && !strings.Contains(e.text, "  ") && !strings.ContainsAny(e.text, "=%") &&
		!conditionRow.MatchString(e.text)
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

func readDescription(in *lines.Reader, command kinds.Command, stop func(lines.Line) bool, emit func(View)) {
	c := collector{in: in, stop: stop}
	c.collect()
	entries := c.entries
	entries[0].key = strings.TrimPrefix(entries[0].key, `"`)

	v := View{Rank: Description}
	if at := slices.IndexFunc(entries, func(e entry) bool { return e.key == "Events" }); at >= 0 {
		var body []string
		for _, e := range entries[at+1:] {
			body = append(body, e.text)
		}
		v.Events, entries = describedEvents(body), entries[:at]
	}
	asked, name := command.Target()
	if !command.Is("describe") {
		name = ""
	}
	fields := group(entries)
	kind := kindByFields(fields)
	if kind.Name == "" && c.data {
		kind = dataKind(fields)
	}
	if c.custom {
		kind = kinds.Kind{}
	} else if command.Is("describe") && asked.APIVersion != "" && (kind.Name == "" || asked.Name == "ReplicationController") {
		kind = asked
	}
	if isBuiltIn(kind) {
		v.Object = builtInObject(kind, fields)
		addJobOutcome(v)
	} else {
		v.Object = customObject(entries)
	}
	if len(entries) == 0 {
		v.Rank, kind = Mention, cmp.Or(kind, kindByEvents(v.Events))
	}
	identify(v, cmp.Or(kind, asked), command.Flag("namespace"), name)
	emit(v)
}

func isBuiltIn(kind kinds.Kind) bool {
	group, _, _ := strings.Cut(kind.APIVersion, "/")
	return group != "" && (!strings.Contains(group, ".") || group == "networking.k8s.io" || group == "storage.k8s.io")
}

// identify fills in what a piece of a description leaves out.
func identify(v View, kind kinds.Kind, namespace, name string) {
	if kind.Name == "Pod" {
		inEvents, nameInEvents := podInEvents(v.Events)
		namespace, name = cmp.Or(inEvents, namespace), cmp.Or(nameInEvents, name)
	}
	kind = withGroup(kind, namespace)
	for path, value := range map[string]string{"kind": kind.Name, "apiVersion": kind.APIVersion, "metadata.namespace": namespace, "metadata.name": name} {
		if text(v.Object, path) == "" {
			set(v.Object, path, value)
		}
	}
}
