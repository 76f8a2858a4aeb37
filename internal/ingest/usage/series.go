package usage

import (
	"hash/maphash"
	"maps"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

const (
	maxSeries = 100_000
	// maxPause is the longest time between two points for which their difference still says what was used lately.
	maxPause = 10 * time.Minute
)

var seed = maphash.MakeSeed()

type point struct {
	start, at pcommon.Timestamp
	value     float64
	delta     bool
}

type lastPoint struct {
	at    pcommon.Timestamp
	value float64
}

// series is what is remembered of one source.
type series struct {
	seen pcommon.Timestamp
	last [measures]lastPoint
	// periods and throttled wait for each other, since a batch may be split between the two metrics.
	periods, throttled int64
}

// seriesOf returns nil for a source that has a bad name, or finds no room.
func (r *Reader) seriesOf(b *batch, from source, now pcommon.Timestamp) *series {
	key := maphash.Comparable(seed, from)
	s := r.series[key]
	if s == nil {
		if len(r.series) >= maxSeries && !b.swept {
			b.swept = true
			maps.DeleteFunc(r.series, func(_ uint64, s *series) bool { return apart(s.seen, now) })
		}
		if len(r.series) >= maxSeries || !from.valid() {
			return nil
		}
		if r.series == nil {
			r.series = map[uint64]*series{}
		}
		s = &series{}
		r.series[key] = s
	}
	s.seen = now
	return s
}

// apart compares in both directions, so that one point from a wrong clock does not silence a series for good.
func apart(a, b pcommon.Timestamp) bool { return max(a, b)-min(a, b) > pcommon.Timestamp(maxPause) }

// add returns what a point says that is new.
func (s *series) add(m measure, p point) amounts {
	last := s.last[m]
	if apart(last.at, p.at) {
		last = lastPoint{}
	}
	if p.at <= last.at {
		return amounts{}
	}
	s.last[m] = lastPoint{p.at, p.value}
	grown, since := growth(last, p)
	switch m {
	case cores:
		return amounts{cores: p.value}
	case workingSet:
		return amounts{memory: int64(p.value)}
	case cpuSeconds:
		if since == 0 {
			return amounts{}
		}
		return amounts{counted: grown / time.Duration(p.at-since).Seconds()}
	case periods:
		s.periods = int64(grown)
	default:
		s.throttled = int64(grown)
	}
	if s.last[periods].at != s.last[throttledPeriods].at {
		return amounts{}
	}
	return amounts{periods: s.periods, throttled: min(s.throttled, s.periods)}
}

// growth is how much a counter grew, and since when. That time is zero where it is not known.
func growth(last lastPoint, p point) (float64, pcommon.Timestamp) {
	startKnown := p.start != 0 && p.start < p.at && !apart(p.start, p.at)
	switch {
	case p.delta && startKnown:
		return p.value, p.start
	case p.delta:
		return p.value, last.at
	case last.at == 0:
		return 0, 0
	case startKnown && p.start > last.at:
		return p.value, p.start
	case p.value < last.value: // it began again at some time in between
		return p.value, last.at
	}
	return p.value - last.value, last.at
}
