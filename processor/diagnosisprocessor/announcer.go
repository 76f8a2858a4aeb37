package diagnosisprocessor

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	// validIntervals lets a record hold through two lost resends.
	validIntervals = 3
	// maxOrder keeps the status within a log store's limit on attributes.
	maxOrder = 200
)

// announcer decides what one cluster says, and when it says it again.
type announcer struct {
	origin   wire.Origin
	interval time.Duration
	outbox   *outbox
	// sender and pool are put on each record.
	sender, pool string
	sendChanges  bool

	resent     time.Time
	resendAt   time.Time
	changed    bool // since the last status
	sawObjects bool
	gaps       []diagnosis.Gap
	resolved   resolutions
	conclusion []wire.Record
}

// learnNames keeps the first alias and UID of any source, since to Alertmanager another name is another alert.
func (a *announcer) learnNames(origin wire.Origin) {
	a.origin.Alias, a.origin.UID = cmp.Or(a.origin.Alias, origin.Alias), cmp.Or(a.origin.UID, origin.UID)
}

func (a *announcer) name() string { return cmp.Or(a.origin.Alias, a.origin.Cluster) }

func (a *announcer) send(records ...wire.Record) { a.sendValidFor(validIntervals*a.interval, records) }

func (a *announcer) sendValidFor(validFor time.Duration, records []wire.Record) {
	name := a.name()
	for i := range records {
		if d := records[i].Diagnosis; d != nil && a.origin.Alias != "" {
			named := *d
			named.Cluster, records[i].Diagnosis = name, &named
		}
		records[i].Cluster, records[i].ClusterUID, records[i].Recorded = name, a.origin.UID, a.origin.Recorded
		records[i].ValidFor, records[i].Sender, records[i].Pool = validFor, a.sender, a.pool
	}
	a.outbox.add(records)
}

// revise announces new revisions at once.
func (a *announcer) revise(revisions []diagnosis.Diagnosis, now time.Time) {
	if len(revisions) == 0 {
		return
	}
	if a.resendAt.IsZero() {
		a.resendAt = now.Add(a.interval)
	}
	for _, d := range revisions {
		a.resolved = a.resolved.with(d)
	}
	a.changed = true
	a.send(diagnosisRecords(revisions)...)
}

// tellChanges announces each change once.
func (a *announcer) tellChanges(changes []diagnosis.Change) {
	if len(changes) == 0 || !a.sendChanges {
		return
	}
	records := make([]wire.Record, len(changes))
	for i, c := range changes {
		c.Cluster, records[i].Change = a.name(), &c
	}
	a.sendValidFor(0, records)
}

// keepUp announces the gaps that opened or closed, and all that holds when a resend is due.
func (a *announcer) keepUp(engine judge, seen diagnosis.Seen, observed, now time.Time) {
	due := !now.Before(a.resendAt)
	records := a.gapRecords(engine.Gaps(), due)
	firstObjects := !a.sawObjects && seen.Objects > 0
	if !due && !a.changed && !firstObjects && len(records) == 0 {
		return
	}
	a.changed, a.sawObjects = false, seen.Objects > 0
	open := engine.Open()
	if due {
		recent, old := a.resolved.due(a.resent, now, a.interval)
		a.resolved = a.resolved.unexpired(now)
		a.resent, a.resendAt = now, now.Add(a.interval)
		a.sendValidFor(0, old)
		records = slices.Concat(records, diagnosisRecords(open), recent)
	}
	status := statusOf(open, seen, now)
	status.Observed = observed
	a.send(append(records, wire.Record{Status: status})...)
}

// handOver says that another collector speaks for the cluster from now on.
func (a *announcer) handOver(now time.Time) {
	a.send(wire.Record{Status: &wire.Status{Now: now.UTC(), HandedOver: true}})
}

func (a *announcer) gapRecords(gaps []diagnosis.Gap, all bool) []wire.Record {
	if !all && slices.Equal(gaps, a.gaps) {
		return nil
	}
	var records []wire.Record
	for _, old := range a.gaps {
		isSame := func(g diagnosis.Gap) bool { return g.Reason == old.Reason && g.Subject == old.Subject }
		if !slices.ContainsFunc(gaps, isSame) {
			records = append(records, wire.Record{Gap: &wire.Gap{Gap: old, State: diagnosis.Resolved}})
		}
	}
	for _, gap := range gaps {
		if all || !slices.Contains(a.gaps, gap) {
			records = append(records, wire.Record{Gap: &wire.Gap{Gap: gap, State: diagnosis.Open}})
		}
	}
	a.gaps = slices.Clone(gaps)
	return records
}

// conclude announces the answer to a recorded input.
func (a *announcer) conclude(report diagnosis.Report, failure error, now time.Time) {
	status := statusOf(report.Diagnoses, report.Seen, report.Now)
	if failure != nil {
		status.Error = failure.Error()
	}
	a.conclusion = slices.Concat(diagnosisRecords(report.Diagnoses), a.gapRecords(report.Gaps, true),
		[]wire.Record{{Status: status}})
	a.repeatConclusion(now)
}

func (a *announcer) repeatConclusion(now time.Time) {
	if !now.Before(a.resendAt) {
		a.resendAt = now.Add(a.interval)
		a.send(a.conclusion...)
	}
}

func diagnosisRecords(diagnoses []diagnosis.Diagnosis) []wire.Record {
	records := make([]wire.Record, len(diagnoses))
	for i, d := range diagnoses {
		records[i].Diagnosis = &d
	}
	return records
}

func statusOf(diagnoses []diagnosis.Diagnosis, seen diagnosis.Seen, now time.Time) *wire.Status {
	status := &wire.Status{Now: now.UTC(), Seen: seen}
	for _, d := range diagnoses {
		if d.State != diagnosis.Open {
			continue
		}
		if status.Open++; status.Open <= maxOrder {
			status.Order = append(status.Order, d.ID)
		}
	}
	return status
}
