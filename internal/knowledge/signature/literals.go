package signature

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// need is what a text must contain for a pattern to match: a literal, all of
// some needs, or any of them. Checking it costs a hundredth of running the
// pattern. The zero value is met by every text.
type need struct {
	literal  string
	all, any []need
}

func needOf(pattern string) need {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return need{}
	}
	return needIn(parsed)
}

func needIn(re *syntax.Regexp) need {
	var n need
	switch re.Op {
	case syntax.OpLiteral:
		n.literal = fold(string(re.Rune))
	case syntax.OpCapture, syntax.OpPlus:
		return needIn(re.Sub[0])
	case syntax.OpConcat:
		for _, part := range re.Sub {
			n.all = append(n.all, needIn(part))
		}
		// The longest literal is the likeliest to be absent.
		slices.SortStableFunc(n.all, func(a, b need) int { return len(b.literal) - len(a.literal) })
	case syntax.OpAlternate:
		for _, branch := range re.Sub {
			n.any = append(n.any, needIn(branch))
		}
	default:
	}
	return n
}

// fold gives one form to letters that a pattern takes for the same, of which there may be three, as with Σ, σ and ς.
func fold(text string) string { return strings.ToLower(strings.ToUpper(text)) }

// metBy takes a folded text.
func (n *need) metBy(text string) bool {
	for i := range n.all {
		if !n.all[i].metBy(text) {
			return false
		}
	}
	for i := range n.any {
		if n.any[i].metBy(text) {
			return true
		}
	}
	return n.any == nil && strings.Contains(text, n.literal)
}
