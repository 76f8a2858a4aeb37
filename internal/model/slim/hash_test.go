package slim

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// A field that the hash forgets would make updates of it go unseen.
func TestEveryFieldOfAStateChangesItsHash(t *testing.T) {
	const text = `{"apiVersion":"v1","uid":"u","generateName":"g","generation":2,"created":"2026-01-01T00:00:00Z",
		"deleting":"2026-01-02T00:00:00Z","labels":{"a":"b"},"annotations":{"a":"b"},"owners":[{"name":"o"}],"finalizers":["f"],
		"conditions":[{"type":"Ready"}],"drift":[{"path":"p"}],"pod":{"spec":{}},"template":{"spec":{}},"body":{},"partial":true}`
	var full observation.Object
	require.NoError(t, json.Unmarshal([]byte(text), &full))
	for field := range reflect.TypeFor[observation.Object]().Fields() {
		without := full
		reflect.ValueOf(&without).Elem().FieldByIndex(field.Index).SetZero()
		assert.Equal(t, field.Name == "Managers", stateHash(&full) == stateHash(&without), field.Name)
	}
}

func TestObjectsWithOneKeyHideNoUpdateOfEachOther(t *testing.T) {
	const first, second, state = 1, 1 + 1<<32, 7
	s := states{}
	assert.True(t, s.note(first, state))
	assert.False(t, s.note(first, state))
	assert.True(t, s.note(second, state))
}
