package store

import (
	"slices"
	"strings"
)

// An absent pod is one with warnings that is not Known: it was deleted, or the input holds only its events.

func (e *Entry) hasWarnings() bool {
	return slices.ContainsFunc(e.History().Events, func(event *Event) bool { return event.Warning })
}

// fileAbsent updates the index of absent pods. Call it after anything that can change whether an entry is one.
func (w *Store) fileAbsent(e *Entry) {
	if !e.Is("Pod") {
		return
	}
	pods := w.absent[e.Namespace]
	switch _, filed := pods[e]; {
	case filed == (!e.Known && e.hasWarnings()):
		return
	case filed:
		delete(pods, e)
	case pods == nil:
		pods = set{e: {}}
	default:
		pods[e] = struct{}{}
	}
	w.absent[e.Namespace] = pods
	if len(pods) == 0 {
		delete(w.absent, e.Namespace)
	}
	w.derived.changed(absentPods, e.Namespace)
}

// absentPods is the kind by which a caller of Derive depends on the absent pods.
const absentPods = "/absent"

// AbsentPods returns, in order, the absent pods of a namespace whose names have a prefix.
func (w *Store) AbsentPods(namespace, prefix string) []*Entry {
	if w.absent[namespace] == nil {
		return nil
	}
	inOrder := func() []*Entry { return sorted(w.absent[namespace]) }
	pods := Derive(w, "absent pods", namespace, []string{absentPods}, inOrder)
	byName := func(e *Entry, name string) int { return strings.Compare(e.Name(), name) }
	first, _ := slices.BinarySearchFunc(pods, prefix, byName)
	end := first
	for end < len(pods) && strings.HasPrefix(pods[end].Name(), prefix) {
		end++
	}
	return pods[first:end:end]
}
