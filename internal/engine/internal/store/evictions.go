package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// DeletesDeadPods reports whether a kind of workload deletes a failed pod before it makes the next.
func DeletesDeadPods(kind string) bool { return kind == "StatefulSet" || kind == "DaemonSet" }

// isEviction is true of an eviction by the kubelet. The events of a drain or an autoscaler are not warnings.
func isEviction(event *Event) bool {
	return event.Warning && event.Reason == "Evicted" && event.Object.Is("Pod")
}

// podsOf names the series of a workload's pods, by which an event is tied to it once its pod is gone.
func podsOf(namespace, workload string) observation.Ref {
	return observation.Ref{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Name: workload + "-*"}
}

// noteEviction keeps one event for each evicted pod. It keeps them on the series, which outlasts the pod.
func (w *Store) noteEviction(event *Event) {
	end := strings.LastIndexByte(event.Object.Name, '-')
	if end < 0 {
		return
	}
	series := w.entry(podsOf(event.Object.Namespace, event.Object.Name[:end]))
	h := w.historyOf(series)
	h.Evictions = append(h.Evictions, event)
	slices.SortFunc(h.Evictions, func(a, b *Event) int {
		return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Object.Name, b.Object.Name), cmp.Compare(a.Name, b.Name))
	})
	seen := map[[2]string]bool{}
	h.Evictions = slices.DeleteFunc(h.Evictions, func(e *Event) bool {
		life := [2]string{e.Object.Name, e.UID}
		surplus := seen[life] || len(seen) == maxLives
		if !surplus {
			seen[life] = true
		}
		return surplus
	})
	w.weigh(h)
	w.touch(series)
}

// Evictions returns the kubelet's evictions of the pods of a StatefulSet or DaemonSet, deleted ones too, the latest
// first.
func (w *Store) Evictions(workload *Entry) []*Event {
	if !DeletesDeadPods(workload.Kind) {
		return nil
	}
	series := w.Find(podsOf(workload.Namespace, workload.Name()))
	if series == nil {
		return nil
	}
	// Other pods' names may begin alike.
	return slices.DeleteFunc(slices.Clone(series.History().Evictions), func(event *Event) bool {
		pod := w.Get("Pod", workload.Namespace, event.Object.Name)
		return pod != nil && pod.Subject() != workload || !podSuffix[workload.Kind].MatchString(event.Object.Name)
	})
}

// podSuffix is how a kind ends its pods' names: with an ordinal, or with five of the letters that generated names use.
var podSuffix = map[string]*regex.Regexp{
	"StatefulSet": regex.New(`-\d+$`),
	"DaemonSet":   regex.New(`-[bcdfghjklmnpqrstvwxz2456789]{5}$`),
}
