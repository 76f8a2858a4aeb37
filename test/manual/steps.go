// Package manual holds the docs to the product. Its tests write the reference pages from the code and check every
// link, and Follow runs the commands of a page as its reader would.
package manual

//go:generate go test -run TestReferencePagesAreCurrent -update

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	// block matches a file, whose first line is a comment with its name, or a terminal.
	block = regexp.MustCompile("(?s)```(?:yaml\n(# ([\\w/]+\\.yaml)\n.*?)|console( second)?\n(.*?))```")
	// exitCode matches the command by which a page shows how the one before it ended.
	exitCode = regexp.MustCompile(`\$ echo \$\?\n(\d+)\n`)
)

// patience is how long the second terminal may take to print what a page shows.
const patience = 2 * time.Minute

// Follow saves the files of a page in a folder, runs its commands there, and compares what they print with what the
// page shows. There, "…" stands for any text, and a line of only that for any lines. A block marked "console second"
// is another terminal, whose one command goes on running. Where "echo $?" follows a command, its exit code is
// checked too. One whose output is all left out must succeed.
func Follow(t *testing.T, page, dir string, env ...string) {
	t.Helper()
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	r := reader{t: t, dir: dir, env: append([]string{"COLUMNS=110", "PATH=" + os.Getenv("PATH")}, env...)}
	for _, found := range block.FindAllStringSubmatch(string(text), -1) {
		file, name, isSecond, terminal := found[1], found[2], found[3] != "", found[4]
		switch {
		case name != "":
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(file), 0o600))
		case isSecond:
			r.followSecond(terminal)
		default:
			r.follow(terminal)
		}
	}
	assert.Positive(t, r.commands, "%s has no command", page)
}

type reader struct {
	t        *testing.T
	dir      string
	env      []string
	commands int
	// second is the file to which the second terminal prints.
	second string
}

func (r *reader) command(line string) *exec.Cmd {
	r.commands++
	command := exec.CommandContext(r.t.Context(), "sh", "-c", line)
	command.Dir, command.Env = r.dir, r.env
	return command
}

func (r *reader) follow(terminal string) {
	const codeMark = "\x00"
	terminal = exitCode.ReplaceAllString(terminal, codeMark+"$1\n")
	for _, step := range strings.Split("\n"+strings.TrimSuffix(terminal, "\n"), "\n$ ")[1:] {
		step, code, _ := strings.Cut(step+"\n", codeMark)
		line, shown, _ := strings.Cut(step, "\n")
		command := r.command(line)
		output, _ := command.CombinedOutput()
		require.Regexp(r.t, "^"+patternOf(shown)+"$", string(output), line)
		switch code = strings.TrimSpace(code); {
		case code != "":
			require.Equal(r.t, "exit status "+code, command.ProcessState.String(), line)
		case shown == "…\n":
			require.True(r.t, command.ProcessState.Success(), "%s: %s", line, output)
		}
	}
}

func (r *reader) followSecond(terminal string) {
	if rest, starts := strings.CutPrefix(terminal, "$ "); starts {
		var line string
		line, terminal, _ = strings.Cut(rest, "\n")
		r.second = filepath.Join(r.t.TempDir(), "output")
		command := r.command("exec " + line + " > '" + r.second + "' 2>&1")
		require.NoError(r.t, command.Start())
		r.t.Cleanup(func() { _ = command.Wait() }) // The end of the test kills it.
	}
	require.EventuallyWithT(r.t, func(t *assert.CollectT) {
		output, err := os.ReadFile(r.second)
		require.NoError(t, err)
		assert.Regexp(t, "(?m)^"+patternOf(terminal), string(output))
	}, patience, 200*time.Millisecond)
}

func patternOf(shown string) string {
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line == "…\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*"))
		}
	}
	return pattern.String()
}
