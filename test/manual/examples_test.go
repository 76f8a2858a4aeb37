package manual

import (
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
	// Only there may it import the engine's packages. Patterns such as ./... pass over a name with an underscore.
	const detect = "internal/engine/internal/detect"
	dir, err := os.MkdirTemp(filepath.Join(repository, detect), "_example") //nolint:usetesting // See above.
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	require.NoError(t, os.Mkdir(filepath.Join(dir, "testdata"), 0o700))
	files := exampleFile.FindAllStringSubmatch(read(t, "CONTRIBUTING.md"), -1)
	require.Len(t, files, 3)
	for _, file := range files {
		text := strings.ReplaceAll(file[2], detect+"/paused", detect+"/"+filepath.Base(dir))
		require.NoError(t, os.WriteFile(filepath.Join(dir, file[1]), []byte(text), 0o600))
	}
	test := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-v", ".")
	test.Dir = dir
	output, err := test.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "--- PASS: TestFixtures/forgotten")
}
