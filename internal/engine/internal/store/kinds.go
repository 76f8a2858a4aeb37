package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	maxSamples = 31
	// slowestSample keeps out an object that was ready long ago and has only recovered since.
	slowestSample = 3 * time.Hour
)

// KindStats is what the objects of a custom kind show together.
type KindStats struct {
	// WithStatus counts those that a controller has written to.
	WithStatus int `json:"-"`
	// Samples holds how long the latest ones took to get ready.
	Samples []Sample `json:"samples"`
}

// Sample is one object's time to Ready.
type Sample struct {
	Created time.Time     `json:"created"`
	Name    string        `json:"name"`
	Took    time.Duration `json:"took"`
}

// Stats returns the figures of an object's kind.
func (w *Store) Stats(ref observation.Ref) *KindStats {
	w.readers.read(topic{kind: ref.Kind, name: statusOfKind})
	return w.stats(ref.Group() + "/" + ref.Kind)
}

func (w *Store) stats(key string) *KindStats {
	if w.kinds[key] == nil {
		w.kinds[key] = &KindStats{}
	}
	return w.kinds[key]
}

// Usual returns the median and the longest of the times to Ready.
func (s *KindStats) Usual() (median, longest time.Duration) {
	if len(s.Samples) == 0 {
		return 0, 0
	}
	byTime := slices.SortedFunc(slices.Values(s.Samples), func(a, b Sample) int { return cmp.Compare(a.Took, b.Took) })
	return byTime[len(byTime)/2].Took, byTime[len(byTime)-1].Took
}

func (w *Store) learn(o *observation.Object) {
	if o.BuiltIn() || o.Created.IsZero() {
		return
	}
	ready := cmp.Or(o.Condition("Ready"), o.Condition("Available"))
	// Some controllers of outside resources say no more than that the resource is synced.
	isSynced := func(c observation.Condition) bool { return strings.HasSuffix(c.Type, "ResourceSynced") }
	if i := slices.IndexFunc(o.Conditions, isSynced); i >= 0 {
		ready = cmp.Or(ready, o.Conditions[i])
	}
	if took := ready.Since.Sub(o.Created); ready.True() && took >= 0 && took < slowestSample {
		w.Stats(o.Ref).add(Sample{Created: o.Created, Name: o.Name, Took: took})
	}
}

func (s *KindStats) add(sample Sample) {
	i, known := slices.BinarySearchFunc(s.Samples, sample, func(a, b Sample) int {
		return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.Name, b.Name))
	})
	if !known && i < maxSamples {
		s.Samples = slices.Insert(s.Samples[:min(len(s.Samples), maxSamples-1)], i, sample)
	}
}

// HasStatus reports whether a controller has written anything of its own into the status.
func HasStatus(o *observation.Object) bool { return health.HasStatus(o) }

// KindKey is the name under which a kind is looked up. That is the kind's own name, unless a custom kind has the name
// of a built-in one: it is then "Node.example.com". A custom workload is filed with the built-in kind of its name,
// since it plays the same part.
func KindKey(ref observation.Ref) string {
	if ref.BuiltIn() || IsWorkload(ref) {
		return ref.Kind
	}
	if isOwnKind(ref.Kind) {
		return ref.Kind + "." + ref.Group()
	}
	return ref.Kind
}
