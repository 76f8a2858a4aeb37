package logread

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// parse reads the level and the message of a record's first line.
func parse(line string) *entry {
	e := &entry{raw: line, lines: []string{line}}
	switch {
	case line[0] == '{' && gjson.Valid(line):
		e.level, e.lines = fromJSON(gjson.Parse(line))
	case strings.HasPrefix(line, `{"`) && jsonField.MatchString(line):
		e.level, e.lines = fromJSON(mended(line))
	case logfmtLevel.MatchString(line):
		e.level, e.lines = fromLogfmt(line)
	default:
		e.level, e.uncaught = plainLevel(line), uncaught.MatchString(line)
		e.lines[0] = strings.ReplaceAll(line, `\"`, `"`)
	}
	e.marked = e.level != unmarked
	switch {
	case e.uncaught:
		e.level = fatal
	case e.level != routine && e.isSurvived(line):
		e.level, e.aside = warning, true
	case e.level == failure && fatalMarker.MatchString(e.text()):
		e.level = fatal
	case e.level == unmarked && (thrown.MatchString(line) || complaint.MatchString(e.text())):
		e.level = failure
	}
	return e
}

// isSurvived is true of an error that a program serves on through, such as one about a single client.
func (e *entry) isSurvived(line string) bool {
	return e.level < fatal && (ofClients.MatchString(line) || ofTelemetry.MatchString(e.text())) ||
		turnedAway.MatchString(line)
}

var (
	levelKeys = []string{
		"level", "severity", "lvl", "log\\.level", "log.level", "levelname", "@level", "@l", "LogLevel", "s",
		"error_severity",
	}
	messageKeys = []string{
		"msg", "message", "@message", "Message", "@m", "event", "error", "err", "reason",
		"error\\.message", "error.message", "err.message",
		"exception", "Exception", "@x",
		"attr.error", "attr.error.errmsg", "attr.error_str", "attr.message.msg", "attr.reason",
		"attr.expr", "attr.message", "stack_trace", "error\\.stack_trace", "exc_info", "detail",
	}
)

// jsonField is a text field of a record that was cut, or lost the escapes of its quotes in a paste.
var jsonField = regex.New(`"([\w.@]+)": ?"(.*?)(?:", ?"[\w.@]+":|"\}+$|$)`)

// mended returns the text fields of such a record.
func mended(line string) gjson.Result {
	fields := map[string]string{}
	for at := jsonField.FindStringSubmatchIndex(line); at != nil; at = jsonField.FindStringSubmatchIndex(line) {
		fields[line[at[2]:at[3]]] = unescape.Replace(line[at[4]:at[5]])
		line = line[min(at[5]+1, len(line)):]
	}
	record, _ := json.Marshal(fields) // a map of strings cannot fail
	return gjson.ParseBytes(record)
}

func fromJSON(record gjson.Result) (level, []string) {
	// CloudNativePG wraps each of PostgreSQL's records in one of its own, always at level info.
	if inner := record.Get("record"); inner.Get("error_severity").Exists() {
		record = inner
	}
	get, found := getter(record), unmarked
	for _, key := range levelKeys {
		found = cmp.Or(found, levels[strings.ToLower(get(key).String())])
	}
	var parts []string
	for _, key := range messageKeys {
		if value := get(key); value.Type == gjson.String && value.Str != "" {
			parts = append(parts, value.Str)
		}
	}
	if len(parts) == 0 {
		return found, []string{record.Raw}
	}
	return found, withoutFrames(strings.Join(parts, ": "))
}

// getter returns a faster record.Get, which skips the many paths that start with no field of the record.
func getter(record gjson.Result) func(path string) gjson.Result {
	names := make([]string, 0, 16)
	for name := range record.ForEach {
		first, _, _ := strings.Cut(name.Str, ".")
		names = append(names, first)
	}
	return func(path string) gjson.Result {
		if first, _, _ := strings.Cut(path, "."); !slices.Contains(names, strings.TrimSuffix(first, `\`)) {
			return gjson.Result{}
		}
		return record.Get(path)
	}
}

func withoutFrames(text string) []string {
	lines := strings.Split(text, "\n")
	kept := lines[:1]
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) != "" && !stackFrame.MatchString(line) {
			kept = append(kept, strings.TrimSpace(line))
		}
	}
	return kept
}
