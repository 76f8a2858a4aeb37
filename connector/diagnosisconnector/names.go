package diagnosisconnector

// Attributes of spans in telemetry.md. docs/backends.md#jaeger says how to read a trace. All spans are of kind
// internal, and a verdict above `info` has the status error. Span names may change between releases, so query by
// attributes. The root also has an event named `symptom`, `change` or `evidence` for each other object in the
// trace, with that object's attributes.
const (
	// attrPart is `root`, `verdict`, `trigger`, `change`, `detail`, `moment`, `evidence`, `example`, `next_step`,
	// `symptom`, `group`, `earlier`, `newer`, `still_open` or `resolution`.
	attrPart = "rootspan.span.part"
	// attrTime is when it happened, in RFC 3339. The span starts elsewhere if that is off the trace's axis.
	attrTime = "rootspan.span.time"
	// attrSince is the onset, in RFC 3339.
	attrSince = "rootspan.diagnosis.since"
	// attrExplanation is why rootspan thinks so.
	attrExplanation = "rootspan.diagnosis.explanation"
	// attrNextSteps is what to do, one step a line.
	attrNextSteps = "rootspan.diagnosis.next_steps"
	// attrResolution is how long it lasted, and what changed just before it ended.
	attrResolution = "rootspan.diagnosis.resolution"
	// attrFactPrefix is each fact of a verdict, such as `rootspan.fact.restarts`.
	attrFactPrefix = "rootspan.fact."
	// attrText is the whole text of evidence, of a symptom or of a written value.
	attrText = "rootspan.evidence.text"
	// attrSource is `event`, `status`, `log`, `change`, `trace` or `metric`.
	attrSource = "rootspan.evidence.source"
	// attrCount is how often it was seen.
	attrCount = "rootspan.evidence.count"
	// attrThrough is how its cause reaches a symptom.
	attrThrough = "rootspan.symptom.through"
	// attrRelation says what a link leads to: `continues` for the diagnosis's first trace, `newer` for a later
	// revision, `example` for an application's trace, and `earlier`, `absorbed` or `folded_into` for another
	// diagnosis.
	attrRelation = "rootspan.link.relation"
	// attrServiceGroup is `rootspan`, on the resource of a span whose service is a word in brackets.
	attrServiceGroup = "service.namespace"
	// attrHost is `rootspan`, on the resource. Jaeger suspects no clock skew where parent and child name one host.
	attrHost = "host.name"
	// attrJaegerHost is `0.0.0.0`, for the same reason.
	attrJaegerHost = "ip"
)

// Metrics in telemetry.md. All are gauges. A series that ends is marked stale at once, so a healthy cluster has
// only a heartbeat.
const (
	// metricOpen counts open diagnoses by cluster, namespace, class, cause and severity. In Prometheus it is
	// `rootspan_diagnoses_open`.
	metricOpen = "rootspan.diagnoses.open"
	// metricOnset is when an open diagnosis began, as Unix time. It has the same labels, and the id, the root's
	// kind and name, the title and the trace id. In Prometheus it is `rootspan_diagnosis_onset_seconds`.
	metricOnset = "rootspan.diagnosis.onset"
	// metricGaps counts open gaps by cluster and reason. In Prometheus it is `rootspan_gaps_open`.
	metricGaps = "rootspan.gaps.open"
	// metricHeartbeat is when the processor last reported on a cluster, as Unix time. In Prometheus it is
	// `rootspan_heartbeat_seconds`.
	metricHeartbeat = "rootspan.heartbeat"
	// attrTraceID is a label of the onset, by which a dashboard links to the present trace.
	attrTraceID = "rootspan.diagnosis.trace_id"
)
