package logread

import (
	"iter"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	logfmtLevel = regex.New(`(?:^| )(?:level|lvl|severity)="?(\w+)`)
	logfmtKeys  = []string{"msg", "message", "err", "error", "reason"}
	unescape    = strings.NewReplacer(`\"`, `"`, `\n`, "\n", `\t`, "\t", `\\`, `\`)
)

func fromLogfmt(line string) (level, []string) {
	found := levels[strings.ToLower(logfmtLevel.FindStringSubmatch(line)[1])]
	var parts []string
	for value := range logfmtTexts(line) {
		if len(value) > 1 && value[0] == '"' {
			value = value[1 : len(value)-1]
		}
		parts = append(parts, strings.TrimSpace(unescape.Replace(value)))
	}
	if len(parts) == 0 {
		return found, []string{line}
	}
	return found, withoutFrames(strings.Join(parts, ": "))
}

// logfmtTexts yields the values of logfmtKeys, with any quotes.
func logfmtTexts(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more; _, line, more = strings.Cut(line, " ") {
			key, _, _ := strings.Cut(line[:min(len(line), len("message="))], "=")
			if !slices.Contains(logfmtKeys, key) || len(key) == len(line) {
				continue
			}
			line = line[len(key)+1:]
			value := line[:valueLength(line)]
			line = line[len(value):]
			if value != "" && !yield(value) {
				return
			}
		}
	}
}

// valueLength is that of a whole string, or else of a word.
func valueLength(text string) int {
	for i := 1; strings.HasPrefix(text, `"`) && i < len(text); i++ {
		if text[i] == '"' {
			return i + 1
		}
		if text[i] == '\\' {
			i++
		}
	}
	if end := strings.IndexAny(text, " \t\n\f\r"); end >= 0 {
		return end
	}
	return len(text)
}
