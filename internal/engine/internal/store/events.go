package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const maxEvents = 16

// Event is an Event at its latest count.
type Event = observation.Event

func (w *Store) observeEvent(event *Event) {
	w.Events++
	if event.Object.Name == "" || !isWorthKeeping(event) {
		return
	}
	if isEviction(event) {
		w.noteEviction(event)
	}
	ref := event.Object
	if ref.Is("Node") || ref.Is("Namespace") || ref.Is("PersistentVolume") {
		ref.Namespace = ""
	}
	e := w.entry(ref)
	h := w.historyOf(e)
	same := slices.IndexFunc(h.Events, func(other *Event) bool {
		return other.Name == event.Name && other.Reason == event.Reason &&
			(event.Name != "" || other.Message == event.Message)
	})
	switch {
	case same < 0:
		h.Events = append(h.Events, event)
	case event.Count >= h.Events[same].Count:
		h.Events[same] = event
	}
	slices.SortFunc(h.Events, func(a, b *Event) int {
		return cmp.Or(b.Last.Compare(a.Last), b.Count-a.Count,
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.Message, b.Message))
	})
	if len(h.Events) > maxEvents {
		i := leastSpecific(h.Events)
		h.Events = slices.Delete(h.Events, i, i+1)
		w.Dropped["events"]++
	}
	w.weigh(h)
	w.fileAbsent(e)
	w.touch(e)
}

// leastSpecific is the oldest event whose reason a later one repeats, or else the oldest.
func leastSpecific(events []*Event) int {
	for i, event := range slices.Backward(events) {
		repeats := func(later *Event) bool { return later.Reason == event.Reason && later.Count >= event.Count }
		if slices.ContainsFunc(events[:i], repeats) {
			return i
		}
	}
	return len(events) - 1
}

// startReasons are those of the normal events that show why a pod is slow to start.
var startReasons = []string{"Pulling", "Pulled", "TriggeredScaleUp", "NotTriggerScaleUp", "Nominated", "SandboxChanged"}

// isWorthKeeping is false of the events of an ordinary start or stop, which are most events.
func isWorthKeeping(event *Event) bool {
	switch {
	case event.Warning || !event.Object.BuiltIn():
		return true
	case event.Object.Is("Pod"):
		killedByProbe := event.Reason == "Killing" && strings.Contains(event.Message, "probe")
		pushedOut := strings.Contains(event.Message, " evicted ") || event.Reason == "Preempted"
		return killedByProbe || pushedOut || slices.Contains(startReasons, event.Reason)
	}
	return event.Count >= 3 || !IsWorkload(event.Object)
}

// Events returns the object's own events, the latest first, without those of an earlier object of its name.
func (e *Entry) Events() []*Event {
	return slices.DeleteFunc(slices.Clone(e.History().Events), func(event *Event) bool {
		return event.UID != "" && e.UID() != "" && event.UID != e.UID() && !e.Is("Node")
	})
}

// Event returns the latest event with one of the reasons, or nil.
func (e *Entry) Event(reasons ...string) *Event {
	for _, event := range e.Events() {
		if slices.Contains(reasons, event.Reason) {
			return event
		}
	}
	return nil
}

// ManyFailures is how often a probe must have failed to be more than a slow start or a hiccup.
const ManyFailures = 30

// OftenUnready returns the event of a pod's readiness probe that has failed many times, or nil.
func (e *Entry) OftenUnready() *Event {
	if e.history == nil {
		return nil
	}
	for _, event := range e.history.Events {
		if event.Count >= ManyFailures && event.Reason == "Unhealthy" && strings.HasPrefix(event.Message, "Readiness") {
			return event
		}
	}
	return nil
}
