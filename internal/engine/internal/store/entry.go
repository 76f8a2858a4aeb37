package store

import (
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Entry is an object and what is remembered of it. Its state is read through
// methods, since that of a quiet object is kept packed. The caller must not change what they return.
type Entry struct {
	// A large cluster has so many that the fields are chosen to fit in 96 bytes.
	*collection
	*ties

	// text is the name and then the packed state, if there is one. One allocation holds both.
	text         string
	packedLength uint16

	// Known is false for an object that is gone, or that was only ever named by an event or a child.
	Known bool
	// Gone is set once it was seen to be deleted.
	Gone bool

	// These answer the commonest questions without unpacking.
	isPod, hasTemplate, hasConditions bool

	cached bool // it has a place in the cache of unpacked objects

	// Its places among its owner's children, its kind and its node's pods.
	ownerSlot, kindSlot, nodeSlot int32

	listing uint32
	watched uint32 // Unix time of the first timed observation
	// turned is a Unix time with two uses, to save room. Use ReadySince and noteReady for a pod, and specSeen and
	// noteSpecSeen for any other object.
	turned uint32
	owner  *Entry
	next   *Entry // in its chain of the table

	// object is the state unpacked. An entry that was ever Known has this, a packed state or both.
	object *observation.Object
	// family is what a packed pod shares with its siblings.
	family *observation.Object
}

// ties holds what most entries lack. Those entries share noTies, so write only through ownTies.
type ties struct {
	children *children // nil where there are none
	history  *History
	// template is left out of the packed state, since other objects share it.
	template *observation.Template
	// trouble is the status of a packed pod that does not run well.
	trouble *podStatus
}

var noTies = &ties{}

func (e *Entry) ownTies() *ties {
	if e.ties == noTies {
		e.ties = &ties{}
	}
	return e.ties
}

// Name is the object's name.
func (e *Entry) Name() string { return e.text[:len(e.text)-int(e.packedLength)] }

func (e *Entry) packed() string { return e.text[len(e.text)-int(e.packedLength):] }

// collection is what the objects of one kind in one namespace have in common.
type collection struct {
	APIVersion, Kind, Namespace string
	packer                      *packer
}

// Detached returns an entry for an object that is in no store.
func Detached(o *observation.Object) *Entry {
	return &Entry{
		collection: &collection{APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace},
		ties:       noTies, text: o.Name, object: o,
		isPod: o.Pod != nil, hasTemplate: o.Template != nil, hasConditions: len(o.Conditions) > 0,
	}
}

// WatchedSince is when the object was first seen by a watch, or zero for a snapshot.
func (e *Entry) WatchedSince() time.Time {
	if e.watched == 0 {
		return time.Time{}
	}
	return time.Unix(int64(e.watched), 0)
}

// ReadySince is when a pod last got ready, or zero.
func (e *Entry) ReadySince() time.Time {
	if !e.isPod || e.turned == 0 {
		return time.Time{}
	}
	return time.Unix(int64(e.turned), 0)
}

func (e *Entry) noteReady(since time.Time) { e.turned = uint32(max(since.Unix(), 0)) }

// specSeen is when a watch last saw a write of the spec that left no time in managedFields. It is zero for a pod.
func (e *Entry) specSeen() time.Time {
	if e.isPod || e.turned == 0 {
		return time.Time{}
	}
	return timeOf(e.turned)
}

func (e *Entry) noteSpecSeen(at time.Time) { e.turned = uint32(max(at.Unix(), 1)) }

// SpecWritten is the latest known write of anything but the status, or zero. The managers' times
// are not enough, since a write through the scale subresource leaves none.
func (e *Entry) SpecWritten() time.Time {
	at := e.specSeen()
	for _, m := range e.Managers() {
		if m.Subresource != "status" && m.Time.After(at) {
			at = m.Time
		}
	}
	return at
}

// Ref names the object.
func (e *Entry) Ref() observation.Ref {
	return observation.Ref{APIVersion: e.APIVersion, Kind: e.Kind, Namespace: e.Namespace, Name: e.Name()}
}

// Is reports whether the object is of that kind of Kubernetes' own.
func (e *Entry) Is(kind string) bool { return e.Kind == kind && e.BuiltIn() }

// BuiltIn reports whether Kubernetes itself serves the kind.
func (e *Entry) BuiltIn() bool { return e.Ref().BuiltIn() }

// Group is the API group, which is empty for the core group.
func (e *Entry) Group() string { return e.Ref().Group() }

// Same reports whether a reference names this object.
func (e *Entry) Same(other observation.Ref) bool { return e.Ref().Same(other) }

func (e *Entry) String() string { return e.Ref().String() }

// Object returns the whole state, which holds only the Ref where the entry was never Known.
// A later state may be written over it.
func (e *Entry) Object() *observation.Object {
	if o := e.state(); o != unseen {
		return o
	}
	return &observation.Object{Ref: e.Ref()}
}

var unseen = &observation.Object{}

func (e *Entry) state() *observation.Object {
	switch {
	case e.object != nil:
		return e.object
	case e.packedLength == 0:
		return unseen
	}
	return e.packer.unpack(e)
}

// common is state for the fields that sibling pods share, which need no unpacking. A pod's status is not among them.
func (e *Entry) common() *observation.Object {
	if e.family != nil {
		return e.family
	}
	return e.state()
}

// Template is nil except for a built-in workload.
func (e *Entry) Template() *observation.Template {
	if !e.hasTemplate || e.template != nil {
		return e.template
	}
	return e.state().Template
}

// Get reads a field of the body by a gjson path such as "status.phase".
func (e *Entry) Get(path string) gjson.Result { return e.common().Get(path) }

// Condition returns the condition of that type, or a zero one.
func (e *Entry) Condition(name string) observation.Condition {
	return observation.ConditionIn(e.Conditions(), name)
}

// UID tells the object from an earlier one of its name.
func (e *Entry) UID() string { return e.state().UID }

// Created is its creationTimestamp.
func (e *Entry) Created() time.Time {
	if e.isPackedPod() {
		return e.packedPod().created()
	}
	return e.state().Created
}

// Deleting is its deletionTimestamp, or zero.
func (e *Entry) Deleting() time.Time {
	if e.object == nil && !e.isPod { // one that is being deleted is never packed
		return time.Time{}
	}
	return e.common().Deleting
}

// GenerateName is the start of a name that the API server made.
func (e *Entry) GenerateName() string { return e.common().GenerateName }

// Generation counts the changes to its spec.
func (e *Entry) Generation() int64 { return e.common().Generation }

// Labels returns all its labels.
func (e *Entry) Labels() observation.Pairs { return e.common().Labels }

// Annotations returns its short annotations.
func (e *Entry) Annotations() observation.Pairs { return e.common().Annotations }

// Owners returns its owner references, the controller first.
func (e *Entry) Owners() []observation.Ref { return e.common().Owners }

// Finalizers returns the finalizers that must be removed before it is deleted.
func (e *Entry) Finalizers() []string { return e.common().Finalizers }

// Managers returns who has written to it.
func (e *Entry) Managers() []observation.Manager { return e.common().Managers }

// Conditions returns those of its status.
func (e *Entry) Conditions() []observation.Condition {
	switch {
	case !e.hasConditions:
		return nil
	case e.trouble != nil:
		return e.trouble.conditions
	}
	return e.common().Conditions
}

// Drift returns where it differs from what was last applied.
func (e *Entry) Drift() []observation.FieldChange { return e.common().Drift }

// Body is the rest of it, as JSON.
func (e *Entry) Body() observation.Body { return e.common().Body }

// Partial is true where an absent field says nothing, as in a table row.
func (e *Entry) Partial() bool { return e.common().Partial }
