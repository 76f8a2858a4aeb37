package observation

import (
	"time"

	"github.com/tidwall/gjson"
)

// Object is what any Kubernetes object is now, slimmed to what detectors read.
type Object struct {
	Ref
	UID          string      `json:"uid,omitempty"`
	GenerateName string      `json:"generateName,omitempty"`
	Generation   int64       `json:"generation,omitempty"`
	Created      time.Time   `json:"created,omitzero"`
	Deleting     time.Time   `json:"deleting,omitzero"`
	Labels       Pairs       `json:"labels,omitzero"`
	Annotations  Pairs       `json:"annotations,omitzero"`
	Owners       []Ref       `json:"owners,omitempty"` // the controller first
	Finalizers   []string    `json:"finalizers,omitempty"`
	Managers     []Manager   `json:"managers,omitempty"`
	Conditions   []Condition `json:"conditions,omitempty"`

	// Drift lists where the live object (To) differs from what was last
	// applied to it (From), and who owns the live value.
	Drift []FieldChange `json:"drift,omitempty"`

	// Pod is set for a pod, and Template for a built-in workload.
	Pod      *Pod      `json:"pod,omitempty"`
	Template *Template `json:"template,omitempty"`

	// Body is the rest, as pruned JSON: spec, status and any other top-level
	// field. It is text because that is a fifth of the size of a map.
	Body Body `json:"body,omitempty"`

	// Partial marks an object pieced together from a table row or a
	// description, where an absent field says nothing.
	Partial bool `json:"partial,omitempty"`
}

// Get reads a field of Body by a gjson path such as "status.phase".
func (o *Object) Get(path string) gjson.Result {
	return gjson.Get(string(o.Body), path)
}

// Condition returns the condition of that type, or a zero one.
func (o *Object) Condition(conditionType string) Condition {
	return ConditionIn(o.Conditions, conditionType)
}

// ConditionIn is Object.Condition for a bare list.
func ConditionIn(conditions []Condition, conditionType string) Condition {
	for _, c := range conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return Condition{}
}

// Body is a JSON object, held as text and written inline.
type Body string

// MarshalJSON implements json.Marshaler.
func (b Body) MarshalJSON() ([]byte, error) {
	if b == "" {
		return []byte("null"), nil
	}
	return []byte(b), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (b *Body) UnmarshalJSON(data []byte) error {
	*b = Body(data)
	return nil
}

// Manager is an entry of managedFields, without its fields.
type Manager struct {
	Name        string    `json:"name"`
	Subresource string    `json:"subresource,omitempty"`
	Time        time.Time `json:"time,omitzero"`
}

// Condition is an entry of status.conditions.
type Condition struct {
	Type    string    `json:"type"`
	Status  string    `json:"status,omitempty"`
	Reason  string    `json:"reason,omitempty"`
	Message string    `json:"message,omitempty"`
	Since   time.Time `json:"since,omitzero"`
}

// True reports whether the status is True.
func (c Condition) True() bool { return c.Status == "True" }

// False reports whether the status is False, which an absent condition is not.
func (c Condition) False() bool { return c.Status == "False" }
