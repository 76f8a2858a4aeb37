package dump

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// dumpFields notices the fields of an object in text that no reader took. Such
// text is a dump in a form that is not known, and must not pass for a log.
type dumpFields struct {
	// seen has a bit for each of fieldNames, and first is the line of the first.
	seen  uint
	first int
}

// fieldNames starts with the one field that an object must show. Other fields of objects and descriptions follow.
var fieldNames = []string{
	"apiVersion", "kind", "metadata", "spec", "status", "creationTimestamp", "resourceVersion", "uid",
	"Annotations", "Name", "Namespace", "Labels", "Status", "Containers", "Conditions", "Events",
}

const (
	fieldsOfAForm = 8
	minFields     = 5
)

var fieldName = regex.New(`(?:\\n|\b)([a-zA-Z]{3,17})(?:\\*["'”’]|&quot;|&#34;)* ?:`)

func (d *dumpFields) add(line lines.Line) {
	if d.found() || !containsAny(line.Text, fieldNames) {
		return
	}
	var seen uint
	for _, m := range fieldName.FindAllStringSubmatch(line.Text[:min(len(line.Text), 16<<10)], -1) {
		if i := slices.Index(fieldNames, m[1]); i >= 0 {
			seen |= 1 << i
		}
	}
	// An error or a log record may quote a whole object in its one line.
	if seen == 0 || bits.OnesCount(seen) > 1 && quotesObject(line) {
		return
	}
	if d.seen |= seen; d.first == 0 {
		d.first = line.Number
	}
}

func quotesObject(line lines.Line) bool {
	const lead = 200
	text := line.Trimmed()
	text = text[:min(len(text), lead)]
	return line.Stamp != "" || logLine.MatchString(text) || logField.MatchString(text) ||
		failureWords.MatchString(text) || quotingWords.MatchString(text)
}

// quotingWords are those with which kubectl and client-go introduce an object that an error quotes.
var quotingWords = regex.New(`^(?:Object: |HTTP response body: |\{"metadata":\{"annotations")`)

func (d *dumpFields) found() bool {
	shows := func(form uint) bool { return form&1 != 0 && bits.OnesCount(form) >= minFields }
	return shows(d.seen&(1<<fieldsOfAForm-1)) || shows(d.seen>>fieldsOfAForm)
}

// unreadableDump notes text that has the fields of a dump and could not be read as one.
func (s *store) unreadableDump(file string, line int) {
	const reason = "this looks like kubectl's output, but something was added to its lines or they were joined; " +
		"save it unchanged, as with `kubectl get ... -o yaml > dump.yaml`"
	s.gaps.unreadable(file, line, reason)
	if s.garbled == "" {
		s.garbled = fmt.Sprintf("%s:%d: %s", s.redactor.Text(file), line, reason)
	}
}
