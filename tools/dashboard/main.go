// Command dashboard writes rootspan's Grafana dashboard to the file that it is given.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/table"
)

const uid = "rootspan"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: dashboard FILE")
	}
	data, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[1], data, 0o644); err != nil { //nolint:gosec // Grafana reads it as another user.
		log.Fatal(err)
	}
}

func generate() ([]byte, error) {
	//nolint:staticcheck // Every Grafana loads this classic schema; its successor needs the newest.
	board, err := dashboard.NewDashboardBuilder("rootspan").
		Uid(uid).
		Description("Why a Kubernetes cluster is not converging").
		Tags([]string{"kubernetes", "rootspan"}).
		Refresh("1m").
		Time("now-24h", "now"). // at any hour of the day, this holds last night
		Annotation(changeMarks()).
		Link(traceSearch()).
		Tooltip(dashboard.DashboardCursorSyncCrosshair).
		WithVariable(sourceVariable("prometheus", "Prometheus")).
		WithVariable(sourceVariable("loki", "Loki")).
		WithVariable(sourceVariable("tempo", "Tempo")).
		WithVariable(sourceVariable("jaeger", "Jaeger")).
		WithVariable(labelVariable("cluster", "Cluster", "rootspan_heartbeat_seconds", labelCluster)).
		WithVariable(labelVariable("namespace", "Namespace", `rootspan_diagnoses_open{`+inCluster+`}`, labelNamespace)).
		WithVariable(dashboard.NewTextBoxVariableBuilder("diagnosis").Label("Diagnosis id").DefaultValue(text(""))).
		WithPanel(openCount("critical", "Critical", "red")).
		WithPanel(openCount("warning", "Warning", "orange")).
		WithPanel(gapCount()).
		WithPanel(lastHeard()).
		WithPanel(openDiagnoses()).
		WithPanel(causesByNamespace()).
		WithRow(dashboard.NewRowBuilder("What happened")).
		WithPanel(timeline()).
		WithPanel(earlierDiagnoses()).
		WithPanel(changeLogs()).
		WithPanel(resolutionLogs()).
		WithPanel(diagnosisLogs()).
		WithRow(dashboard.NewRowBuilder("The collector itself")).
		WithPanel(gapsByReason()).
		WithPanel(gapLogs()).
		WithPanel(ownRate("Observations in", "otelcol_rootspan_observations")).
		WithPanel(ownRate("Records out", "otelcol_rootspan_records")).
		WithPanel(ownGauge("Objects held", "otelcol_rootspan_engine_objects", "short")).
		WithPanel(ownGauge("Memory", `{__name__=~"otelcol_process_memory_rss(_bytes)?"} `+
			`and on (job, instance) otelcol_rootspan_engine_objects`, "bytes")).
		Build()
	if err != nil {
		return nil, fmt.Errorf("build the dashboard: %w", err)
	}
	dropStrayDefaults(&board)
	data, err := json.MarshalIndent(board, "", "  ")
	return append(data, '\n'), err
}

// dropStrayDefaults removes what the SDK fills in and Grafana's schema does not have.
func dropStrayDefaults(board *dashboard.Dashboard) { //nolint:staticcheck // the classic schema, as in generate
	for i := range board.Templating.List {
		v := &board.Templating.List[i]
		v.Auto, v.AutoMin, v.AutoCount = nil, nil, nil
	}
	for i := range board.Annotations.List {
		board.Annotations.List[i].Placement = nil
	}
	for i := range board.Links {
		board.Links[i].Placement = nil
	}
	for _, item := range board.Panels {
		if item.Panel == nil {
			continue
		}
		if options, isTable := item.Panel.Options.(*table.Options); isTable {
			options.Footer = nil
		}
	}
}

// source refers to the data source variable that is named after its plugin.
func source(plugin string) common.DataSourceRef {
	return common.DataSourceRef{Type: new(plugin), Uid: new("${" + plugin + "}")}
}

func sourceVariable(plugin, label string) *dashboard.DatasourceVariableBuilder {
	return dashboard.NewDatasourceVariableBuilder(plugin).Label(label).Type(plugin)
}

func labelVariable(name, title, series, label string) *dashboard.QueryVariableBuilder {
	return dashboard.NewQueryVariableBuilder(name).
		Label(title).
		Datasource(source("prometheus")).
		Query(text(fmt.Sprintf("label_values(%s, %s)", series, label))).
		Refresh(dashboard.VariableRefreshOnTimeRangeChanged).
		Sort(dashboard.VariableSortAlphabeticalAsc).
		Multi(true).
		IncludeAll(true).
		// Unlike a list of values, this also fits the objects that have no namespace.
		AllValue(".*")
}

func text(value string) dashboard.StringOrMap { return dashboard.StringOrMap{String: &value} }
