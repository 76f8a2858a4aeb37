package diagnosisprocessor

import (
	"encoding/json"
	"reflect"
	"regexp"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// redactObservation applies the processor's own patterns to an observation that
// it has just decoded. It walks by reflection so that no new field is forgotten.
func redactObservation(redactor *redact.Redactor, seen *observation.Observation) {
	redactValue(redactor, reflect.ValueOf(seen))
}

func redactValue(redactor *redact.Redactor, value reflect.Value) {
	switch value.Type() {
	case reflect.TypeFor[observation.Ref](), reflect.TypeFor[observation.CoverageStatus]():
		return // Hiding names would merge objects.
	case reflect.TypeFor[observation.Party]():
		redactValue(redactor, value.FieldByName("Service")) // The rest are names of objects.
		redactValue(redactor, value.FieldByName("IP"))
		return
	case reflect.TypeFor[observation.Examples]():
		redactValue(redactor, value.FieldByName("Error")) // The rest are trace ids, checked on arrival.
		return
	case reflect.TypeFor[observation.Body]():
		value.SetString(redactJSON(redactor, value.String()))
		return
	case reflect.TypeFor[observation.Pairs]():
		pairs, _ := reflect.TypeAssert[observation.Pairs](value)
		plain := pairs.Map()
		redactValue(redactor, reflect.ValueOf(plain))
		value.Set(reflect.ValueOf(observation.PairsOf(plain)))
		return
	case reflect.TypeFor[observation.Env]():
		env, _ := reflect.TypeAssert[observation.Env](value)
		plain := env.List()
		redactValue(redactor, reflect.ValueOf(plain))
		value.Set(reflect.ValueOf(observation.EnvOf(plain...)))
		return
	}
	switch value.Kind() {
	case reflect.String:
		value.SetString(redactor.Text(value.String()))
	case reflect.Pointer:
		if !value.IsNil() {
			redactValue(redactor, value.Elem())
		}
	case reflect.Slice:
		for i := range value.Len() {
			redactValue(redactor, value.Index(i))
		}
	case reflect.Map:
		if texts, ok := reflect.TypeAssert[map[string]string](value); ok {
			for key, text := range texts {
				texts[key] = redactor.Text(text)
			}
		}
	case reflect.Struct:
		for field, part := range value.Fields() {
			if field.IsExported() && field.Name != "UID" {
				redactValue(redactor, part)
			}
		}
	default:
	}
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// redactJSON works string by string, so that no pattern can break the syntax.
func redactJSON(redactor *redact.Redactor, document string) string {
	return jsonString.ReplaceAllStringFunc(document, func(literal string) string {
		var text string
		if json.Unmarshal([]byte(literal), &text) != nil {
			return literal
		}
		hidden := redactor.Text(text)
		if hidden == text {
			return literal
		}
		quoted, err := json.Marshal(hidden)
		if err != nil {
			return `""`
		}
		return string(quoted)
	})
}
