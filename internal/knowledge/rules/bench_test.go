package rules

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkBuiltin is what every run of the command line pays at its start.
func BenchmarkBuiltin(b *testing.B) {
	names, err := fs.Glob(builtinFiles, "builtin/*.yaml")
	require.NoError(b, err)
	var files []File
	for _, name := range names {
		text, err := builtinFiles.ReadFile(name)
		require.NoError(b, err)
		files = append(files, File{Name: name, Text: text})
	}
	for b.Loop() {
		_, mistakes := (&Set{}).with(files, false)
		require.Empty(b, mistakes)
	}
}
