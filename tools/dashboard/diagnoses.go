package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/logs"
	"github.com/grafana/grafana-foundation-sdk/go/loki"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/table"
)

// Attributes as Prometheus and Loki spell them.
const (
	labelCluster   = "k8s_cluster_name"
	labelNamespace = "k8s_namespace_name"
	labelKind      = "rootspan_object_kind"
	labelName      = "rootspan_object_name"
	labelID        = "rootspan_diagnosis_id"
	labelTitle     = "rootspan_diagnosis_title"
	labelCause     = "rootspan_diagnosis_cause"
	labelSeverity  = "rootspan_diagnosis_severity"

	inCluster   = labelCluster + `=~"$cluster"`
	inNamespace = labelNamespace + `=~"$namespace"`
	inScope     = inCluster + ", " + inNamespace
	logStream   = `{service_name="rootspan", ` + inCluster + `}`
)

func instant(expr string) *prometheus.DataqueryBuilder {
	return prometheus.NewDataqueryBuilder().RefId("A").Expr(expr).Instant()
}

func overTime(expr, legend string) *prometheus.DataqueryBuilder {
	return prometheus.NewDataqueryBuilder().RefId("A").Expr(expr).Range().LegendFormat(legend)
}

func turnsAt(limit float64, colour string) *dashboard.ThresholdsConfigBuilder {
	return dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).
		Steps([]dashboard.Threshold{{Color: "green"}, {Value: &limit, Color: colour}})
}

func figure(title, expr string, thresholds *dashboard.ThresholdsConfigBuilder) *stat.PanelBuilder {
	return stat.NewPanelBuilder().Title(title).Span(6).Height(4).
		Datasource(source("prometheus")).WithTarget(instant(expr)).
		ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})).
		GraphMode(common.BigValueGraphModeNone).Orientation(common.VizOrientationAuto).
		Thresholds(thresholds).NoValue("unknown").
		Mappings([]dashboard.ValueMapping{{SpecialValueMap: &dashboard.SpecialValueMap{
			Type: dashboard.MappingTypeSpecialValue,
			// Without it, a missing value takes the green of the lowest threshold.
			Options: dashboard.DashboardSpecialValueMapOptions{
				Match:  dashboard.SpecialValueMatchNull,
				Result: dashboard.ValueMappingResult{Text: new("unknown"), Color: new("orange")},
			},
		}}})
}

func openCount(severity, title, colour string) *stat.PanelBuilder {
	expr := "sum(" + openByCause(fmt.Sprintf("%s, %s=%q", inScope, labelSeverity, severity)) + ")"
	return figure(title, orZero(expr), turnsAt(1, colour)).
		Description("Unknown, and not 0, while a cluster is silent or blind.")
}

var diagnosisLabels = []string{
	labelSeverity, labelTitle, labelCluster, labelNamespace, labelKind, labelName, labelCause, labelID,
}

func openDiagnoses() *table.PanelBuilder {
	expr := fmt.Sprintf("1000 * min by (%s) (%s)", strings.Join(diagnosisLabels, ", "), onsets)
	return diagnosisTable("Open diagnoses", expr, []column{{"Value", "Began"}}).
		Description("Click a title for its logs and its trace.").Span(18).SortBy(sortBy("Severity", false)).
		OverrideByName("Began", []dashboard.DynamicConfigValue{{Id: "unit", Value: "dateTimeFromNow"}})
}

// diagnosisTable has a row for each diagnosis. Its times follow the title, where they need no scrolling.
func diagnosisTable(title, expr string, times []column) *table.PanelBuilder {
	// The table sorts by spelling, which would put info above warning.
	expr = fmt.Sprintf(`label_replace(%s, %[2]q, "z", %[2]q, "info")`, expr, labelSeverity)
	first := []column{{labelSeverity, "Severity"}, {labelTitle, "Diagnosis"}}
	last := []column{
		{labelCluster, "Cluster"}, {labelNamespace, "Namespace"}, {labelKind, "Kind"}, {labelName, "Name"},
		{labelCause, "Cause"}, {labelID, "Id"},
	}
	return tableOf(title, expr, slices.Concat(first, times, last)).
		OverrideByName("Id", []dashboard.DynamicConfigValue{{Id: "custom.width", Value: 90}}).
		OverrideByName("Severity", []dashboard.DynamicConfigValue{
			{Id: "custom.width", Value: 90},
			{Id: "custom.cellOptions", Value: map[string]string{"type": "color-text"}},
			{Id: "mappings", Value: []any{map[string]any{"type": "value", "options": map[string]any{
				"critical": map[string]string{"color": "red"},
				"warning":  map[string]string{"color": "orange"},
				"z":        map[string]string{"color": "blue", "text": "info"},
			}}}},
		}).
		OverrideByName("Diagnosis", []dashboard.DynamicConfigValue{
			{Id: "custom.minWidth", Value: 520},
			{Id: "links", Value: drillDown()},
		})
}

func causesByNamespace() *table.PanelBuilder {
	expr := fmt.Sprintf("sum by (%s, %s) (%s)", labelNamespace, labelCause, openByCause(inScope))
	columns := []column{{labelNamespace, "Namespace"}, {labelCause, "Cause"}, {"Value", "Open"}}
	return tableOf("Causes by namespace", expr, columns).
		Span(6).SortBy(sortBy("Open", true))
}

type column struct{ field, heading string }

// tableOf shows the fields of instant queries in order, under their headings.
// Rows of several queries are joined on the labels that all of them have.
func tableOf(title, expr string, columns []column) *table.PanelBuilder {
	order, names := map[string]int{}, map[string]string{}
	for i, c := range columns {
		order[c.field], names[c.field] = i, c.heading
	}
	return table.NewPanelBuilder().Title(title).Height(9).NoValue("none reported").Datasource(source("prometheus")).
		CellOptions(common.TableCellOptions{TableAutoCellOptions: common.NewTableAutoCellOptions()}).
		WithTarget(instant(expr).Format(prometheus.PromQueryFormatTable)).
		WithTransformation(dashboard.DataTransformerConfig{Id: "merge", Options: map[string]any{}}).
		WithTransformation(dashboard.DataTransformerConfig{Id: "organize", Options: map[string]any{
			"excludeByName": map[string]bool{"Time": true}, "indexByName": order, "renameByName": names,
		}})
}

func tooltip() *common.VizTooltipOptionsBuilder {
	return common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeSingle).Sort(common.SortOrderNone)
}

func logsOf(title, expr string) *logs.PanelBuilder {
	return logs.NewPanelBuilder().Title(title).Height(9).
		Datasource(source("loki")).WithTarget(loki.NewDataqueryBuilder().RefId("A").Expr(expr)).
		ShowTime(true).WrapLogMessage(true).EnableLogDetails(true).
		SortOrder(common.LogsSortOrderDescending).DedupStrategy(common.LogsDedupStrategyExact)
}

func diagnosisLogs() *logs.PanelBuilder {
	expr := fmt.Sprintf(`%s | %[2]s!="" | %[2]s=~"${diagnosis}.*" | %s`, logStream, labelID, inNamespace)
	return logsOf("What was said", expr).
		Description("Each record of the diagnosis that is chosen above, or of all.").Span(24)
}

func sortBy(heading string, descending bool) []cog.Builder[common.TableSortByFieldState] {
	field := common.NewTableSortByFieldStateBuilder().DisplayName(heading).Desc(descending)
	return []cog.Builder[common.TableSortByFieldState]{field}
}
