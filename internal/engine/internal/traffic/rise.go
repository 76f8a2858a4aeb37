package traffic

import (
	"math"
	"slices"
	"time"
)

// A measure is one way of being bad: slow at some level, or failed.
type measure struct {
	// level is that of slowness, and below 0 for failures.
	level int
	// prior is the share that is expected before any sample, and least is by how much it must rise to matter.
	prior, least float64
}

var (
	slowness = []measure{{0, levels[0].prior, 0.2}, {1, levels[1].prior, 0.15}, {2, levels[2].prior, 0.1}}
	failure  = []measure{{-1, 0.005, 0.05}}
)

func (m measure) of(t tally) (bad, all float64) {
	if m.level < 0 {
		return float64(t.Failed), float64(t.Count)
	}
	return float64(t.Slow[m.level]), float64(t.Timed)
}

func (m measure) share(t tally) float64 {
	bad, all := m.of(t)
	return bad / max(all, 1)
}

const (
	// priorWeight is how many samples a measure's prior is worth.
	priorWeight = 8
	// These are surprises: minus the logarithm of the chance of so many bad samples. A root needs about 1 in 160,000.
	rootSurprise, symptomSurprise, sureSurprise = 12, 6, 24
	// A rise must show in leastCells intervals. A collector also waits until it has gone on for lasts.
	leastCells = 3
	lasts      = time.Minute
	// lately is how old the last sign of a rise may be. latelyIfAsked is longer, so that a person who asks is told of
	// what a collector would not have resolved yet.
	lately, latelyIfAsked = 90 * time.Second, 2 * time.Minute
)

// surprise goes by the beta-binomial distribution, which allows for the usual share being known from few samples.
func (m measure) surprise(before, after tally) float64 {
	wereBad, were := m.of(before)
	bad, all := m.of(after)
	a, b := m.prior*priorWeight+wereBad, (1-m.prior)*priorWeight+were-wereBad
	exactly := logGamma(all+1) - logGamma(bad+1) - logGamma(all-bad+1) + logBeta(bad+a, all-bad+b) - logBeta(a, b)
	orMore, term := 1.0, 1.0
	for k := bad; k+1 <= all && term > 1e-3; k++ {
		term *= (all - k) / (k + 1) * (k + a) / (all - k - 1 + b)
		orMore += term
	}
	return -exactly - math.Log(orMore)
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

func logBeta(a, b float64) float64 { return logGamma(a) + logGamma(b) - logGamma(a+b) }

// rise is a share of bad samples that has gone up.
type rise struct {
	measure
	// lasted leaves out the calm intervals between from and to.
	from, to, lasted tick
	surprise         float64
	// usual is the share of bad samples before it, and risen the share during it.
	usual, risen float64
}

// moment is when the traffic is assessed, and whether a person is asking.
type moment struct {
	now   tick
	asked bool
}

// test looks for a rise in one of some measures, with the surprise that is needed.
type test struct {
	moment
	measures []measure
	needed   float64
}

func (m moment) test(measures []measure, needed float64) test { return test{m, measures, needed} }

// mayRise is a cheap check that spares most streams the full test.
func (t test) mayRise(s *stream) bool {
	stirs := func(w *window) bool {
		return slices.ContainsFunc(w.cells, func(c cell) bool {
			return slices.ContainsFunc(t.measures, func(m measure) bool { return m.share(c.tally) >= m.least })
		})
	}
	for _, tr := range s.tracks {
		if stirs(&tr.Window) {
			return true
		}
		for _, w := range tr.pods {
			if stirs(w) {
				return true
			}
		}
		for _, o := range tr.Operations {
			if o.window != nil && stirs(o.window) {
				return true
			}
		}
	}
	return false
}

// find returns the most surprising rise in a stream, or in one pod's window of it. It is nil if there is none that
// holds.
func (t test) find(s *stream, w *window) (best *rise) {
	for _, m := range t.measures {
		end := len(w.cells)
		for end > 0 && m.share(w.cells[end-1].tally) < m.least/2 {
			end--
		}
		for start := range max(0, end-leastCells+1) {
			r := weigh(m, s, w, w.cells[start:end])
			if r.surprise >= t.needed && (best == nil || r.surprise > best.surprise) {
				best = &r
			}
		}
	}
	// Only the likeliest rise is checked for its length, so that noise around a short burst cannot lengthen it.
	if best == nil || !t.holds(best, w.cells) || !t.asked && best.lasted < ticks(lasts) && !s.continues(best.from) {
		return nil
	}
	return best
}

// holds reports whether a rise is still going on.
func (t test) holds(r *rise, cells []cell) bool {
	usualPause := (cells[len(cells)-1].at - cells[0].at) / tick(len(cells))
	if age := t.now - r.to; t.asked {
		return age <= max(ticks(latelyIfAsked), 3*usualPause)
	} else if age > max(ticks(lately), 3*usualPause) {
		return false
	}
	// The tail is made long enough to hold this many bad samples, if the rise still went on.
	const expected = 4
	var tail tally
	for i, c := range slices.Backward(cells) {
		tail.add(c.atMost(independent), 1)
		if len(cells)-i >= leastCells && float64(tail.Count)*r.risen >= expected {
			break
		}
	}
	return r.share(tail) >= r.usual+(r.risen-r.usual)/3
}

// weigh compares some cells with all before them.
func weigh(m measure, s *stream, w *window, cells []cell) rise {
	r := rise{measure: m, from: cells[0].at}
	if r.from-s.first < ticks(Learning) || m.share(cells[0].tally) < m.least/2 {
		return r
	}
	before, factor := s.before(r.from), 2.0
	if w != &s.window {
		// One pod may always have been slower than the rest, as may the one that it replaces.
		if own := w.before(r.from); m.share(own) > m.share(before) {
			before = own
		}
		factor = 4
	}
	var after tally
	for _, c := range cells {
		after.add(c.atMost(independent), 1)
	}
	r.usual, r.risen = m.share(before), m.share(after)
	if r.risen >= max(r.usual+m.least, min(factor*r.usual, 0.9)) && r.isSteady(cells, after) {
		r.surprise = m.surprise(before, after)
	}
	return r
}

// isSteady tells a rise from a few bursts, and notes how long it has lasted.
func (r *rise) isSteady(cells []cell, all tally) bool {
	// A calm stretch in which due bad samples were expected, and none came, is a real break.
	const longestPause, due = 3, 4
	pause := min((cells[len(cells)-1].at-r.from+1)/tick(len(cells)), longestPause)
	bad, halfway := 0, (r.usual+r.risen)/2
	var calm, longestCalm float64
	for _, c := range cells {
		if r.share(c.tally) < halfway {
			calm += float64(min(c.Count, independent))
			continue
		}
		bad, r.to, r.lasted = bad+1, c.at, r.lasted+pause
		calm, longestCalm = 0, max(longestCalm, calm)
	}
	// In sparse traffic, many intervals have no bad sample.
	trickle := r.risen*float64(all.Count) < 2*float64(len(cells)) && longestCalm*r.risen < due
	return r.share(cells[0].tally) >= halfway && bad >= leastCells && (3*bad >= 2*len(cells) || trickle)
}

// showsIn says whether a window takes part in a rise, or clearly does not. With too few samples it is neither.
func (r *rise) showsIn(w *window) (shows, calm bool) {
	bad, all := r.of(w.since(r.from))
	gain, expected := bad/max(all, 1)-r.share(w.before(r.from)), r.risen-r.usual
	return bad >= 2 && gain >= expected/3, all*expected >= 4 && gain < expected/4
}
