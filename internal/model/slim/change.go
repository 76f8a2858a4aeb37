package slim

import (
	json "github.com/goccy/go-json"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	maxFields = 24
	// minDriftGeneration skips the comparison for the many objects that are seldom written. It only matters for others.
	minDriftGeneration = 10
)

func (p *Slimmer) change(state *observation.Object, written source, before, after *snapshot) *observation.Change {
	change := &observation.Change{Object: state.Ref, UID: state.UID}
	if before == nil {
		return change
	}
	moved := movedManager(before.managers, after.managers)
	managed := withParsedFields(written.managed)
	diff(nil, parse(before.fields), parse(after.fields), func(d difference) {
		if len(change.Fields) == maxFields {
			change.Omitted++
			return
		}
		field := p.fieldChange(d)
		writer := ownerOf(managed, d.at)
		// What was removed has no owner, and a list that lost an item may still have its old one.
		if d.to == nil || shrank(d) {
			writer = moved
		}
		field.Writer, field.Subresource = writer.Name, writer.Subresource
		change.Fields = append(change.Fields, field)
	})
	return change
}

func shrank(d difference) bool {
	return len(nested.List(d.to)) < len(nested.List(d.from))
}

// drift compares an object with what was last applied to it.
func (p *Slimmer) drift(o *observation.Object, obj tree) []observation.FieldChange {
	if o.Generation < minDriftGeneration || o.Kind == "Secret" {
		return nil
	}
	applied := nested.Map(parse([]byte(nested.Text(obj, "metadata", "annotations", lastAppliedKey))))
	if applied == nil {
		return nil
	}
	var found []observation.FieldChange
	managed := withParsedFields(nested.List(obj, "metadata", "managedFields"))
	comparable := func(t tree) any {
		return parse(source{fields: without(t, "apiVersion", "metadata", "status")}.encode(nil))
	}
	diff(nil, comparable(applied), comparable(obj), func(d difference) {
		// Fields that the manifest leaves out are defaults, and the server drops empty ones.
		if d.from == nil || d.to == nil || len(found) == maxFields {
			return
		}
		field := p.fieldChange(d)
		owner := ownerOf(managed, d.at)
		field.Writer, field.Subresource = owner.Name, owner.Subresource
		found = append(found, field)
	})
	return found
}

func parse(data []byte) any {
	var node any
	if json.Unmarshal(data, &node) != nil {
		return nil
	}
	return node
}
