package store

// maxNodeMemos bounds what is remembered about the nodes. A full table starts afresh.
const maxNodeMemos = 256

// OfNodes returns what compute gives, which must follow from the key and the
// nodes alone. It is kept until a node changes, so that thousands of waiting
// pods do not each go through thousands of nodes. The caller must not change it.
func OfNodes[V any](w *Store, key string, compute func() V) V {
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

// maxSpecMemos is above the number of specs on the nodes that one waiting pod is weighed against.
const maxSpecMemos = 8192

// Requests returns what compute gives, and caches it under any hash but 0. The caller must not change it.
func (w *Store) Requests(hash uint64, compute func() map[string]int64) map[string]int64 {
	if amounts, kept := w.requests[hash]; kept && hash != 0 {
		return amounts
	}
	amounts := compute()
	if w.requests == nil || len(w.requests) >= maxSpecMemos {
		w.requests = map[uint64]map[string]int64{}
	}
	w.requests[hash] = amounts
	return amounts
}
