package wire

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
)

func TestRecordsSurviveTheTrip(t *testing.T) {
	d := diagnosistest.CrashLoop(noon)
	sent := noon.Add(time.Hour)
	records := []Record{
		{Cluster: "prod-eu", Sent: sent, ValidFor: time.Minute, Diagnosis: &d},
		{Cluster: "prod-eu", Sent: sent, Gap: &Gap{diagnosistest.Gap(), diagnosis.Open}},
		{Cluster: "other", Sent: sent, Recorded: true, Status: &Status{Now: noon, Open: 1, Order: []string{d.ID}}},
	}
	logs, err := EncodeRecords(records)
	require.NoError(t, err)
	assert.Equal(t, d.ID, recordsOf(logs).At(0).TraceID().String())
	assert.Equal(t, sent, recordsOf(logs).At(0).Timestamp().AsTime())

	decoded, damaged := DecodeRecords(logs)
	assert.Empty(t, damaged)
	assert.Equal(t, records, decoded)
}

func TestOneBadRecordSpoilsNoOther(t *testing.T) {
	good, unnamed, unwritable := diagnosistest.Fight(noon), diagnosistest.Fight(noon), diagnosistest.Fight(noon)
	unnamed.ID = "nonsense"
	unwritable.Facts = map[string]any{"rate": math.NaN()}
	logs, err := EncodeRecords([]Record{{Diagnosis: &unwritable}, {Diagnosis: &unnamed}, {Diagnosis: &good}})
	require.ErrorContains(t, err, "NaN")

	decoded, damaged := DecodeRecords(logs)
	require.Len(t, damaged, 1)
	require.ErrorContains(t, damaged[0], "32 hex digits")
	require.Len(t, decoded, 1)
	assert.Equal(t, good.ID, decoded[0].Diagnosis.ID)
}

func TestANewerFormatIsRefused(t *testing.T) {
	logs, err := EncodeRecords([]Record{{Status: &Status{}}})
	require.NoError(t, err)
	logs.ResourceLogs().At(0).ScopeLogs().At(0).Scope().Attributes().PutInt(attrVersion, 99)
	decoded, damaged := DecodeRecords(logs)
	assert.Empty(t, decoded)
	require.Len(t, damaged, 1)
	assert.ErrorContains(t, damaged[0], "upgrade")
}
