package wire

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Record is one thing that the diagnosis processor says. Exactly one of its
// pointers is set. Records may be lost, repeated and reordered, so each is whole.
type Record struct {
	Cluster, ClusterUID string
	// Sent is the time of sending, which log stores accept however old the incident.
	Sent time.Time
	// Sender tells one run of a processor from all others, and Pool names the gateways that it shares the clusters
	// with.
	Sender, Pool string
	// ValidFor is how long the record holds unless it is sent again. At 0 it only tells of the past.
	ValidFor time.Duration
	// Recorded marks a part of the answer to a recorded input, which ends with its Status.
	Recorded bool

	Diagnosis *diagnosis.Diagnosis
	Gap       *Gap
	Status    *Status
	Change    *diagnosis.Change
}

// Gap is a gap that is open, or that has just closed.
type Gap struct {
	diagnosis.Gap
	State diagnosis.State `json:"state"`
}

// Status is a cluster's heartbeat. It follows the diagnoses and gaps that it sums up.
type Status struct {
	// Now is the engine's time, which for recorded input is that of the recording.
	Now time.Time `json:"now"`
	// Open counts the open diagnoses. Order has the first ids, the one to fix first on top.
	Open  int            `json:"open"`
	Order []string       `json:"order,omitempty"`
	Seen  diagnosis.Seen `json:"seen"`
	// Observed is the time of the source's latest heartbeat, on its own clock.
	Observed time.Time `json:"observed,omitzero"`
	// HandedOver marks the sender's last word on the cluster, which another collector has taken over.
	HandedOver bool `json:"handed_over,omitempty"`
	// Error says why a recorded input could not be judged.
	Error string `json:"error,omitempty"`
}

// EncodeRecords turns records into logs, in order. It fails only for a
// diagnosis that has no JSON form, and still returns all the others.
func EncodeRecords(records []Record) (plog.Logs, error) {
	logs := plog.NewLogs()
	scopes := map[string]plog.ScopeLogs{}
	var failure error
	for _, r := range records {
		record := plog.NewLogRecord()
		if err := encodeRecord(record, r); err != nil {
			failure = err
			continue
		}
		if _, ok := scopes[r.Cluster]; !ok {
			scopes[r.Cluster] = newScope(logs, r.Cluster, r.ClusterUID)
		}
		record.MoveTo(scopes[r.Cluster].LogRecords().AppendEmpty())
	}
	return logs, failure
}

func encodeRecord(record plog.LogRecord, r Record) error {
	record.SetTimestamp(pcommon.NewTimestampFromTime(r.Sent))
	record.SetObservedTimestamp(record.Timestamp())
	record.Attributes().PutInt(attrValidFor, int64((r.ValidFor+time.Second-1)/time.Second))
	PutText(record.Attributes(), attrSender, r.Sender)
	PutText(record.Attributes(), attrPool, r.Pool)
	if r.Recorded {
		record.Attributes().PutBool(attrRecorded, true)
	}
	switch {
	case r.Diagnosis != nil:
		return encodeDiagnosis(record, r.Diagnosis)
	case r.Gap != nil:
		return encodeGap(record, r.Gap)
	case r.Change != nil:
		return encodeChange(record, r.Change, r.Sent)
	default:
		return encodeStatus(record, r.Status)
	}
}

func encodeDiagnosis(record plog.LogRecord, d *diagnosis.Diagnosis) error {
	record.SetEventName(EventDiagnosis)
	if id, ok := TraceID(d.ID); ok {
		record.SetTraceID(id)
	}
	lines := append([]string{d.Title, d.Explanation}, d.NextSteps...)
	if len(d.Earlier) > 0 {
		last := d.Earlier[0]
		lines = append(lines, "It happened before, last at "+last.Since.UTC().Format(time.RFC3339)+". "+last.Resolution)
	}
	switch {
	case d.State == diagnosis.Resolved:
		lines = []string{"Resolved: " + d.Title, d.Resolution}
		setSeverity(record, plog.SeverityNumberInfo)
	case d.Severity == diagnosis.Critical:
		setSeverity(record, plog.SeverityNumberError)
	case d.Severity == diagnosis.Warning:
		setSeverity(record, plog.SeverityNumberWarn)
	default:
		setSeverity(record, plog.SeverityNumberInfo)
	}
	record.Body().SetStr(validText(strings.TrimSpace(strings.Join(lines, "\n"))))
	PutDiagnosis(record.Attributes(), d)
	return putJSON(record, attrDiagnosisJSON, d)
}

func encodeGap(record plog.LogRecord, gap *Gap) error {
	record.SetEventName(EventGap)
	if gap.State == diagnosis.Resolved {
		setSeverity(record, plog.SeverityNumberInfo)
		record.Body().SetStr(validText("Seen again: " + gap.Subject))
	} else {
		setSeverity(record, plog.SeverityNumberWarn)
		record.Body().SetStr(validText("Not seen: " + gap.Subject + ": " + gap.Detail()))
	}
	PutText(record.Attributes(), AttrGapReason, gap.Reason)
	PutText(record.Attributes(), attrGapSubject, gap.Subject)
	PutText(record.Attributes(), attrGapState, string(gap.State))
	return putJSON(record, attrGapJSON, gap)
}

// maxBackdating keeps within what log stores accept. Loki refuses a record that is an hour behind its stream.
const maxBackdating = 30 * time.Minute

// encodeChange gives the record the time of the change where it can, so that a dashboard marks it in the right place.
func encodeChange(record plog.LogRecord, c *diagnosis.Change, sent time.Time) error {
	record.SetEventName(EventChange)
	setSeverity(record, plog.SeverityNumberInfo)
	text := c.Object.String() + ": " + c.Text
	if c.Writer != "" {
		text += " (by " + c.Writer + ")"
	}
	if sent.Sub(c.Time).Abs() <= maxBackdating {
		record.SetTimestamp(pcommon.NewTimestampFromTime(c.Time))
	} else {
		text += ", at " + c.Time.UTC().Format(time.RFC3339)
	}
	record.Body().SetStr(validText(text))
	PutObject(record.Attributes(), c.Object)
	PutText(record.Attributes(), AttrChangeWriter, cmp.Or(c.Writer, "unknown"))
	return putJSON(record, attrChangeJSON, c)
}

func encodeStatus(record plog.LogRecord, status *Status) error {
	record.SetEventName(EventStatus)
	setSeverity(record, plog.SeverityNumberInfo)
	switch {
	case status.Error != "":
		setSeverity(record, plog.SeverityNumberError)
		record.Body().SetStr(validText("Could not judge: " + status.Error))
	case status.HandedOver:
		record.Body().SetStr("Another collector has taken this cluster over")
	default:
		record.Body().SetStr(fmt.Sprintf("%d open, in %d objects", status.Open, status.Seen.Objects))
	}
	return putJSON(record, attrStatusJSON, status)
}

func putJSON(record plog.LogRecord, key string, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("encode %s: %w", key, err)
	}
	record.Attributes().PutStr(key, strings.TrimSuffix(text.String(), "\n"))
	return nil
}

// TraceID reads the id of a diagnosis as a trace id.
func TraceID(id string) (pcommon.TraceID, bool) {
	var traceID pcommon.TraceID
	if len(id) != hex.EncodedLen(len(traceID)) {
		return traceID, false
	}
	_, err := hex.Decode(traceID[:], []byte(id))
	return traceID, err == nil && !traceID.IsEmpty()
}
