package observation

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json/jsontext"
)

// texts is a list of strings packed into one, each preceded by its length.
// The garbage collector has no pointer to follow in it.
type texts string

func appendTexts(into []byte, all ...string) []byte {
	for _, text := range all {
		into = append(binary.AppendUvarint(into, uint64(len(text))), text...)
	}
	return into
}

// next takes the first text off the list.
func (t *texts) next() string {
	list := *t
	length, start := uint64(list[0]), 1
	if length >= 0x80 {
		length, start = binary.Uvarint([]byte(list[:min(len(list), binary.MaxVarintLen64)]))
	}
	end := start + int(length)
	*t = list[end:]
	return string(list[start:end])
}

func (t texts) hash() uint64 { return xxhash.Sum64String(string(t)) }

func appendQuoted(into []byte, text string) []byte {
	into, _ = jsontext.AppendQuote(into, text) // It replaces invalid UTF-8, which is all that it can complain of.
	return into
}

// separated adds the comma that comes before each member of an object or list but the first.
func separated(open []byte) []byte {
	if last := open[len(open)-1]; last == '{' || last == '[' {
		return open
	}
	return append(open, ',')
}
