package redact

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// JSON screens each value of a JSON document, and leaves its layout.
func (r *Redactor) JSON(p Place, document string) string {
	var out strings.Builder
	done := 0
	root := gjson.Parse(document)
	root.Index = len(document) - len(strings.TrimLeft(document, edges))
	r.walk(p, root, func(node gjson.Result, screened string) {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(screened) // a string always encodes
		out.WriteString(document[done:node.Index] + strings.TrimSuffix(quoted.String(), "\n"))
		done = node.Index + len(node.Raw)
	})
	return out.String() + document[done:]
}

// SiblingsIn reads a JSON object.
func SiblingsIn(node gjson.Result) Siblings {
	return SiblingsOf(func(yield func(string, string) bool) {
		node.ForEach(func(name, value gjson.Result) bool { return yield(name.Str, value.Str) })
	})
}

func (r *Redactor) walk(p Place, node gjson.Result, replace func(gjson.Result, string)) {
	switch {
	case p.depth > 2*maxNesting:
		replace(node, Mark(node.Raw))
	case node.IsObject():
		siblings := SiblingsIn(node)
		node.ForEach(func(name, value gjson.Result) bool {
			if p.Hides(name.Str) {
				replace(name, Mark(name.Str))
			}
			r.walk(p.Field(name.Str, siblings), value, replace)
			return true
		})
	case node.IsArray():
		p.depth++
		items := r.Items(p)
		node.ForEach(func(_, item gjson.Result) bool {
			switch {
			case item.Type == gjson.String:
				if screened := items.Next(item.Str); screened != item.Str {
					replace(item, screened)
				}
			case item.Type != gjson.Number:
				r.walk(p, item, replace)
			case items.HidesNumber(item.Raw):
				replace(item, p.hide(item.Raw))
			}
			return true
		})
	case node.Type == gjson.String:
		if screened := r.Value(p, node.Str); screened != node.Str {
			replace(node, screened)
		}
	case node.Type == gjson.Number && p.Secret():
		replace(node, p.hide(node.Raw))
	}
}
