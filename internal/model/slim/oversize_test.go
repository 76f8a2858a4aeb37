package slim

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/redact"
)

func oversize() map[string]tree {
	labels, owners, texts := tree{}, []any{}, []any{}
	for i := range 2 * maxMembers {
		labels[fmt.Sprint("k", i)], owners = "v", append(owners, tree{"controller": true, "kind": "Widget", "name": fmt.Sprint("w", i)})
	}
	for range 1000 {
		texts = append(texts, strings.Repeat("a b ", 4000))
	}
	object := func(meta, spec tree) tree {
		meta["name"] = "big"
		ready := tree{"type": "Ready", "status": "False", "message": "sync failed"}
		return tree{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": meta, "spec": spec, "status": tree{"conditions": []any{ready}}}
	}
	return map[string]tree{
		"a text": object(tree{}, tree{"a": strings.Repeat("a b ", 4<<20)}), "texts": object(tree{}, tree{"a": texts}),
		"labels": object(tree{"labels": labels}, nil), "owners": object(tree{"ownerReferences": owners}, nil),
	}
}

func TestAnOversizeObjectKeepsItsNameAndStatus(t *testing.T) {
	redactor, err := redact.New(nil)
	require.NoError(t, err)
	for shape, obj := range oversize() {
		assert.GreaterOrEqual(t, spend(bounded(obj), keptWeight), 0, shape)
		assert.Negative(t, spend(obj, maxWeight), "%s: the caller's object is not changed", shape)
		state := New(redactor).Object(time.Time{}, obj)[0].State
		assert.Equal(t, "big", state.Name, shape)
		assert.Equal(t, "sync failed", state.Condition("Ready").Message, shape)
		assert.Less(t, len(state.Labels.Map())+len(state.Owners), maxMembers/10, shape)
	}
}

func BenchmarkOversizeObject(b *testing.B) {
	redactor, err := redact.New(nil)
	require.NoError(b, err)
	for shape, obj := range oversize() {
		b.Run(shape, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				New(redactor).Object(time.Time{}, obj)
			}
		})
	}
}
