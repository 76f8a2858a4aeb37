package manual

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const repository = "../.."

var update = flag.Bool("update", false, "write the reference pages")

func TestReferencePagesAreCurrent(t *testing.T) {
	pages := map[string]func(*page){
		"docs/cli.md":         commandsPage,
		"docs/detectors.md":   detectorsPage,
		"docs/fields.md":      fieldsPage,
		"docs/rule-fields.md": ruleFieldsPage,
		"docs/telemetry.md":   telemetryPage,
	}
	for dir, factory := range factories {
		pages[dir+"/README.md"] = func(p *page) { componentPage(p, dir, factory) }
	}
	for path, write := range pages {
		t.Run(path, func(t *testing.T) {
			p := &page{t: t, path: path}
			write(p)
			text := strings.TrimSpace(p.text.String()) + "\n"
			if *update {
				require.NoError(t, os.WriteFile(filepath.Join(repository, path), []byte(text), 0o600))
			}
			assert.Equal(t, text, read(t, path), "run: go generate ./test/manual")
		})
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, path))
	require.NoError(t, err)
	return string(text)
}

// page is a reference page that is being written.
type page struct {
	t    *testing.T
	path string
	text strings.Builder
}

func (p *page) title(title, source string) {
	p.add("<!-- Generated from %s by `go generate ./test/manual`. Do not edit. -->\n\n# %s", source, title)
}

// add appends a paragraph.
func (p *page) add(format string, args ...any) {
	p.text.WriteString(strings.TrimSpace(fmt.Sprintf(format, args...)) + "\n\n")
}

// table takes the header as its first row. Each row must end in a description.
func (p *page) table(rows [][]string) {
	require.Greater(p.t, len(rows), 1, "the table %v is empty", rows[0])
	for i, row := range rows {
		assert.NotEmpty(p.t, row[len(row)-1], "%s has no description in the code", row[0])
		for _, cell := range row {
			p.text.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		p.text.WriteString("|\n")
		if i == 0 {
			p.text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	p.text.WriteString("\n")
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}
