package backends

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/internal/wire/wiretest"
)

// dashboardQueries returns the queries to one kind of data source, by panel or variable.
func dashboardQueries(t *testing.T, source string) map[string]string {
	t.Helper()
	type datasource struct{ Type string }
	var dashboard struct {
		Panels []struct {
			Title      string
			Datasource datasource
			Targets    []struct{ Expr string }
		}
		Templating struct {
			List []struct {
				Name, Query string
				Datasource  datasource
			}
		}
	}
	data, err := os.ReadFile(repository + "/deploy/grafana/dashboards/rootspan.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &dashboard))

	fill := strings.NewReplacer("$cluster", ".*", "$namespace", ".*", "$__rate_interval", "2m").Replace
	queries := map[string]string{}
	for _, panel := range dashboard.Panels {
		if panel.Datasource.Type == source {
			require.Len(t, panel.Targets, 1)
			queries[panel.Title] = fill(panel.Targets[0].Expr)
		}
	}
	labelValues := regexp.MustCompile(`^label_values\((.*), (\w+)\)$`)
	for _, variable := range dashboard.Templating.List {
		if variable.Datasource.Type == source {
			queries[variable.Name] = fill(labelValues.ReplaceAllString(variable.Query, "group by ($2) ($1)"))
		}
	}
	require.NotEmpty(t, queries)
	return queries
}

type sample struct {
	Metric map[string]string
	Value  [2]any
}

func startPrometheus(t *testing.T, c *collector) (query func(require.TestingT, string) []sample) {
	t.Helper()
	address := freeAddress()
	config := fmt.Sprintf("scrape_configs: [{job_name: rootspan, scrape_interval: 1s, static_configs: [{targets: [%q, %q]}]}]", c.metrics, c.ownMetrics)
	serve(t, "http://"+address+"/-/ready", "prometheus", "--config.file", writeFile(t, "prometheus.yaml", config),
		"--storage.tsdb.path", t.TempDir(), "--web.listen-address", address)
	return func(c require.TestingT, expr string) []sample {
		var answer struct{ Data struct{ Result []sample } }
		require.NoError(c, get(t, "http://"+address+"/api/v1/query?query="+url.QueryEscape(expr), &answer))
		return answer.Data.Result
	}
}

func announceIncidents(t *testing.T, c *collector) (crash, fight diagnosis.Diagnosis) {
	t.Helper()
	crash, fight = diagnosistest.CrashLoop(time.Now()), diagnosistest.Fight(time.Now())
	c.announce(t, crash, fight)
	c.send(t, wiretest.Records(t, wire.Record{Cluster: "prod-eu", Gap: &wire.Gap{Gap: diagnosistest.Gap(), State: diagnosis.Open}}))
	return crash, fight
}

func TestDashboardOnPrometheus(t *testing.T) {
	t.Parallel()
	// Posts to a port that nobody listens on give the metric of failed posts.
	c := startCollector(t, fmt.Sprintf(`
exporters: {rootspan_alertmanager: {endpoint: "http://%s"}}
service: {pipelines: {logs: {exporters: [rootspan_telemetry, rootspan_alertmanager]}}}`, freeAddress()))
	query, panels := startPrometheus(t, c), dashboardQueries(t, "prometheus")
	crash, fight := announceIncidents(t, c)
	c.send(t, wire.NewEncoder(wire.Origin{Cluster: "idle"}).Encode([]observation.Observation{{Coverage: &observation.Coverage{Status: observation.Synced}}}))

	all := maps.Clone(panels)
	rules, err := os.ReadFile(repository + "/deploy/prometheus/rules.yaml")
	require.NoError(t, err)
	for _, name := range regexp.MustCompile(`(?:otelcol_)?rootspan_\w+(?:\(_total\)\?|\[|\{)`).FindAllString(string(rules), -1) {
		all["rule on "+name] = fmt.Sprintf("{__name__=~%q}", strings.TrimRight(name, "[{"))
	}
	for title, expr := range all {
		eventually(t, func(c *assert.CollectT) { assert.NotEmpty(c, query(c, expr), "%s: %s", title, expr) })
	}
	titles := func(c require.TestingT) (titles []string) {
		for _, row := range query(c, panels["Open diagnoses"]) {
			titles = append(titles, row.Metric["rootspan_diagnosis_title"])
		}
		return titles
	}
	assert.ElementsMatch(t, []string{crash.Title, fight.Title}, titles(t))
	assert.Equal(t, "1", query(t, panels["Critical"])[0].Value[1])

	c.announce(t, diagnosistest.Resolved(crash, time.Now()))
	eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, []string{fight.Title}, titles(c))
		assert.Equal(c, "0", query(c, panels["Critical"])[0].Value[1])
	})
}

func TestPrometheusRules(t *testing.T) {
	t.Parallel()
	dir, promtool := repository+"/deploy/prometheus", program(t, "promtool")
	assert.Contains(t, runIn(t, dir, promtool, "test", "rules", "rules_test.yaml"), "SUCCESS")
	assert.Contains(t, runIn(t, dir, promtool, "check", "config", "prometheus.yaml"), "SUCCESS")
}

func TestLogsInVictoriaLogs(t *testing.T) {
	t.Parallel()
	address := freeAddress()
	serve(t, "http://"+address+"/health", "victoria-logs", "-httpListenAddr", address, "-storageDataPath", t.TempDir())
	crash, _ := announceIncidents(t, startCollector(t, fmt.Sprintf(`
exporters: {otlp_http/logs: {endpoint: "http://%s/insert/opentelemetry"}}
service: {pipelines: {logs: {exporters: [rootspan_telemetry, otlp_http/logs]}}}`, address)))

	find := func(query string) (record map[string]string) {
		eventually(t, func(c *assert.CollectT) {
			require.NoError(c, get(t, "http://"+address+"/select/logsql/query?query="+url.QueryEscape(query), &record))
		})
		return record
	}
	record, gap := find("_time:1h trace_id:="+crash.ID), find("_time:1h rootspan.gap.reason:=forbidden")
	assert.Contains(t, record["_msg"], crash.Title)
	var stored diagnosis.Diagnosis
	require.NoError(t, json.Unmarshal([]byte(record["rootspan.diagnosis.json"]), &stored))
	assert.Equal(t, crash.NextSteps, stored.NextSteps)

	// No Loki runs here, but each label that the LogQL names must be a stored field as Loki spells it.
	maps.Copy(record, gap)
	var fields []string
	for field := range record {
		fields = append(fields, strings.ReplaceAll(field, ".", "_"))
	}
	for title, expr := range dashboardQueries(t, "loki") {
		labels := regexp.MustCompile(`(\w+)(?:=~|!=|=)"`).FindAllStringSubmatch(expr, -1)
		require.NotEmpty(t, labels)
		for _, label := range labels {
			assert.Contains(t, fields, label[1], title)
		}
	}
}
