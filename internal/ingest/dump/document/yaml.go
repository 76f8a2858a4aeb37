package document

import (
	"strings"

	"github.com/rootspan/rootspan/internal/ingest/dump/inorder"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// keyOf returns the key of a line that reads `key:` or `key: value`.
func keyOf(text string) (key, value string) {
	end := strings.IndexByte(text, ':')
	if end <= 0 || end+1 < len(text) && text[end+1] != ' ' && text[end+1] != '\t' {
		return "", ""
	}
	key = strings.Trim(text[:end], `"' `)
	if key == "" || strings.ContainsAny(key, " \t\"{[") {
		return "", ""
	}
	return key, strings.TrimSpace(text[end+1:])
}

func isItem(text string) bool { return text == "-" || strings.HasPrefix(text, "- ") }

// isEllipsis recognises the mark that people leave where they cut something out.
func isEllipsis(text string) bool {
	return len(text) < 12 && strings.Trim(text, ".…[]()<>snip ") == "" &&
		(strings.Contains(text, "...") || strings.Contains(text, "…") || strings.Contains(text, "snip"))
}

// mayEndEllipsis is a quick look at a line's last byte.
func mayEndEllipsis(text string) bool {
	return text != "" && (text[len(text)-1] > '~' || strings.IndexByte(".[]()<>snip \t", text[len(text)-1]) >= 0)
}

func withoutEllipsis(line lines.Line) lines.Line {
	if !line.Continued && mayEndEllipsis(line.Text) && isEllipsis(line.Trimmed()) {
		line.Text = ""
	}
	return line
}

// StartsYAML reports whether a line could be the first of an object or a list.
func StartsYAML(line lines.Line) bool {
	text := line.Trimmed()
	key, value := keyOf(strings.TrimPrefix(text, "- "))
	switch {
	case key == "apiVersion" || key == "kind" || key == "metadata",
		key == "lastTransitionTime" || key == "lastProbeTime" || key == "lastHeartbeatTime":
		return true
	case key == "" || key[0] < 'a' || key[0] > 'z' || isItem(text):
		return false
	}
	return key != "error" && !strings.Contains(value, " ")
}

// yamlReader finds the extent of a document by its indentation.
type yamlReader struct {
	in    *lines.Reader
	stop  func(lines.Line) bool
	taker Taker
	base  int
	head  *chunk
	seen  map[string]bool
}

// ReadYAML reads the document that starts at the next line. It ends before
// the first line that cannot belong to it, or for which stop is true.
func ReadYAML(in *lines.Reader, stop func(lines.Line) bool, taker Taker) {
	first, _ := in.Peek(0)
	y := &yamlReader{in: in, stop: stop, taker: taker, base: first.Indent(), head: newChunk(), seen: map[string]bool{}}
	defer y.head.release()
	if isItem(first.Trimmed()) {
		y.items(map[string]any{})
		taker.Take(Part{Role: ListEnd, Line: first.Number, Value: map[string]any{}})
		return
	}
	isList := false
	for line, ok := in.Peek(0); ok && (len(y.head.lines) == 0 || y.belongs(line)); line, ok = in.Peek(0) {
		in.Next()
		y.head.add(withoutEllipsis(line))
		if line.Indent() != y.base {
			continue
		}
		key, value := keyOf(line.Trimmed())
		y.seen[key] = true
		if key == "items" && value == "" && !y.flat() && isItem(in.PeekText(0).Trimmed()) {
			head, _ := decodeYAML(y.head)
			isList = true
			y.items(head)
		}
	}
	part := Part{Line: first.Number, Size: y.head.size, Source: y.head.lines}
	part.Value, part.Damage = decodeYAML(y.head)
	if isList {
		part.Role = ListEnd
		// kubectl prints the list's kind after its items.
		if part.Damage == nil && y.seen["apiVersion"] && !y.seen["kind"] {
			part.Damage = &Damage{Line: in.Number(), Reason: "the list is cut short"}
		}
	}
	taker.Take(part)
}

// flat reports whether the document has lost its indentation.
func (y *yamlReader) flat() bool {
	seen := y.seen
	flatStatus := seen["conditions"] && (seen["type"] || seen["status"]) || seen["containerStatuses"] && seen["image"]
	return flatStatus ||
		seen["metadata"] && (seen["name"] || seen["labels"] || seen["annotations"] || seen["creationTimestamp"])
}

func (y *yamlReader) belongs(line lines.Line) bool {
	indent := line.Indent()
	if line.Continued || indent > y.base && !y.flat() || line.Blank() {
		return true
	}
	text := line.Trimmed()
	if y.stop(line) || strings.HasPrefix(text, "---") {
		return false
	}
	key, value := keyOf(text)
	switch {
	case indent < y.base:
	case isEllipsis(text) || text[0] == '#' || text[0] == '}' || text[0] == ']' || isItem(text):
		return true
	case y.flat():
		return indent > y.base || key != "" || y.resumes(y.base-1)
	case key == "apiVersion" || key == "kind" || key == "metadata" || key == "type":
		return !y.seen[key] // two documents with no separator
	case y.isMessage(key, value):
	case key != "" && key != "error" && key[0] >= 'a' && key[0] <= 'z':
		// An error chain after the document has the look of a field, but is no YAML.
		return !strings.Contains(value, ": ") || strings.ContainsAny(value[:1], `'"{[&!`)
	}
	return y.resumes(y.base)
}

var (
	// tagged matches words after a bracket or a quote has closed, which is no YAML.
	tagged   = regex.New(`^(?:\[[^\[\]"']*\]|"[^"\\]*"|'[^']*') +[^#\s]`)
	sentence = regex.New(`^[^\s'"{\[&!|>#]\S* +[^#\s]`)
)

// isMessage tells a program's `name: what went wrong` from a field. An object
// with a spec or a status has no words at its top level, and nor has a list.
func (y *yamlReader) isMessage(key, value string) bool {
	if key == "" || key == "message" || key == "description" || key != strings.ToLower(key) {
		return false
	}
	whole := y.seen["items"] || y.seen["metadata"] && (y.seen["spec"] || y.seen["status"])
	return tagged.MatchString(value) || whole && sentence.MatchString(value)
}

// maxForeign is how many lines of other text may interrupt a document.
const maxForeign = 4

// resumes reports whether the document goes on right after a few foreign lines,
// such as a warning on standard error or a line that a terminal wrapped.
func (y *yamlReader) resumes(indent int) bool {
	if !y.seen["apiVersion"] && !y.seen["kind"] && !y.seen["metadata"] {
		return false
	}
	for n := 1; n <= maxForeign; n++ {
		line, _ := y.in.Peek(n)
		if line.Blank() || y.stop(line) {
			return false
		}
		text := line.Trimmed()
		key, _ := keyOf(strings.TrimPrefix(text, "- "))
		if key != "" && key[0] >= 'a' && (line.Indent() > indent || isItem(text)) {
			return true
		}
	}
	return false
}

// items decodes the items of a list on all cores while it reads on.
func (y *yamlReader) items(head map[string]any) {
	indent := y.in.PeekText(0).Indent()
	var decoding inorder.Queue
	defer decoding.Wait()
	item, read := &chunk{}, 0
	flush := func(last bool) {
		if len(item.lines) == 0 {
			return
		}
		var cut *Damage
		if _, more := y.in.Peek(0); last && !more && y.seen["apiVersion"] && !y.seen["kind"] {
			cut = &Damage{Line: y.in.Number(), Reason: "the list is cut short"}
		}
		text, taker := item, y.taker.after(read)
		read += text.size
		decoding.Add(text.size, func() func() {
			part := Part{Role: Item, Line: text.lines[0].Number, Size: text.size, Head: head, Damage: cut}
			taker.decodeItem(&part, text)
			text.release()
			return func() { y.taker.Take(part) }
		})
		item = newChunk()
	}
	for line, ok := y.in.Peek(0); ok; line, ok = y.in.Peek(0) {
		switch at := line.Indent(); {
		case at > indent || line.Continued || line.Blank():
		case at == indent && isItem(line.Trimmed()):
			flush(false)
			line.Text = line.Text[:at] + " " + line.Text[at+1:]
		case !y.interrupts(line, indent):
			flush(true)
			return
		}
		y.in.Next()
		if len(item.lines) > 0 || !line.Blank() {
			item.add(withoutEllipsis(line))
		}
	}
	flush(true)
}

// interrupts reports whether a line that is too far left for an item leaves
// the list open.
func (y *yamlReader) interrupts(line lines.Line, indent int) bool {
	text := line.Trimmed()
	key, _ := keyOf(text)
	isFieldOfList := key == "kind" || key == "metadata" || key == "apiVersion"
	if isFieldOfList || y.stop(line) || strings.HasPrefix(text, "---") {
		return false
	}
	return text[0] == '#' || isEllipsis(text) || y.resumes(indent)
}
