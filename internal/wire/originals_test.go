package wire

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func TestOriginalsStandInOnlyForUntouchedRecords(t *testing.T) {
	pod := func(name string) observation.Observation {
		return observation.Observation{State: &observation.Object{
			Ref: observation.Ref{APIVersion: "v1", Kind: "Pod", Name: name}, Pod: &observation.Pod{Spec: &observation.PodSpec{RestartPolicy: "Never"}},
		}}
	}
	encoder := NewEncoder(Origin{})
	encoder.Encode([]observation.Observation{pod("earlier")})
	batch := []observation.Observation{pod("kept"), pod("rewritten"), pod("respecified"), {Log: &observation.Log{Text: "boom"}}}
	logs := encoder.Encode(batch)
	ctx, withdraw := WithOriginals(t.Context(), logs, batch)
	records := logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords()
	records.At(1).Attributes().PutStr(attrObservationJSON, `{"gone":{"kind":"Pod","name":"masked"}}`)
	records.At(2).Attributes().PutStr(attrPodSpecJSON, `{}`)

	seen, intact := OriginalsIn(ctx).Of(records.At(0), SequenceOf(records.At(0)))
	require.True(t, intact)
	assert.Same(t, batch[0].State, seen.State)
	for i := 1; i < records.Len(); i++ {
		_, intact = OriginalsIn(ctx).Of(records.At(i), SequenceOf(records.At(i)))
		assert.False(t, intact, "record %d", i)
	}
	for _, outside := range []int64{0, 1, 6} {
		_, intact = OriginalsIn(ctx).Of(records.At(0), outside)
		assert.False(t, intact, "sequence %d", outside)
	}

	withdraw()
	assert.Nil(t, OriginalsIn(ctx))
}
