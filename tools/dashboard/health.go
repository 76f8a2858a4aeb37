package main

import (
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/logs"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

func gapCount() *stat.PanelBuilder {
	return figure("Not seen", orZero("sum("+openGaps+")"), turnsAt(1, "yellow")).
		Description("Things that the collector cannot read. The last row says which.")
}

func lastHeard() *stat.PanelBuilder {
	return figure("Last heard from", "max("+silence+")", turnsAt(silentAfter, "red")).
		Description("How long the quietest cluster has been silent, of those that reported in the last day.").
		Unit("s").Decimals(0)
}

func chart(title, expr, legend string) *timeseries.PanelBuilder {
	return timeseries.NewPanelBuilder().Title(title).Span(6).Height(7).Min(0).
		Datasource(source("prometheus")).WithTarget(overTime(expr, legend)).Tooltip(tooltip()).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).
			DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom))
}

func gapsByReason() *timeseries.PanelBuilder {
	expr := "sum by (rootspan_gap_reason) (" + openGaps + ")"
	return chart("Gaps", expr, "{{rootspan_gap_reason}}").Span(8).Height(9).Decimals(0)
}

func gapLogs() *logs.PanelBuilder {
	return logsOf("What is not seen, and how to supply it", logStream+` | rootspan_gap_reason!=""`).Span(16)
}

// ownRate allows for _total, which the Collector adds or not according to its telemetry settings.
func ownRate(title, counter string) *timeseries.PanelBuilder {
	expr := `max by (instance, outcome) (rate({__name__=~"` + counter + `(_total)?"}[$__rate_interval]))`
	return chart(title, expr, "{{instance}} {{outcome}}").Unit("cps")
}

func ownGauge(title, expr, unit string) *timeseries.PanelBuilder {
	return chart(title, "max by (instance) ("+expr+")", "{{instance}}").Unit(unit)
}
