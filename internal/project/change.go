package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	json "github.com/goccy/go-json"

	"github.com/rootspan/rootspan/internal/nested"
	"github.com/rootspan/rootspan/internal/observation"
)

const (
	maxFields       = 24
	maxShownValue   = 240
	maxHiddenValues = 16
	// minDriftGeneration spares the many quiet objects a comparison that only matters for busy ones.
	minDriftGeneration = 10
)

func (p *Projector) change(state *observation.Object, written source, before, after *snapshot) *observation.Change {
	change := &observation.Change{Object: state.Ref, UID: state.UID}
	if before == nil {
		return change
	}
	after.hidden = before.hidden
	moved := movedManager(before.managers, after.managers)
	diff(nil, parse(before.fields), parse(after.fields), func(d difference) {
		if len(change.Fields) == maxFields {
			change.Omitted++
			return
		}
		field := p.fieldChange(d, &after.hidden)
		writer := ownerOf(written.managed, d.at)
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
func (p *Projector) drift(o *observation.Object, obj tree) []observation.FieldChange {
	if o.Generation < minDriftGeneration || o.Kind == "Secret" {
		return nil
	}
	applied := nested.Map(parse([]byte(nested.Text(obj, "metadata", "annotations", lastAppliedKey))))
	if applied == nil {
		return nil
	}
	var found []observation.FieldChange
	var hidden hiddenValues
	comparable := func(t tree) any {
		return parse(source{fields: without(t, "apiVersion", "metadata", "status")}.encode())
	}
	diff(nil, comparable(applied), comparable(obj), func(d difference) {
		// Fields that the manifest leaves out are defaults, and the server drops empty ones.
		if d.from == nil || d.to == nil || len(found) == maxFields {
			return
		}
		field := p.fieldChange(d, &hidden)
		owner := ownerOf(nested.List(obj, "metadata", "managedFields"), d.at)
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

func (p *Projector) fieldChange(d difference, hidden *hiddenValues) observation.FieldChange {
	from, to := p.show(d.at.name(), d.from, hidden), p.show(d.at.name(), d.to, hidden)
	return observation.FieldChange{
		Path: d.at.String(), Pointer: d.at.pointer(), Reordered: d.reordered,
		From: aroundDifference(from, to), To: aroundDifference(to, from),
	}
}

// show is a value's redacted JSON. Where redaction hides something, a number tells it from other values.
func (p *Projector) show(name string, value any, hidden *hiddenValues) string {
	if value == nil {
		return ""
	}
	raw := encode(value)
	if strings.HasPrefix(nested.Text(value), hashedSecret) {
		return fmt.Sprintf("(hidden value %d)", hidden.number(raw))
	}
	shown := string(encode(p.prune(name, value, limits{depth: 32, items: 1024, text: maxComparedText})))
	if shown != string(raw) {
		shown += fmt.Sprintf(" (value %d)", hidden.number(raw))
	}
	return shown
}

// aroundDifference cuts a long value to the part in which it departs from the other.
func aroundDifference(value, other string) string {
	if len(value) <= maxShownValue {
		return value
	}
	same := 0
	for same < len(value) && same < len(other) && value[same] == other[same] {
		same++
	}
	start := max(0, min(same-maxShownValue/4, len(value)-maxShownValue))
	part := strings.ToValidUTF8(value[start:start+maxShownValue], "")
	return fmt.Sprintf("…%s… #%06x", part, xxhash.Sum64String(value)>>40)
}

// hiddenValues numbers an object's latest secret values. A hash in their place could be guessed at.
type hiddenValues struct {
	hashes    []uint64
	forgotten int
}

func (h *hiddenValues) number(raw []byte) int {
	hash := xxhash.Sum64(raw)
	if !slices.Contains(h.hashes, hash) {
		if len(h.hashes) == maxHiddenValues {
			h.hashes, h.forgotten = h.hashes[1:], h.forgotten+1
		}
		h.hashes = append(h.hashes, hash)
	}
	return h.forgotten + slices.Index(h.hashes, hash) + 1
}
