package slim

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// withParsedFields returns a copy of managedFields that ownerOf can read.
func withParsedFields(entries []any) []any {
	all := make([]any, len(entries))
	for i, entry := range entries {
		own := without(nested.Map(entry))
		own["fieldsV1"], all[i] = parsed(own["fieldsV1"]), own
	}
	return all
}

// ownerOf finds a field's writer by who owns it now, since the managers' times
// are in whole seconds and tie. Of several owners, the latest wrote it.
func ownerOf(entries []any, at path) observation.Manager {
	var latest observation.Manager
	for i, manager := range managers(entries) {
		if owns(nested.Map(entries[i], "fieldsV1"), at) && (latest.Name == "" || !manager.Time.Before(latest.Time)) {
			latest = manager
		}
	}
	return latest
}

func owns(fields tree, at path) bool {
	if fields == nil {
		return false
	}
	if len(at) == 0 {
		return true
	}
	inner := nested.Map(fields, "f:"+at[0].field)
	if at[0].item != nil {
		inner = ownedItem(fields, at[0].item)
	}
	atomic := inner != nil && len(inner) == 0
	return atomic || owns(inner, at[1:])
}

// ownedItem finds a list's item among keys such as k:{"name":"app"}.
func ownedItem(fields tree, item any) tree {
	for _, key := range sortedKeys(fields) {
		selector, keyed := strings.CutPrefix(key, "k:")
		if keyed && hasFields(item, nested.Map(parse([]byte(selector)))) {
			return nested.Map(fields, key)
		}
	}
	return nil
}

func hasFields(item any, fields tree) bool {
	for name, value := range fields {
		if !reflect.DeepEqual(nested.Child(item, name), value) {
			return false
		}
	}
	return true
}

// movedManager is the one manager whose time moved in a write. An update that
// only removes a field moves none.
func movedManager(before, after []observation.Manager) observation.Manager {
	unmoved := func(m observation.Manager) bool { return slices.Contains(before, m) }
	moved := slices.DeleteFunc(slices.Clone(after), unmoved)
	if len(moved) != 1 {
		return observation.Manager{}
	}
	return moved[0]
}
