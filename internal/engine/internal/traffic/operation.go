package traffic

import (
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// levels says how far above its median a duration is slow, and what share of any service's durations is that slow.
// With few samples, a large step is then evidence where a small one is not.
var levels = [...]struct {
	times   float64
	atLeast time.Duration
	prior   float64
}{{2.5, 20 * time.Millisecond, 0.05}, {8, 80 * time.Millisecond, 0.015}, {40, 500 * time.Millisecond, 0.005}}

const (
	// A slow duration must also be well above most usual ones. That matters where they are of two kinds, as behind a
	// cache.
	most, aboveMost = 0.9, 1.5
	// halfLife is how fast usual durations are forgotten, so long as enough are left.
	halfLife, enoughDurations = time.Hour, 200
	// probation is how long slow durations wait to be learned, in case they turn out to be a fault.
	probation = 5 * time.Minute
)

// operation is what is usual for one kind of request or call.
type operation struct {
	Usual       observation.Latency
	First, Last tick

	halved tick
	// slow holds the durations that are on probation since slowSince.
	slow      observation.Latency
	slowSince tick
	window    *window
}

// slowFrom returns the median, and the first bucket that is slow at each level.
func (o *operation) slowFrom() (median time.Duration, buckets [len(levels)]int) {
	// Among a few samples, the highest may be a cold start.
	high := o.Usual.Quantile(min(most, 1-2/float64(o.Usual.Count())))
	median = o.Usual.Quantile(0.5)
	for i, level := range levels {
		limit := max(time.Duration(level.times*float64(median)), median+level.atLeast,
			time.Duration(aboveMost*float64(high)))
		buckets[i] = observation.BucketOf(limit) + 1
	}
	return median, buckets
}

func split(times observation.Latency, bucket int) (below, rest observation.Latency) {
	i := min(max(bucket-times.First, 0), len(times.Counts))
	below = observation.Latency{First: times.First, Counts: times.Counts[:i]}
	rest = observation.Latency{First: times.First + i, Counts: times.Counts[i:]}
	return below, rest
}

func (o *operation) isNew(at tick) bool { return o.Usual.Count() == 0 || at-o.First < ticks(Learning) }

// judge counts the slow durations, and tells them from the usual ones.
func (o *operation) judge(times observation.Latency, at tick, counted *tally) (usual, slow observation.Latency) {
	o.Last = max(o.Last, at)
	if times.Count() == 0 {
		return usual, slow
	}
	if o.isNew(at) {
		o.Usual.Merge(times)
	}
	median, buckets := o.slowFrom()
	counted.Timed, counted.Usual = float32(times.Count()), float32(float64(times.Count())*median.Seconds())
	for i, bucket := range buckets {
		counted.Slow[i] = float32(times.From(bucket))
	}
	usual, slow = split(times, buckets[0])
	for i, n := range slow.Counts {
		counted.Extra += float32(float64(n) * (observation.Middle(slow.First+i) - median).Seconds())
	}
	return usual, slow
}

// learn takes nothing from the time of a fault. Requests that fail are often fast, and would make the recovery look
// slow.
func (o *operation) learn(s sample, usual, slow observation.Latency, at, lastFault tick) {
	inFault := lastFault > 0 && at-lastFault <= ticks(lately)
	if inFault {
		o.slow = observation.Latency{}
	}
	if inFault || o.isNew(at) || 4*s.spoilt > s.count {
		return
	}
	o.Usual.Merge(usual)
	if o.slow.Count() == 0 {
		o.slow, o.slowSince = observation.Latency{}, at
	}
	// Slow durations are gathered for one probation, and then wait for another.
	switch age := at - o.slowSince; {
	case age < ticks(probation):
		o.slow.Merge(slow)
	case age > 2*ticks(probation):
		o.Usual.Merge(o.slow)
		o.slow = observation.Latency{}
	}
	o.halved = max(o.halved, o.First)
	if at-o.halved > ticks(halfLife) && o.Usual.Count() > enoughDurations {
		for i := range o.Usual.Counts {
			o.Usual.Counts[i] /= 2
		}
		o.halved = at
	}
}
