package wire

import (
	"crypto/sha256"
	"fmt"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// A trace's title is its root span, which cannot be changed once it is sent. So each revision has a trace of its own.
// The ids below follow from one record alone: the components that send a trace and that link to it need not meet.

// TraceDay is how long one trace stands for a diagnosis that stays open.
const TraceDay = 24 * time.Hour

// RevisionTrace is the trace of a record's revision. The first revision, and the one answer to a recording, use the
// diagnosis's id.
func RevisionTrace(r Record) pcommon.TraceID {
	d := r.Diagnosis
	// Saved state that had to be cut down brings a revision back without its explanation, and with less to show.
	bare := d.Explanation == ""
	if r.Recorded || d.Revision <= 1 && !bare {
		id, _ := TraceID(d.ID)
		return id
	}
	return derivedTrace(d.ID, d.Cluster, d.Revision, d.UpdatedAt.UnixNano(), bare)
}

// DaysOpen counts the whole days for which a record's revision has held. A recording does not age, nor does what
// has ended.
func DaysOpen(r Record) int {
	if r.Recorded || r.Diagnosis.State != diagnosis.Open {
		return 0
	}
	return max(0, int(r.Sent.Sub(r.Diagnosis.UpdatedAt)/TraceDay))
}

// DayTrace is the trace that shows a revision to be still open on the day when the record was sent.
func DayTrace(r Record) pcommon.TraceID { return derivedTrace(RevisionTrace(r), "day", DaysOpen(r)) }

// PresentTrace is the trace to link to: that of the revision, or of the day once the revision is old enough to expire.
func PresentTrace(r Record) pcommon.TraceID {
	if DaysOpen(r) > 0 {
		return DayTrace(r)
	}
	return RevisionTrace(r)
}

func derivedTrace(parts ...any) pcommon.TraceID {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return pcommon.TraceID(sum[:])
}
