package store

import (
	"slices"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Names returns the objects of a kind by their names, in a namespace or with "" in all.
func (w *Store) Names(kind, namespace string) *phrase.Index[*Entry] {
	return Derive(w, "names of "+kind, namespace, []string{kind}, func() *phrase.Index[*Entry] {
		return phrase.NewIndex(w.InOrder(kind, namespace), func(e *Entry) string { return e.Name() })
	})
}

// Mounting returns the pods that use a PersistentVolumeClaim, in order.
func (w *Store) Mounting(claim *Entry) []*Entry {
	return Derive(w, "pods by claim", claim.Namespace, []string{"Pod"}, func() map[string][]*Entry {
		byClaim := map[string][]*Entry{}
		for _, pod := range w.InOrder("Pod", claim.Namespace) {
			if !pod.IsPod() {
				continue
			}
			for _, volume := range pod.PodSpec().Volumes {
				name := volume.Claim(pod.Name())
				if users := byClaim[name]; name != "" && (len(users) == 0 || users[len(users)-1] != pod) {
					byClaim[name] = append(users, pod)
				}
			}
		}
		return byClaim
	})[claim.Name()]
}

// WorkloadsMatching returns the Deployments, StatefulSets and DaemonSets whose pods a selector would pick.
func (w *Store) WorkloadsMatching(namespace string, selector Selector) []*Entry {
	index := Derive(w, "templates by label", namespace, []string{Templates}, func() *ByLabel[*Entry] {
		var index ByLabel[*Entry]
		workloads := slices.Concat(
			w.InOrder("Deployment", namespace), w.InOrder("StatefulSet", namespace), w.InOrder("DaemonSet", namespace))
		for _, e := range workloads {
			if e.Template() != nil {
				index.Add(e, e.Template().Labels)
			}
		}
		return &index
	})
	differs := func(e *Entry) bool { return !selector.Matches(e.Template().Labels) }
	return slices.DeleteFunc(slices.Clone(index.Candidates(selector)), differs)
}

// ByLabel finds things that carry labels by a selector, without a look at each.
type ByLabel[T comparable] struct {
	all    []T
	byPair map[[2]string][]T
}

// Add enters a thing under some labels. It may be added again, with others, before the next thing is.
func (x *ByLabel[T]) Add(thing T, labels observation.Pairs) {
	with := func(things []T) []T {
		if len(things) > 0 && things[len(things)-1] == thing {
			return things
		}
		return append(things, thing)
	}
	x.all = with(x.all)
	if x.byPair == nil {
		x.byPair = map[[2]string][]T{}
	}
	for key, value := range labels.All {
		x.byPair[[2]string{key, value}] = with(x.byPair[[2]string{key, value}])
	}
}

// Candidates returns the things that have the rarest of a selector's labels, in the order in which they were added.
func (x *ByLabel[T]) Candidates(selector Selector) []T {
	fewest := x.all
	for _, r := range selector {
		if r.Operator != "In" || len(r.Values) != 1 {
			continue
		}
		if things := x.byPair[[2]string{r.Key, r.Values[0]}]; len(things) < len(fewest) {
			fewest = things
		}
	}
	return fewest
}
