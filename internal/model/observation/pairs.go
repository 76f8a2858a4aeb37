package observation

import (
	"maps"
	"slices"

	json "github.com/goccy/go-json"
)

// Pairs holds labels or annotations in the order of their keys. It is one text, which takes a third
// of the memory of a map and can be compared with ==. In JSON it is an object.
type Pairs struct{ packed texts }

// PairsOf packs a map.
func PairsOf(pairs map[string]string) Pairs {
	const usualKeys, usualBytes = 16, 1024
	keys := slices.AppendSeq(make([]string, 0, usualKeys), maps.Keys(pairs))
	slices.Sort(keys)
	packed := make([]byte, 0, usualBytes)
	for _, key := range keys {
		packed = appendTexts(packed, key, pairs[key])
	}
	return Pairs{texts(packed)}
}

// All yields the pairs in the order of their keys.
func (p Pairs) All(yield func(key, value string) bool) {
	for rest := p.packed; rest != ""; {
		if key := rest.next(); !yield(key, rest.next()) {
			return
		}
	}
}

// Lookup returns the value of a key, and whether it has one.
func (p Pairs) Lookup(key string) (string, bool) {
	for other, value := range p.All {
		if other == key {
			return value, true
		}
	}
	return "", false
}

// Get returns the value of a key, or nothing.
func (p Pairs) Get(key string) string {
	value, _ := p.Lookup(key)
	return value
}

// Has reports whether a key is there, even with an empty value.
func (p Pairs) Has(key string) bool {
	_, found := p.Lookup(key)
	return found
}

// Empty reports whether there is no pair.
func (p Pairs) Empty() bool { return p.packed == "" }

// Map returns the pairs as a new map, which is never nil.
func (p Pairs) Map() map[string]string { return maps.Collect(p.All) }

// Hash is equal for equal pairs.
func (p Pairs) Hash() uint64 { return p.packed.hash() }

// MarshalJSON implements json.Marshaler.
func (p Pairs) MarshalJSON() ([]byte, error) {
	out := append(make([]byte, 0, len(p.packed)*5/4+2), '{')
	for key, value := range p.All {
		out = appendQuoted(append(appendQuoted(separated(out), key), ':'), value)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *Pairs) UnmarshalJSON(data []byte) error {
	var pairs map[string]string
	err := json.Unmarshal(data, &pairs)
	*p = PairsOf(pairs)
	return err
}
