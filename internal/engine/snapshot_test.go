package engine_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// A fresh listing is all that `rootspan diagnose` has. A reconcile loop shows in its writes, which a listing lacks.
func TestTheLastStateSaysWhatTheRecordingSays(t *testing.T) {
	compared := 0
	for _, c := range cases(t) {
		if !strings.HasPrefix(c.name, "lab-") || c.KnownFailure != "" {
			continue
		}
		compared++
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, rootsAndCauses(replay(t, c.observations, c.Now)), rootsAndCauses(replay(t, lastState(t, c), c.Now)))
		})
	}
	require.NotZero(t, compared, "no case is called lab-*; `make lab SAVE=1` records them")
}

// lastState reads a case without its recording.
func lastState(t *testing.T, c incidentCase) (observations []observation.Observation) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("../../testdata/cases", c.name, "input", "*"))
	require.NoError(t, err)
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "watch.jsonl") })
	require.NoError(t, dump.Read(t.Context(), paths, dump.Options{Now: c.Now}, func(o observation.Observation) error {
		observations = append(observations, o)
		return nil
	}))
	return observations
}

// rootsAndCauses lists what pages, but for reconcile loops.
func rootsAndCauses(report diagnosis.Report) (lines []string) {
	for _, d := range report.Diagnoses {
		if d.Pages() && d.Class != diagnosis.ReconcileLoop {
			lines = append(lines, d.Root.String()+" "+string(d.Cause.Base()))
		}
	}
	slices.Sort(lines)
	return lines
}
