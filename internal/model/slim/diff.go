package slim

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// step is one level of a path: a field, or an item of a list.
type step struct {
	field    string
	siblings redact.Siblings
	// index and item are set for a list's item, and label where it has a key: "name=app".
	index int
	item  any
	label string
}

type path []step

func (p path) with(s step) path { return append(p[:len(p):len(p)], s) }

var plainField = regex.New(`^[A-Za-z_][\w-]*$`)

func (p path) String() string {
	var b strings.Builder
	for i, s := range p {
		switch {
		case s.label != "":
			b.WriteString("[" + s.label + "]")
		case s.item != nil:
			b.WriteString("[" + strconv.Itoa(s.index) + "]")
		case !plainField.MatchString(s.field):
			b.WriteString("[" + strconv.Quote(s.field) + "]")
		case i > 0:
			b.WriteString("." + s.field)
		default:
			b.WriteString(s.field)
		}
	}
	return b.String()
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func (p path) pointer() string {
	var b strings.Builder
	for _, s := range p {
		if s.item != nil {
			b.WriteString("/" + strconv.Itoa(s.index))
		} else {
			b.WriteString("/" + pointerEscapes.Replace(s.field))
		}
	}
	return b.String()
}

func (p path) place(purpose redact.Purpose) redact.Place {
	place := redact.Root(purpose)
	for _, s := range p {
		if s.item == nil {
			place = place.Field(s.field, s.siblings)
		}
	}
	return place
}

// difference is a place where two trees differ. A nil side is absent.
type difference struct {
	at        path
	from, to  any
	reordered bool
}

// diff compares trees decoded from JSON, and visits each difference.
func diff(at path, from, to any, visit func(difference)) {
	fromMap, fromIsMap := from.(tree)
	toMap, toIsMap := to.(tree)
	fromList, fromIsList := from.([]any)
	toList, toIsList := to.([]any)
	switch {
	case (fromIsMap || from == nil) && (toIsMap || to == nil):
		keys := tree{}
		maps.Copy(keys, fromMap)
		maps.Copy(keys, toMap)
		diffMaps(at, keys, from, to, visit)
	case reflect.DeepEqual(from, to):
	case fromIsList && toIsList:
		diffLists(at, fromList, toList, visit)
	case len(fromList)+len(toList) > 0 || !fromIsList && !toIsList:
		visit(difference{at: at, from: from, to: to})
	}
}

// diffMaps takes the fields of both maps in all.
func diffMaps(at path, all tree, from, to any, visit func(difference)) {
	keys, siblings := sortedKeys(all), siblingsIn(all).Or(siblingsIn(nested.Map(from)))
	// A path is shown, so it must stop short of a name that is a credential.
	if slices.ContainsFunc(keys, at.place(redact.Shown).Hides) {
		if !reflect.DeepEqual(from, to) {
			visit(difference{at: at, from: from, to: to})
		}
		return
	}
	for _, key := range keys {
		diff(at.with(step{field: key, siblings: siblings}), nested.Map(from)[key], nested.Map(to)[key], visit)
	}
}

// namesItems reports whether a field of a list's items can be shown in a path.
func namesItems(at path, key string, items []any) bool {
	place := at.place(redact.Custom)
	return !slices.ContainsFunc(items, func(item any) bool {
		field, name := place.Field(key, siblingsIn(nested.Map(item))), nested.Text(item, key)
		return field.Secret() || key == "key" && builtInRules.Value(field, name) != name
	})
}

func diffLists(at path, from, to []any, visit func(difference)) {
	if sameItems(from, to) {
		visit(difference{at: at, from: from, to: to, reordered: true})
		return
	}
	for _, key := range []string{"name", "type", "key"} {
		before, uniqueBefore := indexBy(from, key)
		after, uniqueAfter := indexBy(to, key)
		if uniqueBefore && uniqueAfter && namesItems(at, key, slices.Concat(from, to)) {
			diffKeyed(at, key, from, to, before, after, visit)
			return
		}
	}
	if len(from) != len(to) || nested.Map(to[0]) == nil {
		visit(difference{at: at, from: from, to: to})
		return
	}
	for i := range to {
		diff(at.with(step{index: i, item: to[i]}), from[i], to[i], visit)
	}
}

func diffKeyed(at path, key string, from, to []any, before, after map[string]int, visit func(difference)) {
	for i, item := range to {
		here := at.with(step{index: i, item: item, label: key + "=" + nested.Text(item, key)})
		if old, kept := before[nested.Text(item, key)]; kept {
			diff(here, from[old], item, visit)
		} else {
			visit(difference{at: here, to: item})
		}
	}
	for i, item := range from {
		if _, kept := after[nested.Text(item, key)]; !kept {
			removed := step{index: i, item: item, label: key + "=" + nested.Text(item, key)}
			visit(difference{at: at.with(removed), from: item})
		}
	}
}

func indexBy(items []any, key string) (positions map[string]int, unique bool) {
	positions = make(map[string]int, len(items))
	for i, item := range items {
		positions[nested.Text(item, key)] = i
	}
	_, unnamed := positions[""]
	return positions, !unnamed && len(positions) == len(items)
}

func sameItems(a, b []any) bool {
	sorted := func(items []any) [][]byte {
		encoded := make([][]byte, len(items))
		for i, item := range items {
			encoded[i] = encode(item)
		}
		slices.SortFunc(encoded, bytes.Compare)
		return encoded
	}
	return len(a) == len(b) && slices.EqualFunc(sorted(a), sorted(b), bytes.Equal)
}
