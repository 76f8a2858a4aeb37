package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Path names fields of an object, such as spec.sources[*].name or status.resources[status=OutOfSync].
type Path string

// pathStep is a key, a quoted key, a filter, or a mark for every item of a list, which is implied anyway.
var pathStep = regex.New(`^(?:\.([\w-]+)|\["([^"]+)"\]|\['([^']+)'\]|(\[\w+=[\w.-]+\])|\[\*?\]|\.#)`)

// keys returns nil for a path that cannot be read. A filter keeps its brackets.
func (p Path) keys() (keys []string) {
	for rest := "." + strings.TrimLeft(string(p), "$."); rest != ""; {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil {
			return nil
		}
		if key := cmp.Or(step[1:]...); key != "" {
			keys = append(keys, key)
		}
		rest = rest[len(step[0]):]
	}
	return keys
}

func (p Path) check(c *checker, line int) {
	if p.keys() == nil {
		c.failAt(line, "path %q cannot be read; "+
			`write it like spec.sources[*].name or metadata.labels["example.com/pool"]`, p)
	}
}

// Values returns what an object has at the path.
func (p Path) Values(o *observation.Object) []gjson.Result { return valuesAt(o, p.keys()) }

// Value returns the first of those, or one that does not exist.
func (p Path) Value(o *observation.Object) gjson.Result {
	return append(p.Values(o), gjson.Result{})[0]
}

func valuesAt(o *observation.Object, keys []string) []gjson.Result {
	text := func(value string) []gjson.Result { return []gjson.Result{{Type: gjson.String, Str: value}} }
	switch {
	case len(keys) == 0:
		return nil
	case slices.Equal(keys, []string{"metadata", "name"}):
		return text(o.Name)
	case len(keys) == 3 && keys[0] == "metadata" && keys[1] == "labels":
		return text(o.Labels.Get(keys[2]))
	case len(keys) == 3 && keys[0] == "metadata" && keys[1] == "annotations":
		return text(o.Annotations.Get(keys[2]))
	}
	values := []gjson.Result{gjson.Parse(string(o.Body))}
	for _, key := range keys {
		if filter, isFilter := strings.CutPrefix(key, "["); isFilter {
			field, want, _ := strings.Cut(strings.TrimSuffix(filter, "]"), "=")
			differs := func(value gjson.Result) bool { return value.Get(field).String() != want }
			values = slices.DeleteFunc(values, differs)
			continue
		}
		var next []gjson.Result
		for _, value := range values {
			next = append(next, value.Get(gjson.Escape(key)).Array()...)
		}
		values = next
	}
	return values
}
