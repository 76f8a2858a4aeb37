// Package nested reads the fields of an unstructured object. One that is absent,
// or of another type, reads as zero, since the object may be a damaged paste.
package nested

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Child returns what is at a path, or nil.
func Child(node any, path ...string) any {
	for _, key := range path {
		parent, ok := node.(map[string]any)
		if !ok {
			return nil
		}
		node = parent[key]
	}
	return node
}

// Map returns the object at a path, or nil.
func Map(node any, path ...string) map[string]any {
	found, _ := Child(node, path...).(map[string]any)
	return found
}

// List returns the list at a path, or nil.
func List(node any, path ...string) []any {
	found, _ := Child(node, path...).([]any)
	return found
}

// Text returns the text at a path. It also reads a number or a boolean, which is what unquoted YAML makes of some text.
func Text(node any, path ...string) string {
	switch value := Child(node, path...).(type) {
	case string:
		return value
	case nil, map[string]any, []any:
		return ""
	case time.Time:
		return value.Format(time.RFC3339Nano)
	default:
		return fmt.Sprint(value)
	}
}

// Number returns the whole number at a path, or 0.
func Number(node any, path ...string) int64 {
	switch value := Child(node, path...).(type) {
	case int64:
		return value
	case int:
		return int64(value)
	case float64:
		return int64(value)
	case json.Number:
		number, _ := value.Int64()
		return number
	}
	return 0
}

// Time returns the time at a path, or zero. The Unix epoch stands for none.
func Time(node any, path ...string) time.Time {
	text := Text(node, path...)
	if text == "" { // most are absent, and a failed Parse allocates its error
		return time.Time{}
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil || at.Unix() <= 0 {
		return time.Time{}
	}
	return at.UTC()
}

// Ref names an object.
func Ref(obj map[string]any) observation.Ref {
	return observation.Ref{
		APIVersion: Text(obj, "apiVersion"), Kind: Text(obj, "kind"),
		Namespace: Text(obj, "metadata", "namespace"), Name: Text(obj, "metadata", "name"),
	}
}
