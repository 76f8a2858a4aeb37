package signature

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// Need is what a text must contain for a pattern to match: a literal, all of
// some needs, or any of them. Checking it costs a hundredth of running the
// pattern. The zero value is met by every text.
type Need struct {
	Literal  string
	All, Any []Need
	// first and last are the marks of the literal's first and last three bytes, if it has three.
	first, last uint16
}

func (n *Need) mark() {
	if len(n.Literal) >= gram {
		n.first, n.last = markOf(n.Literal), markOf(n.Literal[len(n.Literal)-gram:])
	}
	for _, parts := range [][]Need{n.All, n.Any} {
		for i := range parts {
			parts[i].mark()
		}
	}
}

func needIn(re *syntax.Regexp) Need {
	var n Need
	switch re.Op {
	case syntax.OpLiteral:
		return Need{Literal: fold(string(re.Rune))}
	case syntax.OpCapture, syntax.OpPlus:
		return needIn(re.Sub[0])
	case syntax.OpConcat:
		for _, part := range re.Sub {
			if part := needIn(part); !part.isZero() {
				n.All = append(n.All, part)
			}
		}
		if len(n.All) == 1 {
			return n.All[0]
		}
		// The longest literal is the likeliest to be absent.
		slices.SortStableFunc(n.All, func(a, b Need) int { return b.shortest() - a.shortest() })
	case syntax.OpAlternate:
		for _, branch := range re.Sub {
			if n.Any = append(n.Any, needIn(branch)); n.Any[len(n.Any)-1].isZero() {
				return Need{}
			}
		}
	default:
	}
	return n
}

func (n *Need) isZero() bool { return n.Literal == "" && n.All == nil && n.Any == nil }

// shortest is the length of the shortest literal that can decide whether the need is met.
func (n *Need) shortest() int {
	switch {
	case n.All != nil:
		return n.All[0].shortest()
	case n.Any != nil:
		least := slices.MinFunc(n.Any, func(a, b Need) int { return a.shortest() - b.shortest() })
		return least.shortest()
	}
	return len(n.Literal)
}

// fold gives one form to letters that a pattern takes for the same, of which there may be three, as with Σ, σ and ς.
func fold(text string) string { return strings.ToLower(strings.ToUpper(text)) }

const gram, markBits = 3, 13

// haystack is a folded text with a mark for each run of three bytes, which rules out most literals without a search.
type haystack struct {
	text  string
	marks [1 << markBits / 64]uint64
}

func newHaystack(text string) *haystack {
	h := &haystack{text: fold(text)}
	h.marks[0] = 1 // the mark of a literal that is too short for one
	for i := 0; i+gram <= len(h.text); i++ {
		mark := markOf(h.text[i:])
		h.marks[mark/64] |= 1 << (mark % 64)
	}
	return h
}

func markOf(text string) uint16 {
	const spread = 0x9E3779B1
	return uint16((uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16) * spread >> (32 - markBits))
}

func (h *haystack) has(mark uint16) bool { return h.marks[mark/64]>>(mark%64)&1 == 1 }

func (h *haystack) contains(literal string) bool {
	for i := 1; i+gram < len(literal); i++ {
		if !h.has(markOf(literal[i:])) {
			return false
		}
	}
	return strings.Contains(h.text, literal)
}

func (n *Need) metBy(h *haystack) bool {
	if !h.has(n.first) || !h.has(n.last) {
		return false
	}
	for i := range n.All {
		if !n.All[i].metBy(h) {
			return false
		}
	}
	for i := range n.Any {
		if n.Any[i].metBy(h) {
			return true
		}
	}
	return n.Any == nil && h.contains(n.Literal)
}
