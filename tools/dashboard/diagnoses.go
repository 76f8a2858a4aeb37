package main

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/logs"
	"github.com/grafana/grafana-foundation-sdk/go/loki"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/statetimeline"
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
		GraphMode(common.BigValueGraphModeNone).Thresholds(thresholds).NoValue("unknown").
		Mappings([]dashboard.ValueMapping{{SpecialValueMap: &dashboard.SpecialValueMap{
			Type: dashboard.MappingTypeSpecialValue,
			Options: dashboard.DashboardSpecialValueMapOptions{ // without it, no value takes the green of the lowest threshold
				Match: dashboard.SpecialValueMatchNull, Result: dashboard.ValueMappingResult{Text: new("unknown"), Color: new("orange")},
			},
		}}})
}

func openCount(severity, title, colour string) *stat.PanelBuilder {
	expr := "sum(" + openByCause(fmt.Sprintf("%s, %s=%q", inScope, labelSeverity, severity)) + ")"
	return figure(title, orZero(expr), turnsAt(1, colour)).Description("Unknown, and not 0, while a cluster is silent or blind.")
}

func openDiagnoses() *table.PanelBuilder {
	labels := []string{labelSeverity, labelTitle, labelCluster, labelNamespace, labelKind, labelName, labelCause, labelID}
	expr := fmt.Sprintf("1000 * min by (%s) (rootspan_diagnosis_onset_seconds{%s})", strings.Join(labels, ", "), inScope)
	// The table sorts by spelling, which would put info above warning.
	expr = fmt.Sprintf(`label_replace(%s, %[2]q, "z", %[2]q, "info")`, expr, labelSeverity)
	return tableOf("Open diagnoses", expr, append(labels, "Value"),
		[]string{"Severity", "Diagnosis", "Cluster", "Namespace", "Kind", "Name", "Cause", "Id", "Began"}).
		Description("Click a title for its logs and its trace.").Span(24).Height(9).NoValue("none reported").
		SortBy(sortBy("Severity", false)).
		OverrideByName("Began", []dashboard.DynamicConfigValue{{Id: "unit", Value: "dateTimeFromNow"}}).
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

const rowID = "${__data.fields.Id}"

func drillDown() []map[string]string {
	keep := "${__url_time_range}&${prometheus:queryparam}&${loki:queryparam}&${tempo:queryparam}&${jaeger:queryparam}&${cluster:queryparam}"
	return []map[string]string{
		{"title": "Its logs, below", "url": "/d/" + uid + "?var-diagnosis=" + rowID + "&" + keep},
		{"title": "Its trace in Tempo", "url": explore("tempo", `"queryType":"traceql",`)},
		{"title": "Its trace in Jaeger", "url": explore("jaeger", "")},
	}
}

// explore links to the row's trace. Grafana fills in variables only where they are not escaped.
func explore(plugin, queryType string) string {
	panes := url.QueryEscape(`{"a":{"datasource":"SOURCE","queries":[{"refId":"A",` + queryType + `"query":"TRACE"}]}}`)
	return "/explore?schemaVersion=1&panes=" + strings.NewReplacer("SOURCE", "${"+plugin+"}", "TRACE", rowID).Replace(panes)
}

func causesByNamespace() *table.PanelBuilder {
	expr := fmt.Sprintf("sum by (%s, %s) (%s)", labelNamespace, labelCause, openByCause(inScope))
	return tableOf("Causes by namespace", expr, []string{labelNamespace, labelCause, "Value"}, []string{"Namespace", "Cause", "Open"}).
		Span(8).Height(8).NoValue("none reported").SortBy(sortBy("Open", true))
}

// tableOf shows the fields of an instant query in order, under their headings.
func tableOf(title, expr string, fields, headings []string) *table.PanelBuilder {
	order, names := map[string]int{}, map[string]string{}
	for i, field := range fields {
		order[field], names[field] = i, headings[i]
	}
	return table.NewPanelBuilder().Title(title).Datasource(source("prometheus")).
		WithTarget(instant(expr).Format(prometheus.PromQueryFormatTable)).
		WithTransformation(dashboard.DataTransformerConfig{Id: "organize", Options: map[string]any{
			"excludeByName": map[string]bool{"Time": true}, "indexByName": order, "renameByName": names,
		}})
}

func timeline() *statetimeline.PanelBuilder {
	expr := fmt.Sprintf("group by (%s, %s, %s, %s, %s) (rootspan_diagnosis_onset_seconds{%s})",
		labelCluster, labelNamespace, labelKind, labelName, labelCause, inScope)
	legend := fmt.Sprintf("{{%s}} {{%s}}/{{%s}}: {{%s}}", labelCluster, labelNamespace, labelName, labelCause)
	return statetimeline.NewPanelBuilder().Title("When each was open").Span(16).Height(8).
		Datasource(source("prometheus")).WithTarget(overTime(expr, legend)).
		ShowValue(common.VisibilityModeNever).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(false)).
		ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdFixed).FixedColor("red"))
}

func logsOf(title, expr string) *logs.PanelBuilder {
	return logs.NewPanelBuilder().Title(title).Height(9).
		Datasource(source("loki")).WithTarget(loki.NewDataqueryBuilder().RefId("A").Expr(expr)).
		ShowTime(true).WrapLogMessage(true).EnableLogDetails(true).
		SortOrder(common.LogsSortOrderDescending).DedupStrategy(common.LogsDedupStrategyExact)
}

func diagnosisLogs() *logs.PanelBuilder {
	expr := fmt.Sprintf(`%s | %[2]s!="" | %[2]s=~"${diagnosis}.*" | %s`, logStream, labelID, inNamespace)
	return logsOf("What was said", expr).Description("Each record of the diagnosis that is chosen above, or of all.").Span(24)
}

func sortBy(heading string, descending bool) []cog.Builder[common.TableSortByFieldState] {
	return []cog.Builder[common.TableSortByFieldState]{common.NewTableSortByFieldStateBuilder().DisplayName(heading).Desc(descending)}
}
