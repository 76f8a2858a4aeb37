package store

import (
	"maps"
	"slices"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// maxSavedHistories bounds what is saved to the objects written most recently.
const maxSavedHistories = 2000

// Saved is the part of a store that a fresh list cannot bring back.
type Saved struct {
	Histories []SavedHistory        `json:"histories,omitempty"`
	Kinds     map[string]*KindStats `json:"kinds,omitempty"`
}

// SavedHistory is the repeated writes to one object.
type SavedHistory struct {
	Ref     observation.Ref `json:"ref"`
	History History         `json:"history"`
}

// Save returns the loop history and the learned times.
func (w *Store) Save() Saved {
	saved := Saved{Kinds: maps.Clone(w.kinds)}
	for place := w.aging.Front(); place != nil && len(saved.Histories) < maxSavedHistories; place = place.Next() {
		e, _ := place.Value.(*Entry)
		saved.add(e)
	}
	return saved
}

// SaveOf returns the loop history of some objects.
func (w *Store) SaveOf(refs []observation.Ref) (saved Saved) {
	for _, ref := range refs {
		if e := w.Find(ref); e != nil && len(saved.Histories) < maxSavedHistories {
			saved.add(e)
		}
	}
	return saved
}

func (s *Saved) add(e *Entry) {
	h := e.History()
	h.Fields = slices.DeleteFunc(slices.Clone(h.Fields), func(f *Field) bool { return f.Total < 2 })
	if len(h.Fields) > 0 || len(h.Births) > 2 || len(h.Losses) > 2 {
		s.Histories = append(s.Histories, SavedHistory{e.Ref(), h})
	}
}

// Restore adds what was saved to what has been seen since.
func (w *Store) Restore(saved Saved) {
	for key, stats := range saved.Kinds {
		if stats == nil {
			continue
		}
		for _, sample := range stats.Samples {
			w.stats(key).add(sample)
		}
	}
	for _, old := range slices.Backward(saved.Histories) {
		e := w.entry(old.Ref)
		h := w.historyOf(e)
		if len(h.Fields)+len(h.Births)+len(h.Losses) == 0 {
			isEmpty := func(f *Field) bool { return f == nil || len(f.Writes) == 0 }
			h.Fields = slices.DeleteFunc(old.History.Fields, isEmpty)
			h.Births, h.Losses = old.History.Births, old.History.Losses
		}
		w.weigh(h)
		w.touch(e)
	}
}
