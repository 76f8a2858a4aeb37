package store

import (
	"slices"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// isOwnKind reports whether Kubernetes has a kind of that name.
func isOwnKind(kind string) bool {
	known, found := kinds.KnownKind(kind)
	served := observation.Ref{APIVersion: known.APIVersion}
	return found && known.Name == kind && served.APIVersion != "" && served.BuiltIn()
}

// CustomKinds is Kinds without Kubernetes' own, so that a walk through them need not put all pods in order.
func (w *Store) CustomKinds() []string { return slices.DeleteFunc(w.Kinds(), isOwnKind) }

// customTopic is the kind by which a caller of Derive depends on the custom objects of a namespace, or with "" on those
// that have none.
func customTopic(namespace string) string {
	if namespace == "" {
		return "/custom of the cluster"
	}
	return "/custom"
}

// OfCustom is Derive for what follows from the custom objects of a namespace, or with "" from those that have none.
// They are given by kind, and then in order.
func OfCustom[V any](w *Store, name, namespace string, compute func([]*Entry) V) V {
	return Derive(w, name, namespace, []string{customTopic(namespace)}, func() V {
		var all []*Entry
		for _, kind := range w.Kinds() {
			from := len(all)
			for _, e := range w.byKind[kind][namespace] {
				if !e.BuiltIn() {
					all = append(all, e)
				}
			}
			slices.SortFunc(all[from:], Compare)
		}
		return compute(all)
	})
}
