package ledger

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Diagnoses returns all that are remembered, lapsed ones too: the one to fix
// first on top, and the resolved ones last.
func (l *Ledger) Diagnoses() []Entry {
	// The engine's own order, counted from the end so that an id not in it ranks last.
	rank := map[string]int{}
	for _, entry := range l.statuses {
		for place, id := range entry.Status.Order {
			rank[id] = Capacity - place
		}
	}
	return slices.SortedFunc(maps.Values(l.diagnoses), func(x, y Entry) int {
		a, b := x.Diagnosis, y.Diagnosis
		return cmp.Or(
			cmp.Compare(a.State, b.State), // "open" sorts before "resolved"
			b.ResolvedAt.Compare(a.ResolvedAt),
			b.Severity.Rank()-a.Severity.Rank(),
			rank[b.ID]-rank[a.ID],
			b.SymptomCount-a.SymptomCount,
			cmp.Compare(a.ID, b.ID),
		)
	})
}

// All yields the diagnoses that are remembered, in no order.
func (l *Ledger) All() iter.Seq[Entry] { return maps.Values(l.diagnoses) }

// Holds reports whether the diagnosis with that id is remembered.
func (l *Ledger) Holds(id string) bool {
	_, held := l.diagnoses[id]
	return held
}

// Status returns the latest heartbeat of a cluster.
func (l *Ledger) Status(cluster string) (Entry, bool) {
	status, reported := l.statuses[cluster]
	return status, reported
}

// OpenGaps returns the gaps that hold at now, by cluster, reason and subject.
func (l *Ledger) OpenGaps(now time.Time) []Entry {
	gaps := slices.DeleteFunc(slices.Collect(maps.Values(l.gaps)), func(e Entry) bool {
		return e.Gap.State != diagnosis.Open || e.Lapsed(now)
	})
	slices.SortFunc(gaps, func(a, b Entry) int {
		return cmp.Or(
			cmp.Compare(a.Cluster, b.Cluster),
			cmp.Compare(a.Gap.Reason, b.Gap.Reason),
			cmp.Compare(a.Gap.Subject, b.Gap.Subject),
		)
	})
	return gaps
}

// Statuses returns the latest heartbeat of each cluster, by name.
func (l *Ledger) Statuses() []Entry {
	return slices.SortedFunc(maps.Values(l.statuses), func(a, b Entry) int { return cmp.Compare(a.Cluster, b.Cluster) })
}

// Clocks returns the present of each recorded cluster.
func (l *Ledger) Clocks() map[string]time.Time {
	clocks := map[string]time.Time{}
	for cluster, e := range l.statuses {
		if e.Recorded {
			clocks[cluster] = e.Status.Now
		}
	}
	return clocks
}

// Open returns the open diagnoses. One that lapsed while its cluster still
// reports has ended, and its last record was lost. If the whole cluster is silent,
// nothing is known to have ended.
func (l *Ledger) Open(now time.Time) []Entry {
	return slices.DeleteFunc(l.Diagnoses(), func(e Entry) bool {
		status, reported := l.statuses[e.Cluster]
		return e.Diagnosis.State != diagnosis.Open || reported && e.Lapsed(status.Heard) || !reported && e.Lapsed(now)
	})
}

// Report sums up the clusters whose names pass the test.
func (l *Ledger) Report(now time.Time, include func(cluster string) bool) diagnosis.Report {
	excluded := func(e Entry) bool { return !include(e.Cluster) }
	statuses := slices.DeleteFunc(l.Statuses(), excluded)
	var report diagnosis.Report
	addGap := func(cluster string, gap diagnosis.Gap) {
		if len(statuses) > 1 {
			gap.Subject = cluster + ": " + gap.Subject
		}
		report.Gaps = append(report.Gaps, gap)
	}
	for _, e := range statuses {
		sumStatus(&report, e, now)
		if gap, ok := statusGap(e, now); ok {
			addGap(e.Cluster, gap)
		}
	}
	for _, e := range slices.DeleteFunc(l.OpenGaps(now), excluded) {
		addGap(e.Cluster, e.Gap.Gap)
	}
	resolved := slices.DeleteFunc(l.Diagnoses(), func(e Entry) bool { return e.Diagnosis.State == diagnosis.Open })
	for _, e := range slices.DeleteFunc(append(l.Open(now), resolved...), excluded) {
		report.Diagnoses = append(report.Diagnoses, *e.Diagnosis)
	}
	if report.Now.IsZero() {
		report.Now = now.UTC()
	}
	return report
}

func sumStatus(report *diagnosis.Report, e Entry, now time.Time) {
	if e.Recorded {
		now = e.Status.Now
	}
	if now.After(report.Now) {
		report.Now = now.UTC()
	}
	if e.Status.Error == "" {
		report.Seen.Objects += e.Status.Seen.Objects
		report.Seen.Events += e.Status.Seen.Events
		report.Seen.Logs += e.Status.Seen.Logs
		report.Seen.Requests += e.Status.Seen.Requests
	}
}

func statusGap(e Entry, now time.Time) (diagnosis.Gap, bool) {
	switch {
	case e.Status.Error != "":
		return diagnosis.Gap{Reason: "not_judged", Subject: "the input", Text: e.Status.Error}, true
	case e.Lapsed(now):
		return diagnosis.Gap{
			Reason: "silent", Subject: "the whole cluster",
			Text: "Its diagnosis processor was last heard at " + e.Heard.UTC().Format(time.RFC3339) +
				", so what is shown may be out of date.",
		}, true
	}
	return diagnosis.Gap{}, false
}
