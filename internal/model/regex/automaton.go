package regex

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// A step leads to the row of a state, or to one of these.
const (
	unbuilt = iota
	matched
	missed
	undecided
	firstRow
)

// maxBytes bounds the states of one pattern. A text that needs more is left to package regexp.
const maxBytes = 128 << 10

// automaton is a deterministic automaton for ASCII text. Each state is built when a text first reaches it.
type automaton struct {
	program
	// table has a row for each state, with a step for each class. Readers take no lock.
	table atomic.Pointer[[]atomic.Uint32]

	mu sync.Mutex
	// A state holds the previous byte, as far as \b and ^ can tell bytes apart, and the instructions that wait
	// for the next byte.
	states []string
	rows   map[string]uint32
	bytes  int
}

const (
	atStart = 0
	// usualWidth is how many instructions a step follows without an allocation.
	usualWidth = 128
)

func newAutomaton(pattern string) *automaton {
	a := &automaton{program: compile(pattern), rows: map[string]uint32{}}
	a.table.Store(new(make([]atomic.Uint32, firstRow+4*len(a.examples))))
	a.rowOf(string([]byte{atStart}))
	return a
}

func (a *automaton) search(text string) uint32 {
	table, row := *a.table.Load(), uint32(firstRow)
	for i := range len(text) {
		class := uint32(a.classes[text[i]])
		next := table[row+class].Load()
		if next < firstRow {
			if next == unbuilt {
				next = a.build(row, class)
				table = *a.table.Load()
			}
			if next < firstRow {
				return next
			}
		}
		row = next
	}
	if end := table[row+endOfText].Load(); end != unbuilt {
		return end
	}
	return a.build(row, endOfText)
}

func (a *automaton) build(row, class uint32) uint32 {
	a.mu.Lock()
	defer a.mu.Unlock()
	next := a.step(a.states[int(row-firstRow)/len(a.examples)], a.examples[class])
	(*a.table.Load())[row+class].Store(next)
	return next
}

// step works out where a character leads. The end of the text is -1.
func (a *automaton) step(state string, c rune) uint32 {
	if c >= utf8.RuneSelf {
		return undecided
	}
	before := rune(state[0])
	if before == atStart {
		before = -1
	}
	// A match may begin at any byte.
	open := append(make([]uint32, 0, usualWidth), a.start)
	for pc := range slices.Chunk([]byte(state[1:]), 4) {
		open = append(open, binary.LittleEndian.Uint32(pc))
	}
	waiting, matches := a.follow(open, make([]uint32, 0, usualWidth), syntax.EmptyOpContext(before, c), c)
	switch {
	case matches:
		return matched
	case c < 0, len(waiting) == 0 && a.anchored:
		return missed
	}
	next := append(make([]byte, 0, 4*usualWidth), ' ')
	if a.looksBehind && c == '\n' {
		next[0] = '\n'
	} else if a.looksBehind && syntax.IsWordChar(c) {
		next[0] = 'a'
	}
	slices.Sort(waiting)
	for _, pc := range slices.Compact(waiting) {
		next = binary.LittleEndian.AppendUint32(next, pc)
	}
	return a.rowOf(string(next))
}

func (a *automaton) rowOf(state string) uint32 {
	if row, known := a.rows[state]; known {
		return row
	}
	if a.bytes > maxBytes {
		return undecided
	}
	const overhead = 48
	width, table := len(a.examples), *a.table.Load()
	row := firstRow + len(a.states)*width
	if row+width > len(table) {
		// A reader that still has the old table is safe: no step in it leads to a row that it lacks.
		grown := make([]atomic.Uint32, row+width+row/2)
		for i := range table {
			grown[i].Store(table[i].Load())
		}
		a.table.Store(&grown)
	}
	a.states, a.rows[state], a.bytes = append(a.states, state), uint32(row), a.bytes+overhead+len(state)+4*width
	return uint32(row)
}
