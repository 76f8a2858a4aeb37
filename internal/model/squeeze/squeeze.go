// Package squeeze compresses many short texts that are alike, such as the objects of one kind.
package squeeze

import (
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Dictionaries has a dictionary for each built-in kind. All other kinds share one, since their number is unbounded.
type Dictionaries map[string]*Dictionary

// Of returns the dictionary for an object.
func (d Dictionaries) Of(ref observation.Ref) *Dictionary {
	kind := ""
	if ref.BuiltIn() {
		kind = ref.Kind
	}
	if d[kind] == nil {
		d[kind] = &Dictionary{}
	}
	return d[kind]
}

// dictionaryBytes is enough for a dozen objects of most kinds.
const dictionaryBytes = 16 << 10

// Dictionary compresses a text against the first texts that it was given, since one object alone is too short
// to compress well.
// It is ready to use as a zero value, and is not safe for concurrent use.
type Dictionary struct {
	samples []byte
	ready   *s2.Dict
}

// The first byte of a packed text says how the rest is kept.
const plain, compressed = 0, 1

// Compress appends the packed form of a text.
func (d *Dictionary) Compress(into, text []byte) []byte {
	if d.ready == nil {
		d.samples = append(d.samples, text[:min(len(text), dictionaryBytes/4)]...)
		if len(d.samples) >= dictionaryBytes {
			d.ready, d.samples = s2.MakeDict(d.samples, nil), nil
		}
		return append(append(into, plain), text...)
	}
	into = slices.Grow(append(into, compressed), s2.MaxEncodedLen(len(text)))
	return into[:len(into)+len(d.ready.Encode(into[len(into):cap(into)], text))]
}

// Expand returns the text that the same Dictionary packed, written over the buffer.
func (d *Dictionary) Expand(buffer []byte, packed string) ([]byte, error) {
	if packed[0] == plain {
		return append(buffer[:0], packed[1:]...), nil
	}
	return d.ready.Decode(buffer[:cap(buffer)], []byte(packed[1:]))
}
