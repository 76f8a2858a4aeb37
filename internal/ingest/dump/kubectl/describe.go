package kubectl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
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
	afterName = wordSet(`Namespace,Labels,Roles,Role,Selector,Priority,Annotations,IsDefaultClass,Node,
		API Version,Status`)
	eventsHeader = regex.New(`^(?:Type\s+Reason\s+Age\s+From\s+Message|FirstSeen\s+LastSeen\s)`)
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
	mayBeField := key != "" && key[0] >= 'A' && key[0] <= 'Z' && !strings.HasPrefix(key, "Error from")
	if command.Is("describe") && mayBeField && !quotedMessage.MatchString(e.text) {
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
	return strings.IndexByte("TFNW123456789", e.text[0]) >= 0 &&
		(eventsHeader.MatchString(e.text) || describedEventRow(e.text) != nil)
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
	} else if command.Is("describe") && asked.APIVersion != "" &&
		(kind.Name == "" || asked.Name == "ReplicationController") {
		kind = asked
	}
	if isBuiltIn(kind) {
		d := readBuiltIn(kind, entries, fields)
		v.Object = d.object
		addJobOutcome(v)
		if !command.Piped {
			c.readData(v.Object)
		}
		if text(d.implied, "metadata.name") != "" {
			emit(View{Rank: Implied, Object: d.implied})
		}
	} else {
		v.Object = customObject(entries)
	}
	if len(entries) == 0 {
		v.Rank, kind = Mention, cmp.Or(kind, kindByEvents(v.Events))
	}
	identify(v, cmp.Or(kind, asked), command.Flag("namespace"), name)
	emit(v)
}

// readData gives the keys of a ConfigMap only if its end is there. Otherwise keys that were cut off would seem absent.
func (c *collector) readData(obj tree) {
	endsData := func(line lines.Line) bool { return line.Trimmed() == "BinaryData" }
	ended := c.section == "Events" || slices.ContainsFunc(c.values, endsData)
	if obj["kind"] == "Secret" {
		readSecret(obj, c.values)
	} else if obj["kind"] == "ConfigMap" && ended {
		readConfigMap(obj, c.values)
	}
}

func isBuiltIn(kind kinds.Kind) bool {
	group, _, _ := strings.Cut(kind.APIVersion, "/")
	switch group {
	case "networking.k8s.io", "storage.k8s.io", "discovery.k8s.io":
		return true
	}
	return group != "" && !strings.Contains(group, ".")
}

// identify fills in what a piece of a description leaves out.
func identify(v View, kind kinds.Kind, namespace, name string) {
	if kind.Name == "Pod" {
		inEvents, nameInEvents := podInEvents(v.Events)
		namespace, name = cmp.Or(inEvents, namespace), cmp.Or(nameInEvents, name)
	}
	name = cmp.Or(name, makerInEvents(kind, v.Events))
	kind = withGroup(kind, namespace)
	byPath := map[string]string{
		"kind": kind.Name, "apiVersion": kind.APIVersion, "metadata.namespace": namespace, "metadata.name": name,
	}
	for path, value := range byPath {
		if text(v.Object, path) == "" {
			set(v.Object, path, value)
		}
	}
}
