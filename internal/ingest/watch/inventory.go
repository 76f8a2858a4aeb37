package watch

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/ingest/nametable"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// inventory names the objects of one scope, so that a new list can tell which
// were deleted unseen. One goroutine uses it at a time.
type inventory struct {
	scope scope
	list  uint32
	// seen holds, by namespace and name, the number of the latest list during or after which each object was seen.
	seen map[string]*nametable.Table[uint32]
	// unwatched is set while the gap for a failing watch is open, which may outlast a reading.
	unwatched bool
}

func (w *Watcher) inventoryOf(s scope) *inventory {
	if w.inventories[s.key()] == nil {
		w.inventories[s.key()] = &inventory{seen: map[string]*nametable.Table[uint32]{}}
	}
	known := w.inventories[s.key()]
	known.scope = s // its version may have changed
	return known
}

func (v *inventory) beginList() { v.list++ }

func (v *inventory) add(object metav1.Object) {
	names := v.seen[object.GetNamespace()]
	if names == nil {
		names = &nametable.Table[uint32]{}
		v.seen[object.GetNamespace()] = names
	}
	*names.At(object.GetName()) = v.list
}

func (v *inventory) remove(namespace, name string) {
	if v.seen[namespace].Delete(name); v.seen[namespace].Empty() {
		delete(v.seen, namespace)
	}
}

// sweep removes the objects within listed that were not added since beginList.
func (v *inventory) sweep(listed scope, gone func(observation.Ref)) {
	for namespace, names := range v.seen {
		if listed.namespaced && listed.namespace != "" && listed.namespace != namespace {
			continue
		}
		for name := range maps.Collect(names.Where(func(list uint32) bool { return list != v.list })) {
			v.remove(namespace, name)
			gone(listed.ref(namespace, name))
		}
	}
}
