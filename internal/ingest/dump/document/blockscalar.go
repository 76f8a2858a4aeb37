package document

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// scalar reads the value that starts with text on the present line, in a list or
// mapping of that indentation. Where it cannot, it leaves the parser at any line.
func (p *blockParser) scalar(text string, parent int) (value any, read bool) {
	switch {
	case text[0] == '|':
		return p.literal(text[1:], parent)
	case text[0] == '"' || text[0] == '\'':
		value, read = p.quoted(text, parent)
	case text == "{}":
		value, read = map[string]any{}, true
	case text == "[]":
		value, read = []any{}, true
	default:
		return p.plain(text, parent)
	}
	p.seek(p.at + 1)
	return value, read && p.indent <= parent
}

func startsPlain(text string) bool {
	if text == "" {
		return false
	}
	switch text[0] {
	case '-':
		return len(text) > 1 && text[1] != ' ' && !strings.HasPrefix(text, "---")
	case '.':
		return !strings.HasPrefix(text, "...")
	case '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`':
		return false
	}
	return true
}

// staysPlain reports whether a line holds neither a key nor a comment.
func staysPlain(text string) bool {
	if text[0] == '#' || text[len(text)-1] == ':' {
		return false
	}
	return strings.IndexByte(text, ' ') < 0 || !strings.Contains(text, ": ") && !strings.Contains(text, " #")
}

func (p *blockParser) plain(text string, parent int) (any, bool) {
	if !startsPlain(text) || !staysPlain(text) {
		return nil, false
	}
	last := p.at
	if p.seek(last + 1); p.indent <= parent {
		return resolve(text), true
	}
	folded := []byte(text)
	for ; p.indent > parent; p.seek(last + 1) {
		if !staysPlain(p.text) {
			return nil, false
		}
		folded, last = append(fold(folded, p.at-last-1), p.text...), p.at
	}
	return string(folded), true
}

// fold adds what a line break stands for, with so many blank lines after it.
func fold(text []byte, blanks int) []byte {
	if blanks == 0 {
		return append(text, ' ')
	}
	return append(text, strings.Repeat("\n", blanks)...)
}

// resolve gives a plain value its type. The library is slow to tell text from a number, so it is asked only in doubt.
func resolve(text string) any {
	switch text {
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	case "null", "Null", "NULL", "~":
		return nil
	}
	if first := text[0]; first > '9' || first < '+' || first == '/' {
		return text
	}
	digits, dots := 0, 0
	for i := range len(text) {
		switch c := text[i] | 0x20; {
		case c >= '0' && c <= '9':
			digits++
		case c == '.':
			dots++
		case c >= 'a' && c <= 'z' && c != 'e' && (text[0] > '0' || c > 'f' && c != 'o' && c != 'x'):
			return text
		}
	}
	if dots > 1 {
		return text
	}
	if digits == len(text) && text[0] != '0' {
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number
		}
	}
	return scalar((&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag(), text)
}

// quoted reads a quoted value. It leaves the parser on the line of the closing quote.
func (p *blockParser) quoted(text string, parent int) (string, bool) {
	quote, text := text[0], text[1:]
	if end := strings.IndexByte(text, quote); end >= 0 && end == len(text)-1 && strings.IndexByte(text, '\\') < 0 {
		return text[:end], true
	}
	value := make([]byte, 0, 2*len(text))
	for {
		var ending lineEnding
		if value, ending = unquote(value, text, quote); ending == closed || ending == unknown {
			return string(value), ending == closed
		}
		last := p.at
		// The space that was trimmed off the line may be the one that is escaped.
		if p.seek(last + 1); p.indent <= parent || strings.HasSuffix(p.source[last].Text, " ") {
			return "", false
		}
		if blanks := p.at - last - 1; ending == open || blanks > 0 {
			value = fold(value, blanks)
		}
		text = p.text
	}
}

// lineEnding is how a line of a quoted value ends.
type lineEnding int

const (
	open lineEnding = iota
	escapedBreak
	closed
	unknown
)

// unquote adds one line of a quoted value.
func unquote(value []byte, text string, quote byte) ([]byte, lineEnding) {
	for i := 0; i < len(text); i++ {
		switch c, last := text[i], i == len(text)-1; {
		case c == quote && last:
			return value, closed
		case c == quote && (quote == '"' || text[i+1] != quote):
			return value, unknown
		case c == quote:
			value, i = append(value, c), i+1
		case c != '\\' || quote != '"':
			value = append(value, c)
		case last:
			return value, escapedBreak
		case text[i+1] == ' ':
			value, i = append(value, ' '), i+1
		default:
			// These mean in YAML what they do in Go.
			r, _, rest, err := strconv.UnquoteChar(text[i:], quote)
			if err != nil || strings.IndexByte(`abfnrtv"\xuU`, text[i+1]) < 0 {
				return value, unknown
			}
			value, i = utf8.AppendRune(value, r), len(text)-len(rest)-1
		}
	}
	return value, open
}

// literal reads a block scalar. Its header, after the bar, may give the indentation and then the chomping mode.
func (p *blockParser) literal(header string, parent int) (any, bool) {
	first, indent := p.at+1, 0
	if header != "" && header[0] >= '1' && header[0] <= '9' {
		indent, header = parent+int(header[0]-'0'), header[1:]
	} else if first < len(p.source) {
		line := p.source[first].Text
		if indent = spaces(line); indent == len(line) || line[indent] == '\t' {
			return nil, false
		}
	}
	if indent <= parent || header != "" && header != "-" && header != "+" {
		return nil, false
	}
	end, size := first, 0
	for ; end < len(p.source); end++ {
		line := p.source[end].Text
		margin := line[:min(indent, len(line))]
		if spaces(margin) < len(margin) {
			break
		}
		size += len(line) - len(margin) + 1
	}
	var block strings.Builder
	block.Grow(size)
	for i := first; i < end; i++ {
		line := p.source[i].Text
		block.WriteString(line[min(indent, len(line)):])
		block.WriteByte('\n')
	}
	p.seek(end)
	return chomp(block.String(), header), p.indent <= parent
}

func chomp(text, how string) string {
	switch bare := strings.TrimRight(text, "\n"); {
	case how == "+":
		return text
	case how == "-" || bare == "":
		return bare
	default:
		return text[:len(bare)+1]
	}
}
