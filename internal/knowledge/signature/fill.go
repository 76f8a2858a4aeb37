package signature

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// placeholder is {name}, or {name|words to use where it has no value}.
var placeholder = regex.New(`\{([a-z_]+)(?:\|([^{}]*))?\}`)

// Always lists the placeholders that a rule may use without a group of that name.
var Always = []string{"target", "host", "port", "namespace"}

// Object is the placeholder for what a diagnosis is about, which only a next step may use.
const Object = "object"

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
	return diagnosis.NewAction(kind, sentence, phrase.Arguments(m.fillCommand(line, cmp.Or(namespace, "default"))))
}

// ActionOn is Action with {object} as kubectl takes it, unless the pattern has a group of that name.
// Where the input names no object, a command that needs one is left out.
func (m *Match) ActionOn(kind diagnosis.ActionKind, text string, ref observation.Ref) diagnosis.Action {
	if !strings.Contains(text, "{"+Object) || slices.Contains(m.Groups(), Object) {
		return m.Action(kind, text, ref.Namespace)
	}
	if ref.Name == "" || ref.Kind == diagnosis.External || strings.Contains(ref.Name, observation.Nameless) {
		const bare = "{" + Object + "}"
		if sentence, line := diagnosis.SplitStep(text); strings.Contains(line, bare) {
			text = strings.TrimSuffix(sentence, ":")
		}
		return m.Action(kind, strings.ReplaceAll(text, bare, "the object"), ref.Namespace)
	}
	named := *m // a match is shared by all who saw its line
	named.groups = map[string]string{Object: phrase.Resource(ref) + "/" + ref.Name}
	maps.Copy(named.groups, m.groups)
	return named.Action(kind, text, ref.Namespace)
}

// fillCommand steps out of the rule's own quotes around a value that needs quoting, as they would undo it.
func (m *Match) fillCommand(line, namespace string) string {
	var filled strings.Builder
	quote := ""
	for _, one := range placeholder.FindAllString(line, -1) {
		var before string
		before, line, _ = strings.Cut(line, one)
		quote = openQuote(quote, before)
		filled.WriteString(before + m.fill(one, namespace, func(value string) string {
			if quoted := phrase.Arg(value); quoted != value {
				return quote + quoted + quote
			}
			return value
		}))
	}
	return filled.String() + line
}

// openQuote returns the quote that is open after more of a shell's line, or nothing.
func openQuote(quote, more string) string {
	for i := 0; i < len(more); i++ {
		switch c := more[i : i+1]; {
		case c == `\` && quote != "'":
			i++
		case c == quote:
			quote = ""
		case quote == "" && (c == "'" || c == `"`):
			quote = c
		}
	}
	return quote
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
