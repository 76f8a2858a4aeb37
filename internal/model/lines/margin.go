package lines

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// Margin is what a viewer, a mail program, a diff or a CI system put in front
// of each line of a block: a number, a mark or a label.
type Margin struct {
	form *regex.Regexp
	kind marginKind
	// gap is the white space that parts the margin from text with no indentation.
	gap int

	// misses counts the lines in a row that had no margin.
	misses int
	// These describe the last line that had a margin: its number, the margin's width and the white space after it.
	number, width, space int
}

type marginKind int

const (
	// A mark is punctuation, and a label has words or a time, which a log needs.
	mark marginKind = iota
	label
	// A counter numbers the lines. A web page may put each number on a line of its own.
	counter
	counterAbove
	// A hunk is the margin of a unified diff. Only the new side is read.
	hunk
)

// maxMisses is how many lines with no margin, such as standard error, may interrupt a block.
const maxMisses = 8

var (
	markForm    = regex.New(`^[\s>|│┃+<#/-]+$`)
	counterForm = regex.New(`^[\s>]*\d+\s*[:|│┃.)→-]?$`)
	variable    = regex.New(`\d+|\s+`)
	numberAlone = regex.New(`^\s*(\d+)\s*$`)
	grepNumber  = regex.New(`[:-]?\(\\d\+\)[:-]$`)
	hunkMark    = regex.New(`^[ +\\-]`)
	// wrapped matches the margin with which bat continues a line that is wider than the terminal.
	wrapped = regex.New(`^ +│ `)
)

// MarginLike returns the margin of which example is one instance. Its numbers and padding may vary.
func MarginLike(example string) *Margin {
	example = strings.TrimSpace(example)
	m := &Margin{kind: label, gap: maxPiece}
	switch {
	case markForm.MatchString(example):
		m.kind = mark
	case counterForm.MatchString(example):
		m.kind = counter
	}
	form := variable.ReplaceAllStringFunc(regexp.QuoteMeta(example), func(run string) string {
		if strings.TrimSpace(run) == "" {
			return `\s*`
		}
		return `(\d+)`
	})
	// grep puts colons around the number of a match, and dashes around that of its context.
	form = grepNumber.ReplaceAllStringFunc(form, strings.NewReplacer(":", "[:-]", "-", "[:-]").Replace)
	m.form = regex.New(`^\s*` + form)
	return m
}

// Quotation is the margin of a reply in Markdown or mail.
func Quotation() *Margin { return &Margin{form: quoteMark, gap: 1} }

var quoteMark = regex.New(`^>+`)

// NumbersAbove is the margin of a text in which each line's number stands on a line of its own.
func NumbersAbove() *Margin { return &Margin{form: numberAlone, kind: counterAbove} }

// Hunk is the margin of a unified diff.
func Hunk() *Margin { return &Margin{form: hunkMark, kind: hunk} }

// IsLabel reports whether the margin has words or a time in it, as the lines of a log do too.
func (m *Margin) IsLabel() bool { return m.kind == label }

// Measure reports whether a line has the margin, and learns from it how wide the gap is.
func (m *Margin) Measure(line Line) bool {
	end := len(m.form.FindString(line.Text))
	if end == 0 {
		return false
	}
	if m.width == 0 {
		m.width = end
	}
	// A longer number may have used up some of the gap. strip allows for that.
	if rest := (Line{Text: line.Text[end:]}); !rest.Blank() && (end == m.width || m.kind != counter) {
		m.gap = min(m.gap, rest.Indent())
	}
	return true
}

// Wraps reports whether a line continues the one before it, and so has no margin of its own.
func (m *Margin) Wraps(line Line) bool { return m.kind == counter && wrapped.MatchString(line.Text) }

// treatment says what becomes of a line.
type treatment int

const (
	keep treatment = iota
	drop
	joinToLast
)

func (m *Margin) ended() bool { return m.misses > maxMisses }

func (m *Margin) strip(line *Line) treatment {
	if m.ended() || line.Continued || line.Blank() {
		return keep
	}
	found := m.form.FindStringSubmatch(line.Text)
	if found == nil || !m.follows(found, line.Text) {
		return m.miss(line)
	}
	m.misses = 0
	prefix, rest := found[0], line.Text[len(found[0]):]
	if m.kind == counterAbove || m.kind == hunk && (prefix == "-" || prefix == `\`) {
		return drop
	}
	space := Line{Text: rest}.Indent()
	if m.kind == counter && space < len(rest) {
		// Indentation is even. An odd change where the number gains a digit means that the digit took a space.
		if len(prefix) == m.width+1 && (space-m.space)%2 != 0 && m.gap > 1 {
			m.gap--
		}
		m.width, m.space = len(prefix), space
	}
	cut := len(prefix) + min(space, m.gap)
	if m.kind == label {
		line.Stamp += line.Text[:cut]
	}
	stamp, text := CutStamp(line.Text[cut:])
	line.Stamp, line.Text = line.Stamp+stamp, text
	return keep
}

// follows tells a line number apart from a number with which the line's text starts.
func (m *Margin) follows(found []string, text string) bool {
	if m.kind != counter && m.kind != counterAbove {
		return true
	}
	number, err := strconv.Atoi(found[1])
	rest := Line{Text: text[len(found[0]):]}
	if err != nil || number < m.number && number != 1 || m.gap > 0 && rest.Indent() == 0 && !rest.Blank() {
		return false
	}
	m.number = number
	return true
}

func (m *Margin) miss(line *Line) treatment {
	if m.misses == 0 && m.Wraps(*line) {
		line.Text = line.Text[len(wrapped.FindString(line.Text)):]
		return joinToLast
	}
	// Only numbers and labels are distinctive enough to be looked for again after a line that lacks them.
	if m.misses++; m.kind == mark || m.kind == hunk || strings.HasPrefix(line.Text, fence) {
		m.misses = maxMisses + 1
	}
	return keep
}
