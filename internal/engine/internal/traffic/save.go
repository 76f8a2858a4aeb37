package traffic

import (
	"maps"
	"slices"
)

// maxSaved keeps what is saved to a small part of a ConfigMap.
const maxSaved = 200

// Saved is what was usual before a fault that is still going on. Without it, a new leader would learn the fault as
// normal.
type Saved struct {
	Key   key   `json:"key"`
	Track track `json:"track"`
}

// Save returns the tracks that show a fault. Those in which a fault can begin come first.
func (t *Table) Save() (saved []Saved) {
	for _, k := range slices.SortedFunc(maps.Keys(t.tracks), compareKeys) {
		if tr := *t.tracks[k]; tr.FaultTo > 0 && t.seen.last-tr.FaultTo < relapse {
			tr.Window = window{Learned: tr.Window.before(tr.FaultFrom)}
			saved = append(saved, Saved{k, tr})
		}
	}
	slices.SortStableFunc(saved, func(a, b Saved) int { return int(a.Key.Part - b.Key.Part) })
	return saved[:min(len(saved), maxSaved)]
}

// Restore takes over what Save returned, in place of anything learned since.
func (t *Table) Restore(saved []Saved) {
	for _, s := range saved {
		tr := s.Track
		maps.DeleteFunc(tr.Operations, func(_ string, o *operation) bool { return o == nil || !o.Usual.Valid() })
		tr.last, t.seen.last = tr.FaultTo, max(t.seen.last, tr.FaultTo)
		put(&t.tracks, s.Key, &tr)
	}
}
