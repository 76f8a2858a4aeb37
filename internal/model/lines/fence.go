package lines

import (
	"strings"
	"unicode"

	"github.com/rootspan/rootspan/internal/model/regex"
)

const fence = "```"

// fences puts each mark that opens or closes a block of code on a line of its own,
// since chat programs accept such marks anywhere in a line.
type fences struct {
	// closer ends the open block, and lead is the margin before the mark that opened it.
	closer, lead string
}

var (
	opener = regex.New("(`+|~~~+|\\{code(?::[^}]*)?\\}|\\{noformat\\}|<pre>(?:<code[^>]*>)?|<code>)" +
		`((?i:jsonl?|ya?ml|text|txt|plaintext|console|shell|bash|sh|logs?|diff)(?: |\b|$)|ya?ml)?`)
	// output is how a dump, or the command for one, starts.
	output = regex.New(`^\s*(?:\[?\{(?:\s*"|$)|\[$|---$|` +
		`(?:- )?(?:apiVersion|kind|metadata|status|items):|` +
		`Name: |(?:NAME|NAMESPACE|LAST SEEN)\s+[A-Z]|\$ )`)
	// infoString is what Markdown allows after a fence.
	infoString = regex.New(`^\s*(?:[\w+#.-]*|\{\.[^}]*\}|(?:title|linenums|hl_lines)=.*)\s*$`)
	closers    = map[string]string{"{code": "{code}", "{nofo": "{noformat}", "<pre>": "</pre>", "<code": "</code>"}
)

// maxFenceIndent keeps out the fences in the values of a dump, such as a README in a ConfigMap.
const maxFenceIndent = 3

// split appends a line, or the lines that it stands for.
func (f *fences) split(into []Line, line Line) []Line {
	if f.closer != "" {
		return f.close(into, line)
	}
	if line.Continued || line.Indent() > maxFenceIndent || !mayOpen(line.Text) {
		return append(into, line)
	}
	at := opener.FindStringSubmatchIndex(line.Text)
	if at == nil {
		return append(into, line)
	}
	before, mark, rest := line.Text[:at[0]], line.Text[at[2]:at[3]], line.Text[at[1]:]
	inProse := strings.ContainsFunc(before, unicode.IsLetter)
	isInline := len(mark) < len(fence)
	// A mark surely opens a block at the start of a line. A fence also does after a colon or at the end of a line.
	sure := !isInline && !inProse || mark == fence && (rest == "" || strings.HasSuffix(strings.TrimSpace(before), ":"))
	doubtfulTildes := mark[0] == '~' && (before != "" || len(mark) > len(fence))
	switch {
	case strings.Contains(before, `"`), isInline && (inProse || strings.Contains(rest, mark)):
		return append(into, line)
	case (!sure || doubtfulTildes) && !output.MatchString(rest):
		return append(into, line)
	case inProse:
		into, before = append(into, part(line, before)), ""
	}
	f.closer, f.lead = mark, before
	if closer, named := closers[mark[:min(len(mark), len("{code"))]]; named {
		f.closer = closer
	}
	if strings.HasPrefix(mark, "<pre><code") {
		f.closer = "</code></pre>"
	}
	into = append(into, part(line, f.lead+fence))
	if infoString.MatchString(rest) && !numberAlone.MatchString(rest) {
		return into
	}
	stamp, rest := CutStamp(rest)
	line.Stamp, line.Text = line.Stamp+stamp, f.lead+rest
	return f.close(into, line)
}

func mayOpen(text string) bool {
	text = text[:min(len(text), 200)]
	return strings.IndexByte(text, '`') >= 0 || strings.Contains(text, "~~~") || strings.Contains(text, "{code") ||
		strings.Contains(text, "{noformat") || strings.Contains(text, "<pre>") || strings.Contains(text, "<code>")
}

func (f *fences) close(into []Line, line Line) []Line {
	at := strings.LastIndex(line.Text, f.closer)
	if at < 0 || line.More {
		return append(into, line)
	}
	before, after := strings.TrimRight(line.Text[:at], "`"), strings.TrimSpace(line.Text[at+len(f.closer):])
	alone := strings.Trim(before, " \t>") == "" || counterForm.MatchString(strings.TrimSpace(before))
	switch {
	case alone && len(before) > len(f.lead)+maxFenceIndent, strings.Contains(before, f.closer):
		return append(into, line)
	case alone:
		into = append(into, part(line, before+fence))
	case after != "" && (len(f.closer) < len(fence) || strings.HasSuffix(before, " ") || strings.Contains(after, `"`)):
		return append(into, line)
	default:
		closing := part(line, f.lead+fence)
		line.Text = before
		into = append(into, line, closing)
	}
	if f.closer = ""; !infoString.MatchString(after) {
		into = append(into, part(line, after))
	}
	return into
}

func part(of Line, text string) Line { return Line{Number: of.Number, Stamp: of.Stamp, Text: text} }

// IsFence reports whether a line opens or closes a block of code.
func IsFence(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") ||
		strings.HasPrefix(text, "{code") || text == "{noformat}"
}
