package slim

import (
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON is written while a tree is walked. Copying the tree and then encoding the copy would make most of
// the garbage of a first list.

// fewKeys is how many keys are sorted without an allocation.
const fewKeys = 16

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func takeBuffer() *[]byte {
	buffer, _ := buffers.Get().(*[]byte)
	return buffer
}

func appendSortedKeys(keys []string, node tree) []string {
	for key := range node {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

func appendText(into []byte, text string) []byte {
	into, _ = jsontext.AppendQuote(into, text) // it fails only to say that it replaced invalid UTF-8
	return into
}

// appendValue writes null for what JSON cannot hold.
func appendValue(into []byte, value any) []byte {
	switch value := value.(type) {
	case int64:
		return strconv.AppendInt(into, value, 10)
	case bool:
		return strconv.AppendBool(into, value)
	}
	if data := encode(value); data != nil {
		return append(into, data...)
	}
	return append(into, "null"...)
}

// closed ends a list or an object, each of whose members was written with a comma after it.
func closed(into []byte, bracket byte) []byte {
	if into[len(into)-1] == ',' {
		into = into[:len(into)-1]
	}
	return append(into, bracket)
}
