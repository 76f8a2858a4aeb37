package regex

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// conditions holds the operators that take no character.
var conditions = map[syntax.Op]syntax.EmptyOp{
	syntax.OpBeginLine: syntax.EmptyBeginLine, syntax.OpEndLine: syntax.EmptyEndLine,
	syntax.OpBeginText: syntax.EmptyBeginText, syntax.OpEndText: syntax.EmptyEndText,
	syntax.OpWordBoundary: syntax.EmptyWordBoundary, syntax.OpNoWordBoundary: syntax.EmptyNoWordBoundary,
}

// compile leaves out groups and the order of choices, which do not decide whether a text
// matches. That takes a fraction of the time of syntax.Compile, and a short run uses a hundred patterns.
func compile(pattern string) program {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		panic(err) // New is for valid patterns
	}
	p := program{instructions: make([]instruction, 0, len(pattern))}
	p.start = p.before(parsed, p.add(syntax.InstMatch, 0, 0))
	first := p.instructions[p.start]
	p.anchored = first.op == syntax.InstEmptyWidth && syntax.EmptyOp(first.arg) == syntax.EmptyBeginText
	p.seen = make([]bool, len(p.instructions))
	if p.looksBehind {
		p.sets = append(p.sets, setOf([]rune("09AZ__az")), setOf([]rune("\n\n")))
	}
	p.classify()
	return p
}

// before adds the instructions that match a part and then go on at next. It returns the first of them.
func (p *program) before(part *syntax.Regexp, next uint32) uint32 {
	switch part.Op {
	case syntax.OpEmptyMatch, syntax.OpCapture, syntax.OpConcat:
		for _, sub := range slices.Backward(part.Sub) {
			next = p.before(sub, next)
		}
		return next
	case syntax.OpLiteral:
		for _, c := range slices.Backward(part.Rune) {
			next = p.take(spellings(c, part.Flags), next)
		}
		return next
	case syntax.OpAlternate:
		first := p.before(part.Sub[0], next)
		for _, sub := range part.Sub[1:] {
			first = p.add(syntax.InstAlt, first, p.before(sub, next))
		}
		return first
	case syntax.OpStar:
		return p.repeat(part.Sub[0], 0, -1, next)
	case syntax.OpPlus:
		return p.repeat(part.Sub[0], 1, -1, next)
	case syntax.OpQuest:
		return p.repeat(part.Sub[0], 0, 1, next)
	case syntax.OpRepeat:
		return p.repeat(part.Sub[0], part.Min, part.Max, next)
	case syntax.OpCharClass, syntax.OpNoMatch:
		return p.take(setOf(part.Rune), next)
	case syntax.OpAnyChar:
		return p.take(setOf([]rune{0, unicode.MaxASCII}), next)
	case syntax.OpAnyCharNotNL:
		return p.take(setOf([]rune{0, '\n' - 1, '\n' + 1, unicode.MaxASCII}), next)
	default:
		p.looksBehind = p.looksBehind || part.Op != syntax.OpBeginText && part.Op != syntax.OpEndText
		return p.add(syntax.InstEmptyWidth, next, uint32(conditions[part.Op]))
	}
}

// repeat is like before, for a part that repeats from least to most times. A negative most means no limit.
func (p *program) repeat(part *syntax.Regexp, least, most int, next uint32) uint32 {
	first := next
	if most < 0 {
		first = p.add(syntax.InstAlt, next, 0)
		again := p.before(part, first)
		p.instructions[first].arg = again
		if least > 0 {
			first, least = again, least-1
		}
	}
	for range most - least {
		first = p.add(syntax.InstAlt, next, p.before(part, first))
	}
	for range least {
		first = p.before(part, first)
	}
	return first
}

func (p *program) add(op syntax.InstOp, out, arg uint32) uint32 {
	p.instructions = append(p.instructions, instruction{op, out, arg})
	return uint32(len(p.instructions) - 1)
}

// take adds an instruction that takes one character of a set.
func (p *program) take(set asciiSet, next uint32) uint32 {
	i := slices.Index(p.sets, set)
	if i < 0 {
		i, p.sets = len(p.sets), append(p.sets, set)
	}
	return p.add(syntax.InstRune, next, uint32(i))
}

// setOf takes pairs of the lowest and the highest character of a range.
func setOf(ranges []rune) (set asciiSet) {
	for pair := range slices.Chunk(ranges, 2) {
		set.add(pair[0], pair[1])
	}
	return set
}

// spellings has the characters that a literal one matches.
func spellings(literal rune, flags syntax.Flags) (set asciiSet) {
	set.add(literal, literal)
	if flags&syntax.FoldCase != 0 {
		for c := unicode.SimpleFold(literal); c != literal; c = unicode.SimpleFold(c) {
			set.add(c, c)
		}
	}
	return set
}
