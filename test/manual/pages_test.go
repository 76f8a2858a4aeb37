package manual

import (
	"cmp"
	"encoding/json"
	"go/ast"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// ofText names the detectors that judge text with no subject, and so export no Detector.
var ofText = map[string]string{"clientwait": "client-wait", "looselog": "log-alone"}

func detectorsPage(p *page) {
	const dir = "internal/engine/internal/detect"
	p.title("Detectors", "the package comments under "+dir)
	p.add("Each detector looks at one object or workload. This page says what each reports, and where it is blind.\n" +
		"A diagnosis names its detector after \"Rule:\". A package is the folder of a detector, or a step of the\n" +
		"[engine](architecture.md).")
	folders, err := os.ReadDir(filepath.Join(repository, dir))
	require.NoError(p.t, err)
	for _, folder := range folders {
		files := p.source(dir + "/" + folder.Name())
		id := cmp.Or(detectorID(files), ofText[folder.Name()])
		if id != "" {
			p.add("## %s", id)
			p.prose(files.comment())
		}
	}
}

// detectorID returns the ID of the package's variable Detector, which a diagnosis gives as its rule.
func detectorID(files source) string {
	for _, spec := range nodes[*ast.ValueSpec](files) {
		for node := range ast.Preorder(spec) {
			if pair, isPair := node.(*ast.KeyValueExpr); isPair && spec.Names[0].Name == "Detector" {
				return unquoted(pair.Value)
			}
		}
	}
	return ""
}

func fieldsPage(p *page) {
	files := p.source("internal/model/diagnosis")
	p.title("Fields of a report", "the types in internal/model/diagnosis")
	p.add("`rootspan diagnose -o json` prints a report. Fields may be added, but none is renamed or removed.")
	for _, name := range []string{"Report", "Diagnosis", "Evidence", "Symptom", "Action", "Gap"} {
		rows := [][]string{{"Field", "Meaning"}}
		for _, f := range files.fields(name, "json") {
			rows = append(rows, []string{code(f.key), p.cell(f.comment)})
		}
		p.add("## %s", name)
		p.table(rows)
	}
}

// schema is the part of JSON Schema that describes rule files.
type schema struct {
	Description string
	Properties  map[string]*schema
	Required    []string
	Items       *schema
	AnyOf       []*schema
	Enum        []any
}

// object returns the schema of the maps that a field holds, or nil.
func (s *schema) object() *schema {
	if s == nil || s.Properties != nil {
		return s
	}
	for _, inner := range append(s.AnyOf, s.Items) {
		if found := inner.object(); found != nil {
			return found
		}
	}
	return nil
}

func ruleFieldsPage(p *page) {
	var file schema
	require.NoError(p.t, json.Unmarshal([]byte(read(p.t, "docs/rules.schema.json")), &file))
	p.title("Fields of a rule file", "the rules' JSON Schema")
	p.add("[Rules](rules.md) says how they work together. The fields in bold are required.")
	p.ruleFields("", &file)
}

func (p *page) ruleFields(path string, s *schema) {
	names := slices.Sorted(maps.Keys(s.Properties))
	var required, optional [][]string
	for _, name := range names {
		meaning := strings.ReplaceAll(s.Properties[name].Description, "*", `\*`)
		if choices := s.Properties[name].Enum; len(choices) > 1 {
			list, err := json.Marshal(choices)
			require.NoError(p.t, err)
			meaning += " One of " + strings.NewReplacer(`"`, "`", ",", ", ", "[", "", "]", ".").Replace(string(list))
		}
		if slices.Contains(s.Required, name) {
			required = append(required, []string{"**" + code(name) + "**", meaning})
		} else {
			optional = append(optional, []string{code(name), meaning})
		}
	}
	p.table(slices.Concat([][]string{{"Field", "Meaning"}}, required, optional))
	for _, name := range names {
		if inner := s.Properties[name].object(); inner != nil {
			p.add("##%s %s%s", strings.Repeat("#", strings.Count(path, ".")), path, name)
			p.ruleFields(path+name+".", inner)
		}
	}
}
