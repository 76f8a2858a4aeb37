package recording_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/ingest/recording"
	"github.com/rootspan/rootspan/internal/model/observation"
)

func TestTheStoredForm(t *testing.T) {
	var file bytes.Buffer
	w, err := recording.NewWriter(&file)
	require.NoError(t, err)
	written := observation.Observation{Log: &observation.Log{Text: "a<b\n"}}
	require.NoError(t, w.Write(written))
	require.NoError(t, w.Flush())
	require.Equal(t, `{"format":"rootspan-recording","version":1}`+"\n"+`{"log":{"text":"a<b\n"}}`+"\n", file.String()) //nolint:testifylint // two lines are not one JSON value

	header, line, _ := strings.Cut(file.String(), "\n")
	isHeader, err := recording.IsHeader(header)
	require.NoError(t, err)
	assert.True(t, isHeader)
	read, err := recording.Decode([]byte(line))
	require.NoError(t, err)
	assert.Equal(t, written, read)
}

func TestLinesThatTheEngineCouldNotTakeAreRefused(t *testing.T) {
	for _, line := range []string{`{"log":`, `{}`, `{"log":{},"gone":{}}`, `{"state":{"kind":"Pod","pod":{}}}`} {
		_, err := recording.Decode([]byte(line))
		require.ErrorContains(t, err, "not an observation", line)
	}
}

func TestAFileThatCannotBeWrittenFailsAtOnce(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "closed"))
	require.NoError(t, err)
	require.NoError(t, file.Close())
	_, err = recording.NewWriter(file)
	require.ErrorIs(t, err, os.ErrClosed)
}
