package document

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/rootspan/rootspan/internal/ingest/dump/inorder"
	"github.com/rootspan/rootspan/internal/model/lines"
)

// StartsJSON reports whether the next line could be the first of an object or
// of a list of objects.
func StartsJSON(in *lines.Reader) bool {
	line, _ := in.Peek(0)
	text := line.Trimmed()
	if text == "[" {
		text += in.PeekText(1).Trimmed()
	}
	text = strings.TrimLeft(strings.TrimPrefix(text, "["), " ")
	rest, opens := strings.CutPrefix(text, "{")
	rest = strings.TrimLeft(rest, " \t")
	return opens && (rest == "" || rest[0] == '"')
}

// jsonReader follows brackets and strings, to find where items begin and end.
type jsonReader struct {
	in    *lines.Reader
	taker Taker

	depth             int
	inString, escaped bool

	// own is the document without its items; source is its text until it proves a list.
	own, item buffer
	source    chunk
	head      map[string]any
	// itemDepth is the depth between items, or 0 outside them.
	itemDepth int
	inItem    bool
	decoding  inorder.Queue
	// read counts the bytes of the items so far.
	read int
}

// ReadJSON reads the value that starts at the next line. It ends with the
// value, or before the first line that cannot belong to it.
func ReadJSON(in *lines.Reader, taker Taker) {
	first, _ := in.Peek(0)
	j := &jsonReader{in: in, taker: taker}
	done := false
	for line, ok := first, true; ok && !done; line, ok = in.Peek(0) {
		if j.depth > 0 && !j.belongs(line, first) {
			break
		}
		if j.itemDepth > 0 && !j.inItem && line.Trimmed() == "{" && in.PeekText(1).Indent() > line.Indent() {
			j.indentedItem(line.Indent())
			continue
		}
		in.Next()
		done = j.feed(line)
	}
	if j.inItem {
		j.endItem()
	}
	j.decoding.Wait()
	part := Part{Line: first.Number, Size: len(j.own.text), Source: j.source.lines}
	part.Value, part.Damage = j.own.decode()
	if j.head != nil {
		part.Role = ListEnd
		if !done {
			part.Damage = &Damage{Line: in.Number(), Reason: "the list is cut short"}
		}
	}
	taker.Take(part)
}

func (j *jsonReader) belongs(line, first lines.Line) bool {
	if line.Continued || line.Blank() {
		return true
	}
	text := line.Trimmed()
	if text[0] == '{' && line.Indent() <= first.Indent() {
		// The next record of a stream, unless a list awaits an item here.
		return j.itemDepth > 0 && !j.inItem || first.Trimmed() == "{" && j.current().awaitsValue()
	}
	return strings.IndexByte(`"{}[],`, text[0]) >= 0 || line.Indent() > first.Indent() ||
		strings.Trim(text, "0123456789.-,") == "" && text != "---"
}

func (j *jsonReader) current() *buffer {
	if j.inItem {
		return &j.item
	}
	return &j.own
}

// indentedItem finds the end of an item by its indentation, which still works if a bracket was lost.
func (j *jsonReader) indentedItem(indent int) {
	line, _ := j.in.Next()
	j.item.add(line, line.Text, true)
	for line, ok := j.in.Peek(0); ok; line, ok = j.in.Peek(0) {
		if !line.Continued && line.Indent() <= indent && !line.Blank() {
			if rest, closes := strings.CutPrefix(line.Trimmed(), "}"); closes && line.Indent() == indent {
				j.in.Next()
				j.item.add(line, "}", true)
				if rest != "" && rest != "," {
					line.Text = rest
					j.in.Unread(line)
				}
				break
			}
			if line.Trimmed() == "{" || j.in.PeekText(1).Indent() <= indent {
				break
			}
		}
		j.in.Next()
		j.item.add(line, line.Text, !line.More)
	}
	j.endItem()
}

// feed scans a line, and reports whether the value ended in it.
func (j *jsonReader) feed(line lines.Line) bool {
	text, from := line.Text, 0
	keep := func(end int) {
		if j.inItem || j.itemDepth == 0 {
			j.current().add(line, text[from:end], end == len(text) && !line.More)
		}
		from = end
	}
	for i := range len(text) {
		switch c := text[i]; {
		case j.inString:
			j.inString, j.escaped = c != '"' || j.escaped, c == '\\' && !j.escaped
		case c == '"':
			j.inString = true
		case c == '{' || c == '[':
			if j.depth <= max(1, j.itemDepth) {
				keep(i)
				j.open(line, c)
			}
			j.depth++
		case c == '}' || c == ']':
			j.depth--
			if j.inItem && j.depth == j.itemDepth {
				keep(i + 1)
				j.endItem()
			} else if j.depth < j.itemDepth {
				from, j.itemDepth = i, 0
			}
			if j.depth == 0 {
				keep(i + 1)
				j.finish(line, i+1)
				return true
			}
		}
	}
	keep(len(text))
	if j.head == nil {
		j.source.add(line)
	}
	if !line.More {
		j.inString, j.escaped = false, false
	}
	return false
}

var itemsKey = regexp.MustCompile(`(?:"items"|\sitems)\s*:\s*$`)

func (j *jsonReader) open(line lines.Line, bracket byte) {
	switch {
	case j.itemDepth > 0:
		j.inItem = j.inItem || j.depth == j.itemDepth
	case bracket != '[' || j.head != nil:
	case j.depth == 0:
		j.own.add(line, `{"items":[`, false)
		j.own.closer, j.head, j.itemDepth = "}", map[string]any{}, 1
	case itemsKey.Match(j.own.text[max(0, len(j.own.text)-64):]):
		j.own.add(line, "[", false)
		if j.head, _ = parseJSON(append(bytes.Clone(j.own.text), "]}"...)); j.head == nil {
			j.head = map[string]any{}
		}
		j.itemDepth = 2
	}
}

// finish puts back what follows the value on its last line. A line that goes
// on in another way than with a value is text that only began like JSON.
func (j *jsonReader) finish(line lines.Line, end int) {
	if rest := strings.TrimLeft(line.Text[end:], " ,\t"); strings.HasPrefix(rest, "{") || rest == "" && line.More {
		j.in.Unread(lines.Line{Number: line.Number, Text: rest, More: line.More})
		line.Text, line.More = line.Text[:end], false
	}
	j.source.add(line)
}

func (j *jsonReader) endItem() {
	item, part := j.item, Part{Role: Item, Line: j.item.line, Size: len(j.item.text), Head: j.head}
	taker := j.taker.after(j.read)
	j.read += part.Size
	j.decoding.Add(part.Size, func() func() {
		part.Value, part.Damage = item.decode()
		taker.prepare(&part)
		return func() { j.taker.Take(part) }
	})
	j.item, j.inItem = buffer{text: make([]byte, 0, min(part.Size, usualItem))}, false
}

// usualItem is the most room that is made for an item before it is read.
const usualItem = 16 << 10
