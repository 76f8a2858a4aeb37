package traffic

import (
	"slices"
	"time"
)

const (
	// A window holds the latest intervals that had any traffic, so that of a quiet service reaches further back.
	windowCells  = 18
	windowLength = 30 * time.Minute
	// independent is the most samples that one interval counts for. Its requests are not independent, as one pause of
	// the garbage collector slows them all.
	independent = 20
	// maxLearned bounds the trust in a usual share, which drifts.
	maxLearned = 400
)

// tally counts requests or calls.
type tally struct {
	// Count is all of them, and Timed those whose duration is known.
	Count, Timed     float32
	Slow             [len(levels)]float32
	Failed, Timeouts float32
	Unpaired         float32
	// Usual sums the medians of the timed, and Extra what the slow took beyond those, in seconds.
	Usual, Extra float32
}

func (t *tally) add(other tally, weight float32) {
	t.Count, t.Timed = t.Count+weight*other.Count, t.Timed+weight*other.Timed
	t.Failed, t.Timeouts = t.Failed+weight*other.Failed, t.Timeouts+weight*other.Timeouts
	t.Unpaired += weight * other.Unpaired
	t.Usual, t.Extra = t.Usual+weight*other.Usual, t.Extra+weight*other.Extra
	for i := range t.Slow {
		t.Slow[i] += weight * other.Slow[i]
	}
}

// atMost scales a tally down to a count.
func (t *tally) atMost(count float32) (scaled tally) {
	scaled.add(*t, min(1, count/max(t.Count, 1)))
	return scaled
}

type cell struct {
	at tick
	tally
}

// window is the recent past in order, and what was learned from before it.
type window struct {
	Learned tally
	cells   []cell
}

func (w *window) last() tick {
	if len(w.cells) == 0 {
		return 0
	}
	return w.cells[len(w.cells)-1].at
}

func (w *window) insert(at tick, counted tally) {
	i, found := slices.BinarySearchFunc(w.cells, at, func(c cell, at tick) int { return int(c.at - at) })
	if !found {
		w.cells = slices.Insert(w.cells, i, cell{at: at})
	}
	w.cells[i].add(counted, 1)
}

func (w *window) add(at tick, counted tally, learns func(tick) bool) {
	if w.cells == nil {
		w.cells = make([]cell, 0, windowCells+1)
	}
	w.insert(at, counted)
	for len(w.cells) > windowCells || w.last()-w.cells[0].at > ticks(windowLength) {
		if learns(w.cells[0].at) {
			w.Learned.add(w.cells[0].atMost(independent), 1)
			w.Learned = w.Learned.atMost(maxLearned)
		}
		w.cells = slices.Delete(w.cells, 0, 1)
	}
}

func (w *window) merge(other *window) {
	w.Learned.add(other.Learned, 1)
	if w.cells == nil {
		w.cells = slices.Clone(other.cells)
		return
	}
	for _, c := range other.cells {
		w.insert(c.at, c.tally)
	}
}

// before is the evidence of what is usual, up to an interval.
func (w *window) before(at tick) tally {
	sum := w.Learned
	for _, c := range w.cells {
		if c.at < at {
			sum.add(c.atMost(independent), 1)
		}
	}
	return sum.atMost(maxLearned)
}

// since counts all from an interval on.
func (w *window) since(at tick) (sum tally) {
	for _, c := range w.cells {
		if c.at >= at {
			sum.add(c.tally, 1)
		}
	}
	return sum
}

// untimed returns a copy with only the counts and the failures.
func (w *window) untimed() window {
	strip := func(t tally) tally { return tally{Count: t.Count, Failed: t.Failed, Timeouts: t.Timeouts} }
	bare := window{Learned: strip(w.Learned)}
	for _, c := range w.cells {
		bare.cells = append(bare.cells, cell{c.at, strip(c.tally)})
	}
	return bare
}
