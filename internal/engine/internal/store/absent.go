package store

import (
	"slices"
	"strings"
)

// An absent pod is one with warnings that is not Known: it was deleted, or the input holds only its events.

func (e *Entry) hasWarnings() bool {
	return slices.ContainsFunc(e.History().Events, func(event *Event) bool { return event.Warning })
}

// fileAbsent must follow whatever can change whether an entry is an absent pod.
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
	if w.absent[e.Namespace] = pods; len(pods) == 0 {
		delete(w.absent, e.Namespace)
	}
	w.derived.changed(absentPods, e.Namespace)
}

// absentPods stands for them among the kinds of Derive.
const absentPods = "/absent"

// AbsentPods returns, in order, the absent pods of a namespace whose names begin in some way.
func (w *Store) AbsentPods(namespace, prefix string) []*Entry {
	if w.absent[namespace] == nil {
		return nil
	}
	pods := Derive(w, "absent pods", namespace, []string{absentPods}, func() []*Entry { return sorted(w.absent[namespace]) })
	first, _ := slices.BinarySearchFunc(pods, prefix, func(e *Entry, name string) int { return strings.Compare(e.Name(), name) })
	end := first
	for end < len(pods) && strings.HasPrefix(pods[end].Name(), prefix) {
		end++
	}
	return pods[first:end:end]
}
