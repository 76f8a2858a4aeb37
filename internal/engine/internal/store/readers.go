package store

import (
	"slices"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// maxExactTopics is how many objects and namespaces one judgement is tied to. Past it, it is tied to whole kinds.
const maxExactTopics = 8

// A topic is something that a judgement can look up, found or not: an object, a kind
// in one namespace, or a kind in all. An empty part stands for any.
type topic struct{ kind, namespace, name string }

// A topicKey is a topic's hash. A collision only has a subject judged once too often.
type topicKey uint64

func (t topic) key() topicKey {
	return topicKey(keyOf(observation.Ref{Kind: t.kind, Namespace: t.namespace, Name: t.name}))
}

// Topics that are not objects have names that no object can have.
const (
	coverageOfKind = "/coverage"
	statusOfKind   = "/status"
)

var anyLog = topic{kind: "/log"}

// readers ties each subject to what its last judgement looked up, so that a verdict
// which rests on other objects does not outlive them.
type readers struct {
	byTopic  map[topicKey]set
	topics   map[*Entry][]topicKey
	outdated []*Entry

	recording bool
	recorded  []topicKey
}

func (r *readers) read(t topic) {
	if !r.recording {
		return
	}
	if len(r.recorded) >= maxExactTopics && t.name != coverageOfKind && t.name != statusOfKind {
		t = topic{kind: t.kind}
	}
	if key := t.key(); !slices.Contains(r.recorded, key) {
		r.recorded = append(r.recorded, key)
	}
}

// changed marks a topic's readers as outdated. Further changes cost nothing until they have read it again.
func (r *readers) changed(t topic) {
	for subject := range r.byTopic[t.key()] {
		r.untie(subject)
		r.outdated = append(r.outdated, subject)
	}
}

func (r *readers) objectChanged(e *Entry) {
	r.changed(topic{e.Kind, e.Namespace, e.Name()})
	r.changed(topic{kind: e.Kind, namespace: e.Namespace})
	r.changed(topic{kind: e.Kind})
}

func (r *readers) untie(subject *Entry) {
	for _, t := range r.topics[subject] {
		delete(r.byTopic[t], subject)
		if len(r.byTopic[t]) == 0 {
			delete(r.byTopic, t)
		}
	}
	delete(r.topics, subject)
}

// Follow runs a subject's judgement. If that returns true, TakeOutdated will give the
// subject once anything changes that the judgement looked up.
func (w *Store) Follow(subject *Entry, judge func() bool) {
	r := &w.readers
	r.untie(subject)
	r.recording, r.recorded = true, r.recorded[:0]
	wanted := judge()
	r.recording = false
	// An entry that was released is never judged again, and so would never be untied.
	if !wanted || len(r.recorded) == 0 || w.Find(subject.Ref()) != subject {
		return
	}
	r.topics[subject] = slices.Clone(r.recorded)
	for _, t := range r.recorded {
		if r.byTopic[t] == nil {
			r.byTopic[t] = set{}
		}
		r.byTopic[t][subject] = struct{}{}
	}
}

// TakeOutdated returns the subjects whose neighbours have changed since the last call.
func (w *Store) TakeOutdated() []*Entry {
	outdated := w.readers.outdated
	w.readers.outdated = nil
	return outdated
}
