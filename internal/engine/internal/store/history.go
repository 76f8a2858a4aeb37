package store

import (
	"container/list"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	// retention is long enough for a crash every hour, or a fight with a write every half.
	retention     = 6 * time.Hour
	historyBudget = 96 << 20
	// historyOverhead is about what an entry that is kept for its history alone costs.
	historyOverhead = 1 << 10
)

// History is the recent past of one object. Every list in it is bounded.
type History struct {
	Events []*Event        `json:"-"`
	Logs   []*Log          `json:"-"`
	Runs   []ContainerRuns `json:"-"`
	// Evictions is kept for a series of pods.
	Evictions []*Event `json:"-"`
	Fields    []*Field `json:"fields,omitempty"`
	// Births holds the creation times of the objects that have had this name.
	Births []time.Time `json:"births,omitempty"`
	// Losses holds the children that were deleted young.
	Losses []Loss `json:"losses,omitempty"`

	touched time.Time
	bytes   int
	place   *list.Element
}

// History returns the entry's past, which the caller must not change.
func (e *Entry) History() History {
	if e.history == nil {
		return History{}
	}
	return *e.history
}

func (w *Store) historyOf(e *Entry) *History {
	if e.history == nil {
		e.ownTies().history = &History{place: w.aging.PushFront(e)}
		w.weigh(e.history)
		e.refile()
	}
	e.history.touched = w.Now
	w.aging.MoveToFront(e.history.place)
	return e.history
}

// weigh brings a history's share of the budget up to date.
func (w *Store) weigh(h *History) {
	bytes := historyOverhead
	for _, events := range [][]*Event{h.Events, h.Evictions} {
		for _, event := range events {
			bytes += 300 + len(event.Message)
		}
	}
	for _, log := range h.Logs {
		bytes += 3 * len(log.Text)
	}
	for _, field := range h.Fields {
		bytes += 200 + len(field.Writes)*(100+len(field.Last().From)+len(field.Last().To))
	}
	w.historyBytes += bytes - h.bytes
	h.bytes = bytes
}

func (w *Store) forgetHistory(e *Entry) {
	if e.history != nil {
		w.historyBytes -= e.history.bytes
		w.aging.Remove(e.history.place)
		delete(w.logged, e)
		e.ownTies().history = nil
		w.fileAbsent(e)
		e.refile()
	}
}

// Expire forgets the histories that are too old, and the oldest beyond the budget.
func (w *Store) Expire() {
	w.shared.sweep(w.Now)
	for last := w.aging.Back(); last != nil; last = w.aging.Back() {
		e, _ := last.Value.(*Entry)
		switch h := e.history; {
		case w.historyBytes > historyBudget:
			w.Dropped["history"]++
		case h.touched.IsZero():
			w.historyOf(e) // a snapshot's history starts to age once the time is known
			if w.Now.IsZero() {
				return
			}
			continue
		case w.Now.Sub(h.touched) < retention:
			return
		}
		w.forgetHistory(e)
		w.release(e)
	}
}

// latest appends to a list, and keeps its last items.
func latest[T any](items []T, item T, limit int) []T {
	if len(items) == limit {
		items = append(items[:0], items[1:]...)
	}
	return append(items, item)
}

// Mention has an object judged, though it may be known only by its name.
func (w *Store) Mention(ref observation.Ref) {
	e := w.entry(ref)
	if !e.Known {
		w.historyOf(e) // the entry is dropped when this history expires
	}
	w.dirty[e] = struct{}{}
}
