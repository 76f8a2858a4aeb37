package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/interpreter"
	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const maxExpression = 4096

var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable("self", cel.DynType), cel.Variable("metadata", cel.DynType), cel.Variable("spec", cel.DynType),
		cel.Variable("status", cel.DynType),
		cel.Variable("conditions", cel.MapType(cel.StringType, cel.MapType(cel.StringType, cel.StringType))),
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(maxExpression),
		ext.Strings(), ext.Lists(),
	)
})

// expression is CEL, compiled when first used.
type expression struct {
	field   string
	line    int
	compile func() (*program, error)
}

type program struct {
	cel.Program
	// reads lists the fields that the expression names, each as its keys.
	reads [][]string
}

// newExpression returns nil for an empty source.
func newExpression(c *checker, field, source string, result *cel.Type) *expression {
	if strings.TrimSpace(source) == "" {
		return nil
	}
	return &expression{field: field, line: c.lineOf(field), compile: sync.OnceValues(func() (*program, error) {
		env, err := environment()
		if err != nil {
			return nil, err
		}
		checked, issues := env.Compile(source)
		if found := issues.Errors(); len(found) > 0 {
			text := strings.Replace(found[0].Message, " (in container '')",
				"; the variables are metadata, spec, status, conditions and self, and text needs quotes", 1)
			return nil, fmt.Errorf("at column %d: %s", max(found[0].Location.Column(), 0)+1, text)
		}
		if got := checked.OutputType(); !got.IsExactType(result) && !got.IsExactType(cel.DynType) {
			return nil, fmt.Errorf("it gives a %s, where a %s is needed", got, result)
		}
		runnable, err := env.Program(checked, costLimits(env)...)
		return &program{runnable, fieldsRead(checked.NativeRep().Expr())}, err
	})}
}

// evaluation is one object, and what its expressions have cost so far.
type evaluation struct {
	object *observation.Object
	input  map[string]any
	spent  uint64
}

func (on *evaluation) variables() map[string]any {
	if on.input == nil {
		on.input = variablesOf(on.object)
	}
	return on.input
}

// eval gives a bool, a string or nil. It fails where the expression reads an absent field or costs too much.
func (e *expression) eval(on *evaluation) (any, error) {
	p, err := e.compile()
	if err != nil {
		return nil, err
	}
	if on.spent >= objectCostLimit {
		return nil, errTooCostly
	}
	value, details, err := p.Eval(on.variables())
	if _, stopped := errors.AsType[interpreter.EvalCancelledError](err); stopped {
		on.spent += CostLimit
		return nil, errTooCostly
	}
	if cost := details.ActualCost(); cost != nil {
		on.spent += *cost
	}
	// A list is left alone, since it may stand for far more than it cost.
	if err != nil || value.Type() != types.BoolType && value.Type() != types.StringType {
		return nil, err
	}
	return value.Value(), nil
}

func (e *expression) reads() [][]string {
	if p, err := e.compile(); err == nil {
		return p.reads
	}
	return nil
}

func fieldsRead(root ast.Expr) (fields [][]string) {
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		keys := keysOf(e)
		if len(keys) > 0 && keys[0] == "self" {
			keys = keys[1:]
		}
		// The visit comes to a whole path before its beginnings.
		isBelow := func(longer []string) bool {
			return len(longer) >= len(keys) && slices.Equal(longer[:len(keys)], keys)
		}
		if len(keys) > 1 && !slices.ContainsFunc(fields, isBelow) {
			fields = append(fields, keys)
		}
	}))
	return fields
}

// keysOf reads a.b, a.?b and a['b'] as keys, and anything else as nil.
func keysOf(e ast.Expr) []string {
	var parent []string
	var key string
	switch e.Kind() {
	case ast.IdentKind:
		return []string{e.AsIdent()}
	case ast.SelectKind:
		parent, key = keysOf(e.AsSelect().Operand()), e.AsSelect().FieldName()
	case ast.CallKind:
		call := e.AsCall()
		selectors := []string{operators.Index, operators.OptIndex, operators.OptSelect}
		if slices.Contains(selectors, call.FunctionName()) && call.Args()[1].Kind() == ast.LiteralKind {
			parent = keysOf(call.Args()[0])
			key, _ = call.Args()[1].AsLiteral().Value().(string)
		}
	}
	if parent == nil || key == "" {
		return nil
	}
	return append(parent, key)
}

// variablesOf rebuilds, from its slim form, the object that a rule's author knows from kubectl.
func variablesOf(o *observation.Object) map[string]any {
	self := mapOf(valueOf(gjson.Parse(string(o.Body))))
	spec, status := mapOf(self["spec"]), mapOf(self["status"])
	conditions, list := map[string]any{}, []any{}
	for _, c := range o.Conditions {
		fields := map[string]any{
			"type": c.Type, "status": c.Status, "reason": c.Reason, "message": c.Message,
			"lastTransitionTime": stamp(c.Since),
		}
		conditions[c.Type], list = fields, append(list, fields)
	}
	if status["conditions"] == nil && len(list) > 0 {
		status["conditions"] = list
	}
	self["apiVersion"], self["kind"] = o.APIVersion, o.Kind
	self["metadata"], self["spec"], self["status"] = metadataOf(o), spec, status
	return map[string]any{
		"self": self, "metadata": self["metadata"], "spec": spec, "status": status, "conditions": conditions,
	}
}

func metadataOf(o *observation.Object) map[string]any {
	texts := func(source observation.Pairs) map[string]any {
		all := map[string]any{}
		for key, value := range source.All {
			all[key] = value
		}
		return all
	}
	return map[string]any{
		"name": o.Name, "namespace": o.Namespace, "generation": o.Generation, "creationTimestamp": stamp(o.Created),
		"labels": texts(o.Labels), "annotations": texts(o.Annotations), "finalizers": o.Finalizers,
	}
}

func stamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format(time.RFC3339)
}

func mapOf(value any) map[string]any {
	if fields, ok := value.(map[string]any); ok {
		return fields
	}
	return map[string]any{}
}

// valueOf keeps whole numbers whole, since CEL does not add an int to a double.
func valueOf(node gjson.Result) any {
	switch {
	case node.IsObject():
		fields := map[string]any{}
		for key, value := range node.ForEach {
			fields[key.Str] = valueOf(value)
		}
		return fields
	case node.IsArray():
		items := []any{}
		for _, item := range node.ForEach {
			items = append(items, valueOf(item))
		}
		return items
	case node.Type == gjson.Number && !strings.ContainsAny(node.Raw, ".eE"):
		return node.Int()
	}
	return node.Value()
}
