package rules

import (
	"fmt"
	"strings"
	"testing"

	"cel.dev/cel-go/cel"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// fullObject has a text and a list as long as the slim form keeps.
var fullObject = &observation.Object{
	Ref: observation.Ref{APIVersion: "example.com/v1", Kind: "Widget", Name: "w"},
	Body: observation.Body(fmt.Sprintf(`{"status":{"text":%q,"items":[%s{"name":"last","ready":false}]}}`,
		strings.Repeat("a", 2048), strings.Repeat(`{"name":"part","ready":true},`, 255))),
}

// doubled nests lists, each of which holds the one before twice.
var doubled = "[1]" + strings.Repeat(".map(x, [x, x])", 40)

const longText = "status.text.replace('a', 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa')"

var costly = map[string]string{
	"loops":              "status.items.all(a, status.items.all(b, status.items.all(c, true)))",
	"replace":            "status.text.replace('a', status.text).replace('a', status.text) == ''",
	"replace, absorbed":  "status.text.replace('', status.text) == '' || true",
	"join":               "[" + longText + "].all(t, t.split('', 9000).join(t) != '')",
	"texts that double":  "[status.text]" + strings.Repeat(".map(x, x + x)", 40) + ".size() == 0",
	"lists that double":  "[status.items]" + strings.Repeat(".map(x, x + x)", 40) + "[0].reverse().size() == 0",
	"equality":           doubled + " == " + doubled,
	"optional equality":  "optional.of(" + doubled + ") != optional.of(" + doubled + ")",
	"membership":         doubled + " in [" + doubled + "]",
	"flatten":            doubled + ".flatten(50).size() == 0",
	"format":             "'%s'.format(" + doubled + ") == ''",
	"distinct":           "lists.range(40000).distinct().size() == 0",
	"range":              "lists.range(999999).size() == 0",
	"search":             "[" + longText + "].all(t, t.indexOf(t.substring(30000) + 'b') < 0)",
	"a wide pattern":     longText + ".matches('(a{1,30}){1,30}b')",
	"a computed pattern": longText + ".matches(status.text + 'b')",
	"whole objects":      "status.items.all(a, self == self)",
	"sizes":              "[" + longText + "].all(t, lists.range(9000).all(i, size(dyn(t)) > 0))",
	"time zones":         "lists.range(9000).all(i, timestamp(i).getHours('UTC') >= 0)",
}

func evaluate(source string) (any, error) {
	return newExpression(&checker{node: &yaml.Node{}}, "failed", source, cel.BoolType).eval(&evaluation{object: fullObject})
}

func TestCostlyExpressionsAreStopped(t *testing.T) {
	for name, source := range costly {
		_, err := evaluate(source)
		assert.ErrorIs(t, err, errTooCostly, name)
	}
}

func TestOrdinaryExpressionsRunOnAFullObject(t *testing.T) {
	for _, source := range []string{
		"status.items.filter(i, !i.ready).map(i, i.name).join(', ') == 'last'",
		"status.items.map(i, i.name).distinct().sort() == ['last', 'part']",
		"status.items.exists(i, i.name in ['first', 'last'] && i.name.matches('^l.{3}$'))",
		"status.text.replace('a', 'bb').lastIndexOf('b') == 4095 && status.text.replace('a', status.text, 1).size() == 4095",
		"'%d of %d'.format([1, size(status.items)]) == '1 of 256' && 'text' in status && status.items != []",
		"[[1], [2]].flatten() == lists.range(3).slice(1, 3) && status.?absent == optional.none() && self == self",
		"status.text.matches(status.items[0].name.substring(1, 2) + '+')",
	} {
		value, err := evaluate(source)
		require.NoError(t, err, source)
		assert.Equal(t, true, value, source)
	}
}

func TestEveryOverrunIsReported(t *testing.T) {
	rule := func(id, fields string) string {
		return fmt.Sprintf("- {id: %s, group: example.com, kind: Widget, %s, examples: [{state: unknown, object: {}}]}\n", id, fields)
	}
	var many strings.Builder
	for i := range 20 {
		many.WriteString(rule(fmt.Sprint("r", i), `paused: "lists.range(60000).size() == 0"`))
	}
	for text, want := range map[string]string{
		rule("a", `failed: "true", message: "status.text.replace('a', status.text)"`): "a",
		rule("b", `failed: "true", since: "status.text.replace('a', status.text)"`):   "b",
		many.String() + rule("c", `failed: "true"`):                                   "r5",
	} {
		set, err := Load(File{Name: "rules.yaml", Text: []byte("version: 1\nkinds:\n" + text)})
		require.NoError(t, err)
		verdict, _ := set.For(fullObject.Ref).Health(fullObject)
		assert.Equal(t, want, verdict.TooCostly)
		assert.Equal(t, want != "r5", verdict.State == health.Failed)
	}
}

func BenchmarkCostlyExpression(b *testing.B) {
	for name, source := range costly {
		b.Run(name, func(b *testing.B) {
			e := newExpression(&checker{node: &yaml.Node{}}, "failed", source, cel.BoolType)
			b.ReportAllocs()
			for b.Loop() {
				_, err := e.eval(&evaluation{object: fullObject})
				require.Error(b, err)
			}
		})
	}
}

func FuzzPricingChangesNoResult(f *testing.F) {
	f.Add("status.text.replace('a', 'b', 2).indexOf('a') == 2 && 1 in [1.0] && [2, 1].sort() != [1]")
	f.Add("'%s'.format([[[1], [1]].distinct().flatten()]).matches('1{1,2}') || status.absent == null")
	f.Fuzz(func(t *testing.T, source string) {
		if strings.TrimSpace(source) == "" {
			return
		}
		got, err := evaluate(source)
		// A failure may be the limit, past which the plain program must not be run.
		if err != nil || got == nil {
			return
		}
		env, err := environment()
		require.NoError(t, err)
		checked, _ := env.Compile(source)
		plain, err := env.Program(checked)
		require.NoError(t, err)
		want, _, err := plain.Eval(variablesOf(fullObject))
		require.NoError(t, err)
		require.Equal(t, want.Value(), got)
	})
}
