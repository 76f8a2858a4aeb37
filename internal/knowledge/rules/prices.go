package rules

import (
	"regexp/syntax"
	"strings"

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// How much work makes one step.
const (
	// bytesPerStep is for text that is built, and scannedPerStep for text that is only read.
	bytesPerStep   = 10
	scannedPerStep = 100
	// matchedPerStep counts the bytes of a text times the size of a pattern.
	matchedPerStep = 40
	// zoneSteps is for a time zone, which is read from disk.
	zoneSteps = 50
)

// prices gives the steps of the functions whose work can far exceed what it took to make their arguments.
var prices = map[string]func(args []ref.Val) int{
	operators.Equals: comparison, operators.NotEquals: comparison,
	operators.In: func(args []ref.Val) int { return listLength(args[1]) * max(1, weight(args[0], scannedPerStep)) },
	"format":     func(args []ref.Val) int { return weight(args[0], bytesPerStep) + weight(args[1], bytesPerStep) },
	"flatten":    func(args []ref.Val) int { return weight(args[0], scannedPerStep) },
	"sort":       func(args []ref.Val) int { return 4 * weight(args[0], scannedPerStep) },
	"distinct":   func(args []ref.Val) int { return listLength(args[0]) * weight(args[0], scannedPerStep) / 2 },
	"indexOf":    search, "lastIndexOf": search,
	"lists.range": func(args []ref.Val) int {
		count, _ := args[0].(types.Int)
		return int(min(count, CostLimit+1))
	},
	"join": func(args []ref.Val) int {
		return weight(args[0], bytesPerStep) + listLength(args[0])*textLength(args[len(args)-1])/bytesPerStep
	},
	"replace": func(args []ref.Val) int {
		count := strings.Count(textOf(args[0]), textOf(args[1]))
		if most, limited := args[len(args)-1].(types.Int); limited && most >= 0 {
			count = int(min(types.Int(count), most))
		}
		return (textLength(args[0]) + count*textLength(args[2])) / bytesPerStep
	},
	overloads.Matches: func(args []ref.Val) int {
		return (textLength(args[0]) + bytesPerStep) * patternSize(textOf(args[1])) / matchedPerStep
	},
}

func comparison(args []ref.Val) int {
	if isScalar(args[0]) || isScalar(args[1]) {
		return min(textLength(args[0]), textLength(args[1])) / scannedPerStep
	}
	// Collections of different sizes are told apart at once.
	if a, sized := args[0].(traits.Sizer); sized {
		if b, sized := args[1].(traits.Sizer); sized && a.Size() != b.Size() {
			return 1
		}
	}
	return weight(args[0], scannedPerStep)
}

func search(args []ref.Val) int {
	return textLength(args[0]) * (1 + textLength(args[1])) / scannedPerStep
}

func isScalar(value ref.Val) bool {
	switch value.(type) {
	case traits.Lister, traits.Mapper, *types.Optional:
		return false
	}
	return true
}

// weight is the steps that it takes to go through all of a value. A list may
// hold another many times over, so the count stops once it is past the limit.
func weight(value ref.Val, bytesInStep int) int {
	steps := 0
	var walk func(ref.Val)
	walk = func(value ref.Val) {
		steps += 1 + textLength(value)/bytesInStep
		if optional, is := value.(*types.Optional); is && optional.HasValue() {
			walk(optional.GetValue())
		}
		all, iterable := value.(traits.Iterable)
		if !iterable {
			return
		}
		fields, isMap := value.(traits.Mapper)
		for items := all.Iterator(); steps <= CostLimit && items.HasNext() == types.True; {
			item := items.Next()
			if isMap {
				steps += textLength(item) / bytesInStep
				item = fields.Get(item)
			}
			walk(item)
		}
	}
	walk(value)
	return steps
}

func textOf(value ref.Val) string {
	text, _ := value.(types.String)
	return string(text)
}

func textLength(value ref.Val) int {
	if data, isBytes := value.(types.Bytes); isBytes {
		return len(data)
	}
	return len(textOf(value))
}

func listLength(value ref.Val) int {
	list, isList := value.(traits.Lister)
	if !isList {
		return 0
	}
	length, _ := list.Size().(types.Int)
	return int(length)
}

// patternSize is about the length of a pattern with its counted repeats written out.
func patternSize(pattern string) int {
	if !strings.Contains(pattern, "{") {
		return len(pattern)
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return len(pattern)
	}
	var size func(*syntax.Regexp) int
	size = func(re *syntax.Regexp) int {
		total := 0
		if re.Op == syntax.OpLiteral {
			total = len(re.Rune)
		}
		for _, sub := range re.Sub {
			total += size(sub)
		}
		return max(total, 1) * max(re.Min, re.Max, 1)
	}
	return max(len(pattern), size(parsed))
}
