package redact

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/lines"
)

// withoutStamps applies a function to a log with the timestamps taken off its lines, since they would separate
// a name from its value on the next line. It puts them back from the end, so if lines were joined,
// only the lines before that get a later time.
func withoutStamps(text string, apply func(string) string) string {
	var stamps []string
	var bare strings.Builder
	bare.Grow(len(text))
	for line := range strings.Lines(text) {
		stamps = append(stamps, lines.RuntimeStamp(line))
		bare.WriteString(line[len(stamps[len(stamps)-1]):])
	}
	if last := len(stamps) - 1; strings.HasSuffix(text, stamps[last]) && stamps[last] != "" {
		bare.WriteByte('\n') // a last line that has only its stamp still counts as a line
	}
	masked := apply(bare.String())
	if masked == bare.String() {
		return text
	}
	kept := slices.Collect(strings.Lines(masked))
	for i := range min(len(kept), len(stamps)) {
		kept[len(kept)-1-i] = stamps[len(stamps)-1-i] + kept[len(kept)-1-i]
	}
	return strings.Join(kept, "")
}

// isStamped looks at the second line, since the first of a tail may be cut.
func isStamped(text string) bool {
	_, rest, _ := strings.Cut(text, "\n")
	return lines.RuntimeStamp(rest) != ""
}
