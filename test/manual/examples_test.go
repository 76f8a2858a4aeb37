package manual

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The README's first command is run without its build, which `make test` has done.
func TestTheReadmeShowsARealDiagnosis(t *testing.T) {
	const build = "make -s build && "
	readme := read(t, "README.md")
	require.Contains(t, readme, build)
	readme = strings.Replace(readme, build, "", 1)
	page := filepath.Join(t.TempDir(), "README.md")
	require.NoError(t, os.WriteFile(page, []byte(readme), 0o600))
	Follow(t, page, repository)
}

var exampleFile = regexp.MustCompile("(?s)```(?:go|txtar)\n// detect/paused/(\\S+)\n(.*?)```")

func TestTheExampleDetectorPassesItsTest(t *testing.T) {
	// Only among the engine's packages may it import them, so an overlay puts it there.
	place, err := filepath.Abs(repository + "/internal/engine/internal/detect/paused")
	require.NoError(t, err)
	dir, replace := t.TempDir(), map[string]string{}
	require.NoError(t, os.Mkdir(filepath.Join(dir, "testdata"), 0o700))
	files := exampleFile.FindAllStringSubmatch(read(t, "CONTRIBUTING.md"), -1)
	require.Len(t, files, 3)
	for _, file := range files {
		replace[filepath.Join(place, file[1])] = filepath.Join(dir, file[1])
		require.NoError(t, os.WriteFile(filepath.Join(dir, file[1]), []byte(file[2]), 0o600))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600))

	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-o", dir, "-overlay", filepath.Join(dir, "overlay.json"), place)
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	test := exec.CommandContext(t.Context(), "./paused.test", "-test.v")
	test.Dir = dir
	output, err = test.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "--- PASS: TestFixtures/forgotten")
}
