// Package wiretest makes the processor's logs for the tests of what reads them.
package wiretest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
)

// ValidFor is how long the records of Diagnoses hold.
const ValidFor = 3 * time.Minute

// Diagnoses returns the diagnoses as sent at present, with a status after them.
func Diagnoses(tb testing.TB, diagnoses ...diagnosis.Diagnosis) plog.Logs {
	tb.Helper()
	var records []wire.Record
	for _, d := range diagnoses {
		records = append(records, wire.Record{Cluster: d.Cluster, Diagnosis: &d})
	}
	status := &wire.Status{Now: time.Now(), Seen: diagnosis.Seen{Objects: 42}}
	return Records(tb, append(records, wire.Record{Cluster: diagnoses[0].Cluster, Status: status})...)
}

// Records returns the records as sent at present.
func Records(tb testing.TB, records ...wire.Record) plog.Logs {
	tb.Helper()
	for i := range records {
		records[i].Sent, records[i].ValidFor = time.Now(), ValidFor
	}
	logs, err := wire.EncodeRecords(records)
	require.NoError(tb, err)
	return logs
}
