package diagnosisconnector

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/rootspan/rootspan/internal/output/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

// overflow stands for the label values that did not fit, as in the semantic conventions.
const overflow = "_OTHER"

// series holds label values, in the order of its gauge's labels.
type series [10]string

type gauge struct {
	name, unit, description string
	labels                  []string
	read                    func(l *ledger.Ledger, now time.Time, limit int) map[series]int64

	previous map[series]int64
}

func newGauges() []*gauge {
	shape := []string{wire.AttrCluster, wire.AttrNamespace, wire.AttrClass, wire.AttrCause, wire.AttrSeverity}
	return []*gauge{
		{
			name: metricOpen, unit: "{diagnosis}", description: "Open diagnoses.",
			labels: shape, read: countOpen,
		},
		{
			name: metricOnset, unit: "s", description: "When an open diagnosis began, as Unix time.",
			labels: slices.Concat(shape, []string{
				wire.AttrID, wire.AttrObjectKind, wire.AttrObjectName, wire.AttrTitle, attrTraceID,
			}),
			read: readOnsets,
		},
		{
			name: metricGaps, unit: "{gap}", description: "Things that cannot be seen.",
			labels: []string{wire.AttrCluster, wire.AttrGapReason}, read: countGaps,
		},
		{
			name: metricHeartbeat, unit: "s",
			description: "When the diagnosis processor last reported on a cluster, as Unix time.",
			labels:      []string{wire.AttrCluster, wire.AttrClusterUID}, read: readHeartbeats,
		},
	}
}

func shapeOf(e ledger.Entry) series {
	d := e.Diagnosis
	return series{e.Cluster, d.Root.Namespace, string(d.Class), string(d.Cause.Base()), string(d.Severity)}
}

func countOpen(l *ledger.Ledger, now time.Time, limit int) map[series]int64 {
	counts := map[series]int64{}
	for _, e := range l.Open(now) {
		key := shapeOf(e)
		if counts[key] == 0 && len(counts) >= limit {
			key = series{overflow, overflow, overflow, overflow, string(e.Diagnosis.Severity)}
		}
		counts[key]++
	}
	return counts
}

func readOnsets(l *ledger.Ledger, now time.Time, limit int) map[series]int64 {
	onsets := map[series]int64{}
	open := l.Open(now)
	for _, e := range open[:min(limit, len(open))] {
		d, shape := e.Diagnosis, shapeOf(e)
		key := series(slices.Concat(shape[:5], []string{
			d.ID, d.Root.Kind, d.Root.Name, spanName(d.Title), wire.PresentTrace(e.Record).String(),
		}))
		onsets[key] = cmp.Or(d.Since, d.OpenedAt).Unix()
	}
	return onsets
}

func countGaps(l *ledger.Ledger, now time.Time, limit int) map[series]int64 {
	counts := map[series]int64{}
	for _, e := range l.OpenGaps(now) {
		key := series{e.Cluster, e.Gap.Reason}
		if counts[key] == 0 && len(counts) >= limit {
			key = series{overflow, overflow}
		}
		counts[key]++
	}
	return counts
}

// readHeartbeats ignores the limit, since a dead-man alert needs every cluster.
func readHeartbeats(l *ledger.Ledger, _ time.Time, _ int) map[series]int64 {
	beats := map[series]int64{}
	for _, e := range l.Statuses() {
		beats[series{e.Cluster, e.ClusterUID}] = e.Sent.Unix()
	}
	return beats
}

// appendTo adds the gauge's points, and marks the end of each series that has
// gone, which a backend would otherwise show for five more minutes.
func (g *gauge) appendTo(metrics pmetric.MetricSlice, values map[series]int64, now time.Time) {
	all := map[series]int64{}
	maps.Copy(all, g.previous)
	maps.Copy(all, values)
	g.previous = values
	if len(all) == 0 {
		return
	}
	metric := metrics.AppendEmpty()
	metric.SetName(g.name)
	metric.SetUnit(g.unit)
	metric.SetDescription(g.description)
	points := metric.SetEmptyGauge().DataPoints()
	for _, key := range slices.SortedFunc(maps.Keys(all), func(a, b series) int { return slices.Compare(a[:], b[:]) }) {
		point := points.AppendEmpty()
		point.SetTimestamp(pcommon.NewTimestampFromTime(now))
		for i, label := range g.labels {
			wire.PutText(point.Attributes(), label, key[i])
		}
		value, present := values[key]
		point.SetIntValue(value)
		point.SetFlags(pmetric.DefaultDataPointFlags.WithNoRecordedValue(!present))
	}
}
