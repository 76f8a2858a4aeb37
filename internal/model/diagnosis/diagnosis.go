// Package diagnosis is the output vocabulary: one thing to fix, with its
// evidence and with everything that fails because of it.
//
// The JSON form is public. Fields may be added; none is renamed or removed.
package diagnosis

import (
	"cmp"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Ref names an object.
type Ref = observation.Ref

// External is the kind of a root that is no visible object, such as a host.
const External = "External"

// Report is the answer of one run.
type Report struct {
	Now time.Time `json:"now"`
	// Diagnoses has the one to fix first on top, and the resolved ones last.
	Diagnoses []Diagnosis `json:"diagnoses"`
	Gaps      []Gap       `json:"gaps"`
	Seen      Seen        `json:"seen"`
}

// Seen counts what a report rests on.
type Seen struct {
	Objects int `json:"objects"`
	Events  int `json:"events"`
	Logs    int `json:"logs"`
	// Requests counts the requests in applications' spans.
	Requests int `json:"requests,omitempty"`
}

// Gap is something that could not be seen, and what to supply so that it can.
type Gap struct {
	Reason  string `json:"reason"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	// Count is set where this one entry stands for several things.
	Count int `json:"count,omitempty"`
}

// Diagnosis is one episode of one problem. Each revision is complete in itself.
type Diagnosis struct {
	ID          string     `json:"id"` // 32 hex digits; also the trace id
	Fingerprint string     `json:"fingerprint"`
	Revision    int        `json:"revision"`
	Cluster     string     `json:"cluster"`
	State       State      `json:"state"`
	Class       Class      `json:"class"`
	Cause       Cause      `json:"cause"`
	Severity    Severity   `json:"severity"`
	Confidence  Confidence `json:"confidence"`
	Root        Ref        `json:"root"`
	// OpenedAs is the class that the episode began with, where that has changed since.
	OpenedAs Class `json:"opened_as,omitempty"`
	// TooEarly marks a diagnosis of severity info whose root is not ready yet, and may only be starting.
	TooEarly bool `json:"too_early,omitempty"`

	// Since is the onset, OpenedAt the first revision and UpdatedAt this one.
	Since      time.Time `json:"since"`
	OpenedAt   time.Time `json:"opened_at"`
	UpdatedAt  time.Time `json:"updated_at"`
	ResolvedAt time.Time `json:"resolved_at,omitzero"`
	// Resolution says how long it lasted and what changed just before it ended.
	Resolution string `json:"resolution,omitempty"`
	// FoldedInto and Absorbed link a diagnosis and the deeper one that took it over, by id.
	FoldedInto string   `json:"folded_into,omitempty"`
	Absorbed   []string `json:"absorbed,omitempty"`

	Title       string `json:"title"`
	Explanation string `json:"explanation"`
	// NextSteps holds each of the Actions as one text, with its command after ": ".
	NextSteps []string `json:"next_steps"`
	Actions   []Action `json:"actions,omitempty"`
	// NotSeen lists what would have made the diagnosis surer.
	NotSeen []string `json:"not_seen,omitempty"`
	// Facts holds strings, numbers and booleans.
	Facts    map[string]any `json:"facts"`
	Evidence []Evidence     `json:"evidence"`
	// Symptoms is bounded; SymptomCount and PodCount are the true numbers.
	Symptoms     []Symptom `json:"symptoms"`
	SymptomCount int       `json:"symptom_count"`
	PodCount     int       `json:"pod_count,omitempty"`
	// Unlisted names the objects, other than pods, for which Symptoms had no room. It is bounded too.
	Unlisted []string `json:"unlisted,omitempty"`

	// Rivals are the roots of other diagnoses that could also explain this root or one of its symptoms,
	// or be explained by them.
	Rivals []Ref `json:"rivals,omitempty"`

	// Timeline holds the latest runs or writes, oldest first.
	Timeline []Moment `json:"timeline,omitempty"`
	Fight    *Fight   `json:"fight,omitempty"`
	// Trigger is the change that came just before the onset.
	Trigger *Evidence `json:"trigger,omitempty"`
	// Changes holds the changes on its path shortly before the onset, oldest first. The Trigger is usually one.
	Changes []Change `json:"changes,omitempty"`
	// Earlier holds its most recent episodes of the last week, the latest first. EarlierCount is the true number.
	Earlier      []Episode `json:"earlier,omitempty"`
	EarlierCount int       `json:"earlier_count,omitempty"`
	// Traced means that it rests on an application's spans. Traces are examples, and DelayMS is the time
	// that the fault adds to the average request.
	Traced  bool    `json:"traced,omitempty"`
	Traces  []Trace `json:"traces,omitempty"`
	DelayMS int     `json:"delay_ms,omitempty"`
	// Shared names what is at fault, if that lies outside any one cluster, such as an image or an outside host.
	Shared string `json:"shared,omitempty"`

	// Rule names the detector or rule behind the cause.
	Rule    string `json:"rule"`
	Runbook string `json:"runbook,omitempty"`
	Team    string `json:"team,omitempty"`
	// Labels are selected labels of the root, its owners or its namespace.
	Labels map[string]string `json:"labels,omitempty"`

	// RowOnly marks a pod that was seen only as a row of a table. Such a diagnosis is listed further down.
	RowOnly bool `json:"-"`
	// Why is there only on request.
	Why *Why `json:"why,omitempty"`
}

// Pages reports whether somebody has to act on it.
func (d Diagnosis) Pages() bool { return d.State == Open && d.Severity != Info }

// FirstClass is the class that the episode opened with. Use it for anything that must not change between revisions.
func (d Diagnosis) FirstClass() Class { return cmp.Or(d.OpenedAs, d.Class) }

// Episode is what is remembered of a diagnosis that has ended.
type Episode struct {
	ID         string    `json:"id"`
	Since      time.Time `json:"since"`
	ResolvedAt time.Time `json:"resolved_at"`
	Resolution string    `json:"resolution,omitempty"`
}

// Evidence is one thing seen that the explanation rests on.
type Evidence struct {
	Time   time.Time `json:"time,omitzero"`
	Object Ref       `json:"object"`
	Source Source    `json:"source"`
	Text   string    `json:"text"`
	Count  int       `json:"count,omitempty"`
}

// Symptom is an object that fails because of the root.
type Symptom struct {
	Object  Ref       `json:"object"`
	Summary string    `json:"summary"`
	Since   time.Time `json:"since,omitzero"`
	// CausedBy is the root or an earlier symptom; Through says how.
	CausedBy Ref    `json:"caused_by"`
	Through  string `json:"through"`
}

// SameFault is the Through of an object that has the root's own fault, and does not follow from it.
const SameFault = "the same fault"

// Moment is a container's run (with End) or a write (with Actor).
type Moment struct {
	Time  time.Time `json:"time"`
	End   time.Time `json:"end,omitzero"`
	Actor string    `json:"actor,omitempty"`
	Text  string    `json:"text"`
}

// Fight is a field that writers keep overwriting.
type Fight struct {
	Path  string `json:"path"`
	Sides []Side `json:"sides"`
	// Difference says why the values differ: "a trailing slash".
	Difference string `json:"difference,omitempty"`
}

// Side is one writer in a fight. An empty Value means that it removes the field.
type Side struct {
	Writer string `json:"writer"`
	Value  string `json:"value"`
}
