package backends

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const (
	dashboardFile   = repository + "/deploy/grafana/dashboards/rootspan.json"
	dataSourcesFile = repository + "/deploy/grafana/provisioning/datasources/datasources.yaml"
	someTraceID     = "0123456789abcdef0123456789abcdef"
)

// grafanaQuery is LogQL or TraceQL as it is sent, with its variables filled in.
type grafanaQuery struct {
	Language string `json:"language"`
	Text     string `json:"text"`
}

var (
	languageOf = map[string]string{"loki": "logql", "tempo": "traceql"}
	// fillVariables gives the variables that may hold several values more than one.
	fillVariables = strings.NewReplacer(
		"$cluster", "(eu|us)", "${cluster:pipe}", "eu|us", "$namespace", ".*", "${diagnosis}", "", "${tempo}", "tempo", "${jaeger}", "jaeger",
		"${__from}", "1700000000000", "${__to}", "1700086400000", "$${__trace.traceId}", someTraceID,
		"${__data.fields.Id}", someTraceID, "${__data.fields.Kind}", "Deployment", "${__data.fields.Name}", "api",
	).Replace
)

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// queriesUnder finds the queries anywhere in a dashboard or a provisioning file. Each goes to the data source that was last named above it.
func queriesUnder(t *testing.T, node any, source string) (queries []grafanaQuery) {
	t.Helper()
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			queries = append(queries, queriesUnder(t, item, source)...)
		}
	case map[string]any:
		source = sourceOf(node, source)
		for key, value := range node {
			text, isText := value.(string)
			switch text = fillVariables(text); {
			case !isText:
				queries = append(queries, queriesUnder(t, value, source)...)
			case key == "url" && strings.HasPrefix(text, "/explore"):
				queries = append(queries, queriesUnder(t, panesOf(t, text), "")...)
			case (key == "expr" || key == "query") && languageOf[source] != "" && text != someTraceID:
				queries = append(queries, grafanaQuery{languageOf[source], text})
			}
		}
	}
	return queries
}

// sourceOf relies on each data source's uid being its type.
func sourceOf(node map[string]any, above string) string {
	named, _ := node["datasource"].(map[string]any)
	for _, value := range []any{named["type"], node["datasource"], node["datasourceUid"]} {
		if source, is := value.(string); is {
			return source
		}
	}
	return above
}

func panesOf(t *testing.T, link string) (panes any) {
	t.Helper()
	require.NotContains(t, link, "$", "a variable that Grafana does not have")
	require.NotContains(t, link, "%24", "a variable that is escaped is not filled in")
	parsed, err := url.Parse(link)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(parsed.Query().Get("panes")), &panes), link)
	return panes
}

// shippedQueries has those of the dashboard, the data sources and the code blocks of the docs, by their file.
func shippedQueries(t *testing.T) map[string][]grafanaQuery {
	t.Helper()
	queries := map[string][]grafanaQuery{}
	for _, file := range []string{dashboardFile, dataSourcesFile} {
		var document any
		require.NoError(t, yaml.Unmarshal([]byte(readText(t, file)), &document))
		queries[file] = queriesUnder(t, document, "")
	}
	pages, err := filepath.Glob(repository + "/docs/*.md")
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```(logql|traceql)\n(.*?)\n```")
	for _, page := range append(pages, repository+"/README.md") {
		for _, found := range block.FindAllStringSubmatch(readText(t, page), -1) {
			queries[page] = append(queries[page], grafanaQuery{found[1], found[2]})
		}
	}
	return queries
}

// syntaxErrors returns what Grafana's own grammars make of each query: an error, or nothing.
func syntaxErrors(t *testing.T, queries []grafanaQuery) (errs []string) {
	t.Helper()
	input, err := json.Marshal(queries)
	require.NoError(t, err)
	var stderr bytes.Buffer
	node := exec.CommandContext(t.Context(), program(t, "node"), repository+"/tools/web/parse-queries.js")
	node.Stdin, node.Stderr = bytes.NewReader(input), &stderr
	output, err := node.Output()
	require.NoError(t, err, "`make servers` installs the grammars\n%s", &stderr)
	require.NoError(t, json.Unmarshal(output, &errs))
	require.Len(t, errs, len(queries))
	return errs
}

func TestQueriesParseWithGrafanasGrammars(t *testing.T) {
	t.Parallel()
	documented, counts := readText(t, repository+"/docs/telemetry.md"), map[string]int{}
	attribute := regexp.MustCompile(`\b(?:span|resource)\.([\w.]+)`)
	for file, queries := range shippedQueries(t) {
		for i, problem := range syntaxErrors(t, queries) {
			query := queries[i]
			counts[filepath.Base(file)+" "+query.Language]++
			assert.Empty(t, problem, "%s: %s", file, query.Text)
			assert.NotContains(t, query.Text, "$", "%s has a variable that Grafana does not", file)
			for _, name := range attribute.FindAllStringSubmatch(query.Text, -1) {
				assert.True(t, strings.Contains(documented, "`"+name[1]+"`"), "%s searches by %s, which no span has", file, name[1]) //nolint:testifylint // Contains would print the page.
			}
		}
	}
	t.Log(counts)
	// The dashboard's queries are counted by their text too, so that the search above misses none.
	dashboard := readText(t, dashboardFile)
	assert.Equal(t, strings.Count(dashboard, "{service_name="), counts["rootspan.json logql"])
	assert.Equal(t, strings.Count(dashboard, "resource.service.name"), counts["rootspan.json traceql"])
	for _, place := range []string{"rootspan.json logql", "rootspan.json traceql", "datasources.yaml logql", "backends.md logql", "backends.md traceql"} {
		assert.Positive(t, counts[place], place)
	}
}

func TestGrafanasGrammarsRefuseBrokenQueries(t *testing.T) {
	t.Parallel()
	broken := []grafanaQuery{
		{"logql", `{service.name="rootspan"}`},
		{"logql", `{service_name="rootspan"} | rootspan_change_writer<>""`},
		{"logql", `{service_name="rootspan"} | line_format`},
		{"traceql", `{ span.rootspan.object.name == "api" }`},
		{"traceql", `{ rootspan.object.name = "api" }`},
	}
	for _, queries := range shippedQueries(t) {
		for _, query := range queries {
			broken = append(broken, grafanaQuery{query.Language, strings.Replace(query.Text, "}", "", 1)})
		}
	}
	for i, problem := range syntaxErrors(t, broken) {
		assert.NotEmpty(t, problem, broken[i].Text)
	}
}
