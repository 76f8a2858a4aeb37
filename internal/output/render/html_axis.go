package render

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

const (
	// A quiet time is cut out of an axis if it is this long, and this many times longer than all that stays.
	shortestCut, cutRatio = 15 * time.Minute, 3
	maxCuts               = 3
	// These are in percent of the width.
	cutWidth, leastStretch, axisMargin = 10.0, 6.0, 1.5
)

// axis places times from left to right, and cuts out long quiet times.
// That way an onset four days ago leaves room for the last minutes.
type axis []stretch

// stretch is a part of an axis in which time runs evenly.
type stretch struct {
	from, to    time.Time
	left, right float64
}

// axisOf takes at least one time.
func axisOf(times []time.Time) axis {
	times = slices.SortedFunc(slices.Values(times), time.Time.Compare)
	var a axis
	first, kept := 0, time.Duration(0)
	for _, next := range append(cutsOf(times), len(times)) {
		a = append(a, stretch{from: times[first], to: times[next-1]})
		first, kept = next, kept+times[next-1].Sub(times[first])
	}
	room := 100 - 2*axisMargin - cutWidth*float64(len(a)-1) - leastStretch*float64(len(a))
	left := axisMargin
	for i, s := range a {
		share := 1 / float64(len(a))
		if kept > 0 {
			share = float64(s.to.Sub(s.from)) / float64(kept)
		}
		a[i].left, a[i].right = left, left+leastStretch+room*share
		left = a[i].right + cutWidth
	}
	return a
}

// cutsOf returns, in order, the places in sorted times before which a quiet time is cut out.
func cutsOf(times []time.Time) []int {
	quiet := func(i int) time.Duration { return times[i].Sub(times[i-1]) }
	var longest []int
	for i := 1; i < len(times); i++ {
		longest = append(longest, i)
	}
	slices.SortStableFunc(longest, func(a, b int) int { return cmp.Compare(quiet(b), quiet(a)) })
	cuts, rest := 0, times[len(times)-1].Sub(times[0])
	for n, i := range longest[:min(len(longest), maxCuts)] {
		if rest -= quiet(i); quiet(i) >= shortestCut && quiet(i)/cutRatio > rest && rest > 0 {
			cuts = n + 1
		}
	}
	return slices.Sorted(slices.Values(longest[:cuts]))
}

// at places one of the times that the axis was made of.
func (a axis) at(t time.Time) float64 {
	s := a[max(0, slices.IndexFunc(a, func(s stretch) bool { return !t.After(s.to) }))]
	if !s.to.After(s.from) {
		return (s.left + s.right) / 2
	}
	return s.left + (s.right-s.left)*float64(t.Sub(s.from))/float64(s.to.Sub(s.from))
}

func percent(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) + "%" }
