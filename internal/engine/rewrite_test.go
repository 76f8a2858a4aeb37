package engine_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// rewriter copies observations with their texts and times edited. The keys of maps stay.
type rewriter struct {
	// text is given the JSON name of the field, or the key, under which the text stands.
	text  func(field, text string) string
	shift time.Duration
	// salt changes the hashes of pod specs, so that a rewritten spec is not taken for its original.
	salt uint64
}

func (r rewriter) observations(all []observation.Observation) []observation.Observation {
	copied := slices.Clone(all)
	for i := range copied {
		r.edit("", reflect.ValueOf(&copied[i]).Elem())
	}
	return copied
}

// edit changes v in place, after copying whatever it shares with the original.
func (r rewriter) edit(field string, v reflect.Value) {
	if v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		if field == "body" || field == "from" || field == "to" {
			v.SetString(r.json(v.String()))
		} else {
			v.SetString(r.text(field, v.String()))
		}
	case reflect.Uint64:
		v.SetUint(v.Uint() ^ r.salt)
	case reflect.Pointer:
		v.Set(r.edited(field, v.Elem()).Addr())
	case reflect.Interface:
		v.Set(r.edited(field, v.Elem()))
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			r.edit(field, v.Index(i))
		}
	case reflect.Map:
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, r.edited(key.String(), value))
		}
		v.Set(copied)
	case reflect.Struct:
		r.editStruct(v)
	}
}

func (r rewriter) edited(field string, v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	r.edit(field, copied)
	return copied
}

func (r rewriter) editStruct(v reflect.Value) {
	switch s := v.Addr().Interface().(type) {
	case *time.Time:
		// A container that never started is given the Unix epoch as its start.
		if s.Unix() > 0 {
			*s = s.Add(r.shift)
		}
		return
	case *observation.Manager:
		r.edit("time", reflect.ValueOf(&s.Time).Elem())
		return
	case *observation.Pairs:
		plain := s.Map()
		r.edit("", reflect.ValueOf(&plain).Elem())
		*s = observation.PairsOf(plain)
		return
	case *observation.Env:
		plain := s.List()
		r.edit("env", reflect.ValueOf(&plain).Elem())
		*s = observation.EnvOf(plain...)
		return
	case *observation.Container:
		// The first word of a command is the program.
		if command := s.Command; len(command) > 0 && !strings.Contains(command[0], " ") && !strings.HasPrefix(command[0], "-") {
			defer func() { s.Command[0] = command[0] }()
		}
	}
	for i := range v.NumField() {
		field, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ",")
		r.edit(field, v.Field(i))
	}
}

// json edits the strings of a JSON value, or the whole text where it is none.
func (r rewriter) json(text string) string {
	if !json.Valid([]byte(text)) {
		return r.text("", text)
	}
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it is valid
	r.edit("", reflect.ValueOf(&value).Elem())
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded
	return strings.TrimSuffix(out.String(), "\n")
}

// eachText visits the texts that a rewriter would edit.
func eachText(all []observation.Observation, visit func(field, text string)) {
	rewriter{text: func(field, text string) string { visit(field, text); return text }}.observations(all)
}
