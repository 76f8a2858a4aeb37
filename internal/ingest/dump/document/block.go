package document

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/lines"
)

// blockParser is a shortcut for the YAML that kubectl prints, and is several times as fast as
// the library. It leaves any unusual field to the library, and the whole document if in doubt.
type blockParser struct {
	source []lines.Line
	// at is the next line that is not blank. Text is that line without its spaces
	// and the dash already taken off it, and indent where text starts, or -1 at the end.
	at, indent int
	text       string

	library converter
	failed  bool
}

// parseBlock gives what the library would, or reports that it cannot tell.
func parseBlock(source []lines.Line) (map[string]any, bool) {
	for i := range source {
		if source[i].More {
			return nil, false
		}
	}
	p := &blockParser{source: source}
	p.seek(0)
	value := p.mapping(max(p.indent, 0), 0)
	return value, !p.failed && p.indent < 0
}

// seek goes to the first line from at that is not blank.
func (p *blockParser) seek(at int) {
	for p.at = at; p.at < len(p.source); p.at++ {
		line := p.source[p.at].Text
		if p.indent = spaces(line); p.indent < len(line) {
			for p.text = line[p.indent:]; p.text[len(p.text)-1] == ' '; {
				p.text = p.text[:len(p.text)-1]
			}
			// What a tab means depends on where it stands.
			p.failed = p.failed || strings.IndexByte(p.text, '\t') >= 0
			return
		}
	}
	p.indent, p.text = -1, ""
}

func spaces(text string) int {
	n := 0
	for n < len(text) && text[n] == ' ' {
		n++
	}
	return n
}

func (p *blockParser) atItem() bool { return strings.HasPrefix(p.text, "- ") }

func (p *blockParser) mapping(indent, depth int) map[string]any {
	fields := map[string]any{}
	for p.indent == indent && !p.failed {
		key, rest, ok := cutKey(p.text)
		if !ok || depth >= MaxDepth-1 {
			p.failed = true
			break
		}
		start := p.at
		if rest != "" {
			value, read := p.scalar(rest, indent)
			if !read {
				value = p.delegate(start, indent, depth)[key]
			}
			fields[key] = value
			continue
		}
		p.seek(start + 1)
		switch {
		case p.indent >= indent && p.atItem():
			fields[key] = p.sequence(p.indent, depth+1)
		case p.indent > indent:
			fields[key] = p.mapping(p.indent, depth+1)
		default:
			fields[key] = nil
		}
	}
	return fields
}

func (p *blockParser) sequence(indent, depth int) []any {
	var few [16]any
	items := few[:0]
	for p.indent == indent && p.atItem() && !p.failed {
		dash := 1 + spaces(p.text[1:])
		p.indent, p.text = indent+dash, p.text[dash:]
		if _, _, isField := cutKey(p.text); isField {
			items = append(items, p.mapping(p.indent, depth+1))
			continue
		}
		item, read := p.scalar(p.text, indent)
		items, p.failed = append(items, item), p.failed || !read
	}
	return append(make([]any, 0, len(items)), items...)
}

// delegate has the library read one field, with the lines under it.
func (p *blockParser) delegate(start, indent, depth int) map[string]any {
	for p.seek(start + 1); p.indent > indent; {
		p.seek(p.at + 1)
	}
	first := lines.Line{Text: strings.Repeat(" ", indent) + p.source[start].Text[indent:]}
	value, err := p.library.parse(append([]lines.Line{first}, p.source[start+1:p.at]...), depth)
	p.failed = p.failed || err != nil || len(value) != 1
	return value
}

const maxSimpleKey = 512

// cutKey splits a line whose key has no escapes.
func cutKey(text string) (key, rest string, ok bool) {
	end := 0
	if quote := text[0]; quote == '"' || quote == '\'' {
		end = 2 + strings.IndexByte(text[1:], quote)
		if end == 1 || !endsKey(text, end) {
			return "", "", false
		}
		key = text[1 : end-1]
		ok = !strings.Contains(key, `\`)
	} else {
		for end < len(text) && text[end] != ' ' && !endsKey(text, end) {
			end++
		}
		key = text[:end]
		ok = endsKey(text, end) && startsPlain(key) && key != "<<"
	}
	rest = text[min(end+1, len(text)):]
	return key, rest[spaces(rest):], ok && end < maxSimpleKey
}

func endsKey(text string, at int) bool {
	return at < len(text) && text[at] == ':' && (at+1 == len(text) || text[at+1] == ' ')
}
