// Package headroom paces the command line's garbage collector. Headroom is how far
// the heap may grow between collections, however small it is.
//
// It imports only the standard library, so that it starts before Kubernetes' packages
// do. What those allocate would else set off a collection before main begins.
package headroom

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// gcPercent trades a little time for a quarter less memory on a large dump or cluster.
	gcPercent = 50
	usual     = 6 << 20
	// ForFiles is larger because reading files keeps little of what it allocates,
	// so that a share of the heap alone would collect every few milliseconds.
	ForFiles = 64 << 20
	// leastHeap is the runtime's least goal for the heap, at 100 percent.
	leastHeap = 4 << 20
)

// pace is that of the process's garbage collector.
var pace struct {
	sync.Mutex
	headroom uint64
}

func init() { Set(usual) }

// Set sets the pace from now on, unless GOGC does.
func Set(bytes uint64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	pace.Lock()
	defer pace.Unlock()
	if pace.headroom == 0 {
		afterCollection()
	}
	pace.headroom = bytes
	setPace()
}

// afterCollection keeps the pace in step with the live heap.
func afterCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		pace.Lock()
		defer pace.Unlock()
		setPace()
		afterCollection()
	}, struct{}{})
}

func setPace() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(live[0].Value.Uint64(), pace.headroom))
}

func percentFor(live, headroom uint64) int {
	return max(gcPercent, int(100*headroom/max(live, leastHeap)))
}
