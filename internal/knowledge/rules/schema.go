package rules

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/knowledge/causes"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

type schema = map[string]any

// Schema returns the JSON Schema of a rule file. It is made from the types that read one, so the two cannot drift.
func Schema() ([]byte, error) {
	root := objectSchema(reflect.TypeFor[document](), map[string]schema{
		"version":    {"const": FormatVersion},
		"signatures": schemaOf(reflect.TypeFor[[]signatureRule]()),
		"kinds":      schemaOf(reflect.TypeFor[[]Kind]()),
		"roles":      schemaOf(reflect.TypeFor[[]RoleRule]()),
		"managers":   schemaOf(reflect.TypeFor[[]Manager]()),
	})
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "rootspan rules"
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

func schemaOf(target reflect.Type) schema {
	text := schema{"type": "string"}
	switch target {
	case reflect.TypeFor[time.Duration]():
		return schema{"type": "string", "pattern": `^([0-9.]+(ms|s|m|h))+$`}
	case reflect.TypeFor[diagnosis.Cause]():
		withDetail := `^(` + strings.Join(causes.Names(), "|") + `)\.`
		return schema{"anyOf": []schema{{"enum": causes.Names()}, {"type": "string", "pattern": withDetail}}}
	case reflect.TypeFor[Names]():
		return schema{"anyOf": []schema{text, {"type": "array", "items": text}}}
	case reflect.TypeFor[lineExample](), reflect.TypeFor[roleExample]():
		return schema{"anyOf": []schema{text, objectSchema(target, nil)}}
	case reflect.TypeFor[yaml.Node]():
		return schema{"type": "object"}
	}
	switch target.Kind() {
	case reflect.Struct:
		return objectSchema(target, nil)
	case reflect.Slice:
		return schema{"type": "array", "items": schemaOf(target.Elem())}
	case reflect.Map:
		return schema{"type": "object", "additionalProperties": text}
	case reflect.Bool:
		return schema{"type": "boolean"}
	default:
		return text
	}
}

func objectSchema(target reflect.Type, given map[string]schema) schema {
	properties, required := schema{}, []string{}
	for _, field := range fieldsOf(target) {
		name := field.Tag.Get("yaml")
		property := given[name]
		if property == nil {
			property = schemaOf(field.Type)
		}
		if values := field.Tag.Get("enum"); values != "" {
			property["enum"] = strings.Fields(values)
		}
		if field.Tag.Get("need") != "" {
			required = append(required, name)
		}
		property["description"], properties[name] = field.Tag.Get("doc"), property
	}
	return schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}
