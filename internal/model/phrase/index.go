package phrase

import (
	"index/suffixarray"
	"slices"
)

// Index finds things with names like a given word, without comparing the word with every name.
// Every result is in the order in which the things were given.
type Index[T any] struct {
	things []T
	// places maps each name to the positions of the things that have it.
	places map[string][]int
	// names holds each name once, and starts holds the offset of each in text.
	names  []string
	starts []int
	text   *suffixarray.Index
}

// NewIndex indexes things by their names. It leaves out those with none.
func NewIndex[T any](things []T, nameOf func(T) string) *Index[T] {
	x := &Index[T]{things: things, places: map[string][]int{}}
	var text []byte
	for i, thing := range things {
		name := nameOf(thing)
		if name == "" {
			continue
		}
		if x.places[name] == nil {
			x.names = append(x.names, name)
			x.starts = append(x.starts, len(text))
			text = append(append(text, name...), 0)
		}
		x.places[name] = append(x.places[name], i)
	}
	x.text = suffixarray.New(text)
	return x
}

// Named returns the things of that very name.
func (x *Index[T]) Named(word string) []T { return x.thingsOf([]string{word}) }

// Containing returns the things whose name has the word in it.
func (x *Index[T]) Containing(word string) []T { return x.thingsOf(x.containing(nil, word)) }

// PartsOf returns the things whose name is in the word.
func (x *Index[T]) PartsOf(word string) []T {
	const longestName = 253
	var names []string
	for from := range len(word) {
		for to := from + 1; to <= min(len(word), from+longestName); to++ {
			if x.places[word[from:to]] != nil {
				names = append(names, word[from:to])
			}
		}
	}
	return x.thingsOf(names)
}

// Near returns the things whose name is at most so many edits from the word.
func (x *Index[T]) Near(word string, edits int) []T {
	// An edit spoils at most one piece of the word, so a near name contains one of the pieces whole.
	var names []string
	for i, pieces := 0, edits+1; i < pieces; i++ {
		names = x.containing(names, word[i*len(word)/pieces:(i+1)*len(word)/pieces])
	}
	return x.thingsOf(slices.DeleteFunc(names, func(name string) bool { return !Within(name, word, edits) }))
}

func (x *Index[T]) containing(names []string, word string) []string {
	if word == "" {
		return append(names, x.names...)
	}
	for _, offset := range x.text.Lookup([]byte(word), -1) {
		next, _ := slices.BinarySearch(x.starts, offset+1)
		if offset+len(word) <= x.starts[next-1]+len(x.names[next-1]) {
			names = append(names, x.names[next-1])
		}
	}
	return names
}

func (x *Index[T]) thingsOf(names []string) []T {
	slices.Sort(names)
	var places []int
	for _, name := range slices.Compact(names) {
		places = append(places, x.places[name]...)
	}
	slices.Sort(places)
	things := make([]T, len(places))
	for i, place := range places {
		things[i] = x.things[place]
	}
	return things
}

// Within reports whether Distance is at most edits. It is quick where they are few.
func Within(a, b string, edits int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	const few = 3
	switch {
	case max(len(a)-len(b), len(b)-len(a)) > edits:
		return false
	case a == "" || b == "":
		return true
	case edits > few:
		return Distance(a, b) <= edits
	}
	return edits > 0 && (Within(a[1:], b[1:], edits-1) || Within(a[1:], b, edits-1) || Within(a, b[1:], edits-1))
}
