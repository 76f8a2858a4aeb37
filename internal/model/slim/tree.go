package slim

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/redact"
)

type tree = map[string]any

// decode reads a typed value. A field that cannot be read, as in a pasted and
// edited manifest, costs only that field.
func decode[T any](node tree) *T {
	if into := new(T); assign(reflect.ValueOf(into).Elem(), node) {
		return into
	}
	into := new(T)
	fill(into, node, func(value any) any { return value })
	return into
}

func fill(into, node any, wrap func(any) any) {
	err := json.Unmarshal(encode(wrap(node)), into)
	_, restWasRead := err.(*json.UnmarshalTypeError) //nolint:errorlint // Unmarshal does not wrap it
	if err == nil || restWasRead {
		return
	}
	fields, _ := node.(tree)
	for _, key := range sortedKeys(fields) {
		fill(into, fields[key], func(value any) any { return wrap(tree{key: value}) })
	}
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}

// cut keeps both ends of a long text: an error chain ends in its cause.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head := text[:redact.Boundary(text, limit/2)]
	tail := text[redact.Boundary(text, len(text)-limit/2):]
	return strings.ToValidUTF8(head, "") + " … " + strings.ToValidUTF8(tail, "")
}
