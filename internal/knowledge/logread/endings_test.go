package logread_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
)

// TestEndings reads testdata/*.txt, where each log follows a line "== NAME: CAUSE [TARGET]".
// The logs in running.txt are of programs that have not ended.
func TestEndings(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, part := range strings.Split("\n"+string(text), "\n== ")[1:] {
			header, log, _ := strings.Cut(part, "\n")
			name, want, _ := strings.Cut(header, ": ")
			t.Run(name, func(t *testing.T) {
				read := logread.Parse(log).Ending
				if filepath.Base(file) == "running.txt" {
					read = logread.Parse(log).RecurringError
				}
				r := read(rules.Builtin().Signatures)
				got := "unknown"
				if r.Match != nil {
					got = string(r.Match.Cause.Base())
					if strings.Contains(want, " ") {
						got += " " + r.Match.Target.String()
					}
				} else if r.Uncaught {
					got = "panic"
				}
				assert.Equal(t, want, got, "%s => %s <= %s", want, got, r.Line)
			})
		}
	}
}
