package main

import (
	"fmt"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/logs"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/statetimeline"
	"github.com/grafana/grafana-foundation-sdk/go/table"
)

const (
	onsets = "rootspan_diagnosis_onset_seconds{" + inScope + "}"

	labelWriter = "rootspan_change_writer"
	// changes selects by the writer, which every change has. A change to a node or a CRD shows for all namespaces.
	changes = logStream + " | " + labelWriter + `!="" | ` + inNamespace + " or " + labelNamespace + `=""`
)

func timeline() *statetimeline.PanelBuilder {
	// Over a long range, a short incident can lie between two steps.
	expr := fmt.Sprintf("group by (%s, %s, %s, %s, %s) (%[6]s or present_over_time(%[6]s[$__interval]))",
		labelCluster, labelNamespace, labelKind, labelName, labelCause, onsets)
	legend := fmt.Sprintf("{{%s}} {{%s}}/{{%s}}: {{%s}}", labelCluster, labelNamespace, labelName, labelCause)
	return statetimeline.NewPanelBuilder().Title("When each was open").
		Description("The blue marks are changes.").Span(24).Height(8).
		Datasource(source("prometheus")).WithTarget(overTime(expr, legend)).
		ShowValue(common.VisibilityModeNever).Tooltip(tooltip()).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(false)).
		ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdFixed).FixedColor("red"))
}

func earlierDiagnoses() *table.PanelBuilder {
	// A new title or severity starts a new series, so the last one stands for the diagnosis.
	lastSeen := fmt.Sprintf("topk by (%[1]s) (1, max by (%[2]s) (max_over_time(timestamp(%[3]s)[$__range:1m]))) "+
		"unless on (%[1]s) %[3]s",
		labelID, strings.Join(diagnosisLabels, ", "), onsets)
	began := fmt.Sprintf("1000 * min by (%[1]s) (min_over_time(%[2]s[$__range])) and on (%[1]s) (%[3]s)",
		labelID, onsets, lastSeen)
	asTime := []dashboard.DynamicConfigValue{{Id: "unit", Value: "dateTimeAsLocalNoDateIfToday"}}
	times := []column{{"Value #B", "Began"}, {"Value #A", "Last seen"}}
	return diagnosisTable("Earlier diagnoses", "1000 * ("+lastSeen+")", times).
		WithTarget(instant(began).RefId("B").Format(prometheus.PromQueryFormatTable)).
		Description("Those of the time range that are no longer reported: they ended, or their collector stopped. "+
			"Click a title for its logs and its trace.").
		Span(24).SortBy(sortBy("Last seen", true)).OverrideByName("Began", asTime).OverrideByName("Last seen", asTime)
}

func changeLogs() *logs.PanelBuilder {
	return logsOf("What changed", changes).
		Description("With its writer. Changes to objects that have no namespace, such as nodes, always show.").
		Span(12)
}

func resolutionLogs() *logs.PanelBuilder {
	return logsOf("How each ended", logStream+` | rootspan_diagnosis_state="resolved" | `+inNamespace).Span(12)
}

// changeMarks has its query in the annotation itself, and not in a target, since the Loki data source reads it there.
func changeMarks() *dashboard.AnnotationQueryBuilder {
	// Grafana shows an annotation's text as HTML.
	const asText = " | line_format `{{ __line__ | replace \"<\" \"&lt;\" }}`"
	return dashboard.NewAnnotationQueryBuilder().Name("Changes").
		Datasource(source("loki")).Enable(true).IconColor("blue").
		Expr(changes + asText).TitleFormat("Change in {{" + labelCluster + "}}").
		TagKeys(labelWriter + "," + labelNamespace)
}
