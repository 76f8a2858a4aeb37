package manual

import (
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// A test in package wire checks that this page lists exactly what is emitted.
func telemetryPage(p *page) {
	wire, connector := p.source("internal/wire"), p.source("connector/diagnosisconnector")
	p.title("Telemetry", "the names in internal/wire, the telemetry connector and each metadata.yaml")
	p.add("These are all the events, attributes and metrics that rootspan emits. Names outside `rootspan.` follow the\n" +
		"OpenTelemetry conventions, except for `ip`. Prometheus and Loki turn dots into underscores.")
	for _, group := range slices.Concat(nodes[*ast.GenDecl](wire), nodes[*ast.GenDecl](connector)) {
		if heading, intro, isListed := strings.Cut(group.Doc.Text(), " in telemetry.md."); isListed && group.Tok == token.CONST {
			p.add("## %s", heading)
			if strings.TrimSpace(intro) != "" {
				p.add("%s", p.linked(intro))
			}
			p.table(p.names(group, wire))
		}
	}
	p.add("## The collector's own metrics")
	p.add("These come with the Collector's internal metrics, by default on port 8888.")
	p.table(p.ownMetrics())
}

var conventionalName = regexp.MustCompile(`^k8s\.\w+\.name$`)

func (p *page) names(group *ast.GenDecl, wire source) [][]string {
	rows := [][]string{{"Name", "Meaning"}}
	for _, spec := range group.Specs {
		constant, _ := spec.(*ast.ValueSpec)
		names, meaning := []string{unquoted(constant.Values[0])}, p.cell(constant.Doc.Text())
		switch constant.Names[0].Name {
		case "attrFactPrefix":
			names[0] += "NAME"
		case "EventObservation":
			names = strings.Fields("state gone change event log coverage traffic usage")
			for i := range names {
				names[i] = unquoted(constant.Values[0]) + names[i]
			}
		}
		rows = append(rows, []string{code(strings.Join(names, "`, `")), meaning})
		if constant.Names[0].Name == "AttrObjectName" {
			rows = append(rows, []string{code(strings.Join(kindAttributes(wire), "`, `")), "The name again, under its kind."})
		}
	}
	return rows
}

// kindAttributes returns the names in the table of kinds that the conventions have an attribute for.
func kindAttributes(wire source) (names []string) {
	for _, literal := range nodes[*ast.CompositeLit](wire) {
		if len(literal.Elts) == 2 && conventionalName.MatchString(unquoted(literal.Elts[1])) {
			names = append(names, unquoted(literal.Elts[1]))
		}
	}
	return names
}

func (p *page) ownMetrics() [][]string {
	rows := [][]string{{"Metric", "Counts"}}
	for _, dir := range slices.Sorted(maps.Keys(factories)) {
		if dir == "extension/storageextension" { // It has the metadata of contrib's extension.
			continue
		}
		var metadata struct {
			Telemetry struct {
				Metrics map[string]struct{ Description string }
			}
		}
		require.NoError(p.t, yaml.Unmarshal([]byte(read(p.t, dir+"/metadata.yaml")), &metadata))
		metrics := metadata.Telemetry.Metrics
		for _, name := range slices.Sorted(maps.Keys(metrics)) {
			rows = append(rows, []string{code("otelcol_" + name), metrics[name].Description})
		}
	}
	return rows
}
