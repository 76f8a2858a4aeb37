package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/slim"
)

// Example is an object, and how the rules must read it.
type Example struct {
	Object   yaml.Node `yaml:"object" need:"true" doc:"The object, or the part of it that matters. Its apiVersion and kind may be left out."`
	State    string    `yaml:"state" need:"true" enum:"unknown healthy waiting failed paused" doc:"The state that it must be read as."`
	Message  string    `yaml:"message" doc:"Text that its message must hold."`
	RefersTo Names     `yaml:"refers_to" doc:"What its references must name, each as Kind/name or Kind/namespace/name."`

	at int
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (e *Example) UnmarshalYAML(node *yaml.Node) error {
	e.at = node.Line
	type fields Example
	return node.Decode((*fields)(e))
}

var stateNames = []string{"unknown", "healthy", "waiting", "failed", "paused"}

func (k *Kind) checkExamples(c *checker) {
	if len(k.tests)+len(k.paths()) > 0 && len(k.Examples) == 0 {
		c.failf("examples", `no examples; add an object and its state under "examples"`)
	}
	k.Examples = slices.DeleteFunc(k.Examples, func(e Example) bool {
		switch {
		case e.Object.Kind != yaml.MappingNode:
			c.failAt(e.at, `an example needs its "object", as a set of fields such as status: {phase: Ready}`)
		case !slices.Contains(stateNames, e.State):
			c.failAt(e.at, "state is %q; use one of %s", e.State, strings.Join(stateNames, ", "))
		default:
			return false
		}
		return true
	})
}

// Manifest returns an example's object, with the names that it may leave out.
func (k *Kind) Manifest(e Example) (map[string]any, error) {
	object := map[string]any{
		"apiVersion": strings.TrimPrefix(strings.ReplaceAll(k.Group[0], "*", "example.com")+"/v1", "/"),
		"kind":       strings.ReplaceAll(k.Kind[0], "*", "Example"),
	}
	if err := e.Object.Decode(&object); err != nil {
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	metadata := mapOf(object["metadata"])
	if object["metadata"] = metadata; metadata["name"] == nil {
		metadata["name"] = "example"
	}
	return object, nil
}

// slim makes of an example what the engine would be given, so that a rule that passes its test works in a cluster.
func (k *Kind) slim(e Example) (*observation.Object, error) {
	object, err := k.Manifest(e)
	if err != nil {
		return nil, err
	}
	redactor, err := redact.New(nil)
	if err != nil {
		return nil, err
	}
	for _, seen := range slim.New(redactor).Listed(time.Time{}, object) {
		if seen.State != nil && k.appliesTo(seen.State.Ref) {
			return seen.State, nil
		}
	}
	return nil, fmt.Errorf("the example is a %v of %v, which the rule is not for", object["kind"], object["apiVersion"])
}

// trial runs the examples of one rule.
type trial struct {
	*Kind
	mistakes Mistakes
	// shown holds the expressions that some example gives a result, and faults why others gave none.
	shown  map[*expression]bool
	faults map[*expression]error
}

func (t *trial) fail(line int, format string, args ...any) {
	t.mistakes = append(t.mistakes, Mistake{Place{t.place.File, line}, t.ID, fmt.Sprintf(format, args...)})
}

// test asks the whole set, since a rule that holds and is always outranked is no use.
func (k *Kind) test(all *Set) Mistakes {
	if k.broken || len(k.Examples) == 0 {
		return nil
	}
	t := &trial{Kind: k, shown: map[*expression]bool{}, faults: map[*expression]error{}}
	unseen := k.paths()
	for _, e := range k.Examples {
		if o, err := k.slim(e); err != nil {
			t.fail(e.at, "%v", err)
		} else {
			t.run(e, o, all.For(o.Ref))
			unseen = slices.DeleteFunc(unseen, func(path Path) bool { return path.Value(o).Exists() })
		}
	}
	for _, path := range unseen {
		t.fail(k.place.Line, "none of the examples has %s; correct it, or add one that has", path)
	}
	// A misspelt field is no error in CEL, only false for ever.
	for _, e := range k.expressions() {
		if !t.shown[e] {
			t.fail(e.line, "%s holds in none of the examples%s; correct it, or add one in which it does", e.field,
				bracketed(t.faults[e]))
		}
	}
	return t.mistakes
}

func (t *trial) run(e Example, o *observation.Object, known Knowledge) {
	on := &evaluation{object: o}
	var fault error
	for _, expression := range t.expressions() {
		value, err := expression.eval(on)
		text, _ := value.(string)
		givesText := text != "" && (expression == t.message || expression == t.since)
		if value == true || givesText {
			t.shown[expression] = true
		}
		if errors.Is(err, errTooCostly) {
			t.shown[expression] = true
			t.fail(expression.line, "%s: %v", expression.field, err)
		} else if err != nil && (t.faults[expression] == nil || expression.field == e.State) {
			t.faults[expression] = err
		}
		if err != nil && expression.field == e.State {
			fault = fmt.Errorf("%s: %w", e.State, err)
		}
	}
	verdict, rule := known.Health(o)
	if rule != nil && rule != t.Kind && fault == nil {
		fault = fmt.Errorf("by rule %s", rule.ID)
	}
	switch {
	case verdict.State.String() != e.State:
		t.fail(e.at, "the example reads as %s, not %s%s", verdict.State, e.State, bracketed(fault))
	case !strings.Contains(verdict.Message, e.Message):
		t.fail(e.at, "the example's message is %q, which lacks %q", verdict.Message, e.Message)
	case verdict.State == health.Failed && rule != nil && rule != t.Kind && !t.byUser:
		t.fail(e.at, "rule %s speaks for the example", rule.ID)
	}
	t.checkReferents(e, o)
}

func (t *trial) checkReferents(e Example, o *observation.Object) {
	named := []string{}
	var spellings []string
	for _, r := range (Knowledge{t.Kind}).Referents(o) {
		named, spellings = append(named, r.String()), append(spellings, r.String(), r.Kind+"/"+r.Name)
	}
	for _, want := range e.RefersTo {
		if !slices.Contains(spellings, want) {
			t.fail(e.at, "the example's references name %v, and not %s", named, want)
		}
	}
}

func bracketed(err error) string {
	if err == nil {
		return ""
	}
	return " (" + err.Error() + ")"
}
