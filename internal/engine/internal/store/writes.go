package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	maxWrites = 32
	// maxFields applies to the status and to the rest separately, so that neither crowds the other out.
	maxFields = 24
	maxLives  = 12
	// shortLife is how soon after its creation a deleted child counts as lost.
	shortLife = 30 * time.Minute
	// maxPause is the longest gap within one spell of writes.
	maxPause = 35 * time.Minute
)

// Field is the current spell of writes to one field.
type Field struct {
	Path    string `json:"path"`
	Pointer string `json:"pointer,omitempty"`
	// Writes holds the latest, oldest first. First and Total tell of the whole spell.
	Writes []Write   `json:"writes"`
	First  time.Time `json:"first"`
	Total  int       `json:"total"`
}

// Write is one change of a field.
type Write struct {
	Time        time.Time `json:"time"`
	From        string    `json:"from,omitempty"`
	To          string    `json:"to,omitempty"`
	Writer      string    `json:"writer,omitempty"`
	Subresource string    `json:"subresource,omitempty"`
	Reordered   bool      `json:"reordered,omitempty"`
	Difference  string    `json:"difference,omitempty"`
}

// Last is the latest write.
func (f *Field) Last() Write { return f.Writes[len(f.Writes)-1] }

// InStatus reports whether the field is part of the status.
func (f *Field) InStatus() bool { return strings.HasPrefix(f.Path, "status") }

// Loss is a child that was deleted soon after it was made.
type Loss struct {
	Ref     observation.Ref `json:"ref"`
	Created time.Time       `json:"created"`
	Time    time.Time       `json:"time"`
	// Generation is the owner's at that time: a change of spec explains a loss.
	Generation int64 `json:"generation,omitempty"`
	WasReady   bool  `json:"wasReady,omitempty"`
	// Eviction is the text of the event that says who evicted it. The event itself is dropped with the child.
	Eviction string `json:"eviction,omitempty"`
	Creator  string `json:"creator,omitempty"`
}

func (w *Store) observeChange(at time.Time, change *observation.Change) {
	if len(change.Fields) == 0 {
		return
	}
	w.Dropped["fields"] += int64(change.Omitted)
	e := w.entry(change.Object)
	h := w.historyOf(e)
	for _, c := range change.Fields {
		write := Write{
			Time: at, From: c.From, To: c.To, Writer: c.Writer, Subresource: c.Subresource,
			Reordered: c.Reordered, Difference: c.Difference,
		}
		field := h.field(c)
		if n := len(field.Writes); n > 0 && (slices.Contains(field.Writes, write) || at.Before(field.Last().Time)) {
			continue
		} else if n == 0 || at.Sub(field.Last().Time) > maxPause {
			field.Writes, field.First, field.Total = nil, at, 0
		}
		field.Writes, field.Pointer = latest(field.Writes, write, maxWrites), c.Pointer
		field.Total++
	}
	w.weigh(h)
	w.touch(e)
}

func (h *History) field(c observation.FieldChange) *Field {
	added := &Field{Path: c.Path}
	var weakest *Field
	alike := 0
	for _, f := range h.Fields {
		if f.Path == c.Path {
			return f
		}
		if f.InStatus() == added.InStatus() {
			alike++
			if weakest == nil || f.isWeakerThan(weakest) {
				weakest = f
			}
		}
	}
	if alike == maxFields {
		h.Fields = slices.DeleteFunc(h.Fields, func(f *Field) bool { return f == weakest })
	}
	h.Fields = append(h.Fields, added)
	return added
}

// isWeakerThan says which field to drop first: one that was written only once, and then the one written longer ago.
func (f *Field) isWeakerThan(other *Field) bool {
	return cmp.Or(min(f.Total, 2)-min(other.Total, 2), f.Last().Time.Compare(other.Last().Time)) < 0
}

// noteRebirth starts a new object's history under an old name.
func (w *Store) noteRebirth(e *Entry, reborn *observation.Object) {
	h := w.historyOf(e)
	if len(h.Births) == 0 {
		h.Births = []time.Time{e.Created()}
	}
	if born := cmp.Or(reborn.Created, w.Now); !born.Before(h.Births[len(h.Births)-1]) {
		h.Births = latest(h.Births, born, maxLives)
	}
	h.Runs, h.Logs, h.Fields = nil, nil, nil
	delete(w.logged, e)
}

func (w *Store) noteDeath(e *Entry) {
	verdict := health.Read(e.Object())
	isYoung := w.Now.Sub(e.Created()) <= shortLife
	if e.owner == nil && e.GenerateName() != "" && isYoung && !verdict.Final && !everRan(e) {
		w.noteLoss(w.entry(e.Series()), e, verdict)
	}
	succeeded := verdict.Final && verdict.State == health.Healthy
	if e.owner == nil || !isYoung || succeeded || e.Subject() != e && !e.IsPod() {
		return
	}
	owner := e.owner.Subject()
	if !owner.Known || !owner.Deleting().IsZero() {
		return
	}
	// A pod that the kubelet evicted was lost by that eviction, and not by its deletion.
	evictedIt := func(event *Event) bool { return event.Object.Name == e.Name() && event.UID == e.UID() }
	if DeletesDeadPods(owner.Kind) && slices.ContainsFunc(w.Evictions(owner), evictedIt) {
		return
	}
	// A DaemonSet's pods come and go with the nodes.
	if owner.Kind == "DaemonSet" && e.IsPod() && w.nodeLeft(e.NodeName()) {
		return
	}
	w.noteLoss(owner, e, verdict)
}

// nodeLeft reports whether a node was deleted, or is about to be.
func (w *Store) nodeLeft(name string) bool {
	node := w.Find(observation.Ref{Kind: "Node", Name: name})
	if node == nil {
		return w.Listed("Node", "")
	}
	return node.Gone || !node.Deleting().IsZero()
}

// Series names the entry that keeps the losses of all ownerless objects with one generateName. No object can be called
// so.
func (e *Entry) Series() observation.Ref {
	ref := e.Ref()
	ref.Name = e.GenerateName() + "*"
	return ref
}

// IsSeries reports whether the entry is one that Series names.
func (e *Entry) IsSeries() bool { return !e.Known && strings.HasSuffix(e.Name(), "*") }

// everRan tells the pods of a CI system, which come and go by design, from those that are lost before they start.
func everRan(e *Entry) bool {
	started := func(s observation.ContainerStatus) bool {
		return !s.Running.IsZero() || s.Last != nil || s.Ended != nil && !s.Ended.Started.IsZero()
	}
	return e.IsPod() &&
		(e.Phase() == "Running" || e.Phase() == "Succeeded" || slices.ContainsFunc(e.Statuses(), started))
}

// Creator is the first writer of the object itself, or empty.
func (e *Entry) Creator() string {
	for _, m := range e.Managers() {
		if m.Subresource == "" {
			return m.Name
		}
	}
	return ""
}

func (w *Store) noteLoss(owner, e *Entry, verdict health.Verdict) {
	h := w.historyOf(owner)
	h.Losses = latest(h.Losses, Loss{
		Ref: e.Ref(), Created: e.Created(), Time: w.Now, Generation: owner.Generation(),
		WasReady: verdict.State == health.Healthy, Eviction: evictionOf(e), Creator: e.Creator(),
	}, maxLives)
	w.touch(owner)
}

func evictionOf(e *Entry) string {
	for _, event := range e.History().Events {
		said := event.Reason + ": " + event.Message
		lower := strings.ToLower(said)
		evicts := strings.Contains(lower, "evict") || strings.Contains(lower, "preempted") ||
			strings.Contains(said, "Drifted")
		if evicts && event.Reason != "FailedScheduling" {
			return phrase.Clip(said, 160)
		}
	}
	return ""
}
