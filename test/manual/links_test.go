package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	link        = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	fenced      = regexp.MustCompile("(?s)```.*?```")
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// anchor is the name by which GitHub links to a heading.
func anchor(title string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	files, checked := os.DirFS(repository), 0
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		isHidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (isHidden || slices.Contains([]string{"testdata", "node_modules"}, entry.Name())) {
			return fs.SkipDir
		}
		if path.Ext(name) != ".md" {
			return err
		}
		for _, found := range link.FindAllStringSubmatch(fenced.ReplaceAllString(read(t, name), ""), -1) {
			checked++
			file, fragment, _ := strings.Cut(found[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := fs.Stat(files, target); assert.NoError(t, err, name) && fragment != "" {
				assert.Contains(t, anchorsOf(t, target), fragment, "%s links to %s", name, found[1])
			}
		}
		return err
	})
	require.NoError(t, err)
	assert.Positive(t, checked)
}

func anchorsOf(t *testing.T, page string) (anchors []string) {
	t.Helper()
	for _, found := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(read(t, page), ""), -1) {
		anchors = append(anchors, anchor(found[1]))
	}
	return anchors
}
