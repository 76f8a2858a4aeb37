package store

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// table finds entries by name. They are chained through a field of their own, which takes a quarter of the memory of a
// map.
type table struct {
	// chains has a length that is a power of two. Each has its newest entry first.
	chains []*Entry
	count  int
}

func newTable() table { return table{chains: make([]*Entry, 64)} }

// keyOf leaves out the API group, which a reference may lack.
func keyOf(ref observation.Ref) uint64 {
	return xxhash.Sum64String(ref.Kind)*3 + xxhash.Sum64String(ref.Namespace)*5 + xxhash.Sum64String(ref.Name)
}

func (t *table) chainOf(ref observation.Ref) **Entry {
	return &t.chains[keyOf(ref)&uint64(len(t.chains)-1)]
}

func (t *table) add(e *Entry) {
	if t.count++; t.count > 2*len(t.chains) {
		t.grow()
	}
	t.push(e)
}

func (t *table) push(e *Entry) {
	chain := t.chainOf(e.Ref())
	e.next, *chain = *chain, e
}

func (t *table) grow() {
	all := slices.Collect(t.all)
	t.chains = make([]*Entry, 2*len(t.chains))
	for _, e := range slices.Backward(all) {
		t.push(e)
	}
}

// remove does nothing to an entry that is not in it.
func (t *table) remove(e *Entry) {
	for link := t.chainOf(e.Ref()); *link != nil; link = &(*link).next {
		if *link == e {
			*link, e.next = e.next, nil
			t.count--
			return
		}
	}
}

func (t *table) all(yield func(*Entry) bool) {
	for _, first := range t.chains {
		for e := first; e != nil; e = e.next {
			if !yield(e) {
				return
			}
		}
	}
}
