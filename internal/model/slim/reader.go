package slim

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Reader reads the objects of one kind from an API server's JSON. The parts that
// are seldom looked into, which are most of an object, stay as json.RawMessage.
type Reader struct {
	*jsontext.Decoder
	unparsed fields
	// keys holds one copy of each key. That saves allocations, since all objects have the same keys.
	keys map[string]string
	// maps and raw hold the parts of the last object, and are used again for the next.
	maps []tree
	used int
	raw  []byte
}

// fields is a set of paths. A path ends where its value is nil, and has no step for a list.
type fields map[string]fields

// These bound what a Reader holds on to.
const (
	maxKeys      = 1024
	maxSpareMaps = 256
	maxSpareRaw  = 64 << 10
)

// NewReader returns a Reader for objects like the one named.
func NewReader(r io.Reader, kind observation.Ref) *Reader {
	reader := &Reader{
		Decoder: jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
		keys:    map[string]string{},
	}
	if !kind.Is("Pod") && !isEvent(kind) {
		reader.unparsed = fields{"metadata": {"managedFields": {"fieldsV1": nil}}}
	}
	if slices.Equal(templatePath(kind), []string{"spec", "template"}) {
		reader.unparsed["spec"] = fields{"template": nil}
	}
	return reader
}

// Object reads the next value, and returns nil if that is no object. It is valid until the next call.
func (r *Reader) Object() (map[string]any, error) {
	if r.used, r.raw = 0, r.raw[:0]; cap(r.raw) > maxSpareRaw {
		r.raw = nil
	}
	value, err := r.value(r.unparsed)
	object, _ := value.(tree)
	return object, err
}

// Members reads an object, and calls visit to read the value of each key.
func (r *Reader) Members(visit func(key string) error) error {
	opening, err := r.ReadToken()
	if err != nil {
		return err
	}
	if opening.Kind() != '{' {
		return fmt.Errorf("found %s where an object should be", opening.Kind())
	}
	for r.PeekKind() != '}' {
		key, err := r.key()
		if err == nil {
			err = visit(key)
		}
		if err != nil {
			return err
		}
	}
	_, err = r.ReadToken()
	return err
}

// Items reads a list or null, and calls visit to read each item.
func (r *Reader) Items(visit func() error) error {
	opening, err := r.ReadToken()
	if err != nil || opening.Kind() == 'n' {
		return err
	}
	if opening.Kind() != '[' {
		return fmt.Errorf("found %s where a list should be", opening.Kind())
	}
	for r.PeekKind() != ']' {
		if err := visit(); err != nil {
			return err
		}
	}
	_, err = r.ReadToken()
	return err
}

func (r *Reader) key() (string, error) {
	quoted, err := r.ReadValue()
	if key, known := r.keys[string(quoted)]; known || err != nil {
		return key, err
	}
	unquoted, _ := jsontext.AppendUnquote(nil, quoted) // it fails only to say that it replaced invalid UTF-8
	key := string(unquoted)
	if len(r.keys) < maxKeys {
		r.keys[string(quoted)] = key
	}
	return key, nil
}

func (r *Reader) value(unparsed fields) (any, error) {
	switch r.PeekKind() {
	case '{':
		object := r.emptyMap()
		return object, r.Members(func(key string) (err error) {
			if inner, listed := unparsed[key]; !listed || inner != nil || r.PeekKind() != '{' {
				object[key], err = r.value(inner)
				return err
			}
			raw, err := r.ReadValue()
			r.raw = append(r.raw, raw...)
			object[key] = json.RawMessage(slices.Clip(r.raw[len(r.raw)-len(raw):]))
			return err
		})
	case '[':
		list := []any{}
		err := r.Items(func() error {
			item, err := r.value(unparsed)
			list = append(list, item)
			return err
		})
		return list, err
	case '0':
		return r.number()
	}
	token, err := r.ReadToken()
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case 't', 'f':
		return token.Bool(), nil
	}
	return nil, err
}

func (r *Reader) emptyMap() tree {
	const small = 8 // a map that has grown costs more to clear than to make
	switch r.used++; {
	case r.used > maxSpareMaps:
		return tree{}
	case r.used > len(r.maps):
		r.maps = append(r.maps, tree{})
	case len(r.maps[r.used-1]) > small:
		r.maps[r.used-1] = tree{}
	default:
		clear(r.maps[r.used-1])
	}
	return r.maps[r.used-1]
}

// number keeps whole numbers exact, as Kubernetes does.
func (r *Reader) number() (any, error) {
	text, err := r.ReadValue()
	if err != nil {
		return nil, err
	}
	if whole, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return whole, nil
	}
	return strconv.ParseFloat(string(text), 64)
}

// parsed returns a node as a tree, though a Reader may have left it as JSON.
func parsed(node any) tree {
	if raw, unparsed := node.(json.RawMessage); unparsed {
		node = parse(raw)
	}
	object, _ := node.(tree)
	return object
}
