package diagnosisprocessor

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

func TestPatternsReachLabelsAnnotationsAndVariables(t *testing.T) {
	const state = `{"state":{"kind":"Deployment","name":"api","labels":{"a":"cust-1"},"annotations":{"b":"cust-2"},
		"template":{"labels":{"c":"cust-3"},"spec":{"containers":[{"name":"app","env":[
			{"name":"TENANT","value":"cust-4"},{"from":{"kind":"Secret","name":"db","key":"cust-5"}}]}]}}}}`
	var seen observation.Observation
	require.NoError(t, json.Unmarshal([]byte(state), &seen))
	redactor, err := redact.New([]string{`cust-\d`})
	require.NoError(t, err)
	redactObservation(redactor, &seen)
	text, err := json.Marshal(seen)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "cust-")
	assert.Contains(t, string(text), "TENANT")
}

// Reflection cannot set an unexported field, so a type that has one needs a case of its own in redactValue.
func TestNoPartOfAnObservationIsOutOfReach(t *testing.T) {
	closed := map[reflect.Type]bool{}
	var walk func(reflect.Type)
	walk = func(of reflect.Type) {
		if kind := of.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
			walk(of.Elem())
		} else if kind == reflect.Struct {
			for field := range of.Fields() {
				if field.IsExported() {
					walk(field.Type)
				} else {
					closed[of] = true
				}
			}
		}
	}
	walk(reflect.TypeFor[observation.Observation]())
	assert.Equal(t, map[reflect.Type]bool{
		reflect.TypeFor[time.Time](): true, reflect.TypeFor[observation.Pairs](): true, reflect.TypeFor[observation.Env](): true,
	}, closed)
}
