package writer

import (
	"fmt"
	"strings"
)

// newline is how a line ends in a value, which is JSON.
const newline = `\n`

// IsRestart is true of the field that kubectl rollout restart writes.
func IsRestart(path string) bool { return strings.Contains(path, "kubectl.kubernetes.io/restartedAt") }

// FromTo describes a write to a field. Of a file it quotes only the lines that differ.
func FromTo(field, from, to string) string {
	if isFile(from) && isFile(to) && from != to {
		before, after := lines(from), lines(to)
		same := 0
		for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
			before, after, same = before[1:], after[1:], same+1
		}
		for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
			before, after = before[:len(before)-1], after[:len(after)-1]
		}
		field, from, to = fmt.Sprint("line ", same+1, " of ", field), quoted(before), quoted(after)
	}
	return field + " from " + ShownAgainst(from, to) + " to " + ShownAgainst(to, from)
}

func isFile(value string) bool {
	return strings.HasPrefix(value, `"`) && strings.HasSuffix(value, `"`) && len(lines(value)) > 1
}

func lines(value string) []string {
	// A backslash of the text's own may come before an n.
	parts := strings.Split(strings.ReplaceAll(strings.TrimSuffix(value[1:], `"`), `\\`, "\x00"), newline)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, "\x00", `\\`)
	}
	return parts
}

func quoted(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return `"` + strings.Join(lines, newline) + `"`
}
