package causes_test

import (
	"flag"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/knowledge/causes"
)

var update = flag.Bool("update", false, "rewrite docs/causes.md")

func TestDocumentIsCurrent(t *testing.T) {
	const page = "../../../docs/causes.md"
	if *update {
		require.NoError(t, os.WriteFile(page, []byte(causes.Document()), 0o600))
	}
	written, err := os.ReadFile(page)
	require.NoError(t, err)
	assert.Equal(t, causes.Document(), string(written), "run: go generate ./internal/knowledge/causes")
	assert.NotContains(t, causes.Document(), "{", "a placeholder was left in")
}

func TestEveryCauseIsExplained(t *testing.T) {
	source, err := os.ReadFile("../../model/diagnosis/cause.go")
	require.NoError(t, err)
	var declared []string
	for _, found := range regexp.MustCompile(`Cause = "(\w+)"`).FindAllSubmatch(source, -1) {
		declared = append(declared, string(found[1]))
	}
	assert.ElementsMatch(t, declared, causes.Names())
}
