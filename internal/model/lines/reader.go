// Package lines reads text as people save it, and gives it back line by line
// as a terminal showed it: UTF-8, with no colour codes, carriage returns,
// byte-order marks or smart quotes, and with any CI timestamp set apart. When
// told to, it also takes off margins, such as line numbers, and finds fences
// within a line.
package lines

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxPiece is the longest Line. A longer line comes in several.
const maxPiece = 256 << 10

// Line is a line of text, or a piece of a very long one.
type Line struct {
	Number int
	// Stamp is what a CI system put in front of Text, with its space.
	Stamp, Text string
	// More says that the next Line continues this one, and Continued that this
	// one continues the last.
	More, Continued bool
}

// Blank reports whether the line holds only white space.
func (l Line) Blank() bool { return !l.More && !l.Continued && l.Indent() == len(l.Text) }

// Indent counts the leading spaces and tabs.
func (l Line) Indent() int {
	i := 0
	for i+4 <= len(l.Text) && l.Text[i:i+4] == "    " {
		i += 4
	}
	for i < len(l.Text) && (l.Text[i] == ' ' || l.Text[i] == '\t') {
		i++
	}
	return i
}

// Trimmed is Text without surrounding white space.
func (l Line) Trimmed() string { return strings.TrimSpace(l.Text) }

// Reader gives lines with lookahead, in bounded memory.
type Reader struct {
	scanner *bufio.Scanner
	// ahead is a window on room, and moves along it as lines are taken.
	ahead, room []Line
	number      int
	// These describe the line that was split off last: more says that it goes on, plain that it is printable ASCII.
	more, plain bool

	margins    []*Margin
	fences     *fences
	aside      aside
	typography typography
	tookBlank  bool
	// Took, if set, is told of each line that is taken.
	Took func(Line)
}

// NewReader reads UTF-8 or UTF-16 text.
func NewReader(in io.Reader) *Reader {
	buffered := bufio.NewReader(in)
	start, _ := buffered.Peek(sniffBytes) // an error comes again with the next read
	in = buffered
	if order, wide := utf16Order(start); wide {
		in = transform.NewReader(in, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
	}
	r := &Reader{scanner: bufio.NewScanner(in)}
	r.scanner.Buffer(nil, 2*maxPiece)
	r.scanner.Split(r.split)
	return r
}

// Peek returns the line that is n after the next one, without taking it.
func (r *Reader) Peek(n int) (Line, bool) {
	if n < len(r.ahead) && n < r.aside.checked && len(r.margins) == 0 {
		return r.ahead[n], true
	}
	for r.aside.foreign != nil && r.aside.checked <= n && r.fill(r.aside.checked) {
		r.setAside()
	}
	if !r.fill(n) {
		return Line{}, false
	}
	return r.ahead[n], true
}

// fill reports whether there is a line n after the next one.
func (r *Reader) fill(n int) bool {
	// Within a margin, a line is whole only once the next proves not to continue it.
	for len(r.ahead) <= n+min(len(r.margins), 1) {
		continued := r.more
		if !r.scanner.Scan() {
			break
		}
		line := Line{Text: r.scanner.Text(), More: r.more, Continued: continued}
		if r.plain {
			line.Text = unframe(line.Text)
			r.typography.follow(line.Text)
		} else {
			line.Text = Clean(line.Text)
			line.Text = r.typography.undo(line)
		}
		if !continued {
			r.number++
			line.Stamp, line.Text = CutStamp(line.Text)
		}
		line.Number = r.number
		if len(r.ahead) == cap(r.ahead) {
			r.makeRoom()
		}
		switch {
		case len(r.margins) > 0:
			r.addWithinMargins(line)
		case r.fences != nil:
			r.ahead = r.fences.split(r.ahead, line)
		default:
			r.ahead = append(r.ahead, line)
		}
	}
	return len(r.ahead) > n
}

// makeRoom moves the lines ahead back to the start of their array, or to a larger one if they would fill half of it.
func (r *Reader) makeRoom() {
	const least = 16
	if cap(r.room) <= 2*len(r.ahead) {
		r.room = make([]Line, 0, max(least, 3*len(r.ahead)))
	}
	r.ahead = append(r.room, r.ahead...)
}

func (r *Reader) addWithinMargins(line Line) {
	parts := append(make([]Line, 0, 4), line)
	if r.fences != nil {
		parts = r.fences.split(parts[:0], line)
	}
	for _, part := range parts {
		r.add(part, r.margins)
	}
	r.margins = slices.DeleteFunc(r.margins, (*Margin).ended)
}

func (r *Reader) add(line Line, margins []*Margin) {
	for _, m := range margins {
		switch treatment, last := m.strip(&line), len(r.ahead)-1; {
		case treatment == drop:
			return
		case treatment == joinToLast && last >= 0 && len(r.ahead[last].Text) < maxPiece:
			r.ahead[last].Text += line.Text
			return
		}
	}
	r.ahead = append(r.ahead, line)
}

// maxMargins is how many margins may stand inside each other.
const maxMargins = 4

// Strip takes a margin off the lines from the next one on, for as long as they
// have it. It does nothing where there are too many margins already.
func (r *Reader) Strip(m *Margin) {
	if len(r.margins) == maxMargins {
		return
	}
	read := r.ahead
	r.ahead = make([]Line, 0, len(read))
	for _, line := range read {
		r.add(line, []*Margin{m})
	}
	if !m.ended() {
		r.margins = append(r.margins, m)
	}
}

// FindFences gives each mark around a block of code a line of its own, as ```, from the next line on.
func (r *Reader) FindFences() {
	read := r.ahead
	r.fences, r.ahead = &fences{}, nil
	for _, line := range read {
		r.ahead = r.fences.split(r.ahead, line)
	}
}

// maxBlanks is how many blank lines PeekText looks across.
const maxBlanks = 4

// PeekText returns the first line that is not blank, from n after the next one on.
func (r *Reader) PeekText(n int) Line {
	for i := n; i <= n+maxBlanks; i++ {
		if line, _ := r.Peek(i); !line.Blank() {
			return line
		}
	}
	return Line{}
}

// Next takes the next line.
func (r *Reader) Next() (Line, bool) {
	line, ok := r.Peek(0)
	switch {
	case len(r.ahead) == 1:
		r.ahead = r.ahead[:0]
	case ok:
		r.ahead = r.ahead[1:]
	}
	r.aside.checked, r.tookBlank = max(r.aside.checked-1, 0), line.Blank()
	if ok && r.Took != nil {
		r.Took(line)
	}
	return line, ok
}

// TookBlank reports whether the line that was taken last is blank.
func (r *Reader) TookBlank() bool { return r.tookBlank }

// Unread puts lines back, to be read next.
func (r *Reader) Unread(lines ...Line) {
	r.ahead = slices.Insert(r.ahead, 0, lines...)
	r.aside.checked += len(lines)
}

// Number is the number of the last line read from the input.
func (r *Reader) Number() int { return r.number }

// Err is the error that ended the input, if it did not simply end.
func (r *Reader) Err() error { return r.scanner.Err() }
