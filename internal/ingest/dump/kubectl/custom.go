package kubectl

import (
	"cmp"
	"slices"
	"strings"
)

// customObject reads what kubectl prints for a kind that it has no describer
// for: the object's own fields, with their names spelt as words.
func customObject(entries []entry) tree {
	fields := tree{}
	var sections []field
	for _, e := range entries {
		last := len(sections) - 1
		if last < 0 || startsSection(e, sections) {
			sections = append(sections, field{entry: e})
		} else {
			sections[last].body = append(sections[last].body, e)
		}
	}
	obj := tree{}
	for _, s := range sections {
		switch {
		case readMeta(obj, s):
		case s.value == "" && (s.key == "Metadata" || s.key == "Spec" || s.key == "Status" || s.key == "Webhooks"):
			fields[lowerCamel(s.key)] = section(s)
		case headerPaths[s.key] != "":
			set(obj, headerPaths[s.key], orNothing(s.value))
		}
	}
	if len(fields) == 0 && obj["kind"] == nil && len(entries) > 0 && entries[0].key == "Conditions" {
		fields["status"] = flatFields(entries, true)
	} else if len(fields) == 0 && obj["kind"] == nil {
		// These are lines that grep picked out.
		ofStatus := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !statusKeys[e.key] })
		fields["status"] = flatFields(ofStatus, false)
	}
	overlay(fields, obj)
	if meta, ok := fields["metadata"].(tree); ok {
		delete(meta, "managedFields")
	}
	return fields
}

var (
	headerPaths = map[string]string{
		"Name": "metadata.name", "Namespace": "metadata.namespace", "API Version": "apiVersion", "Kind": "kind",
	}
	sectionKeys = []string{
		"Name", "Namespace", "Labels", "Annotations", "API Version", "Kind", "Metadata", "Spec", "Status", "Webhooks",
	}
	statusKeys = wordSet("Message,Error Message,Error Reason,Failure Message,Failure Reason,Phase,State,Reason")
)

// startsSection relies on the fixed order of the top-level keys, and so needs no indentation.
func startsSection(e entry, sections []field) bool {
	at, before := slices.Index(sectionKeys, e.key), slices.Index(sectionKeys, sections[len(sections)-1].key)
	return at > before && e.indent <= sections[0].indent+1 &&
		(at < slices.Index(sectionKeys, "Metadata") || e.value == "")
}

func section(s field) any {
	if len(s.body) > 0 && s.body[0].indent > s.indent {
		return nested(lowerCamel(s.key), s.body, 0)
	}
	return flatFields(s.body, s.key == "Status")
}

const maxNesting = 64

// listNames are the fields that hold a list by convention, which a single item does not show.
var listNames = wordSet(`conditions,ownerReferences,rules,parents,ancestors,listeners,matches,filters,addresses,
	supportedKinds,matchExpressions,webhooks`)

func isList(name string) bool { return listNames[name] || strings.HasSuffix(name, "Refs") }

// nested reads indented entries. Nothing marks the items of a list, so a new one
// starts where the keys, which are printed in order, start again.
func nested(name string, entries []entry, depth int) any {
	if entries[0].key == "" {
		var items []string
		for _, e := range entries {
			items = append(items, e.text)
		}
		return anyList(items)
	}
	item := tree{}
	items := []any{item}
	previous := ""
	for i := 0; i < len(entries); i++ {
		e, start := entries[i], i+1
		for i+1 < len(entries) && (entries[i+1].indent > e.indent || entries[i+1].key == "") {
			i++
		}
		key := lowerCamel(e.key)
		if _, repeats := item[key]; repeats || isList(name) && key < previous {
			item = tree{}
			items = append(items, item)
		}
		item[key], previous = valueOf(field{e, entries[start : i+1]}, depth), key
	}
	if len(items) > 1 || isList(name) {
		return items
	}
	return item
}

func valueOf(f field, depth int) any {
	switch {
	case len(f.body) > 0 && f.value == "" && depth < maxNesting:
		return nested(lowerCamel(f.key), f.body, depth+1)
	case f.value == "true" || f.value == "false":
		return f.value == "true"
	}
	return cmp.Or(number(f.value), any(strings.Join(f.values(), "\n")))
}

var conditionKeys = wordSet(`Last Heartbeat Time,Last Probe Time,Last Transition Time,Last Update Time,Message,
	Observed Generation,Reason,Severity,Status,Type`)

// flatFields reads entries whose indentation is lost. Conditions are known by
// their keys, and all else is taken for fields of one level.
func flatFields(entries []entry, isStatus bool) tree {
	fields := tree{}
	for i := 0; i < len(entries); i++ {
		e := entries[i]
		if e.key != "Conditions" || !isStatus {
			if key := lowerCamel(e.key); e.value != "" && fields[key] == nil {
				fields[key] = valueOf(field{entry: e}, 0)
			}
			continue
		}
		// Type is the last key of a condition, so the last Type ends the list.
		end := i
		for j := i + 1; j < len(entries) && (conditionKeys[entries[j].key] || entries[j].key == ""); j++ {
			if entries[j].key == "Type" {
				end = j
			}
		}
		if end > i {
			body := slices.Clone(entries[i+1 : end+1])
			for j := range body {
				body[j].indent = 0
			}
			fields["conditions"], i = nested("conditions", body, 0), end
		}
	}
	return fields
}

// lowerCamel undoes kubectl's spelling of a field: "Last Transition Time", "API Version".
func lowerCamel(key string) string {
	first, rest, _ := strings.Cut(key, " ")
	if first == strings.ToUpper(first) {
		first = strings.ToLower(first)
	} else {
		first = strings.ToLower(first[:1]) + first[1:]
	}
	return first + strings.ReplaceAll(rest, " ", "")
}
