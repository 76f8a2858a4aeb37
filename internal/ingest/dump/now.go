package dump

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A witness is one object, event or log, with the latest time that it shows.
type witness struct {
	id         uint64
	file, name string
	at         time.Time
	// before is its latest time that is not close to at. It is used if at is not believed.
	before time.Time
	sort   witnessSort
}

type witnessSort int

const (
	// A settled object may be any age, and so may a log's last line.
	settled witnessSort = iota
	// An unwell object shows that something was going on, but not how long ago.
	unwell
	// A heartbeat is renewed within minutes.
	heartbeat
	// An event is deleted within hours.
	event
	// A clock states the time of the input itself.
	clock
)

const (
	// eventLife is how long before the end of a dump an event shows that it is current.
	eventLife     = 3 * time.Hour
	heartbeatLife = 10 * time.Minute
	// A lone time is doubted if it lies daysAhead of a dump's events, which would have expired by then,
	// or yearAhead of other times.
	daysAhead = 2 * 24 * time.Hour
	yearAhead = 300 * 24 * time.Hour

	maxWitnesses = 512
	maxDoubted   = 5
)

// witnessList holds the latest witnesses, from which the moment of a dump is worked out.
type witnessList struct {
	latest []witness
	// floor is the time below which a witness is no longer added.
	floor time.Time
}

func (w *witnessList) add(one witness, times ...time.Time) {
	for _, at := range times {
		one.at = later(one.at, at)
	}
	if !one.at.After(w.floor) {
		return
	}
	for _, at := range times {
		if one.at.Sub(at) > daysAhead {
			one.before = later(one.before, at)
		}
	}
	if w.latest = append(w.latest, one); len(w.latest) == 2*maxWitnesses {
		if w.order(); len(w.latest) > maxWitnesses {
			w.latest, w.floor = w.latest[:maxWitnesses], w.latest[maxWitnesses].at
		}
	}
}

// order puts the latest first, and keeps one version of each.
func (w *witnessList) order() {
	slices.SortFunc(w.latest, func(a, b witness) int {
		return cmp.Or(
			b.at.Compare(a.at), cmp.Compare(b.sort, a.sort), cmp.Compare(a.id, b.id), strings.Compare(a.file, b.file),
		)
	})
	seen := map[uint64]bool{}
	w.latest = slices.DeleteFunc(w.latest, func(one witness) bool {
		again := seen[one.id]
		seen[one.id] = true
		return again
	})
}

// moment is when a dump was taken, as far as it tells.
type moment struct {
	at time.Time
	// open says that nothing in the dump would have been different had it been taken much later.
	open bool
	// doubted lists the times that lie too far ahead to be believed.
	doubted []witness
}

func (w *witnessList) moment() moment {
	var m moment
	for w.order(); len(m.doubted) < maxDoubted; w.order() {
		ahead := w.outliers()
		if ahead == 0 {
			break
		}
		for i := range w.latest[:ahead] {
			one := &w.latest[i]
			m.doubted = append(m.doubted, *one)
			one.at, one.before = one.before, time.Time{}
		}
	}
	if len(w.latest) > 0 {
		m.at = w.latest[0].at
		m.open = !current(w.latest, heartbeat, heartbeatLife) && !current(w.latest, event, eventLife)
	}
	return m
}

// outliers counts the latest witnesses whose times the others contradict.
func (w *witnessList) outliers() int {
	for n := 1; n < len(w.latest) && w.latest[n-1].sort != clock; n++ {
		ahead, rest := w.latest[:n], w.latest[n:]
		gap := ahead[n-1].at.Sub(rest[0].at)
		if gap <= daysAhead || rest[0].at.IsZero() {
			continue
		}
		expiring := current(rest, event, eventLife)
		switch {
		case expiring && n == 1:
			return 1
		case gap <= yearAhead:
			return 0
		case expiring && 4*n <= len(w.latest): // a node with a wrong clock dates all its pods
			return n
		case n > 1:
			return 0
		case ahead[0].sort == unwell && !current(rest, unwell, eventLife):
			return 0 // the first fault in a long time
		case len(rest) > 1 && rest[0].at.Sub(rest[1].at) <= yearAhead || current(rest, unwell, eventLife):
			return 1
		case len(rest) > 1 && (&witnessList{latest: rest}).outliers() == 0:
			return 0 // the times are all far apart
		default:
			return 1
		}
	}
	return 0
}

// current reports whether a witness of at least that sort is no more than life older than the latest.
func current(latest []witness, least witnessSort, life time.Duration) bool {
	return slices.ContainsFunc(latest, func(one witness) bool {
		return one.sort >= least && latest[0].at.Sub(one.at) <= life
	})
}

// settleNow returns the moment of the input, and why it is only assumed, if it is.
func (s *store) settleNow(given time.Time) (now time.Time, assumed string) {
	if !given.IsZero() {
		return given, ""
	}
	m := s.witnesses.moment()
	if m.at.IsZero() {
		// A table alone has only ages. It was printed when it was saved, or else just now.
		return cmp.Or(s.saved, time.Now()).UTC().Truncate(time.Second), ""
	}
	for _, one := range m.doubted {
		s.gaps.skipped(one.file, 0, fmt.Sprintf(
			"%s is dated %s, far ahead of the rest, so the input is judged as of %s; if that is wrong, give --now",
			one.name, one.at.UTC().Format(time.RFC3339), m.at.UTC().Format(time.RFC3339)))
	}
	if assumed = s.assumed; m.open {
		assumed = fmt.Sprintf("Nothing in the input says when it was taken. "+
			"It is judged as of its latest time, %s, so a wait may have lasted much longer. "+
			"Give --now, or add the events.", m.at.UTC().Format(time.RFC3339))
	}
	return m.at, assumed
}

// sawClock notes a time that the input gives as its own.
func (s *store) sawClock(at time.Time) {
	s.catchUp()
	s.witnesses.add(witness{sort: clock}, at)
}
