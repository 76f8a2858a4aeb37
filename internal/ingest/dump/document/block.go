package document

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/model/lines"
)

// blockParser is a shortcut for the YAML that kubectl prints, where nearly every
// line is a key with a short value. It is several times as fast as the library,
// which it leaves each harder field to, and the whole document if in any doubt.
type blockParser struct {
	source []lines.Line
	at     int
	// shift is the width of the dashes already taken off the present line.
	shift   int
	library converter
	failed  bool
}

// parseBlock gives what the library would, or reports that it cannot tell.
func parseBlock(source []lines.Line) (map[string]any, bool) {
	for _, line := range source {
		if line.More || strings.IndexByte(line.Text, '\t') >= 0 {
			return nil, false
		}
	}
	p := &blockParser{source: source}
	indent, _ := p.peek()
	value := p.mapping(max(indent, 0), 0)
	indent, _ = p.peek()
	return value, !p.failed && indent < 0
}

// peek returns the next line that is not blank, or an indent of -1 at the end.
func (p *blockParser) peek() (indent int, text string) {
	for ; p.at < len(p.source); p.at++ {
		line := p.source[p.at].Text
		if text = strings.TrimLeft(line[p.shift:], " "); text != "" {
			return len(line) - len(text), strings.TrimRight(text, " ")
		}
	}
	return -1, ""
}

func (p *blockParser) advance() { p.at, p.shift = p.at+1, 0 }

func (p *blockParser) mapping(indent, depth int) map[string]any {
	fields := map[string]any{}
	for at, text := p.peek(); at == indent && !p.failed; at, text = p.peek() {
		key, value, ok := cutKey(text)
		if !ok || depth >= MaxDepth-1 {
			p.failed = true
			break
		}
		start := p.at
		p.advance()
		next, nextText := p.peek()
		switch {
		case value == "" && next >= indent && strings.HasPrefix(nextText, "- "):
			fields[key] = p.sequence(next, depth+1)
		case value == "" && next > indent:
			fields[key] = p.mapping(next, depth+1)
		default:
			if fields[key], ok = simpleValue(value); !ok || next > indent {
				fields[key] = p.delegate(start, indent, depth)[key]
			}
		}
	}
	return fields
}

func (p *blockParser) sequence(indent, depth int) []any {
	var items []any
	for at, text := p.peek(); at == indent && strings.HasPrefix(text, "- ") && !p.failed; at, text = p.peek() {
		p.shift = indent + len("- ")
		at, text = p.peek()
		if _, _, isField := cutKey(text); isField {
			items = append(items, p.mapping(at, depth+1))
			continue
		}
		item, ok := simpleValue(text)
		p.advance()
		next, _ := p.peek()
		items, p.failed = append(items, item), !ok || next > indent
	}
	return items
}

// delegate has the library read one field, with the lines under it.
func (p *blockParser) delegate(start, indent, depth int) map[string]any {
	for at, _ := p.peek(); at > indent; at, _ = p.peek() {
		p.advance()
	}
	field := append([]lines.Line{{Text: strings.Repeat(" ", indent) + p.source[start].Text[indent:]}}, p.source[start+1:p.at]...)
	value, err := p.library.parse(field, depth)
	p.failed = err != nil || len(value) != 1
	return value
}

// cutKey splits a line whose key needs no quotes.
func cutKey(text string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(text, ": ")
	if !ok {
		key, ok = strings.CutSuffix(text, ":")
	}
	const maxSimpleKey = 512
	return key, strings.TrimLeft(value, " "), ok && len(key) < maxSimpleKey && isPlain(key) && !strings.Contains(key, " ")
}

func isPlain(text string) bool {
	if text == "" || strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") {
		return false
	}
	c := text[0]
	starts := c >= '.' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '-' && len(text) > 1 && text[1] != ' '
	return starts && !strings.Contains(text, ": ") && !strings.Contains(text, " #") && !strings.HasSuffix(text, ":")
}

// simpleValue reads a value that is on one line and has no escapes.
func simpleValue(text string) (any, bool) {
	switch {
	case text == "":
		return nil, true
	case text == "{}":
		return map[string]any{}, true
	case text == "[]":
		return []any{}, true
	case text[0] == '"' || text[0] == '\'':
		inner, closed := strings.CutSuffix(text[1:], text[:1])
		return inner, closed && !strings.Contains(inner, text[:1]) && !strings.Contains(inner, `\`)
	case !isPlain(text):
		return nil, false
	case len(text) > len("false") && text[0] > '9':
		return text, true
	}
	return scalar((&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag(), text), true
}
