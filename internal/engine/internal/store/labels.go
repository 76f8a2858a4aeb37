package store

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// maxIndexedKeys bounds the index of one namespace. A selector with no indexed key goes through all its pods.
const maxIndexedKeys = 16

// labelIndex finds pods by the labels that selectors have asked for, so that
// judging a Service costs the same in a namespace of any size.
type labelIndex struct {
	keys map[string][]string // by namespace
	pods map[uint64][]*Entry // by labelHash, in order
}

func labelHash(namespace, key, value string) uint64 {
	return xxhash.Sum64String(namespace)*3 + xxhash.Sum64String(key)*5 + xxhash.Sum64String(value)
}

// update enters a pod under its present labels or, with a negative sign, removes it.
func (x *labelIndex) update(pod *Entry, sign int) {
	for _, key := range x.keys[pod.Namespace] {
		x.updateKey(pod, key, sign)
	}
}

func (x *labelIndex) updateKey(pod *Entry, key string, sign int) {
	value, has := pod.Labels().Lookup(key)
	if !has {
		return
	}
	hash := labelHash(pod.Namespace, key, value)
	pods := x.pods[hash]
	if sign > 0 {
		i, _ := slices.BinarySearchFunc(pods, pod, Compare)
		x.pods[hash] = slices.Insert(pods, i, pod)
	} else if i := slices.Index(pods, pod); len(pods) > 1 {
		x.pods[hash] = slices.Delete(pods, i, i+1)
	} else {
		delete(x.pods, hash)
	}
}

// covers reports whether a key is indexed. It indexes a new key while there is room.
func (x *labelIndex) covers(namespace, key string, pods roster) bool {
	keys := x.keys[namespace]
	if known := slices.Contains(keys, key); known || len(keys) == maxIndexedKeys || len(pods) == 0 {
		return known
	}
	x.keys[namespace] = append(keys, key)
	for _, pod := range slices.SortedFunc(slices.Values(pods), Compare) {
		x.updateKey(pod, key, +1)
	}
	return true
}

// Selected yields the pods of a namespace that a selector picks, in order.
func (w *Store) Selected(namespace string, selector Selector) iter.Seq[*Entry] {
	w.readers.read(topic{kind: "Pod", namespace: namespace})
	return func(yield func(*Entry) bool) {
		for _, pod := range w.candidates(namespace, selector) {
			if pod.IsPod() && pod.Namespace == namespace && selector.Matches(pod.Labels()) && !yield(pod) {
				return
			}
		}
	}
}

// candidates returns the pods that have the rarest of a selector's labels.
func (w *Store) candidates(namespace string, selector Selector) []*Entry {
	var fewest []*Entry
	narrowed := false
	for _, r := range selector {
		if r.Operator == "In" && len(r.Values) == 1 && w.byLabel.covers(namespace, r.Key, w.byKind["Pod"][namespace]) {
			if pods := w.byLabel.pods[labelHash(namespace, r.Key, r.Values[0])]; !narrowed || len(pods) < len(fewest) {
				fewest, narrowed = pods, true
			}
		}
	}
	if !narrowed {
		return w.InOrder("Pod", namespace)
	}
	return fewest
}
