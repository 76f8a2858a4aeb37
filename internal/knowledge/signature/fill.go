package signature

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// placeholder is {name}, or {name|words to use where it has no value}.
var placeholder = regex.New(`\{([a-z_]+)(?:\|([^{}]*))?\}`)

// Always lists the placeholders that a rule may use without a group of that name.
var Always = []string{"target", "host", "port", "namespace"}

// Placeholders returns the names that a text refers to.
func Placeholders(text string) []string {
	var names []string
	for _, found := range placeholder.FindAllStringSubmatch(text, -1) {
		names = append(names, found[1])
	}
	return names
}

// WithGroups returns a match of no rule, which serves to fill these placeholders.
func WithGroups(groups map[string]string) *Match { return &Match{groups: groups} }

// Fill replaces the placeholders in one of the rule's texts.
func (m *Match) Fill(text string) string { return m.fill(text, "", clipped) }

func clipped(value string) string { return phrase.Clip(value, 160) }

// CanFill reports whether it has a value for each placeholder of a text that has no words to stand in for one.
func (m *Match) CanFill(text string) bool {
	return !slices.ContainsFunc(placeholder.FindAllString(text, -1), func(one string) bool {
		return !strings.Contains(one, "|") && m.fill(one, "default", strings.Clone) == ""
	})
}

// Action fills in a next step. In its command, each value stays one argument.
func (m *Match) Action(kind diagnosis.ActionKind, text, namespace string) diagnosis.Action {
	sentence, line := diagnosis.SplitStep(text)
	sentence = m.fill(strings.TrimSuffix(sentence, ":"), namespace, clipped)
	if line == "" {
		return diagnosis.NewAction(kind, sentence, nil)
	}
	return diagnosis.NewAction(kind, sentence, phrase.Arguments(m.fill(line, cmp.Or(namespace, "default"), phrase.Arg)))
}

func (m *Match) fill(text, namespace string, escape func(string) string) string {
	known := map[string]string{
		"target": m.Target.String(), "host": m.Target.Name(), "port": m.Target.Port, "namespace": namespace,
	}
	return placeholder.ReplaceAllStringFunc(text, func(whole string) string {
		parts := placeholder.FindStringSubmatch(whole)
		if value := cmp.Or(m.groups[parts[1]], known[parts[1]]); value != "" {
			return escape(value)
		}
		return parts[2]
	})
}
