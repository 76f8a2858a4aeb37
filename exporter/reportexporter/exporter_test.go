package reportexporter

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/internal/wire/wiretest"
)

func started(t *testing.T, config *Config) (*reportExporter, *strings.Builder) {
	t.Helper()
	var out strings.Builder
	e, err := newExporter(componenttest.NewNopTelemetrySettings(), config, &out)
	require.NoError(t, err)
	require.NoError(t, e.start(t.Context(), componenttest.NewNopHost()))
	return e, &out
}

func TestEachRevisionIsPrintedOnce(t *testing.T) {
	opened := diagnosistest.CrashLoop(time.Now())
	resolved := diagnosistest.Resolved(opened, time.Now())
	for format, marks := range map[string][]string{
		formatText: {"CRITICAL", "RESOLVED"},
		formatJSON: {`"state":"open"`, `"state":"resolved"`},
	} {
		e, out := started(t, &Config{Format: format})
		require.NoError(t, e.consume(t.Context(), wiretest.Diagnoses(t, opened, opened, resolved, opened, resolved)))
		for _, mark := range marks {
			assert.Equal(t, 1, strings.Count(out.String(), mark), out.String())
		}
	}
}

func TestARecordingIsPrintedAsOneReport(t *testing.T) {
	then := time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)
	fight, crash := diagnosistest.Fight(then), diagnosistest.CrashLoop(then)
	e, out := started(t, defaultConfig())
	for range 2 {
		require.NoError(t, e.consume(t.Context(), wiretest.Records(t,
			wire.Record{Cluster: "prod-eu", Recorded: true, Diagnosis: &fight},
			wire.Record{Cluster: "prod-eu", Recorded: true, Diagnosis: &crash},
			wire.Record{Cluster: "prod-eu", Recorded: true, Status: &wire.Status{Now: then}},
			wire.Record{Cluster: "empty", Recorded: true, Status: &wire.Status{Now: then, Error: "no pod was found"}},
		)))
	}
	assert.Regexp(t, `(?s)^══ prod-eu\n2 problems to fix.*CRITICAL.*WARNING.*══ empty\nNothing has been judged.*no pod was found`, out.String())
	assert.Equal(t, 1, strings.Count(out.String(), "CRITICAL"))
}

func TestEachRecordingOnThePageKeepsItsOwnClock(t *testing.T) {
	then := time.Date(2021, 7, 5, 10, 0, 0, 0, time.UTC)
	crash := diagnosistest.CrashLoop(then)
	e, _ := started(t, defaultConfig())
	require.NoError(t, e.consume(t.Context(), wiretest.Records(t,
		wire.Record{Cluster: "prod-eu", Recorded: true, Diagnosis: &crash},
		wire.Record{Cluster: "prod-eu", Recorded: true, Status: &wire.Status{Now: then}},
		wire.Record{Cluster: "later", Recorded: true, Status: &wire.Status{Now: then.AddDate(3, 0, 0)}},
	)))
	var page strings.Builder
	require.NoError(t, e.writePage(&page, e.report(everyCluster), livePage))
	assert.Contains(t, page.String(), ">for 3d<")
}

func TestThePageFileFollowsTheDiagnoses(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	e, out := started(t, &Config{Format: formatNone, PageFile: path})
	d := diagnosistest.Fight(time.Now())
	require.NoError(t, e.consume(t.Context(), wiretest.Diagnoses(t, d)))
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(page), d.Title)
	assert.Empty(t, out.String())

	e.config.PageFile = filepath.Join(path, "below-a-file")
	assert.ErrorContains(t, e.start(t.Context(), componenttest.NewNopHost()), "page_file")
}

func TestRoutes(t *testing.T) {
	e, _ := started(t, defaultConfig())
	d := diagnosistest.Fight(time.Now())
	require.NoError(t, e.consume(t.Context(), wiretest.Diagnoses(t, d)))
	ask := func(method, url string) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		onlyLocalNames(e.routes()).ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), method, url, nil))
		return answer
	}

	var report diagnosis.Report
	require.NoError(t, json.Unmarshal(ask("GET", "http://localhost:7668/report.json").Body.Bytes(), &report))
	require.Len(t, report.Diagnoses, 1)
	assert.Equal(t, d.ID, report.Diagnoses[0].ID)
	assert.Contains(t, ask("GET", "http://[::1]:7668/").Header().Get("Content-Security-Policy"), "default-src 'none'")
	assert.Equal(t, http.StatusNotFound, ask("GET", "http://localhost/other").Code)
	assert.Equal(t, http.StatusMethodNotAllowed, ask("POST", "http://localhost/").Code)
	assert.Equal(t, http.StatusMisdirectedRequest, ask("GET", "http://rebound.example.com:7668/").Code)
}

func TestThePageIsOffUntilNamedAndThenOnLoopback(t *testing.T) {
	config := defaultConfig()
	assert.False(t, config.Page.HasValue())
	require.NoError(t, confmap.NewFromStringMap(map[string]any{"page": nil}).Unmarshal(config))
	assert.Equal(t, "localhost:7668", config.Page.Get().NetAddr.Endpoint)

	require.ErrorContains(t, (&Config{Format: "yaml"}).Validate(), "text, json or none")
	assert.ErrorContains(t, (&Config{Format: formatNone}).Validate(), "nothing would be shown")
}
