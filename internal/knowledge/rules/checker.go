package rules

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/knowledge/causes"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// checker collects the mistakes of one rule.
type checker struct {
	file, rule string
	node       *yaml.Node
	mistakes   Mistakes
	// misshapen lists the fields whose value could not be read, of which one mistake is enough.
	misshapen []string
}

func (c *checker) place() Place { return Place{c.file, c.node.Line} }

func (c *checker) failAt(line int, format string, args ...any) {
	c.mistakes = append(c.mistakes, Mistake{Place{c.file, line}, c.rule, fmt.Sprintf(format, args...)})
}

// failf reports a mistake at a field of the rule, or at its start if it has no such field.
func (c *checker) failf(field, format string, args ...any) {
	if !slices.Contains(c.misshapen, field) {
		c.failAt(c.lineOf(field), format, args...)
	}
}

func (c *checker) lineOf(field string) int {
	for i := 0; c.node.Kind == yaml.MappingNode && i < len(c.node.Content); i += 2 {
		if c.node.Content[i].Value == field {
			return c.node.Content[i].Line
		}
	}
	return c.node.Line
}

func (c *checker) has(field string) bool {
	for pair := range slices.Chunk(c.node.Content, 2) {
		if pair[0].Value == field {
			return true
		}
	}
	return false
}

// decode fills a struct with what fits it, and reports the rest.
func (c *checker) decode(into any) {
	fitting := c.fit("a rule", c.node, reflect.TypeOf(into).Elem())
	if fitting == nil {
		return
	}
	if err := fitting.Decode(into); err != nil {
		c.failf("", "%s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:")), " "))
	}
}

// fit returns a copy of a node without the parts that the type has no place for, or nil if nothing fits.
func (c *checker) fit(field string, node *yaml.Node, target reflect.Type) *yaml.Node {
	node = resolved(node)
	scalar := node.Kind == yaml.ScalarNode
	switch kind := target.Kind(); {
	case target == reflect.TypeFor[yaml.Node](), node.Tag == "!!null":
		return node
	case !strings.HasPrefix(node.ShortTag(), "!!"):
		c.failAt(node.Line, "%s starts with %s, which YAML takes for a tag; put the whole value in quotes", field,
			node.Tag)
	case kind == reflect.Struct && node.Kind == yaml.MappingNode:
		return c.fitFields(node, target)
	case kind == reflect.Map && node.Kind == yaml.MappingNode:
		return node
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		fitting := *node
		fitting.Content = nil
		for _, item := range node.Content {
			if item = c.fit("an item of "+field, item, target.Elem()); item != nil && item.Tag != "!!null" {
				fitting.Content = append(fitting.Content, item)
			}
		}
		return &fitting
	case scalar && node.Decode(reflect.New(target).Interface()) == nil:
		return node
	case scalar:
		c.failAt(node.Line, "%s is %q, where %s is needed", field, phrase.Clip(node.Value, 60), describe(target))
	case kind == reflect.String:
		c.failAt(node.Line, `%s must be text; put it in quotes if it starts with { or [, or holds ": "`, field)
	default:
		c.failAt(node.Line, "%s must be %s", field, describe(target))
	}
	return nil
}

func (c *checker) fitFields(node *yaml.Node, target reflect.Type) *yaml.Node {
	types := map[string]reflect.Type{}
	var names, seen []string
	for _, field := range fieldsOf(target) {
		name := field.Tag.Get("yaml")
		types[name], names = field.Type, append(names, name)
	}
	fitting := *node
	fitting.Content = nil
	for pair := range slices.Chunk(node.Content, 2) {
		key, name := pair[0], pair[0].Value
		var value *yaml.Node
		switch {
		case slices.Contains(seen, name):
			c.failAt(key.Line, "%s is given twice; is a dash missing before the next rule?", name)
		case key.Tag == "!!merge":
			value = c.fit("<<", pair[1], target)
		case types[name] == nil:
			c.failAt(key.Line, "unknown field %q (the closest is %q)", phrase.Clip(name, 60),
				phrase.Closest(phrase.Clip(name, 60), names))
		default:
			seen = append(seen, name)
			if value = c.fit(name, pair[1], types[name]); value == nil {
				c.misshapen = append(c.misshapen, name)
			}
		}
		if value != nil {
			fitting.Content = append(fitting.Content, key, value)
		}
	}
	return &fitting
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// fieldsOf returns the fields of a struct that a file may set.
func fieldsOf(target reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(slices.Collect(target.Fields()), func(field reflect.StructField) bool {
		name := field.Tag.Get("yaml")
		return name == "" || name == "-"
	})
}

func describe(target reflect.Type) string {
	switch kind := target.Kind(); {
	case target == reflect.TypeFor[time.Duration]():
		return "a length of time such as 90s or 10m"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Int:
		return "a whole number without quotes"
	case kind == reflect.Slice:
		return "a list, with a dash before each item"
	case kind == reflect.Map:
		return "a set of keys and values, such as {app: web}"
	case kind == reflect.Struct:
		return "a set of fields, such as " + fieldsOf(target)[0].Tag.Get("yaml") + ": …"
	}
	return "text"
}

func (c *checker) checkCause(cause diagnosis.Cause) {
	switch {
	case cause == "":
		c.failf("cause", "no cause; `rootspan explain` lists them")
	case !causes.Known(cause):
		name := phrase.Clip(string(cause), 60)
		c.failf("cause", "unknown cause %q (the closest is %q; `rootspan explain` lists them)", name,
			phrase.Closest(name, causes.Names()))
	}
}

// checkRunbook admits only web links, since alert managers make a link of it.
func (c *checker) checkRunbook(runbook string) {
	link, err := url.Parse(runbook)
	isWebLink := err == nil && link.Host != "" && (link.Scheme == "https" || link.Scheme == "http") && link.User == nil
	if runbook != "" && !isWebLink {
		c.failf("runbook", "runbook must be a link that starts with https:// or http://, and holds no password")
	}
}

// checkPlaceholders admits an object's name, namespace and kind, and the others given.
func (c *checker) checkPlaceholders(field, text string, others ...string) {
	known := append([]string{"name", "namespace", "kind"}, others...)
	for _, name := range signature.Placeholders(text) {
		if last := len(known) - 1; !slices.Contains(known, name) {
			c.failf(field, "{%s} is not known here; use {%s} or {%s}", name, strings.Join(known[:last], "}, {"),
				known[last])
		}
	}
}

// checkEnum holds a value to the list that the schema gives for that field of a rule.
func checkEnum[Rule any](c *checker, goField, value string) {
	field, _ := reflect.TypeFor[Rule]().FieldByName(goField)
	if name, known := field.Tag.Get("yaml"), strings.Fields(field.Tag.Get("enum")); !slices.Contains(known, value) {
		c.failf(name, "%s is %q; use one of %s", name, phrase.Clip(value, 60), strings.Join(known, ", "))
	}
}
