package engine_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/test/truth"
)

// incidentCase is a folder of testdata/cases.
type incidentCase struct {
	name         string
	observations []observation.Observation
	truth.Case
}

var loadedCases []incidentCase

func cases(t *testing.T) []incidentCase {
	t.Helper()
	if loadedCases != nil {
		return loadedCases
	}
	files, err := filepath.Glob("../../testdata/cases/*/expected.json")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		c := incidentCase{name: filepath.Base(filepath.Dir(file))}
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &c))
		require.NoError(t, dump.Read(t.Context(), []string{filepath.Join(filepath.Dir(file), "input")}, dump.Options{Now: c.Now}, func(o observation.Observation) error {
			c.observations = append(c.observations, o)
			return nil
		}))
		loadedCases = append(loadedCases, c)
	}
	return loadedCases
}

func replay(t *testing.T, observations []observation.Observation, now time.Time) diagnosis.Report {
	t.Helper()
	e := engine.New(engine.Config{Cluster: "test"})
	for _, o := range observations {
		e.Replay(o)
	}
	report, err := e.Report(now)
	require.NoError(t, err)
	return report
}

// mistakes holds a report to the truth: each fault is found, and nothing else would wake anyone.
func mistakes(report diagnosis.Report, faults []truth.Fault, allowed []string) []string {
	verdict := truth.Judge(faults, report.Diagnoses)
	if len(faults) == 0 {
		// Here one that has resolved since counts too.
		verdict.Others = slices.DeleteFunc(slices.Clone(report.Diagnoses), func(d diagnosis.Diagnosis) bool { return d.Severity == diagnosis.Info })
	}
	for _, d := range verdict.Others {
		if !truth.Among(d.Root, allowed) {
			verdict.Shortfalls = append(verdict.Shortfalls, "false alarm: "+d.Title)
		}
	}
	return verdict.Shortfalls
}

func check(t *testing.T, report diagnosis.Report, faults []truth.Fault, allowed []string) {
	t.Helper()
	assert.Empty(t, mistakes(report, faults, allowed), "in %+v", report.Diagnoses)
}

func TestCases(t *testing.T) {
	for _, c := range cases(t) {
		t.Run(c.name, func(t *testing.T) {
			report := replay(t, c.observations, c.Now)
			if c.KnownFailure == "" {
				check(t, report, c.Diagnoses, c.Allow)
			} else {
				assert.NotEmpty(t, mistakes(report, c.Diagnoses, c.Allow), "it is right now, so remove known_failure here and from its scenario")
			}
			printed, err := json.Marshal(report)
			require.NoError(t, err)
			for _, secret := range c.Secrets {
				assert.NotContains(t, string(printed), secret)
			}
		})
	}
}
