package diagnosis

// State says whether the episode goes on.
type State string

// The states.
const (
	Open     State = "open"
	Resolved State = "resolved"
)

// Class is the shape of the failure at the root.
type Class string

// The classes.
const (
	CrashLoop     Class = "crashloop"
	ReconcileLoop Class = "reconcile_loop"
	Timeout       Class = "timeout"
	Stuck         Class = "stuck"
)

// Severity says how soon somebody must act.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	Warning  Severity = "warning"
	Info     Severity = "info"
)

// Rank is higher for a more severe diagnosis.
func (s Severity) Rank() int { return rank(s, Critical, Warning) }

// Confidence says how sure the cause is.
type Confidence string

// The confidences.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// Rank is higher for a more confident diagnosis.
func (c Confidence) Rank() int { return rank(c, High, Medium) }

func rank[T comparable](value, top, middle T) int {
	switch value {
	case top:
		return 2
	case middle:
		return 1
	}
	return 0
}

// Source says where a piece of evidence was read.
type Source string

// The sources.
const (
	FromEvent  Source = "event"
	FromStatus Source = "status"
	FromLog    Source = "log"
	FromChange Source = "change"
	FromTrace  Source = "trace"
	FromMetric Source = "metric"
)
