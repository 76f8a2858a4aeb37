package rules

import (
	"fmt"
	"strings"
)

// Place is where a rule is written.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Mistake is one thing wrong in a rule file.
type Mistake struct {
	Place
	Rule, Text string
}

func (m Mistake) String() string {
	if m.Rule == "" {
		return fmt.Sprintf("%s: %s", m.Place, m.Text)
	}
	return fmt.Sprintf("%s: rule %q: %s", m.Place, m.Rule, m.Text)
}

// Mistakes is an error that lists them all, one a line.
type Mistakes []Mistake //nolint:errname // it is read as a list as often as it is returned as an error

func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, mistake := range m {
		lines[i] = mistake.String()
	}
	return strings.Join(lines, "\n")
}
