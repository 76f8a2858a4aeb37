package recording_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/ingest/recording"
	"github.com/rootspan/rootspan/internal/model/observation"
)

func FuzzWhatIsDecodedIsWrittenAndReadBack(f *testing.F) {
	f.Add(`{"time":"2026-03-02T12:00:00Z","state":{"kind":"Pod","name":"a","pod":{"spec":{"containers":[{"name":"b"}]}},"body":{"a":[1]}}}`)
	f.Add(`{"log":{"text":"a\n"}}`)
	f.Add(`{"coverage":{"status":"end"}}`)
	f.Fuzz(func(t *testing.T, line string) {
		written := func(o observation.Observation) []byte {
			var file bytes.Buffer
			w, err := recording.NewWriter(&file)
			require.NoError(t, err)
			require.NoError(t, w.Write(o))
			require.NoError(t, w.Flush())
			header, rest, _ := bytes.Cut(file.Bytes(), []byte("\n"))
			isHeader, err := recording.IsHeader(string(header))
			require.True(t, isHeader && err == nil)
			require.Equal(t, 1, bytes.Count(rest, []byte("\n")))
			return rest
		}
		first, err := recording.Decode([]byte(line))
		if err != nil {
			return
		}
		second, err := recording.Decode(written(first))
		require.NoError(t, err)
		require.Equal(t, string(written(first)), string(written(second)))
	})
}
