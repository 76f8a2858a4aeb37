package observation

import (
	"math"
	"slices"
	"time"
)

const (
	bucketsPerDoubling = 4
	// Buckets is the number of buckets. The first holds all durations under 1 µs, and the last all over an hour.
	Buckets = 128
)

// Latency is a histogram of durations, in buckets that are each 19% wider than the last.
type Latency struct {
	// First is the bucket of Counts[0].
	First  int   `json:"first,omitempty"`
	Counts []int `json:"counts,omitempty"`
}

// BucketOf returns the bucket that holds a duration.
func BucketOf(d time.Duration) int {
	return min(int(bucketsPerDoubling*math.Log2(max(float64(d)/float64(time.Microsecond), 1))), Buckets-1)
}

// Middle is the duration that a bucket stands for.
func Middle(bucket int) time.Duration {
	return time.Duration(math.Exp2((float64(bucket)+0.5)/bucketsPerDoubling) * float64(time.Microsecond))
}

// Add counts one duration.
func (l *Latency) Add(d time.Duration) { l.add(BucketOf(d), 1) }

// Merge adds another histogram's counts.
func (l *Latency) Merge(other Latency) {
	for i, count := range other.Counts {
		l.add(other.First+i, count)
	}
}

func (l *Latency) add(bucket, count int) {
	switch end := l.First + len(l.Counts); {
	case len(l.Counts) == 0:
		l.First, l.Counts = bucket, append(l.Counts, 0)
	case bucket < l.First:
		l.First, l.Counts = bucket, slices.Insert(l.Counts, 0, make([]int, l.First-bucket)...)
	case bucket >= end:
		l.Counts = append(l.Counts, make([]int, bucket-end+1)...)
	}
	l.Counts[bucket-l.First] += count
}

// Count is how many durations it holds.
func (l *Latency) Count() int { return l.From(0) }

// From counts the durations in a bucket and those above it.
func (l *Latency) From(bucket int) (count int) {
	for _, n := range l.Counts[min(max(bucket-l.First, 0), len(l.Counts)):] {
		count += n
	}
	return count
}

// Quantile returns the duration that the given share of durations does not exceed, or 0 if the histogram is empty.
func (l *Latency) Quantile(share float64) time.Duration {
	left := max(1, int(math.Ceil(share*float64(l.Count()))))
	for i, n := range l.Counts {
		if left -= n; left <= 0 {
			return Middle(l.First + i)
		}
	}
	return 0
}

// Valid reports whether a histogram from outside can be used.
func (l *Latency) Valid() bool {
	outOfRange := func(count int) bool { return count < 0 || count > math.MaxInt32 }
	return l.First >= 0 && l.First <= Buckets-len(l.Counts) && !slices.ContainsFunc(l.Counts, outOfRange)
}
