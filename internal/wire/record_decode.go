package wire

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// IsRecord reports whether EncodeRecords made the log record.
func IsRecord(record plog.LogRecord) bool {
	name := record.EventName()
	return name == EventDiagnosis || name == EventGap || name == EventStatus || name == EventChange
}

// PoolOf returns the pool of the gateway that made a record, if it has one.
func PoolOf(record plog.LogRecord) string { return getStr(record.Attributes(), attrPool) }

// SetPool replaces that name.
func SetPool(record plog.LogRecord, pool string) { record.Attributes().PutStr(attrPool, pool) }

// DecodeRecords is the inverse of EncodeRecords. It passes over logs of other
// kinds, and returns an error for each record that is damaged.
func DecodeRecords(logs plog.Logs) (records []Record, damaged []error) {
	for _, resource := range logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			for _, log := range scope.LogRecords().All() {
				if !IsRecord(log) {
					continue
				}
				record, err := decodeRecord(log)
				if newer := CheckVersion(scope.Scope()); newer != nil {
					err = newer
				}
				if err != nil {
					damaged = append(damaged, err)
					continue
				}
				record.Cluster = ClusterOf(resource.Resource())
				record.ClusterUID = getStr(resource.Resource().Attributes(), AttrClusterUID)
				records = append(records, record)
			}
		}
	}
	return records, damaged
}

func decodeRecord(log plog.LogRecord) (Record, error) {
	record := Record{
		Sent:     log.Timestamp().AsTime(),
		Sender:   getStr(log.Attributes(), attrSender),
		Pool:     PoolOf(log),
		ValidFor: time.Duration(getInt(log.Attributes(), attrValidFor)) * time.Second,
		Recorded: getBool(log.Attributes(), attrRecorded),
	}
	var err error
	switch log.EventName() {
	case EventDiagnosis:
		record.Diagnosis, err = decodeDiagnosis(log)
	case EventGap:
		record.Gap, err = getJSON[Gap](log, attrGapJSON)
	case EventChange:
		record.Sent = log.ObservedTimestamp().AsTime()
		record.Change, err = getJSON[diagnosis.Change](log, attrChangeJSON)
	default:
		record.Status, err = getJSON[Status](log, attrStatusJSON)
	}
	return record, err
}

func decodeDiagnosis(log plog.LogRecord) (*diagnosis.Diagnosis, error) {
	d, err := getJSON[diagnosis.Diagnosis](log, attrDiagnosisJSON)
	if err != nil {
		return nil, err
	}
	if _, ok := TraceID(d.ID); !ok {
		return nil, fmt.Errorf("attribute %s: id %.40q is not 32 hex digits", attrDiagnosisJSON, d.ID)
	}
	for name, value := range d.Facts {
		if number, ok := value.(json.Number); ok {
			d.Facts[name] = plainNumber(number)
		}
	}
	return d, nil
}

// plainNumber keeps a count a whole number, where a float would print as 1e+06.
func plainNumber(number json.Number) any {
	if whole, err := number.Int64(); err == nil {
		return whole
	}
	if fraction, err := number.Float64(); err == nil {
		return fraction
	}
	return number.String()
}

func getJSON[T any](log plog.LogRecord, key string) (*T, error) {
	decoder := json.NewDecoder(strings.NewReader(getStr(log.Attributes(), key)))
	decoder.UseNumber()
	value := new(T)
	if err := decoder.Decode(value); err != nil {
		return nil, fmt.Errorf("attribute %s: %w", key, err)
	}
	return value, nil
}
