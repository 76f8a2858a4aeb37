// Package ledger rebuilds what holds now from the processor's records, which may
// arrive twice, out of order or not at all. Gauges, alerts and the page read it.
package ledger

import (
	"maps"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	// Capacity bounds the diagnoses, the gaps and the clusters, each.
	Capacity = 10000
	// keepEnded is how long what has ended is shown, and kept from being reopened by a late record.
	keepEnded = time.Hour
	// keepSilent is how long a cluster that stopped reporting is shown as silent.
	keepSilent = 24 * time.Hour
)

// Outcome says what a record did to the ledger.
type Outcome int

// The outcomes.
const (
	// New is a record that says something not known before.
	New Outcome = iota
	// Repeat is one that confirms what is known.
	Repeat
	// Stale is one that a later record has overtaken, or that only tells of the past.
	Stale
	// Dropped is one for which there was no room.
	Dropped
)

// Entry is the latest record on one subject.
type Entry struct {
	wire.Record
	// Heard is when it last arrived, by the local clock.
	Heard time.Time
}

// Lapsed reports whether the record should have been sent again by now.
func (e Entry) Lapsed(now time.Time) bool { return now.Sub(e.Heard) > e.ValidFor }

type gapKey struct{ cluster, reason, subject string }

// Ledger is not safe for concurrent use.
type Ledger struct {
	diagnoses map[string]Entry
	gaps      map[gapKey]Entry
	statuses  map[string]Entry
}

// Empty returns a ledger that has heard nothing.
func Empty() *Ledger {
	return &Ledger{diagnoses: map[string]Entry{}, gaps: map[gapKey]Entry{}, statuses: map[string]Entry{}}
}

// Apply takes in a record that arrived at now.
func (l *Ledger) Apply(record wire.Record, now time.Time) Outcome {
	entry := Entry{Record: record, Heard: now}
	switch {
	case record.Change != nil, record.ValidFor <= 0 && !l.ends(record.Diagnosis):
		return Stale
	case record.Status != nil && record.Status.HandedOver:
		l.forgetSender(record)
		return New
	case record.Diagnosis != nil:
		return l.applyDiagnosis(entry)
	case record.Gap != nil:
		key := gapKey{record.Cluster, record.Gap.Reason, record.Gap.Subject}
		return putLatest(l.gaps, key, entry, func(held Entry) bool { return *held.Gap == *record.Gap })
	default:
		sameHeartbeat := func(held Entry) bool { return held.Status.Now.Equal(record.Status.Now) }
		return putLatest(l.statuses, record.Cluster, entry, sameHeartbeat)
	}
}

// ends reports whether a diagnosis is the resolution of one that is held to be open.
func (l *Ledger) ends(d *diagnosis.Diagnosis) bool {
	if d == nil || d.State != diagnosis.Resolved {
		return false
	}
	return l.Holds(d.ID) && l.diagnoses[d.ID].Diagnosis.State == diagnosis.Open
}

// forgetSender drops what a collector held open in a cluster that it handed over. None of that has ended.
func (l *Ledger) forgetSender(last wire.Record) {
	from := func(e Entry) bool {
		return e.Cluster == last.Cluster && e.Sender == last.Sender && !e.Sent.After(last.Sent)
	}
	maps.DeleteFunc(l.diagnoses, func(_ string, e Entry) bool { return from(e) && e.Diagnosis.State == diagnosis.Open })
	maps.DeleteFunc(l.gaps, func(_ gapKey, e Entry) bool { return from(e) })
	maps.DeleteFunc(l.statuses, func(_ string, e Entry) bool { return from(e) })
}

func putLatest[K comparable](entries map[K]Entry, key K, entry Entry, same func(held Entry) bool) Outcome {
	held, known := entries[key]
	switch {
	case !known && len(entries) >= Capacity:
		return Dropped
	case known && entry.Sent.Before(held.Sent):
		return Stale
	}
	entries[key] = entry
	if known && same(held) {
		return Repeat
	}
	return New
}

func (l *Ledger) applyDiagnosis(entry Entry) Outcome {
	id := entry.Diagnosis.ID
	held, known := l.diagnoses[id]
	if !known {
		if len(l.diagnoses) >= Capacity && !l.evictResolved() {
			return Dropped
		}
		l.diagnoses[id] = entry
		return New
	}
	order := compareRevisions(entry.Diagnosis, held.Diagnosis)
	if order < 0 {
		if entry.Sent.After(held.Sent) && entry.Diagnosis.State == held.Diagnosis.State {
			// A new leader sends an older revision from saved state, which still shows that the diagnosis goes on.
			held.Heard = entry.Heard
			l.diagnoses[id] = held
		}
		return Stale
	}
	l.diagnoses[id] = entry
	if order == 0 {
		return Repeat
	}
	return New
}

// compareRevisions trusts times first, since a processor that lost its state numbers from 1 again.
func compareRevisions(a, b *diagnosis.Diagnosis) int {
	if order := a.UpdatedAt.Compare(b.UpdatedAt); order != 0 {
		return order
	}
	return a.Revision - b.Revision
}

// evictResolved makes room, since what is open matters more than what has ended.
func (l *Ledger) evictResolved() bool {
	maps.DeleteFunc(l.diagnoses, func(_ string, e Entry) bool { return e.Diagnosis.State == diagnosis.Resolved })
	return len(l.diagnoses) < Capacity
}

// Expire forgets what has not been heard of for long.
func (l *Ledger) Expire(now time.Time) {
	maps.DeleteFunc(l.diagnoses, func(_ string, e Entry) bool { return e.Lapsed(now.Add(-keepEnded)) })
	maps.DeleteFunc(l.gaps, func(_ gapKey, e Entry) bool { return e.Lapsed(now.Add(-keepEnded)) })
	maps.DeleteFunc(l.statuses, func(_ string, e Entry) bool { return e.Lapsed(now.Add(-keepSilent)) })
}
