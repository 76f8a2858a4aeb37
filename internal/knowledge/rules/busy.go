package rules

import (
	"slices"
	"strings"
)

// IsBusy reports whether a field, or one above it, is meant to be rewritten.
func (known Knowledge) IsBusy(fieldPath string) bool {
	fieldPath = dotted(fieldPath)
	return known.anyBusy(func(pattern string) bool { return covers(pattern, fieldPath) })
}

// covers reports whether a pattern fits a field or one above it.
func covers(pattern, fieldPath string) bool {
	for end := range len(fieldPath) {
		if (fieldPath[end] == '.' || fieldPath[end] == '[') && Wildcard(pattern, fieldPath[:end]) {
			return true
		}
	}
	return Wildcard(pattern, fieldPath)
}

// HasBusySpec reports whether any part of the spec is meant to be rewritten, which raises the generation by right.
func (known Knowledge) HasBusySpec() bool {
	return known.anyBusy(func(pattern string) bool {
		return strings.HasPrefix(pattern, "spec") || Wildcard(pattern, "spec")
	})
}

func (known Knowledge) anyBusy(fits func(pattern string) bool) bool {
	return slices.ContainsFunc(known, func(k *Kind) bool { return slices.ContainsFunc(k.Busy, fits) })
}

// dotted gives one spelling to a["b/c"], a['b/c'] and a.b/c, and one to a[], a.# and a[*].
var dotted = strings.NewReplacer(`["`, ".", `"]`, "", `['`, ".", `']`, "", `\.`, ".", "[]", "[*]", ".#", "[*]").Replace

// Wildcard matches a pattern in which * stands for any text, and nothing else is special.
func Wildcard(pattern, text string) bool {
	head, rest, starred := strings.Cut(pattern, "*")
	if !starred || !strings.HasPrefix(text, head) {
		return pattern == text
	}
	for text = text[len(head):]; strings.Contains(rest, "*"); {
		var part string
		var found bool
		part, rest, _ = strings.Cut(rest, "*")
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return strings.HasSuffix(text, rest)
}
