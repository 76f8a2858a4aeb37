package world

// maxNodeMemos bounds what is remembered about the nodes. A full table starts afresh.
const maxNodeMemos = 256

// OfNodes returns what compute gives, which must follow from the key and the
// nodes alone. It is kept until a node changes, so that thousands of waiting
// pods do not each go through thousands of nodes. The caller must not change it.
func OfNodes[V any](w *World, key string, compute func() V) V {
	w.readers.read(topic{kind: "Node"})
	if value, kept := w.nodeMemos[key].(V); kept {
		return value
	}
	if len(w.nodeMemos) >= maxNodeMemos {
		clear(w.nodeMemos)
	}
	value := compute()
	w.nodeMemos[key] = value
	return value
}
