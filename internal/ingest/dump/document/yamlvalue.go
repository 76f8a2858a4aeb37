package document

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Repairs parse a document again, so their number and its size are bounded.
const (
	maxRepairs     = 8
	maxRepairBytes = 1 << 20
)

// decodeYAML reads a mapping, leaving out the lines that break it.
func decodeYAML(c *chunk) (map[string]any, *Damage) {
	if err := c.excess(); err != nil {
		return nil, overLimit(c.lines[0].Number, c.identity(), err)
	}
	source := undouble(c.lines)
	if lostIndentation(source) {
		return rebuild(source), nil
	}
	value, err := parseYAML(source)
	indentedWithTabs := func(l lines.Line) bool { return strings.Contains(l.Text[:l.Indent()], "\t") }
	if err != nil && slices.ContainsFunc(source, indentedWithTabs) {
		tabbed := source
		// The likeliest width comes last as well, as the one to repair if none will do.
		for _, width := range []int{tabWidth(tabbed), 2, 4, 8, tabWidth(tabbed)} {
			source = untab(tabbed, width)
			if value, err = parseYAML(source); err == nil {
				break
			}
		}
	}
	if err != nil && c.size <= maxRepairBytes {
		if quoted := quoteMasks(source); quoted != nil {
			source = quoted
			value, err = parseYAML(source)
		}
	}
	var damage *Damage
	for repairs := 0; err != nil; repairs++ {
		if limit, over := errors.AsType[limitError](err); over {
			return nil, overLimit(c.lines[0].Number, c.identity(), limit)
		}
		at, reason := locate(source, err, c.size <= maxRepairBytes)
		if damage == nil {
			damage = &Damage{Line: source[at].Number, Reason: reason}
		}
		if repairs == maxRepairs || len(source) == 1 || c.size > maxRepairBytes {
			return nil, damage
		}
		source = without(source, at)
		value, err = parseYAML(source)
	}
	return value, damage
}

var yamlError = regex.New(`^yaml: (?:line (\d+): )?(.*)`)

// locate finds the line to blame. The parser often names the start of the
// enclosing block, so the search is for the longest start that still parses.
func locate(source []lines.Line, err error, search bool) (at int, reason string) {
	reason = err.Error()
	if m := yamlError.FindStringSubmatch(reason); m != nil {
		at, _ = strconv.Atoi(m[1])
		reason = m[2]
	}
	if !search {
		return min(max(at-1, 0), len(source)-1), reason
	}
	good, bad := 0, len(source)
	for bad-good > 1 {
		middle := (good + bad) / 2
		_, prefixErr := parseYAML(source[:middle])
		// A start that ends inside a quoted string is not at fault, unless the whole does too.
		if prefixErr == nil || unfinished(prefixErr) && !unfinished(err) {
			good = middle
		} else {
			bad = middle
		}
	}
	return good, reason
}

func unfinished(err error) bool { return strings.Contains(err.Error(), "unexpected end of stream") }

// without drops a line, and what is nested under it if it opens a block.
func without(source []lines.Line, at int) []lines.Line {
	end := at + 1
	opensBlock := at > 0 && strings.HasSuffix(source[at].Text, ":")
	for opensBlock && end < len(source) && source[end].Indent() > source[at].Indent() {
		end++
	}
	return slices.Concat(source[:at], source[end:])
}

// undouble drops the blank lines of a text in which every other line is blank.
func undouble(source []lines.Line) []lines.Line {
	for i := 1; i < len(source); i++ {
		if !source[i].Blank() && !source[i-1].Blank() {
			return source
		}
	}
	if len(source) < 2 {
		return source
	}
	return slices.DeleteFunc(slices.Clone(source), lines.Line.Blank)
}

// tabWidth is what an editor took a tab for: the narrowest usual width above
// any run of spaces that is left.
func tabWidth(source []lines.Line) int {
	width := 2
	for _, line := range source {
		for width < 8 && strings.Contains(line.Text[:line.Indent()], strings.Repeat(" ", width+1)) {
			width *= 2
		}
		if width < 8 && strings.HasSuffix(line.Text[:line.Indent()], "\t"+strings.Repeat(" ", width)) {
			width *= 2
		}
	}
	return width
}

func untab(source []lines.Line, width int) []lines.Line {
	source = slices.Clone(source)
	for i, line := range source {
		indent := line.Indent()
		source[i].Text = strings.ReplaceAll(line.Text[:indent], "\t", strings.Repeat(" ", width)) + line.Text[indent:]
	}
	return source
}

var errNotMapping = errors.New("expected fields, as in `name: value`")

func parseYAML(source []lines.Line) (map[string]any, error) {
	if value, taken := parseBlock(source); taken {
		return value, nil
	}
	return new(converter).parse(source, 0)
}

func (c *converter) parse(source []lines.Line, depth int) (map[string]any, error) {
	var root yaml.Node
	text := join(source)
	c.size += len(text)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&root)
	if err == nil {
		// A line further left than the first ends the value, and only a second look finds it.
		err = cmp.Or(decoder.Decode(new(yaml.Node)), errNotMapping)
	}
	switch {
	case strings.Contains(err.Error(), "exceeded max depth"):
		return nil, errTooDeep
	case !errors.Is(err, io.EOF):
		return nil, err
	case len(root.Content) == 0:
		return map[string]any{}, nil
	}
	value, isMapping := c.value(root.Content[0], depth).(map[string]any)
	if c.err == nil && !isMapping {
		return nil, errNotMapping
	}
	return value, c.err
}

// converter turns YAML nodes into JSON's types. Unlike the library's converter, it
// leaves times as text and lets a key repeat.
type converter struct {
	inAlias, aliased, size int
	err                    error
}

func (c *converter) value(node *yaml.Node, depth int) any {
	if c.inAlias > 0 {
		c.aliased += 1 + len(node.Value)/64
	}
	switch {
	case c.err != nil:
	case c.aliased > min(MaxAliasNodes, aliasNodesPerByte*c.size):
		c.err = errAliases
	case depth > MaxDepth:
		c.err = errTooDeep
	case node.Kind == yaml.AliasNode:
		c.inAlias++
		defer func() { c.inAlias-- }()
		return c.value(node.Alias, depth+1)
	case node.Kind == yaml.MappingNode:
		return c.mapping(node, depth)
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = c.value(item, depth+1)
		}
		return list
	default:
		return scalar(node.ShortTag(), node.Value)
	}
	return nil
}

func (c *converter) mapping(node *yaml.Node, depth int) map[string]any {
	fields := make(map[string]any, len(node.Content)/2)
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], c.value(node.Content[i+1], depth+1)
		if key.Tag != "!!merge" {
			fields[key.Value] = value
			continue
		}
		sources, several := value.([]any)
		if !several {
			sources = []any{value}
		}
		for _, source := range sources {
			merged, _ := source.(map[string]any)
			for name, inherited := range merged {
				if _, own := fields[name]; !own {
					fields[name] = inherited
				}
			}
		}
	}
	return fields
}

func scalar(tag, text string) any {
	switch tag {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(text, "true")
	case "!!int":
		if number, err := strconv.ParseInt(text, 0, 64); err == nil {
			return number
		}
	case "!!float":
		if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	}
	return text
}
