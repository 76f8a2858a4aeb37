package diagnosisprocessor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	// An export queue sends batches side by side, so one that is missing may
	// only be late. Those behind it wait this long, in this number.
	reorderWait = 5 * time.Second
	maxEarly    = 16384

	// staleEpochFor is how long after hearing an epoch an older one is taken
	// for a straggler. Later it is a restart on a clock that was set back.
	staleEpochFor = time.Minute

	// remindEvery keeps a loss among the gaps, where it would otherwise age out.
	remindEvery = time.Minute
	// maxListings is far more than a receiver has under way at once.
	maxListings = 4096
)

// numbered is an observation with its place in a stream, or 0 if it has none.
type numbered struct {
	observation.Observation
	sequence int64
	damaged  bool
}

// tally counts what became of incoming records.
type tally struct{ accepted, duplicate, lost, damaged int }

type listing struct{ apiVersion, kind, namespace string }

// stream puts the observations of one source in order, once each, and tells
// the engine where some are missing.
type stream struct {
	source  string
	deliver func(observation.Observation)
	holed   func() // called when the source's state is no longer whole
	tally   *tally

	epoch      int64
	next       int64 // 0 until the first record
	heard      time.Time
	latest     time.Time // on the source's clock
	early      map[int64]numbered
	earlySince time.Time

	// loss says what was missed, until the whole state has come again.
	loss     string
	reminded time.Time
	// unbrokenSince is the time of the first record after the latest loss.
	unbrokenSince time.Time
	// listings holds the lists that have begun, and have lost nothing.
	listings map[listing]bool
	// untold is an engine's panic that the sender has not been told of.
	untold error
}

func (s *stream) take(epoch int64, record numbered, now time.Time) {
	if record.sequence <= 0 {
		s.accept(record)
		return
	}
	if s.next > 0 && epoch < s.epoch && now.Sub(s.heard) < staleEpochFor {
		s.tally.duplicate++
		return
	}
	if s.next == 0 || epoch != s.epoch {
		s.begin(epoch)
	}
	s.heard = now
	if record.sequence == s.next {
		s.next++
		s.accept(record)
		s.drain(now)
		return
	}
	if _, held := s.early[record.sequence]; held || record.sequence < s.next {
		s.tally.duplicate++
		return
	}
	if len(s.early) == 0 {
		s.early, s.earlySince = map[int64]numbered{}, now
	}
	s.early[record.sequence] = record
	if len(s.early) > maxEarly {
		s.giveUp()
	}
}

func (s *stream) begin(epoch int64) {
	if s.next > 0 {
		s.giveUp()
		s.reportLoss("It started again, so writes in between were missed.")
	}
	s.epoch, s.next = epoch, 1
}

// drain accepts the early records whose turn has come.
func (s *stream) drain(now time.Time) {
	for len(s.early) > 0 {
		record, ok := s.early[s.next]
		if !ok {
			s.earlySince = now
			return
		}
		delete(s.early, s.next)
		s.next++
		s.accept(record)
	}
}

func (s *stream) tick(now time.Time) {
	if len(s.early) > 0 && now.Sub(s.earlySince) >= reorderWait {
		s.giveUp()
	}
	if s.loss != "" && now.Sub(s.reminded) >= remindEvery && now.Sub(s.heard) < remindEvery {
		if !s.reminded.IsZero() {
			s.cover(observation.HistoryLost, s.loss)
		}
		s.reminded = now
	}
}

// giveUp stops waiting for the missing records.
func (s *stream) giveUp() {
	for _, sequence := range slices.Sorted(maps.Keys(s.early)) {
		switch missing := sequence - s.next; {
		case missing > 0 && s.next == 1:
			s.reportLoss("This collector joined them halfway. It judges once the whole state has come again, " +
				"which takes a resend_interval in the receiver.")
		case missing > 0:
			s.tally.lost += int(missing)
			s.reportLoss(fmt.Sprintf("%d did not arrive. Look for drops in the queues between the two collectors.",
				missing))
		}
		s.next = sequence + 1
		s.accept(s.early[sequence])
	}
	s.early = nil
}

func (s *stream) accept(record numbered) {
	if record.damaged {
		s.tally.damaged++
		s.reportLoss("One could not be read. Check that nothing on the way cuts or rewrites its attributes.")
		return
	}
	s.tally.accepted++
	s.latest = record.Time
	if s.unbrokenSince.IsZero() {
		s.unbrokenSince = record.Time
	}
	if record.Coverage != nil && !s.holds(record.Coverage) {
		return
	}
	s.deliver(record.Observation)
	if s.loss != "" && record.Coverage != nil && record.Coverage.Status == observation.Synced {
		s.loss = ""
		s.cover(observation.Restored, "")
	}
}

// holds is false for a claim to completeness that a loss has made untrue. The
// end of a list with a hole in it would say that the objects in the hole are gone.
func (s *stream) holds(c *observation.Coverage) bool {
	list := listing{c.APIVersion, c.Kind, c.Namespace}
	switch c.Status {
	case observation.Listing:
		if s.listings == nil || len(s.listings) >= maxListings {
			s.listings = map[listing]bool{}
		}
		s.listings[list] = true
	case observation.Listed:
		whole := s.listings[list]
		delete(s.listings, list)
		return whole || s.loss == ""
	case observation.Synced:
		return s.loss == "" || c.Since.IsZero() || !c.Since.Before(s.unbrokenSince)
	}
	return true
}

func (s *stream) reportLoss(text string) {
	if s.next > 0 { // a source without numbers has no whole state to wait for
		s.loss, s.reminded, s.unbrokenSince, s.listings = text, time.Time{}, time.Time{}, nil
		s.holed()
	}
	s.cover(observation.HistoryLost, text)
}

func (s *stream) cover(status observation.CoverageStatus, text string) {
	s.deliver(observation.Observation{Time: s.latest, Coverage: &observation.Coverage{
		Status: status, Subject: "observations from " + cmp.Or(s.source, "the receiver"), Text: text,
	}})
}
