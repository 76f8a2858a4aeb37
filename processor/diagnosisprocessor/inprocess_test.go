package diagnosisprocessor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
)

func TestPodsHandedOverInProcess(t *testing.T) {
	// hand sends one pod with its original or as if something between had dropped that.
	hand := func(t *testing.T, h *harness, withOriginal bool) *observation.Object {
		t.Helper()
		batch := []observation.Observation{{State: &observation.Object{
			Ref: observation.Ref{APIVersion: "v1", Kind: "Pod", Name: "web"}, Pod: &observation.Pod{Message: "ticket T-123", Spec: &observation.PodSpec{}},
		}}}
		logs, ctx := wire.NewEncoder(wire.Origin{Cluster: "eu"}).Encode(batch), t.Context()
		if withOriginal {
			ctx, _ = wire.WithOriginals(ctx, logs, batch)
		}
		require.NoError(t, h.ConsumeLogs(ctx, logs))
		require.Len(t, h.engines[0].seen, 1)
		return batch[0].State
	}
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		assert.Same(t, hand(t, h, true), h.engines[0].seen[0].State)
	})
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		assert.Equal(t, hand(t, h, false), h.engines[0].seen[0].State, "the record itself is whole")
	})

	config := defaultConfig()
	config.Redact, config.KeepObservations = []string{`T-\d+`}, true
	run(t, config, func(t *testing.T, h *harness) {
		assert.Equal(t, "ticket T-123", hand(t, h, true).Pod.Message, "the receiver's copy is left alone")
		assert.Equal(t, "ticket REDACTED", h.engines[0].seen[0].State.Pod.Message)
		kept, err := wire.DecodeObservation(h.sink.AllLogs()[0].ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0))
		require.NoError(t, err)
		assert.Equal(t, "ticket REDACTED", kept.State.Pod.Message)
	})
}
