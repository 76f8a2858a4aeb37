package document

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// mask matches what redacting tools and people put in place of a value, if its first character has
// a meaning in YAML.
const mask = `(?:\*{2,}|[\[{]+(?i:redacted|hidden|masked|removed)[^\]}]*[\]}]+|[%@][A-Za-z])`

var (
	maskedKey   = regex.New(`^([ -]*)(` + mask + `\S*)(:(?: .*)?)$`)
	maskedValue = regex.New(`^( *(?:- +)*(?:\S+: +|- +))(` + mask + `.*)$`)
	blockStart  = regex.New(`(?:: |- )[|>][-+\d]*$`)
)

// quoteMasks quotes the keys and values that start with a mask, since a tool
// that redacts a file as text leaves them bare. It is nil where there are none.
func quoteMasks(source []lines.Line) []lines.Line {
	quoted, changed := slices.Clone(source), false
	for i := 0; i < len(quoted); i++ {
		line := &quoted[i]
		if m := maskedKey.FindStringSubmatch(line.Text); m != nil {
			line.Text, changed = m[1]+"'"+inQuotes(m[2])+"'"+m[3], true
		}
		m := maskedValue.FindStringSubmatch(line.Text)
		if m == nil && !blockStart.MatchString(line.Text) {
			continue
		}
		first := i
		depth := depthOf(line.Text, m)
		for i+1 < len(quoted) && (quoted[i+1].Indent() > depth || m == nil && quoted[i+1].Blank()) {
			i++
		}
		if m == nil {
			continue
		}
		// The lines further right are more of the same value.
		for j := first + 1; j <= i; j++ {
			quoted[j].Text = inQuotes(quoted[j].Text)
		}
		line.Text, changed = m[1]+"'"+inQuotes(m[2]), true
		quoted[i].Text = strings.TrimRight(quoted[i].Text, " ") + "'"
	}
	if !changed {
		return nil
	}
	return quoted
}

// depthOf is the column of a line's key, or of its dash if it has no key.
func depthOf(text string, masked []string) int {
	if masked != nil && !strings.Contains(masked[1], ":") {
		return strings.LastIndexByte(masked[1], '-')
	}
	return len(text) - len(strings.TrimLeft(text, " -"))
}

func inQuotes(text string) string { return strings.ReplaceAll(text, "'", "''") }
