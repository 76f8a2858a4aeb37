package store

import (
	"maps"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// maxDerived bounds the values that are kept. A full table drops those of single namespaces.
const maxDerived = 1024

type derivedKey struct{ name, namespace string }

// derived holds what was worked out from all the objects of some kinds.
type derived struct {
	values map[derivedKey]any
	// resting has the keys of the values that depend on each kind, in one namespace or in all.
	resting map[topic]map[derivedKey]struct{}
}

// Derive returns what compute gives, which must follow from the name and from
// the objects of those kinds in a namespace, or with "" in all. It is kept
// until one of them changes, so that an index is built once for all the
// subjects that need it. The caller must not change it.
func Derive[V any](w *Store, name, namespace string, kinds []string, compute func() V) V {
	for _, kind := range kinds {
		w.readers.read(topic{kind: kind, namespace: namespace})
	}
	d, key := &w.derived, derivedKey{name, namespace}
	if value, kept := d.values[key].(V); kept {
		return value
	}
	value := compute()
	d.makeRoom()
	d.values[key] = value
	for _, kind := range kinds {
		on := topic{kind: kind, namespace: namespace}
		if d.resting[on] == nil {
			d.resting[on] = map[derivedKey]struct{}{}
		}
		d.resting[on][key] = struct{}{}
	}
	return value
}

// makeRoom spares the values of the whole cluster where it can, since each costs as much as those of all namespaces.
func (d *derived) makeRoom() {
	if d.values != nil && len(d.values) < maxDerived && len(d.resting) < 8*maxDerived {
		return
	}
	maps.DeleteFunc(d.values, func(key derivedKey, _ any) bool { return key.namespace != "" })
	maps.DeleteFunc(d.resting, func(on topic, _ map[derivedKey]struct{}) bool { return on.namespace != "" })
	if d.values == nil || len(d.values) > maxDerived/2 || len(d.resting) > 4*maxDerived {
		*d = derived{values: map[derivedKey]any{}, resting: map[topic]map[derivedKey]struct{}{}}
	}
}

// Templates is the kind by which a caller of Derive depends on the pod templates of Deployments, StatefulSets and
// DaemonSets. Those change far less often than a status.
const Templates = "/templates"

// SameTemplate compares two pod templates, either of which may be nil.
func SameTemplate(a, b *observation.Template) bool {
	hasSpecs := a != nil && b != nil && a.Spec != nil && b.Spec != nil
	return a == b || hasSpecs && a.Spec.Hash == b.Spec.Hash && a.Labels == b.Labels
}

func isLongRunning(kind string) bool {
	return kind == "Deployment" || kind == "StatefulSet" || kind == "DaemonSet"
}

func (w *Store) templateChanged(o *observation.Object) {
	if isLongRunning(o.Kind) {
		w.derived.changed(Templates, o.Namespace)
		w.readers.changed(topic{kind: Templates})
	}
}

func (d *derived) changed(kind, namespace string) {
	for _, on := range [...]topic{{kind: kind, namespace: namespace}, {kind: kind}} {
		for key := range d.resting[on] {
			delete(d.values, key)
		}
		delete(d.resting, on)
	}
}
