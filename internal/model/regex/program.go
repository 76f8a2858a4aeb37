package regex

import (
	"math/bits"
	"regexp/syntax"
	"unicode/utf8"
)

// Two classes hold no ASCII character.
const (
	endOfText = iota
	notASCII
)

// program is a compiled pattern, as far as ASCII text can tell.
type program struct {
	instructions []instruction
	sets         []asciiSet
	start        uint32
	// anchored is set if a match must begin at the start of the text, and looksBehind if the byte before
	// a position matters.
	anchored, looksBehind bool
	// No instruction tells the bytes of a class apart. examples holds one byte of each class.
	classes  [256]uint8
	examples []rune
	// seen is scratch space for follow.
	seen []bool
}

// instruction leads to out. Its arg is the other way of an InstAlt, the condition
// of an InstEmptyWidth, or which of the sets an InstRune takes.
type instruction struct {
	op       syntax.InstOp
	out, arg uint32
}

type asciiSet [2]uint64

func (s *asciiSet) add(low, high rune) {
	for half := range rune(len(s)) {
		if from, to := max(low-64*half, 0), min(high-64*half, 63); from <= to {
			s[half] |= ^uint64(0) >> (63 - to + from) << from
		}
	}
}

func (s *asciiSet) has(c rune) bool { return c >= 0 && s[c/64]>>(c%64)&1 == 1 }

// classify splits the characters by each set in turn.
func (p *program) classify() {
	groups := []asciiSet{{^uint64(0), ^uint64(0)}}
	for _, set := range p.sets {
		for i, group := range groups {
			if inside := (asciiSet{group[0] & set[0], group[1] & set[1]}); inside != group && inside != (asciiSet{}) {
				groups = append(groups, asciiSet{group[0] &^ set[0], group[1] &^ set[1]})
				groups[i] = inside
			}
		}
	}
	p.examples = append([]rune{endOfText: -1, notASCII: utf8.RuneSelf}, make([]rune, len(groups))...)
	for c := range p.classes {
		p.classes[c] = notASCII
	}
	for i, group := range groups {
		for half, left := range group {
			for ; left != 0; left &= left - 1 {
				c, class := 64*half+bits.TrailingZeros64(left), notASCII+1+i
				p.classes[c], p.examples[class] = uint8(class), rune(c)
			}
		}
	}
}

// follow goes from the open instructions through all those that take no character. It appends to waiting
// the instructions that c leads to.
func (p *program) follow(open, waiting []uint32, here syntax.EmptyOp, c rune) (_ []uint32, matches bool) {
	seen := p.seen
	clear(seen)
	for len(open) > 0 {
		pc := open[len(open)-1]
		if open = open[:len(open)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch in := &p.instructions[pc]; in.op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstAlt:
			open = append(open, in.out, in.arg)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(in.arg)&^here == 0 {
				open = append(open, in.out)
			}
		default:
			if p.sets[in.arg].has(c) {
				waiting = append(waiting, in.out)
			}
		}
	}
	return waiting, false
}
