package redact

import (
	"iter"
	"strings"
)

// Siblings is what the other fields of a map say of one of them.
type Siblings struct {
	Kind string
	// Name is the field "name", or else "key".
	Name string
	// Target says what the map's value is for, as the path of a JSON patch does.
	Target string
}

var (
	// namers are the words in the names of fields that say what a value is for: fieldPath, ParameterKey.
	namers = wordSet(`name key k path field pointer json header option param parameter property prop variable var
		env setting attribute attr config id label type target to`)
	// holders end the names of fields that hold that value: newValue, default.
	holders = wordSet("value val v default data content text literal string replacement new old")
)

// SiblingsOf reads the fields of a map. One that holds no text has an empty value.
func SiblingsOf(fields iter.Seq2[string, string]) Siblings {
	var siblings Siblings
	key, hasValue := "", false
	for name, text := range fields {
		switch name {
		case "kind":
			siblings.Kind = text
		case "name":
			siblings.Name = text
		case "key":
			key = text
		case "value":
			hasValue = true
		}
		mayBeTarget := len(text) <= maxHarmless && (hasStem(text) || name == "path") && isNamer(name)
		if mayBeTarget && (name == "path" || targetLevel(text) > suspect) {
			siblings = siblings.Or(Siblings{Target: text})
		}
	}
	if siblings.Name == "" && hasValue {
		siblings.Name = key
	}
	return siblings
}

// Or takes the target of other if that is more likely a credential's. This covers a map whose target has changed.
func (s Siblings) Or(other Siblings) Siblings {
	if other.Target == "" || other.Target == s.Target {
		return s
	}
	// A tie must not depend on the order of the fields.
	own, theirs := targetLevel(s.Target), targetLevel(other.Target)
	if theirs > own || theirs == own && other.Target > s.Target {
		s.Target = other.Target
	}
	return s
}

func isNamer(name string) bool {
	for word := range wordsOf(name) {
		if !namers[word] {
			return false
		}
	}
	return name != ""
}

// describes reports whether the target says what the field of this name holds.
func (s Siblings) describes(name string) bool {
	switch {
	case s.Target == "":
		return false
	case strings.EqualFold(name, "value"):
		return true
	}
	// A chart named external-secrets has values too, so the other fields need a surer name.
	return Place{name: strings.TrimSuffix(name, "s")}.named(holders) && targetLevel(s.Target) >= token
}

func targetLevel(target string) sensitivity {
	p := Place{depth: 2}.follow(target)
	if p.sealed {
		return password
	}
	return max(p.own, p.above)
}

// follow is the place that a JSON pointer, a dotted path or a plain name leads to from p.
func (p Place) follow(target string) Place {
	depth := p.depth
	for step := range strings.FieldsFuncSeq(target, func(r rune) bool { return r == '/' || r == '.' }) {
		if step != "-" && !isNumber(step) {
			p = p.Field(step, Siblings{})
		}
	}
	p.depth, p.own = depth, max(p.own, classify(target))
	// A patch does not say whether it is for a Secret or a ConfigMap.
	p.sealed = p.sealed || strings.HasPrefix(target, "/data/") && !p.named(choiceNames)
	return p
}

// siblingReach bounds how many lines of a YAML map are read on either side of one.
const siblingReach = 16

// fieldsAround yields the fields of the YAML map that a line belongs to.
func fieldsAround(lines []string, at int) iter.Seq2[string, string] {
	indent := indentation(lines[at])
	startsItem := func(i int) bool {
		return indentation(lines[i]) == indent && strings.Contains(lines[i][:indent], "-")
	}
	inside := func(i int) bool { return indentation(lines[i]) >= indent || strings.TrimSpace(lines[i]) == "" }
	first := at
	for first > max(0, at-siblingReach) && !startsItem(first) && inside(first-1) {
		first--
	}
	return func(yield func(string, string) bool) {
		for i := first; i < min(len(lines), at+siblingReach) && inside(i) && (i <= at || !startsItem(i)); i++ {
			if indentation(lines[i]) != indent {
				continue
			}
			end := strings.IndexAny(lines[i], ":=")
			if end <= indent {
				continue
			}
			if !yield(strings.TrimSpace(lines[i][indent:end]), strings.Trim(lines[i][end+1:], edges+`"',`)) {
				return
			}
		}
	}
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }
