// Package kubectl reads what kubectl shows to people: tables and descriptions.
// It turns them into ordinary unstructured objects that hold only the fields the text gives.
//
// Nothing here relies on indentation or column widths alone, since pastes lose both.
package kubectl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
)

type tree = map[string]any

// Rank orders the views of one object. Where they differ, the higher is believed.
type Rank int

// The ranks, weakest first.
const (
	// Mention is an object that only events speak of.
	Mention Rank = iota
	// Implied is what the description of one object shows of another, as a node's does of its Lease.
	Implied
	// Manifest is an object as someone wrote it, perhaps never applied.
	Manifest
	Row
	// Fragment is a piece of an object's YAML.
	Fragment
	Description
	// Complete is a whole object that only lacks its name.
	Complete
)

// View is what one piece of text shows of an object. Times that the text gives
// as ages stay so until ResolveAges.
type View struct {
	Rank   Rank `json:"-"`
	Object map[string]any
	// Events are about Object, and do not name it.
	Events []map[string]any
}

// Read reads the description or table that starts at the next line, if one
// does. It ends before any line for which stop is true. command is what
// printed it, or zero. A view's kind is empty where the text does not tell it.
func Read(in *lines.Reader, command kinds.Command, stop func(lines.Line) bool, emit func(View)) (found bool) {
	if startsDescription(in, command) {
		readDescription(in, command, stop, emit)
		return true
	}
	t, found := startTable(in, command)
	if found {
		t.read(in, stop, emit)
	}
	return found
}

// StartsOutput reports whether the next line can only be the start of a
// description or a table, and so ends a log.
func StartsOutput(in *lines.Reader) bool {
	line, _ := in.Peek(0)
	text := line.Trimmed()
	if strings.HasPrefix(text, "Name:") || text == "Events:" {
		return startsDescription(in, kinds.Command{})
	}
	mayBeHeader := strings.HasPrefix(text, "NAME") || strings.HasPrefix(text, "LAST SEEN")
	return mayBeHeader && kindByColumns(parseHeader(text)).Name != ""
}

// ImpliedCommand reads a file name such as get-pods.txt as the command that it suggests.
func ImpliedCommand(fileName string) kinds.Command {
	words := strings.FieldsFunc(fileName, func(r rune) bool { return strings.ContainsRune("_-. ", r) })
	for _, word := range words {
		if kind, known := kinds.KnownKind(word); known && len(word) >= len(kind.Name) {
			return kinds.Command{Program: "kubectl", Args: []string{"get", kind.Name}, Implied: true}
		}
	}
	return kinds.Command{}
}

func newObject(kind kinds.Kind, namespace, name string) tree {
	return tree{
		"apiVersion": kind.APIVersion, "kind": kind.Name, "metadata": tree{"namespace": namespace, "name": name},
	}
}

func get(node any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		parent, _ := node.(tree)
		node = parent[key]
	}
	return node
}

func text(node any, path string) string {
	value, _ := get(node, path).(string)
	return value
}

func list(node any, path string) []any {
	items, _ := get(node, path).([]any)
	return items
}

// set puts a value at a dotted path. It leaves out an empty string, which means that the value was not shown.
func set(node tree, path string, value any) {
	if value == nil || value == "" {
		return
	}
	keys := strings.Split(path, ".")
	for _, key := range keys[:len(keys)-1] {
		next, ok := node[key].(tree)
		if !ok {
			next = tree{}
			node[key] = next
		}
		node = next
	}
	node[keys[len(keys)-1]] = value
}

func add(node tree, path string, item any) { set(node, path, append(list(node, path), item)) }

// put sets one key, which may hold dots, of the map at a path.
func put(node tree, path, key string, value any) {
	fields, ok := get(node, path).(tree)
	if !ok {
		fields = tree{}
		set(node, path, fields)
	}
	fields[key] = value
}

// last is the last item of a list. If there is none, it returns an item that is not part of the object.
func last(node tree, path string) tree {
	if items := list(node, path); len(items) > 0 {
		if item, ok := items[len(items)-1].(tree); ok {
			return item
		}
	}
	return tree{}
}

// Merge makes one view of several of the same object, given weakest first.
func Merge(views []View) View {
	merged := View{Object: tree{}}
	for _, v := range views {
		if v.Rank == Row && merged.Rank == Row {
			// A later row replaces what an earlier one said of how the object is doing.
			meta, _ := merged.Object["metadata"].(tree)
			delete(meta, "deletionTimestamp")
			delete(merged.Object, "status")
		}
		merged.Rank = v.Rank
		overlay(merged.Object, v.Object)
		merged.Events = append(merged.Events, v.Events...)
	}
	// Of two sightings of an event, the reader keeps the first.
	slices.SortStableFunc(merged.Events, func(a, b tree) int {
		countA, _ := a["count"].(int64)
		countB, _ := b["count"].(int64)
		return cmp.Compare(countB, countA)
	})
	return merged
}

func overlay(base, over tree) {
	for key, value := range over {
		switch value := value.(type) {
		case tree:
			// A container is in one state at a time.
			if below, ok := base[key].(tree); ok && key != "state" && key != "lastState" {
				overlay(below, value)
				continue
			}
		case []any:
			base[key] = overlayList(key, list(base, key), value)
			continue
		case string:
			if _, known := base[key]; value == "" || known && isAge(value) && !isAge(text(base, key)) {
				continue
			}
		}
		base[key] = value
	}
}

// overlayList matches containers by name and conditions by type. Other lists are replaced.
func overlayList(key string, base, over []any) []any {
	id := map[string]string{
		"containers": "name", "initContainers": "name", "volumes": "name", "conditions": "type",
	}[key]
	if id == "" {
		return over
	}
	for _, item := range over {
		fields, _ := item.(tree)
		at := slices.IndexFunc(base, func(below any) bool { return text(below, id) == text(item, id) })
		if at < 0 {
			base = append(base, item)
			continue
		}
		below, ok := base[at].(tree)
		if ok && (get(below, "status") == nil || text(below, "status") == text(item, "status")) {
			overlay(below, fields)
		} else {
			base[at] = item
		}
	}
	return base
}
