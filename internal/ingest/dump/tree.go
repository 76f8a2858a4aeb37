package dump

import (
	"strconv"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/nested"
)

// tree is an unstructured object, or a part of one.
type tree = map[string]any

func has(node any, path ...string) bool { return nested.Child(node, path...) != nil }

// branch returns the map at a path, making it where there is none.
func branch(node tree, path ...string) tree {
	for _, key := range path {
		next, ok := node[key].(tree)
		if !ok || next == nil {
			next = tree{}
			node[key] = next
		}
		node = next
	}
	return node
}

// versionOf is the resourceVersion, or 0 where it cannot be compared.
func versionOf(obj tree) uint64 {
	version, _ := strconv.ParseUint(nested.Text(obj, "metadata", "resourceVersion"), 10, 64)
	return version
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
