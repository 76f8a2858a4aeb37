package slim

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// assign fills a zero value from a tree, as encoding and decoding JSON would, at a fifth of the cost.
// It gives up on anything unusual, such as a field of the wrong type, and may then have set a part.
func assign(into reflect.Value, node any) bool {
	if node == nil {
		return true
	}
	kind := into.Kind()
	switch kind {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return assign(into.Elem(), node)
	case reflect.Struct:
		return assignStruct(into, node)
	default:
	}
	switch node := node.(type) {
	case string:
		if kind == reflect.String && utf8.ValidString(node) {
			into.SetString(node)
			return true
		}
	case bool:
		if kind == reflect.Bool {
			into.SetBool(node)
			return true
		}
	case int64:
		if into.CanInt() && !into.OverflowInt(node) {
			into.SetInt(node)
			return true
		}
	case []any:
		return kind == reflect.Slice && node != nil && assignSlice(into, node)
	case tree:
		return kind == reflect.Map && node != nil && assignMap(into, node)
	}
	return false
}

func assignSlice(into reflect.Value, items []any) bool {
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if !assign(into.Index(i), item) {
			return false
		}
	}
	return true
}

func assignMap(into reflect.Value, pairs tree) bool {
	into.Set(reflect.MakeMapWithSize(into.Type(), len(pairs)))
	key, value := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
	for name, node := range pairs {
		if value.SetZero(); key.Kind() != reflect.String || !utf8.ValidString(name) || !assign(value, node) {
			return false
		}
		key.SetString(name)
		into.SetMapIndex(key, value)
	}
	return true
}

func assignStruct(into reflect.Value, node any) bool {
	if at, ok := reflect.TypeAssert[*metav1.Time](into.Addr()); ok {
		text, _ := node.(string)
		parsed, err := time.Parse(time.RFC3339, text)
		at.Time = parsed.Local()
		return err == nil
	}
	if own, ok := reflect.TypeAssert[json.Unmarshaler](into.Addr()); ok {
		text := encode(node)
		return text != nil && own.UnmarshalJSON(text) == nil
	}
	pairs, _ := node.(tree)
	fields := fieldsOf(into.Type())
	for name, node := range pairs {
		if index, known := fields[name]; known {
			if !assign(into.FieldByIndex(index), node) {
				return false
			}
			continue
		}
		// JSON takes a field's name in any letter case.
		for other := range fields {
			if strings.EqualFold(name, other) {
				return false
			}
		}
	}
	return pairs != nil
}

// structs has the fields of each type by their names in JSON.
var structs sync.Map

func fieldsOf(of reflect.Type) map[string][]int {
	cached, _ := structs.Load(of)
	if fields, known := cached.(map[string][]int); known {
		return fields
	}
	fields := map[string][]int{}
	for field := range of.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			fields[name] = field.Index
		} else if field.Anonymous {
			for name, index := range fieldsOf(field.Type) {
				fields[name] = append([]int{field.Index[0]}, index...)
			}
		}
	}
	structs.Store(of, fields)
	return fields
}
