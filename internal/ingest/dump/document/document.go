// Package document reads one YAML or JSON document out of a stream of lines.
//
// It stops where the document does, so text may stand around it. The items of
// a list are decoded one at a time: a list of any length takes little memory,
// and damage costs only the item that it is in.
package document

import (
	"fmt"
	"strings"
	"sync"

	"github.com/rootspan/rootspan/internal/model/lines"
)

// Limits on one document, or one item of a list. The API server stores no
// object over 1.5 MiB.
const (
	MaxBytes = 16 << 20
	MaxDepth = 200
	// MaxValues bounds memory, since a value of two bytes takes a hundred or more once it is parsed.
	MaxValues = 250_000
	// MaxAliasNodes bounds what YAML aliases may expand to, and aliasNodesPerByte does so for a short text.
	MaxAliasNodes     = 100_000
	aliasNodesPerByte = 20
)

// limitError is damage that no repair can help.
type limitError string

func (e limitError) Error() string { return string(e) }

var (
	errTooLarge = limitError(fmt.Sprintf("one object is over the limit of %d MiB", MaxBytes>>20))
	errTooMany  = limitError(fmt.Sprintf("one object is over the limit of %d values", MaxValues))
	errTooDeep  = limitError(fmt.Sprintf("nesting is over the limit of %d levels", MaxDepth))
	errAliases  = limitError(fmt.Sprintf("YAML aliases expand past the limit of %d values, or %d for each byte",
		MaxAliasNodes, aliasNodesPerByte))
)

// Role says where in a document a Part stands.
type Role int

// The roles. A list gives its Items, then one ListEnd.
const (
	Whole Role = iota
	Item
	ListEnd
)

// Part is a document, or a piece of a list.
type Part struct {
	Role Role
	Line int
	// Size is about how many bytes of text it had.
	Size int
	// Value is what could be read, or nil. For a ListEnd it is the list's own fields.
	Value map[string]any
	// Head is, for an Item, the list's fields that came before its items.
	Head map[string]any
	// Damage is set where some or all of it could not be read.
	Damage *Damage
	// Source is the text of a Whole, for when it proves to be no object. It lasts until Take returns.
	Source []lines.Line
	// SpecKey is set for a pod whose spec Taker.Sibling may be asked about later.
	SpecKey uint64
	// Prepared is for a Taker's Prepare to set.
	Prepared any
}

// Taker gets the parts of a document.
type Taker struct {
	// Prepare, if set, sees each Item of a long list first, on whichever goroutine decoded it.
	Prepare func(*Part)
	// Sibling, if set, returns nil unless it knows a pod with that SpecKey. What it returns
	// is called in place of Prepare, on a pod without the spec, and may still refuse it.
	Sibling func(specKey uint64) func(*Part) bool
	// Take gets every part, in order, on the reader's goroutine.
	Take func(Part)
}

// shortList is how many bytes at the start of a list are not prepared. The reader waits for a list's
// last items, so the work on a short list is better left to the taker's own goroutines.
const shortList = 256 << 10

// after returns the taker for an item that follows the given number of bytes of other items.
func (t Taker) after(bytes int) Taker {
	if bytes < shortList {
		t.Prepare, t.Sibling = nil, nil
	}
	return t
}

func (t Taker) prepare(item *Part) {
	if t.Prepare != nil {
		t.Prepare(item)
	}
}

// Damage is a place that could not be read.
type Damage struct {
	Line   int
	Reason string
	// OverLimit tells a refusal from a syntax error.
	OverLimit bool
}

func overLimit(line int, of *identity, err error) *Damage {
	return &Damage{Line: line, Reason: strings.TrimPrefix(of.String()+": "+err.Error(), ": "), OverLimit: true}
}

// chunk gathers the lines of one part, up to the limits.
type chunk struct {
	lines []lines.Line
	size  int
	// values counts the values in lines[:counted].
	values, counted int
	// refused is set once it is past a limit. It goes on reading, to find a name that comes late.
	refused *identity
}

// spareChunks saves growing a list of lines for each item.
var spareChunks sync.Pool

func newChunk() *chunk {
	if c, spare := spareChunks.Get().(*chunk); spare {
		return c
	}
	return &chunk{}
}

func (c *chunk) release() {
	clear(c.lines)
	*c = chunk{lines: c.lines[:0]}
	spareChunks.Put(c)
}

func (c *chunk) add(line lines.Line) {
	if c.refused != nil {
		c.refused.readYAML(line)
		return
	}
	c.lines, c.size = append(c.lines, line), c.size+len(line.Text)+1
	// A text has no more values than bytes.
	for ; c.size > MaxValues && c.counted < len(c.lines); c.counted++ {
		c.values += valuesIn(c.lines[c.counted])
	}
	if c.excess() != nil {
		c.refused, c.lines = c.identity(), []lines.Line{c.lines[0]}
	}
}

// excess returns the limit that it is past, if any.
func (c *chunk) excess() error {
	switch {
	case c.size > MaxBytes:
		return errTooLarge
	case c.values > MaxValues:
		return errTooMany
	}
	return nil
}

func (c *chunk) identity() *identity {
	if c.refused != nil {
		return c.refused
	}
	id := &identity{}
	for _, line := range c.lines {
		id.readYAML(line)
	}
	return id
}

func join(source []lines.Line) []byte {
	size := 0
	for _, line := range source {
		size += len(line.Text) + 1
	}
	text := make([]byte, 0, size)
	for _, line := range source {
		if text = append(text, line.Text...); !line.More {
			text = append(text, '\n')
		}
	}
	return text
}
