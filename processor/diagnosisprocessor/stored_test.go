package diagnosisprocessor

import (
	"encoding/json"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
)

// storedAt is how far into a test's virtual clock the stored files were written.
const storedAt = 27*time.Minute + 20*time.Second

func stored(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../testdata/stored/v1/" + name)
	require.NoError(t, err)
	return data
}

// statesIn gives the latest state of each root, and checks that no password is among the records.
func statesIn(t *testing.T, records []wire.Record) map[string]diagnosis.State {
	t.Helper()
	text, err := json.Marshal(records)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "Marzipan")
	states := map[string]diagnosis.State{}
	for _, d := range latest(records) {
		states[d.Root.Name] = d.State
	}
	return states
}

func TestStateOfTheFirstReleaseOpens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(storedAt)
		historyKey := stateKey(historyPart, "prod-eu")
		h, store := startOnDisk(t, map[string][]byte{episodesKey: stored(t, episodesKey), historyKey: stored(t, historyKey)})
		h.feed(covered(liveSource(1), observation.Alive, time.Now()))
		assert.Equal(t, map[string]diagnosis.State{"web": diagnosis.Open, "orders": diagnosis.Open}, statesIn(t, h.after(time.Minute)))

		require.Len(t, store.saved(), 2, "nothing is set aside")
		for key, data := range store.saved() {
			s, err := decodeState(data)
			require.NoError(t, err)
			text, err := json.Marshal(s)
			require.NoError(t, err)
			assert.Contains(t, string(text), "spec.password.value", key)
			assert.NotContains(t, string(text), "Marzipan", key)
		}
	})
}

func TestQueuedObservationsOfTheFirstReleaseAreJudged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(storedAt)
		logs, err := new(plog.ProtoUnmarshaler).UnmarshalLogs(stored(t, "observations.otlp"))
		require.NoError(t, err)
		h, _ := startOnDisk(t, map[string][]byte{})
		h.feed(logs)
		assert.Equal(t, map[string]diagnosis.State{"web": diagnosis.Open, "orders": diagnosis.Open}, statesIn(t, h.after(time.Minute)))
	})
}
