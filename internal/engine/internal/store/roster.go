package store

// A roster is a set of entries, each of which knows its place in it. That is a third of the size of a map.
type roster []*Entry

// A place returns the field in which an entry keeps its index in one sort of roster.
type place func(*Entry) *int32

func placeInKind(e *Entry) *int32 { return &e.kindSlot }

func placeOnNode(e *Entry) *int32 { return &e.nodeSlot }

func placeInOwner(e *Entry) *int32 { return &e.ownerSlot }

func (r roster) with(e *Entry, of place) roster {
	*of(e) = int32(len(r))
	if len(r) == cap(r) { // append would double it, and most rosters never grow again
		r = append(make(roster, 0, len(r)+len(r)/4+2), r...)
	}
	return append(r, e)
}

func (r roster) without(e *Entry, of place) roster {
	last := len(r) - 1
	r.move(e, last, of)
	r[last] = nil
	return r[:last]
}

// move swaps an entry with the one at an index.
func (r roster) move(e *Entry, to int, of place) {
	other, from := r[to], *of(e)
	r[from], *of(other) = other, from
	r[to], *of(e) = e, int32(to)
}

// rosters holds a roster for each key, and no empty one.
type rosters map[string]roster

// update adds an entry or, with a negative sign, removes it.
func (r rosters) update(key string, e *Entry, sign int, of place) {
	if sign > 0 {
		r[key] = r[key].with(e, of)
	} else if r[key] = r[key].without(e, of); len(r[key]) == 0 {
		delete(r, key)
	}
}
