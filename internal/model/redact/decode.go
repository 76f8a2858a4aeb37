package redact

import (
	"sort"
	"strconv"
	"strings"
)

// maxLayers is how many encodings, one inside another, are undone.
const maxLayers = 4

// decoded is a text with one layer of encoding undone: colour codes, or else backslashes, percent signs and entities.
type decoded struct {
	text     string
	edits    []edit
	coloured bool
}

// edit says that source[from:to] became text[start:end].
type edit struct{ from, to, start, end int }

// decode undoes one layer of encoding. The result has no edits if there was nothing to undo.
func decode(text string) decoded {
	if d := rewrite(text, "\x1b[\\", colourCode); len(d.edits) > 0 {
		d.coloured = true
		return d
	}
	return rewrite(text, `\%&`, escape)
}

// rewrite calls read wherever the text has one of the bytes in starts, and replaces what read finds there.
// read gets the rest of the text, and returns a length of 0 for no match.
func rewrite(text, starts string, read func(string) (string, int)) (d decoded) {
	var out []byte
	var next [3]int // where each of starts is next found; IndexByte is far faster than IndexAny
	done := 0
	for at := 0; ; {
		first := len(text)
		for i := range len(starts) {
			if next[i] <= at {
				if next[i] = at + strings.IndexByte(text[at:], starts[i]); next[i] < at {
					next[i] = len(text)
				}
			}
			first = min(first, next[i])
		}
		if first == len(text) {
			break
		}
		replacement, length := read(text[first:])
		if at = first + max(length, 1); length == 0 {
			continue
		}
		if out == nil {
			out = make([]byte, 0, len(text))
		}
		out = append(out, text[done:first]...)
		d.edits = append(d.edits, edit{first, at, len(out), len(out) + len(replacement)})
		out, done = append(out, replacement...), at
	}
	if out != nil {
		d.text = string(append(out, text[done:]...))
	}
	return d
}

// colourCode reads ESC[31m, however ESC is spelt, and the [31m that is left of it in a paste.
func colourCode(text string) (string, int) {
	body := text
	for _, spelling := range [...]string{"\x1b", `\u001b`, `\u001B`, `\x1b`, `\033`, `\e`} {
		body = strings.TrimPrefix(body, spelling)
	}
	escaped := len(text) - len(body)
	if !strings.HasPrefix(body, "[") {
		return "", 0
	}
	end := 1
	for end < len(body) && end < 24 && (isDigit(body[end]) || body[end] == ';') {
		end++
	}
	switch {
	case end == len(body):
	case escaped > 0 && isLower(body[end]|0x20):
		return "", escaped + end + 1
	case body[end] == 'm' && (end == 2 || end == 3 || strings.Contains(body[:end], ";")) &&
		!strings.HasPrefix(body[end+1:], "]"):
		return "", end + 1
	}
	return "", 0
}

var (
	backslashed = map[byte]string{
		'n': "\n", 'r': "\r", 't': "\t", 'e': "\x1b",
		'"': `"`, '\'': "'", '\\': `\`, '/': "/", ':': ":", '=': "=",
	}
	entities = [][2]string{
		{"&quot;", `"`}, {"&#34;", `"`}, {"&apos;", "'"}, {"&#39;", "'"}, {"&#039;", "'"}, {"&#x27;", "'"},
		{"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"},
	}
)

func escape(text string) (string, int) {
	switch {
	case len(text) < 2:
	case text[0] == '%':
		return coded(text, 1, 3, 16)
	case text[0] == '&':
		for _, entity := range entities {
			if strings.HasPrefix(text, entity[0]) {
				return entity[1], len(entity[0])
			}
		}
	case strings.HasPrefix(text, `\''`): // the end of a shell's quote within quotes, '\''
		return "", 3
	case text[1] == 'u':
		return coded(text, 2, 6, 16)
	case text[1] == 'x':
		return coded(text, 2, 4, 16)
	case text[1] == '0':
		return coded(text, 1, 4, 8)
	case backslashed[text[1]] != "":
		return backslashed[text[1]], 2
	}
	return "", 0
}

// coded reads the character whose number is text[start:end].
func coded(text string, start, end, base int) (string, int) {
	if end > len(text) || !isDigit(text[start]) {
		return "", 0
	}
	code, err := strconv.ParseUint(text[start:end], base, 7)
	if err != nil {
		return "", 0
	}
	return string(rune(code)), end
}

// source returns the part of the encoded text that a span of the decoded one came from.
func (d decoded) source(sp span) span {
	start, _ := d.sourceOfByte(sp.start)
	_, end := d.sourceOfByte(sp.end - 1)
	return span{start, end}
}

func (d decoded) sourceOfByte(at int) (start, end int) {
	i := sort.Search(len(d.edits), func(i int) bool { return d.edits[i].start > at }) - 1
	if i < 0 {
		return at, at + 1
	}
	e := d.edits[i]
	if at < e.end {
		return e.from, e.to
	}
	return e.to + at - e.end, e.to + at - e.end + 1
}
