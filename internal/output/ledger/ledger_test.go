package ledger

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/wire"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

func hear(l *Ledger, at time.Time, record wire.Record) Outcome {
	record.Cluster, record.Sent, record.ValidFor = "prod-eu", at, 3*time.Minute
	return l.Apply(record, at)
}

func of(d diagnosis.Diagnosis) wire.Record { return wire.Record{Diagnosis: &d} }

func all(string) bool { return true }

func TestAStragglerReopensNothing(t *testing.T) {
	l, opened := Empty(), diagnosistest.CrashLoop(noon)
	resolved := diagnosistest.Resolved(opened, minute(1))
	assert.Equal(t, New, hear(l, minute(1), of(resolved)))
	assert.Equal(t, Stale, hear(l, minute(2), of(opened)))
	assert.Equal(t, Repeat, hear(l, minute(2), of(resolved)))
	assert.Empty(t, l.Open(minute(2)))
}

func TestAProcessorThatLostItsStateIsBelieved(t *testing.T) {
	l := Empty()
	hear(l, minute(1), of(diagnosistest.Sharpened(diagnosistest.CrashLoop(noon), minute(1))))
	assert.Equal(t, New, hear(l, minute(2), of(diagnosistest.CrashLoop(minute(2)))))
}

func TestALostResolutionIsInferredOnlyWhileTheClusterReports(t *testing.T) {
	l := Empty()
	hear(l, noon, of(diagnosistest.CrashLoop(noon)))
	hear(l, noon, wire.Record{Status: &wire.Status{Now: noon}})

	silent := l.Report(minute(10), all)
	assert.Len(t, silent.Diagnoses, 1)
	require.Len(t, silent.Gaps, 1)
	assert.Equal(t, "silent", silent.Gaps[0].Reason)

	hear(l, minute(10), wire.Record{Status: &wire.Status{Now: minute(10)}})
	assert.Equal(t, diagnosis.Report{Now: minute(10)}, l.Report(minute(10), all))
}

func TestOrderIsSeverityThenTheEngines(t *testing.T) {
	l, crash, first, second := Empty(), diagnosistest.CrashLoop(noon), diagnosistest.Fight(noon), diagnosistest.Fight(noon)
	first.ID = "ff" + first.ID[2:]
	for _, d := range []diagnosis.Diagnosis{second, first, crash} {
		hear(l, noon, of(d))
	}
	hear(l, noon, wire.Record{Status: &wire.Status{Order: []string{first.ID, second.ID}}})
	assert.Equal(t, []diagnosis.Diagnosis{crash, first, second}, l.Report(noon, all).Diagnoses)
}

func TestGapsCloseAndLapse(t *testing.T) {
	l := Empty()
	open := wire.Record{Gap: &wire.Gap{Gap: diagnosistest.Gap(), State: diagnosis.Open}}
	hear(l, noon, open)
	assert.Len(t, l.OpenGaps(minute(1)), 1)
	assert.Empty(t, l.OpenGaps(minute(4)))

	hear(l, minute(2), wire.Record{Gap: &wire.Gap{Gap: diagnosistest.Gap(), State: diagnosis.Resolved}})
	assert.Equal(t, Stale, hear(l, minute(1), open))
	assert.Empty(t, l.OpenGaps(minute(2)))
}

func TestItIsBounded(t *testing.T) {
	l, d := Empty(), diagnosistest.Fight(noon)
	for i := range Capacity {
		d.ID = fmt.Sprintf("%032x", i+1)
		require.Equal(t, New, hear(l, noon, of(d)))
	}
	assert.Equal(t, Dropped, hear(l, noon, of(diagnosistest.CrashLoop(noon))))
	hear(l, noon, of(diagnosistest.Resolved(d, noon)))
	assert.Equal(t, New, hear(l, noon, of(diagnosistest.CrashLoop(noon))))

	l.Expire(minute(120))
	assert.Empty(t, l.Diagnoses())
}
