package document

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/lines"
)

// CheckJSON fails for a value that is past a limit. It allocates no memory.
func CheckJSON(text []byte) error {
	shape := outline(text)
	switch {
	case len(text) > MaxBytes:
		return errTooLarge
	case shape.depth > MaxDepth:
		return errTooDeep
	case shape.values > MaxValues:
		return errTooMany
	}
	return nil
}

// valuesIn is at least how many values start on a line of YAML, counting a key and its value as one.
func valuesIn(line lines.Line) int {
	count := 1
	// The dash or the bracket that a short line may have is its one value.
	if len(line.Text) <= line.Indent()+len("- []") {
		return count
	}
	text := strings.TrimPrefix(line.Text[line.Indent():], "- ")
	for i := range len(text) {
		switch text[i] {
		case ',', '[', '{':
			count++
		case '-', '?':
			if i+1 < len(text) && text[i+1] == ' ' {
				count++
			}
		}
	}
	return count
}

// identity is the kind and name of an object that is refused, and so is never parsed.
type identity struct {
	kind, namespace, name string
	// base is the indentation of its fields, and inner that of the fields in its metadata.
	base, inner         int
	started, inMetadata bool
}

func (id *identity) String() string {
	if id.name == "" {
		return id.kind
	}
	return strings.TrimSpace(id.kind + " " + strings.TrimPrefix(id.namespace+"/"+id.name, "/"))
}

const maxName = 253

// readYAML takes the object's next line.
func (id *identity) readYAML(line lines.Line) {
	indent := line.Indent()
	if line.Continued || line.Blank() || id.started && indent > id.base && !id.inMetadata {
		return
	}
	if !id.started {
		id.started, id.base = true, indent
	}
	key, value := keyOf(line.Trimmed())
	value = strings.Trim(value[:min(len(value), maxName)], `"'`)
	if indent <= id.base {
		if id.inMetadata, id.inner = key == "metadata", 0; key == "kind" {
			id.kind = value
		}
		return
	}
	switch id.inner = cmp.Or(id.inner, indent); {
	case indent != id.inner:
	case key == "name":
		id.name = value
	case key == "namespace":
		id.namespace = value
	}
}

// identityOfJSON looks in the start of a value, and then in its end, since kubectl prints a ConfigMap's data first.
func identityOfJSON(start, end []byte) *identity {
	texts := [][]byte{start}
	for _, key := range []string{`"kind"`, `"metadata"`} {
		if at := bytes.Index(end, []byte(key)); at >= 0 {
			texts = append(texts, append([]byte("{"), end[at:]...))
		}
	}
	find := func(path string) string {
		for _, text := range texts {
			if found := gjson.GetBytes(text, path).Str; found != "" && len(found) <= maxName {
				return found
			}
		}
		return ""
	}
	return &identity{kind: find("kind"), namespace: find("metadata.namespace"), name: find("metadata.name")}
}
