package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/rootspan/rootspan/internal/model/lines"
)

// buffer gathers the text of one JSON value, up to MaxBytes.
type buffer struct {
	text   []byte
	line   int
	closer string
	// end holds the last of a text that is too large, in which its name may stand.
	end []byte
}

const keptEnd = 64 << 10

func (b *buffer) add(line lines.Line, text string, endsLine bool) {
	if b.line == 0 {
		b.line = line.Number
	}
	if b.end != nil || len(b.text)+len(text) > MaxBytes {
		if b.end = append(b.end, text...); len(b.end) > 2*keptEnd {
			b.end = append(b.end[:0], b.end[len(b.end)-keptEnd:]...)
		}
		return
	}
	if b.text = append(b.text, text...); endsLine {
		b.text = append(b.text, '\n')
	}
}

func (b *buffer) awaitsValue() bool {
	text := bytes.TrimSpace(b.text)
	return bytes.HasSuffix(text, []byte("[")) || bytes.HasSuffix(text, []byte("},"))
}

// decode reads an object, or as much of it as stands before the damage.
func (b *buffer) decode() (map[string]any, *Damage) {
	if b.end != nil {
		return nil, overLimit(b.line, identityOfJSON(b.text, b.end), errTooLarge)
	}
	b.text = append(b.text, b.closer...)
	if err := CheckJSON(b.text); err != nil {
		return nil, overLimit(b.line, identityOfJSON(b.text, nil), err)
	}
	value, err := parseJSON(b.text)
	if err != nil {
		value, err = parseJSON(withoutTrailingCommas(b.text))
	}
	if err != nil && kyaml.Match(b.text) {
		value, err = new(converter).parse([]lines.Line{{Text: string(b.text)}}, 0)
	}
	if err == nil {
		return value, nil
	}
	syntax, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal(b.text, new(json.RawMessage)))
	if !isSyntax {
		return nil, &Damage{Line: b.line, Reason: "expected an object"}
	}
	good := b.text[:max(0, min(len(b.text), int(syntax.Offset))-1)]
	shape := outline(good)
	value, _ = parseJSON(slices.Concat(good[:shape.comma], shape.closers))
	return value, &Damage{Line: b.line + bytes.Count(good, []byte("\n")), Reason: syntax.Error()}
}

// kyaml matches the start of what `kubectl get -o kyaml` prints: YAML with the brackets of JSON.
var kyaml = regexp.MustCompile(`^\s*\{\s*\w+: `)

// stringOrComma matches strings too, so that the commas inside them are passed over.
var stringOrComma = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|,(\s*[}\]])`)

// withoutTrailingCommas removes the comma that is left when someone cuts out the last field.
func withoutTrailingCommas(text []byte) []byte {
	if len(text) > maxRepairBytes {
		return text
	}
	return stringOrComma.ReplaceAll(text, []byte("$1$2"))
}

// shape is what the brackets and commas of a text show.
type shape struct {
	// comma is the last one outside a string, and closers are the brackets that would close the text there.
	comma         int
	closers       []byte
	depth, values int
}

// outline finds the shape of a text. It stops at the first limit that the text exceeds.
func outline(text []byte) (s shape) {
	var open []byte
	for i := 0; i < len(text) && s.depth <= MaxDepth && s.values <= MaxValues; i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{':
			open, s.values = append(open, '}'), s.values+1
		case '[':
			open, s.values = append(open, ']'), s.values+1
		case '}', ']':
			open = open[:max(0, len(open)-1)]
		case ',':
			s.comma, s.closers, s.values = i, append(s.closers[:0], open...), s.values+1
		}
		s.depth = max(s.depth, len(open))
	}
	slices.Reverse(s.closers)
	return s
}

// parseJSON keeps whole numbers as int64, as the Kubernetes libraries do.
func parseJSON(text []byte) (map[string]any, error) {
	var value map[string]any
	if err := kubejson.Unmarshal(text, &value); err != nil {
		return nil, err
	}
	return value, nil
}
