package bench

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// A shape is one way in which a cluster can be large. All but "namespaces" are in one namespace, where a
// quadratic term shows most.
//
// The store packs nothing until it has 4,096 objects. That is a step in the cost of each object, which would
// pass for growth, so shapes whose members are cheap have more objects than that at their smaller size too.
type shape struct {
	name string
	size int
	// add makes member number i.
	add func(s *sketch, i int)
	// cause is that of each diagnosis. There is one for each member if apart, and else one that counts them all.
	cause diagnosis.Cause
	apart bool
	// healthy members are in no diagnosis, and get one broken workload beside them.
	healthy bool
}

var shapes = []shape{
	{name: "pods", size: 750, cause: diagnosis.OutOfMemory, healthy: true, add: func(s *sketch, i int) {
		s.deployment(word(i), 10, running)
	}},
	{name: "pods-of-one-workload", size: 5000, cause: diagnosis.OutOfMemory, add: func(s *sketch, i int) {
		if i == 0 {
			s.deployment("web", 0, outOfMemory)
			s.service("web")
		}
		s.pod("web", i, outOfMemory)
	}},
	{name: "services", size: 1500, cause: diagnosis.OutOfMemory, healthy: true, add: func(s *sketch, i int) {
		s.deployment(word(i), 1, running)
		s.service(word(i))
	}},
	{name: "leftovers", size: 750, cause: diagnosis.OutOfMemory, healthy: true, add: func(s *sketch, i int) {
		s.deployment(word(i), 1, running)
		s.service(word(i))
		s.leftovers(word(-i - 1))
	}},
	{name: "callers", size: 500, cause: diagnosis.OutOfMemory, add: func(s *sketch, i int) { s.caller(i, i/2) }},
	{name: "callers-of-one", size: 500, cause: diagnosis.OutOfMemory, add: func(s *sketch, i int) { s.caller(i, 0) }},
	{name: "owner-depth", size: 500, cause: diagnosis.Unknown, add: func(s *sketch, i int) {
		owner := ""
		if i > 0 {
			owner = ownedBy("example.com/v1", "Widget", word(i-1))
		}
		s.object("example.com/v1", "Widget", word(i), owner, failing("sync failed"))
	}},
	{name: "namespaces", size: 400, cause: diagnosis.OutOfMemory, apart: true, add: func(s *sketch, i int) {
		s.object("v1", "Namespace", word(i), `"namespace": ""`, `"status": {"phase": "Active"}`)
		s.namespace = word(i)
		s.deployment("web", 1, outOfMemory)
		s.service("web")
		s.healthy("api", "cache", "worker")
	}},
	{name: "kinds", size: 200, cause: diagnosis.Unknown, apart: true, add: (*sketch).kind},
	{name: "events", size: 2500, cause: diagnosis.OutOfMemory, healthy: true, add: func(s *sketch, i int) {
		s.deployment(word(i), 1, running)
		s.events(word(i))
	}},
	{name: "open-diagnoses", size: 450, cause: diagnosis.OutOfMemory, apart: true, add: func(s *sketch, i int) {
		s.deployment(word(i), 1, outOfMemory)
		s.service(word(i))
		s.healthy(word(-2*i-1), word(-2*i-2))
	}},
}

// BenchmarkGrowth gives the cost of each shape at ten times its size, as a multiple of that at its size.
//
// One large cluster is held against ten small ones that are played side by side. Both then fill the same memory,
// so that the processor's caches favour neither, while a quadratic term still costs the large one ten times as much.
func BenchmarkGrowth(b *testing.B) {
	const times, rounds = 10, 5
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			size := scaled(shape.size)
			large, small := shape.sketch(b, times*size), make([]*sketch, times)
			for i := range small {
				small[i] = shape.sketch(b, size)
			}
			began := large.spent()
			shape.play(times*size, large)
			b.ReportMetric((large.spent() - began).Seconds(), "large-cpu-s")
			b.ReportMetric(large.longestCPU.Seconds(), "longest-tick-cpu-s")

			// What a collection costs depends on where it happens to fall. The bytes that cause it are counted instead.
			defer debug.SetGCPercent(debug.SetGCPercent(-1))
			var ten, one cost
			for range rounds {
				ten.keepLeast(shape.play(size, small...))
				one.keepLeast(shape.play(times*size, large))
			}
			b.ReportMetric(times*one.seconds()/ten.seconds(), "x-cost")
			b.ReportMetric(times*float64(one.bytes)/float64(ten.bytes), "x-bytes")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func (shape shape) sketch(b *testing.B, size int) *sketch {
	s := newSketch(b)
	if shape.healthy {
		s.deployment("broken", 1, outOfMemory)
	}
	for i := range size {
		shape.add(s, i)
	}
	s.end()
	return s
}

// cost is the CPU time of one thread in each step of a play, and the bytes that all of them allocated.
type cost struct {
	steps []time.Duration
	bytes uint64
}

// keepLeast takes each step from the round in which it was quickest, since other programs only ever add to it.
func (c *cost) keepLeast(round cost) {
	for i, took := range c.steps {
		round.steps[i] = min(round.steps[i], took)
	}
	*c = round
}

func (c *cost) seconds() (sum float64) {
	for _, took := range c.steps {
		sum += took.Seconds()
	}
	return sum
}

// play takes in each cluster, follows it for a minute as a collector does, and then answers once.
func (shape shape) play(size int, clusters ...*sketch) (spent cost) {
	follow := func(s *sketch) { s.advanceTimed(30 * time.Second) }
	steps := []func(*sketch){
		func(s *sketch) {
			s.now, s.engine = sketched, engine.New(engine.Config{Slice: engine.LiveSlice})
			s.observe(s.seen)
		},
		follow, follow,
		func(s *sketch) {
			shape.check(s, size, s.engine.Open())
			report, err := s.engine.Report(s.now)
			require.NoError(s, err)
			shape.check(s, size, report.Diagnoses)
			s.engine = nil
		},
	}
	runtime.GC()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, step := range steps {
		began := clusters[0].cpuTime(unix.CLOCK_THREAD_CPUTIME_ID)
		for _, s := range clusters {
			step(s)
		}
		spent.steps = append(spent.steps, clusters[0].cpuTime(unix.CLOCK_THREAD_CPUTIME_ID)-began)
	}
	runtime.ReadMemStats(&after)
	spent.bytes = after.TotalAlloc - before.TotalAlloc
	return spent
}

func (shape shape) check(tb testing.TB, size int, found []diagnosis.Diagnosis) {
	found = slices.DeleteFunc(found, func(d diagnosis.Diagnosis) bool { return !d.Pages() })
	require.NotEmpty(tb, found)
	first := fmt.Sprint(found[0].Title, " … ", found[len(found)-1].Title)
	isOther := func(d diagnosis.Diagnosis) bool { return d.Cause.Base() != shape.cause }
	require.False(tb, slices.ContainsFunc(found, isOther), first)
	count := len(found) // so that a failure does not print thousands
	if shape.apart {
		require.Equal(tb, size, count, first)
		return
	}
	require.Equal(tb, 1, count, first)
	if shape.healthy {
		require.Equal(tb, "broken", found[0].Root.Name)
	} else {
		require.GreaterOrEqual(tb, found[0].SymptomCount, size-1, first)
	}
}
