package dump

import (
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// replay emits all that was read, in the order that Read promises.
func (s *store) replay(given time.Time, emit func(observation.Observation) error) error {
	known, namesDefault := newDirectory(s.snapshot), s.namesDefault()
	merged := s.mergeViews(known)
	s.sawClock(merged.captured)
	now, assumed := s.settleNow(given)
	s.addViews(merged, known, now)
	s.addTraffic(now)
	s.addUsage(now, !given.IsZero())
	s.packer.jobs.Wait()
	if s.checkSpools(); s.failure != nil {
		return s.failure
	}

	logs, err := s.tieAll(known)
	if err != nil {
		return err
	}
	current := s.release()

	if err := mergeByTime(s.timelines, emit); err != nil {
		return err
	}
	if err := s.replaySnapshot(current, s.leases.silences(now, !given.IsZero()), emit); err != nil {
		return err
	}
	if err := s.replayLogs(logs, emit); err != nil {
		return err
	}
	for _, coverage := range append(s.gaps.all(), s.listings.coverage()...) {
		if err := emit(observation.Observation{Coverage: &coverage}); err != nil {
			return err
		}
	}
	end := &observation.Coverage{
		Status: observation.End, Text: assumed, ServerVersion: s.serverVersion, DefaultAssumed: !namesDefault,
	}
	return emit(observation.Observation{Time: now, Coverage: end})
}

// release lets go of all that only reading needed, to make room for whoever
// takes the observations. It returns which of the spooled states still hold.
func (s *store) release() []bool {
	current := make([]bool, s.serials)
	for _, e := range s.snapshot {
		current[e.serial] = !e.gone && !s.outdated(e)
	}
	s.snapshot, s.objects, s.watched, s.eventTexts, s.watching, s.listing, s.spans = nil, nil, nil, nil, nil, nil, nil
	s.specs = nil
	return current
}

func (s *store) replaySnapshot(
	current []bool, silences map[uint64]time.Duration, emit func(observation.Observation) error,
) error {
	for o, err := range s.states.drain() {
		if err == nil && current[0] {
			addSilence(o.State, silences)
			err = emit(o)
		}
		if err != nil {
			return err
		}
		current = current[1:]
	}
	for o, err := range s.untimed.drain() {
		if err != nil {
			return err
		}
		if o.Event != nil && o.Event.Count < int(s.eventCounts[eventIdentity(o.Event)]) {
			continue
		}
		if err := emit(o); err != nil {
			return err
		}
	}
	return nil
}
