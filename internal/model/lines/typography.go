package lines

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// typography undoes what a chat or a word processor does to quotes and dashes.
// Those within straight quotes belong to a value, and are left alone.
type typography struct {
	// open is the straight quote of a value that spans lines. It may go on for at most left more lines.
	open byte
	left int
}

const (
	curlyDoubles = "“”„‟″"
	curlySingles = "‘’‚‛′"
	// punctuation is how all of these start in UTF-8.
	punctuation   = "\xe2"
	maxValueLines = 64
)

func (t *typography) undo(line Line) string {
	text := line.Text
	// A piece of a long line may start within a string.
	if strings.Contains(text, punctuation) && (!line.Continued && !line.More || !strings.Contains(text, `"`)) {
		text = plainDashes(t.plainQuotes(text))
	}
	t.follow(line.Text)
	return text
}

// follow notes whether the next line is within a value in straight quotes.
func (t *typography) follow(text string) {
	if t.open != 0 {
		if t.left--; t.left == 0 || closes(text, t.open) {
			t.open = 0
		}
	} else if strings.IndexByte(text, '"') < 0 && strings.IndexByte(text, '\'') < 0 {
		return
	} else if value := valueOf(text); startsQuoted(value) && !closes(value, value[0]) {
		t.open, t.left = value[0], maxValueLines
	}
}

func startsQuoted(text string) bool { return len(text) > 1 && (text[0] == '"' || text[0] == '\'') }

func closes(text string, quote byte) bool {
	text = strings.TrimRight(text, ", ")
	return strings.HasSuffix(text, string(quote)) ||
		quote == '"' && strings.HasSuffix(text, "”") && strings.Count(text, "“") == 0
}

// valueOf returns what follows a line's key or list marker.
func valueOf(text string) string {
	text = strings.TrimPrefix(strings.TrimLeft(text, " "), "- ")
	key, value, found := strings.Cut(text, ": ")
	if !found || key == "" {
		return text
	}
	isBare := key[0] != '"' && key[0] != '\''
	closesItsQuote := len(key) > 1 && key[len(key)-1] == key[0]
	if isBare || closesItsQuote {
		return value
	}
	return text
}

// quotation matches a value that only starts with quoted words, which in straight quotes would not be YAML.
var quotation = regex.New(`^(?:[“„][^“”\\]*[“”]|‘[^‘’]*’) +[\pL\d(]`)

func (t *typography) plainQuotes(text string) string {
	value := valueOf(text)
	if t.open == '"' || quotation.MatchString(value) && len(value) < len(strings.TrimLeft(text, " ")) {
		return text
	}
	inSingles := t.open == '\'' || strings.HasPrefix(value, "'")
	var plain strings.Builder
	var opener rune
	escaped, nested := false, false
	for _, r := range text {
		// Retyping may change only one quote of a pair.
		double := r == '"' || strings.ContainsRune(curlyDoubles, r) && (opener != '"' || r == '”' && !nested)
		nested = opener == '"' && (nested || r == '“' || r == '„')
		switch {
		case double && !escaped && opener == 0:
			opener = r
		case double && !escaped:
			opener = 0
		}
		switch escaped = r == '\\' && !escaped; {
		case double:
			r = '"'
		case opener != '"' && !inSingles && strings.ContainsRune(curlySingles, r):
			r = '\''
		}
		plain.WriteRune(r)
	}
	return plain.String()
}

var (
	hyphens    = strings.NewReplacer("\u2010", "-", "\u2011", "-")
	separator  = regex.New(`^(?:—[-–—]?|-[–—]|–[-–]{1,2})$`)
	listMarker = regex.New(`^([\d\s>]*)(?:[–—−]( |$)|[•◦▪]( [a-z]\w*:(?: |$)))`)
	client     = regex.New(`\b(?:kubectl|oc|k|helm|flux) `)
	shortFlag  = regex.New(` [–−]([a-zA-Z]{1,2}|oyaml|ojson|owide)\b`)
	longFlag   = regex.New(` (?:[–—−]|-–|–-)([a-z])`)
)

// plainDashes leaves a container's arguments alone, since a wrong dash there may be the fault.
func plainDashes(text string) string {
	if text = hyphens.Replace(text); !strings.ContainsAny(text, "–—−•◦▪") {
		return text
	}
	if separator.MatchString(text) {
		return "---"
	}
	text = listMarker.ReplaceAllString(text, "$1-$2$3")
	if client.MatchString(text) && !strings.HasPrefix(text, "  ") {
		text = longFlag.ReplaceAllString(shortFlag.ReplaceAllString(text, " -$1"), " --$1")
	}
	return text
}
