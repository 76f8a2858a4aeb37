package observation

import (
	"maps"
	"time"
	"weak"

	"github.com/cespare/xxhash/v2"
)

// These bound the tables. A full table starts afresh. That loses little sharing, since siblings come
// next to each other in a list.
const (
	maxShared      = 1 << 12
	maxSharedSpecs = 1 << 15
)

// sweepEvery is how often the tables are emptied. They cannot tell which values belonged to objects that are gone.
const sweepEvery = 24 * time.Hour

// SweepTimer tells the owner of some tables when to empty them. It starts with its first use.
type SweepTimer struct{ last time.Time }

// Due is true once in each period.
func (t *SweepTimer) Due(now time.Time) bool {
	due := !t.last.IsZero() && now.Sub(t.last) >= sweepEvery
	if due || t.last.IsZero() {
		t.last = now
	}
	return due
}

// Shared holds one copy of each value, by its hash, so that sibling objects can share it.
type Shared[V any] map[uint64]V

// Share returns the value that is stored under the hash. If there is none, it stores and returns the given one.
func (s Shared[V]) Share(hash uint64, value V) V {
	if known, found := s[hash]; found {
		return known
	}
	if len(s) == maxShared {
		clear(s)
	}
	s[hash] = value
	return value
}

// SharedSpecs is like Shared, but lets go of a spec once no pod has it, since specs are large.
type SharedSpecs map[uint64]weak.Pointer[PodSpec]

// Get returns the spec that is held for the hash, or nil.
func (s SharedSpecs) Get(hash uint64) *PodSpec { return s[hash].Value() }

// Share returns the spec that is stored under the hash. If there is none, it stores and returns the given one.
func (s SharedSpecs) Share(hash uint64, spec *PodSpec) *PodSpec {
	if known := s.Get(hash); known != nil {
		return known
	}
	if len(s) == 2*maxSharedSpecs {
		if s.Sweep(); len(s) > maxSharedSpecs {
			clear(s)
		}
	}
	s[hash] = weak.Make(spec)
	return spec
}

// Sweep forgets the specs that no pod has any more.
func (s SharedSpecs) Sweep() {
	maps.DeleteFunc(s, func(_ uint64, held weak.Pointer[PodSpec]) bool { return held.Value() == nil })
}

// HashPairs hashes labels or the like, in any order.
func HashPairs(pairs map[string]string) uint64 {
	var hash uint64
	for key, value := range pairs {
		hash += (xxhash.Sum64String(key) | 1) * xxhash.Sum64String(value)
	}
	return hash
}
