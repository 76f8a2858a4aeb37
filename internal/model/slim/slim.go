// Package slim turns Kubernetes objects into observations: it slims each to
// what detectors read, redacts it, and works out who changed which field.
//
// Whole objects are not kept. Each costs a few hashes. Field values are kept for
// the objects written most recently, within a fixed budget; an object outside
// the budget shows its first write without the fields, and later ones in full.
package slim

import (
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	json "github.com/goccy/go-json"
	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// Slimmer makes observations of one cluster. It is safe for concurrent use,
// as long as the versions of one object arrive in order.
type Slimmer struct {
	redactor *redact.Redactor

	mu     sync.Mutex
	states states
	// written has the objects whose writes are followed.
	written   map[uint64]digest
	rollouts  map[uint64]rollout
	snapshots snapshotCache
	// specs holds one copy of each pod spec by its hash. siblings holds them by the hash of their encoded form.
	specs, siblings observation.SharedSpecs
	// containers finds a spec that has a given container, by the hash of the container's name or by environmentKey.
	containers observation.SharedSpecs
	families   families
	maps       observation.Shared[map[string]string]
	sweeps     observation.SweepTimer
}

// digest tells whether an object was written, or made anew.
type digest struct{ uid, fields uint32 }

// New returns a Slimmer that has seen nothing.
func New(redactor *redact.Redactor) *Slimmer {
	return &Slimmer{
		redactor: redactor, states: states{}, written: map[uint64]digest{},
		rollouts: map[uint64]rollout{}, snapshots: newSnapshotCache(snapshotBudget),
		specs: observation.SharedSpecs{}, siblings: observation.SharedSpecs{}, containers: observation.SharedSpecs{},
		families: families{}, maps: observation.Shared[map[string]string]{},
	}
}

// Object observes a version of any object: its state if the slim form changed,
// and a change if fields were written. An Event of either API gives an event.
func (p *Slimmer) Object(at time.Time, obj map[string]any) []observation.Observation {
	return p.unstructured(at, obj, false)
}

// Listed is Object for an item of a list, whose state is always given.
func (p *Slimmer) Listed(at time.Time, obj map[string]any) []observation.Observation {
	return p.unstructured(at, obj, true)
}

// Deleted observes that an object is gone. An Event's expiry is no recovery, so it gives nothing.
func (p *Slimmer) Deleted(at time.Time, ref observation.Ref, uid string) []observation.Observation {
	if isEvent(ref) {
		return nil
	}
	id := identity(ref)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.states.forget(id)
	delete(p.written, id)
	delete(p.rollouts, id)
	p.snapshots.remove(id)
	return []observation.Observation{{Time: at, Gone: &observation.Gone{Ref: ref, UID: uid}}}
}

func (p *Slimmer) unstructured(at time.Time, obj map[string]any, listed bool) []observation.Observation {
	obj = bounded(obj)
	ref := nested.Ref(obj)
	switch {
	case isEvent(ref):
		return p.unstructuredEvent(at, obj)
	case ref.Kind == "Pod" && ref.Group() == "":
		return p.observe(at, p.pod(decode[corev1.Pod](obj)), source{}, listed)
	case ref.Is("Deployment"):
		p.noteRollout(ref, obj)
	case ref.Is("ReplicaSet"):
		if state := p.retired(ref, obj); state != nil {
			return p.observe(at, state, source{}, listed)
		}
	}
	return p.observe(at, p.object(ref, obj), sourceOf(ref, obj), listed)
}

func (p *Slimmer) observe(
	at time.Time, state *observation.Object, written source, listed bool,
) []observation.Observation {
	id := identity(state.Ref)
	var fields []byte
	if written.fields != nil {
		buffer := takeBuffer()
		defer buffers.Put(buffer)
		*buffer = written.encode(*buffer)
		fields = *buffer
	}
	stateNow := stateHash(state)
	now := digest{uid: uint32(xxhash.Sum64String(state.UID)), fields: uint32(xxhash.Sum64(fields))}

	p.mu.Lock()
	defer p.mu.Unlock()
	p.sweep(at)

	var out []observation.Observation
	if changed := p.states.note(id, stateNow); changed || listed {
		out = append(out, observation.Observation{Time: at, State: state})
	}
	if fields == nil {
		return out
	}
	before, known := p.written[id]
	p.written[id] = now
	switch {
	case !known || before.uid != now.uid:
		p.snapshots.offer(state.Ref, snapshot{fields, state.Managers})
	case before.fields != now.fields:
		next := snapshot{fields, state.Managers}
		change := p.change(state, written, p.snapshots.get(state.Ref), &next)
		p.snapshots.put(state.Ref, next)
		out = append(out, observation.Observation{Time: at, Change: change})
	}
	return out
}

func identity(ref observation.Ref) uint64 {
	var h hasher
	h.texts(ref.Group(), ref.Kind, ref.Namespace, ref.Name)
	return uint64(h)
}

// encode returns nil for what JSON cannot hold, such as NaN read from YAML.
func encode(value any) []byte {
	data, err := json.MarshalWithOption(value, json.DisableHTMLEscape())
	if err != nil {
		return nil
	}
	return data
}
