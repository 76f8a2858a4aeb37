package main

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

const (
	rowID = "${__data.fields.Id}"
	// ourSpans starts a TraceQL search.
	// In a link, :pipe joins several clusters with a character that JSON need not escape.
	ourSpans = `{ resource.service.name = "rootspan" && resource.k8s.cluster.name =~ "${cluster:pipe}" && `
)

func drillDown() []map[string]string {
	keep := "${__url_time_range}&${prometheus:queryparam}&${loki:queryparam}&" +
		"${tempo:queryparam}&${jaeger:queryparam}&${cluster:queryparam}"
	sameObject := ourSpans +
		`span.rootspan.object.kind = "${__data.fields.Kind}" && span.rootspan.object.name = "${__data.fields.Name}" }`
	return []map[string]string{
		{"title": "Its logs, below", "url": "/d/" + uid + "?var-diagnosis=" + rowID + "&" + keep},
		{"title": "Its trace in Tempo", "url": explore("tempo", rowID)},
		{"title": "Its trace in Jaeger", "url": explore("jaeger", rowID)},
		{"title": "Every trace that names this object, in Tempo", "url": explore("tempo", sameObject)},
	}
}

func traceSearch() *dashboard.DashboardLinkBuilder {
	return dashboard.NewDashboardLinkBuilder("Traces in Tempo").
		Type(dashboard.DashboardLinkTypeLink).Icon("external link").
		Tooltip("The critical and warning diagnoses of these clusters, in this time range").
		Url(explore("tempo", ourSpans+`span.rootspan.diagnosis.severity =~ "critical|warning" }`))
}

var escapedVariable = regexp.MustCompile(`%24%7B([\w.]+(?:%3A\w+)?)%7D`)

// explore links to a query over the dashboard's time range. Grafana fills in variables only where they are not escaped.
func explore(plugin, query string) string {
	target := map[string]string{"refId": "A", "query": query}
	if plugin == "tempo" {
		target["queryType"] = "traceql"
	}
	panes, _ := json.Marshal(map[string]any{"a": map[string]any{ // strings always encode
		"datasource": "${" + plugin + "}", "queries": []any{target},
		"range": map[string]string{"from": "${__from}", "to": "${__to}"},
	}})
	escaped := strings.ReplaceAll(url.QueryEscape(string(panes)), "+", "%20")
	unescape := strings.NewReplacer("%24%7B", "${", "%3A", ":", "%7D", "}")
	return "/explore?schemaVersion=1&panes=" + escapedVariable.ReplaceAllStringFunc(escaped, unescape.Replace)
}
