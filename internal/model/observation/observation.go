// Package observation is the input vocabulary of the engine.
//
// A live watch, a recording, a dump and a pasted terminal all become the same
// observations. Their text is already redacted. They are immutable once made:
// the engine keeps the pointers that it is given.
//
// The JSON form is what recordings store and what collectors send to a
// gateway, so a field may be added but never renamed or given a new meaning.
package observation

import (
	"strings"
	"time"
)

// Versions of the JSON form of an Observation. Each new type of observation makes a new one.
const (
	FirstVersion = 1
	// FormatVersion is the newest that this build reads.
	FormatVersion = 2
)

// Observation is one thing seen. Exactly one of its pointers is set.
type Observation struct {
	// Time is when it was seen. Zero means "at the moment of the dump", which
	// is after every timed observation of the same input.
	Time time.Time `json:"time,omitzero"`

	State    *Object   `json:"state,omitempty"`
	Gone     *Gone     `json:"gone,omitempty"`
	Change   *Change   `json:"change,omitempty"`
	Event    *Event    `json:"event,omitempty"`
	Log      *Log      `json:"log,omitempty"`
	Coverage *Coverage `json:"coverage,omitempty"`
	Traffic  *Traffic  `json:"traffic,omitempty"`
	Usage    *Usage    `json:"usage,omitempty"`
}

// Version is the oldest format version that has this type of observation. Writers declare no newer one,
// so that older builds can read their output.
func (o *Observation) Version() int {
	if o.Traffic != nil || o.Usage != nil {
		return FormatVersion
	}
	return FirstVersion
}

// Ref names an object.
type Ref struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// Group is the API group, which is empty for the core group.
func (r Ref) Group() string {
	if group, _, versioned := strings.Cut(r.APIVersion, "/"); versioned {
		return group
	}
	return ""
}

// BuiltIn reports whether Kubernetes itself serves the kind's API group.
func (r Ref) BuiltIn() bool {
	switch group := r.Group(); group {
	case "networking.k8s.io", "storage.k8s.io", "rbac.authorization.k8s.io", "discovery.k8s.io", "coordination.k8s.io",
		"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "certificates.k8s.io",
		"events.k8s.io", "flowcontrol.apiserver.k8s.io", "node.k8s.io", "scheduling.k8s.io", "resource.k8s.io":
		return true
	default:
		return !strings.Contains(group, ".")
	}
}

// Is reports whether the object is of that built-in kind. The name alone is not enough, since operators
// have kinds called Node, Service and Ingress too.
func (r Ref) Is(kind string) bool { return r.Kind == kind && r.BuiltIn() }

// Same reports whether two references name one object, whichever version of its kind each was read in.
func (r Ref) Same(other Ref) bool {
	if r.Name != other.Name || r.Kind != other.Kind || r.Namespace != other.Namespace {
		return false
	}
	return r.APIVersion == "" || other.APIVersion == "" || r.Group() == other.Group()
}

// String is Kind/namespace/name, or Kind/name where there is no namespace.
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + "/" + r.Name
	}
	return r.Kind + "/" + r.Namespace + "/" + r.Name
}

// Gone says that an object was deleted.
type Gone struct {
	Ref
	UID string `json:"uid,omitempty"`
}

// Change says who wrote which fields of an object in one write.
type Change struct {
	Object Ref           `json:"object"`
	UID    string        `json:"uid,omitempty"`
	Fields []FieldChange `json:"fields,omitempty"`
	// Omitted counts the changed fields that did not fit in Fields.
	Omitted int `json:"omitted,omitempty"`
}

// FieldChange is one field going from one value to another.
type FieldChange struct {
	// Path is for people: spec.containers[name=app].image.
	Path string `json:"path"`
	// Pointer is the same place as an RFC 6901 JSON pointer.
	Pointer string `json:"pointer,omitempty"`
	// From and To are JSON, or empty where the field is absent. Long values
	// are cut, and what is not known to be harmless is replaced by a mark that
	// is the same for the same value.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Screened is set once From and To have been cut and masked. The engine screens any change that lacks it.
	Screened bool `json:"screened,omitempty"`
	// Difference says how hidden values differ, where it is slight: "only the letter case".
	Difference string `json:"difference,omitempty"`
	// Reordered marks a list whose items are the same in another order.
	Reordered bool `json:"reordered,omitempty"`
	// Writer is the field manager, or empty where the write left no trace.
	Writer string `json:"writer,omitempty"`
	// Subresource is "status" or "scale" where the write went through one.
	Subresource string `json:"subresource,omitempty"`
}

// Event is a Kubernetes Event of either API.
type Event struct {
	// Name identifies the Event, so that a later count replaces an earlier one.
	Name      string    `json:"name,omitempty"`
	Object    Ref       `json:"object"`
	UID       string    `json:"uid,omitempty"` // of Object
	Container string    `json:"container,omitempty"`
	Warning   bool      `json:"warning,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Message   string    `json:"message,omitempty"`
	Reporter  string    `json:"reporter,omitempty"`
	First     time.Time `json:"first,omitzero"`
	Last      time.Time `json:"last,omitzero"`
	Count     int       `json:"count,omitempty"`
}

// MaxLogBytes bounds the text of one Log. Readers keep the end.
const MaxLogBytes = 64 << 10

// Log is the tail of a container's log, or a part of a client's log.
type Log struct {
	// Object is the pod, or its workload where only that is known. It is zero
	// for a client's log and for a log that could be tied to nothing.
	Object    Ref    `json:"object,omitzero"`
	Container string `json:"container,omitempty"`
	Previous  bool   `json:"previous,omitempty"`
	// Started is the start of the run that wrote it, where that is known.
	Started time.Time `json:"started,omitzero"`
	// Assumed means that only its position in the input ties it to Object. With no Object,
	// the log holds the errors that a report quotes, and belongs to no pod.
	Assumed bool `json:"assumed,omitempty"`
	// Client marks the log of an installer or CI job. Parts with one File are
	// read in order, as one log.
	Client bool   `json:"client,omitempty"`
	File   string `json:"file,omitempty"`
	Text   string `json:"text"`
}

// Nameless stands for the name of something that the input does not name. No object can have it.
const Nameless = "(not named)"
