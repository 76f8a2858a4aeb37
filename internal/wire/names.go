// Package wire carries observations and diagnoses as OpenTelemetry log records.
//
// Every record has a body for people, a few attributes to search by, and its
// whole JSON in one attribute, which is all that a decoder trusts. The resource
// holds only the service and the cluster, so that whatever routes by resource
// keeps one cluster's records together. docs/telemetry.md lists the names.
package wire

// ServiceName is the service.name of all that rootspan emits.
const ServiceName = "rootspan"

// ScopeName is the instrumentation scope of all that rootspan emits.
const ScopeName = "github.com/rootspan/rootspan"

// Events in telemetry.md. Each is a log record. All but observations and changes bear the time of sending, and are
// repeated while they hold. Of two records of one diagnosis, the one with the later `updated_at` and then the
// higher revision is the truth.
const (
	// EventDiagnosis is one whole revision. Its severity is ERROR if critical, WARN for a warning, and otherwise
	// INFO. Its trace id is the diagnosis's id.
	EventDiagnosis = "rootspan.diagnosis"
	// EventGap says that something cannot be seen (WARN), or can again (INFO).
	EventGap = "rootspan.gap"
	// EventChange is one change to an object, with its writer. It is sent once, and bears the time of the change
	// unless that is over 30 minutes ago.
	EventChange = "rootspan.change"
	// EventStatus is a cluster's heartbeat, with how much is open. The last one says `handed_over` if another
	// collector has taken the cluster.
	EventStatus = "rootspan.status"
	// EventObservation is what a receiver or the traffic connector saw. These stop at the processor unless
	// `keep_observations` is on.
	EventObservation = "rootspan.observation."
)

// Resource and scope in telemetry.md. The scope is `github.com/rootspan/rootspan`. The resource never names one of
// your services or pods.
const (
	// AttrService is `rootspan`. On some spans it is a word in brackets, which gives the row its colour.
	AttrService = "service.name"
	// AttrCluster is the cluster's name, also on data points. On observations it is the identity that fingerprints
	// are made of, which may be a UID.
	AttrCluster = "k8s.cluster.name"
	// AttrClusterUID is the UID of `kube-system`, where that is known.
	AttrClusterUID = "k8s.cluster.uid"
	// attrVersion is `2` where the scope holds traffic or usage, and otherwise `1`. A collector refuses a newer
	// format.
	attrVersion = "rootspan.format.version"
	// attrSource is the receiver, agent or connector that made these observations.
	attrSource = "rootspan.source.name"
	// attrAlias is the name to show for a cluster that goes by its UID.
	attrAlias = "rootspan.source.cluster_alias"
	// attrEpoch rises each time that the source starts over.
	attrEpoch = "rootspan.source.epoch"
	// attrRecorded is true for a dump or a recording, and for what is made from one.
	attrRecorded = "rootspan.source.recorded"
	// attrApplication is true from the traffic connector, whose records need no order.
	attrApplication = "rootspan.source.application"
)

// Objects in telemetry.md. On a diagnosis these name its root. Elsewhere they name the object that the record or
// span is about.
const (
	// AttrObjectKind is any kind, custom resources and `External` included.
	AttrObjectKind = "rootspan.object.kind"
	// AttrObjectName is the object's name.
	AttrObjectName = "rootspan.object.name"
	// AttrNamespace is absent for an object that has none.
	AttrNamespace = "k8s.namespace.name"
	// AttrContainer is on an observed event, log or usage of one container.
	AttrContainer = "k8s.container.name"
)

// Attributes of a diagnosis in telemetry.md. These are on its log record, and on the spans `root`, `verdict`,
// `still_open` and `resolution`.
const (
	// AttrID is this episode, as 32 hex digits.
	AttrID = "rootspan.diagnosis.id"
	// AttrFingerprint is the same for every episode of the problem.
	AttrFingerprint = "rootspan.diagnosis.fingerprint"
	// AttrRevision rises when something material changes.
	AttrRevision = "rootspan.diagnosis.revision"
	// AttrState is `open` or `resolved`.
	AttrState = "rootspan.diagnosis.state"
	// AttrClass is `crashloop`, `reconcile_loop`, `timeout` or `stuck`.
	AttrClass = "rootspan.diagnosis.class"
	// AttrCause is one of docs/causes.md.
	AttrCause = "rootspan.diagnosis.cause"
	// AttrCauseDetail is what follows the dot in a cause such as `bad_config.missing_env`.
	AttrCauseDetail = "rootspan.diagnosis.cause_detail"
	// AttrSeverity is `critical`, `warning` or `info`.
	AttrSeverity = "rootspan.diagnosis.severity"
	// AttrConfidence is `high`, `medium` or `low`.
	AttrConfidence = "rootspan.diagnosis.confidence"
	// AttrTitle is one line that says what is wrong.
	AttrTitle = "rootspan.diagnosis.title"
	// AttrSymptomCount is the true number, even where the list is cut.
	AttrSymptomCount = "rootspan.diagnosis.symptom_count"
	// AttrTeam is set where a rule, the workload or its namespace names one.
	AttrTeam = "rootspan.diagnosis.team"
)

// Other attributes of log records in telemetry.md. Those that end in `json` hold the whole record, and are what
// rootspan's components read.
const (
	// attrDiagnosisJSON is the diagnosis, with the fields of docs/fields.md.
	attrDiagnosisJSON = "rootspan.diagnosis.json"
	// AttrGapReason is why something cannot be seen, such as `forbidden`.
	AttrGapReason = "rootspan.gap.reason"
	// attrGapSubject is what cannot be seen, such as `pods/log`.
	attrGapSubject = "rootspan.gap.subject"
	// attrGapState is `open` or `resolved`.
	attrGapState = "rootspan.gap.state"
	// attrGapJSON is the gap.
	attrGapJSON = "rootspan.gap.json"
	// attrStatusJSON is the heartbeat.
	attrStatusJSON = "rootspan.status.json"
	// AttrChangeWriter is who made a change, or `unknown`. It is also on the span of a change or a write.
	AttrChangeWriter = "rootspan.change.writer"
	// attrChangeJSON is the change.
	attrChangeJSON = "rootspan.change.json"
	// attrValidFor is the seconds for which the record holds unless it is repeated. At 0 it tells only of the past.
	attrValidFor = "rootspan.valid_for"
	// attrSender is a random name for one run of the processor.
	attrSender = "rootspan.sender"
	// attrPool is the processor's `pool`.
	attrPool = "rootspan.pool"
	// attrSequence is the observation's number in its source's epoch, from 1.
	attrSequence = "rootspan.observation.sequence"
	// attrObservationJSON is the observation. The text of an observed log is in the body instead.
	attrObservationJSON = "rootspan.observation.json"
	// attrPodSpecJSON is an observed pod's spec, as JSON.
	attrPodSpecJSON = "rootspan.observation.pod_spec"
)
