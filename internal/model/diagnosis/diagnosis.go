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
	// Now is the moment that was judged.
	Now time.Time `json:"now"`
	// Diagnoses has the one to fix first on top, and the resolved ones last.
	Diagnoses []Diagnosis `json:"diagnoses"`
	// Gaps lists what could not be seen.
	Gaps []Gap `json:"gaps"`
	// Seen counts the `objects`, `events`, `logs` and traced `requests` that were read.
	Seen Seen `json:"seen"`
	// Muted counts the diagnoses that a one-shot run left out, since they are muted.
	Muted int `json:"muted,omitempty"`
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
	// Reason is one of those in docs/diagnoses.md#gaps.
	Reason string `json:"reason"`
	// Subject is what could not be seen, such as `pods/log`.
	Subject string `json:"subject"`
	// Text says how to close the gap.
	Text string `json:"text"`
	// Count is set where one gap stands for so many.
	Count int `json:"count,omitempty"`
}

// Diagnosis is one episode of one problem. Each revision is complete in itself.
type Diagnosis struct {
	// ID is this episode, as 32 hex digits. It is also the id of its first trace.
	ID string `json:"id"`
	// Fingerprint is the problem: a hash of the cluster, the root and the first class. Alerts are keyed by it.
	Fingerprint string `json:"fingerprint"`
	// Revision rises with each material change. Every revision is whole.
	Revision int `json:"revision"`
	// Cluster is the cluster's name.
	Cluster string `json:"cluster"`
	// State is `open` or `resolved`.
	State State `json:"state"`
	// Class is `crashloop`, `reconcile_loop`, `timeout` or `stuck`.
	Class Class `json:"class"`
	// Cause is one of docs/causes.md, at times with a detail after a dot.
	Cause Cause `json:"cause"`
	// Severity is `critical`, `warning` or `info`.
	Severity Severity `json:"severity"`
	// Confidence is `high`, `medium` or `low`, for the cause and the root together.
	Confidence Confidence `json:"confidence"`
	// Root is the object to open, by `apiVersion`, `kind`, `namespace` and `name`. What a paste does not name is
	// `(not named)`.
	Root Ref `json:"root"`
	// OpenedAs is the class that the episode began with, where that has changed since.
	OpenedAs Class `json:"opened_as,omitempty"`
	// TooEarly marks an `info` for something that is not ready yet, and may only be starting.
	TooEarly bool `json:"too_early,omitempty"`

	// Since is the onset, which may be an estimate.
	Since time.Time `json:"since"`
	// OpenedAt is the time of the first revision.
	OpenedAt time.Time `json:"opened_at"`
	// UpdatedAt is the time of this revision.
	UpdatedAt time.Time `json:"updated_at"`
	// RecoveredAt is when the quiet began that resolved it.
	RecoveredAt time.Time `json:"recovered_at,omitzero"`
	// ResolvedAt is when it resolved.
	ResolvedAt time.Time `json:"resolved_at,omitzero"`
	// Resolution says how long it lasted and what changed just before it ended.
	Resolution string `json:"resolution,omitempty"`
	// FoldedInto is the id of the deeper diagnosis that took this one over.
	FoldedInto string `json:"folded_into,omitempty"`
	// Absorbed lists the ids of the diagnoses that this one took over.
	Absorbed []string `json:"absorbed,omitempty"`

	// Title is what is wrong, in one line.
	Title string `json:"title"`
	// Explanation is why rootspan thinks so.
	Explanation string `json:"explanation"`
	// NextSteps holds each action as one text, with its command after a colon.
	NextSteps []string `json:"next_steps"`
	// Actions are the next steps as data.
	Actions []Action `json:"actions,omitempty"`
	// NotSeen lists what would have made the diagnosis surer.
	NotSeen []string `json:"not_seen,omitempty"`
	// Facts holds figures and names, such as `restarts`, as strings, numbers and booleans.
	Facts map[string]any `json:"facts"`
	// Evidence is what was seen.
	Evidence []Evidence `json:"evidence"`
	// Symptoms lists up to 60 objects that fail because of the root.
	Symptoms []Symptom `json:"symptoms"`
	// SymptomCount is the true number of symptoms.
	SymptomCount int `json:"symptom_count"`
	// PodCount is how many of them are pods.
	PodCount int `json:"pod_count,omitempty"`
	// Unlisted names up to 1,000 further symptoms, other than pods.
	Unlisted []string `json:"unlisted,omitempty"`

	// Rivals are the roots of other diagnoses that could as well be behind this one, or be caused by it.
	Rivals []Ref `json:"rivals,omitempty"`

	// Timeline holds the latest runs or writes, oldest first.
	Timeline []Moment `json:"timeline,omitempty"`
	// Fight is a field that writers keep overwriting: its `path`, and its `sides`, each with a `writer` and a
	// `value`.
	Fight *Fight `json:"fight,omitempty"`
	// Trigger is the change that came just before the onset.
	Trigger *Evidence `json:"trigger,omitempty"`
	// Changes holds up to six changes to the root and to what it depends on, from just before the onset, oldest
	// first.
	Changes []Change `json:"changes,omitempty"`
	// Earlier holds the last three times within a week that it happened before, the latest first.
	Earlier []Episode `json:"earlier,omitempty"`
	// EarlierCount is how many such times there were.
	EarlierCount int `json:"earlier_count,omitempty"`
	// Traced marks one that rests on an application's spans.
	Traced bool `json:"traced,omitempty"`
	// Traces are examples of the slow or failed requests.
	Traces []Trace `json:"traces,omitempty"`
	// DelayMS is what it adds to the average request, in milliseconds.
	DelayMS int `json:"delay_ms,omitempty"`
	// Shared is what is at fault, where other clusters know it by the same name: `image REPOSITORY:TAG`, `registry
	// HOST` or `host NAME`.
	Shared string `json:"shared,omitempty"`

	// Rule names the detector or rule behind the cause.
	Rule string `json:"rule"`
	// Runbook is a link from a rule, or from the annotation `rootspan.io/runbook`.
	Runbook string `json:"runbook,omitempty"`
	// Team is who answers for it. See docs/how-to/page-the-right-team.md.
	Team string `json:"team,omitempty"`
	// Labels are those of the root, its owners or its namespace that the processor's `labels` lists.
	Labels map[string]string `json:"labels,omitempty"`

	// RowOnly marks a pod that was seen only as a row of a table. Such a diagnosis is listed further down.
	RowOnly bool `json:"-"`
	// Why holds the candidates for the root and their scores, with `--why`.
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
	// Time is when it happened, if that is known.
	Time time.Time `json:"time,omitzero"`
	// Object is where it was seen.
	Object Ref `json:"object"`
	// Source is `event`, `status`, `log`, `change`, `trace` or `metric`.
	Source Source `json:"source"`
	// Text is what was seen.
	Text string `json:"text"`
	// Count is how often.
	Count int `json:"count,omitempty"`
}

// Symptom is an object that fails because of the root.
type Symptom struct {
	// Object is what fails.
	Object Ref `json:"object"`
	// Summary is how it fails.
	Summary string `json:"summary"`
	// Since is when it began to.
	Since time.Time `json:"since,omitzero"`
	// CausedBy is the root, or an earlier symptom.
	CausedBy Ref `json:"caused_by"`
	// Through is how that reaches it.
	Through string `json:"through"`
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
