// Package heap keeps a large heap from doubling.
//
// Go collects garbage when the heap has grown by as much as was live. Nearly all
// of a large cluster's heap stays live, so that would waste half the memory. Past
// a size, a smaller share is allowed here. It holds for the whole process, so it
// stands back wherever GOGC is set.
package heap

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// headroom is the garbage that may gather, until it would be less than leastPercent of what is live.
	headroom     = 64 << 20
	leastPercent = 25
	step         = 5
	interval     = 250 * time.Millisecond
)

// usual is the program's own setting.
var usual = sync.OnceValue(percent)

// Pace adjusts the garbage collector until ctx ends, and then leaves it as it was.
func Pace(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	defer debug.SetGCPercent(usual())
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		fitting := 100 * headroom / max(read("/gc/heap/live:bytes"), 1) / step * step
		// Setting it stops the world, so that is done only for a change.
		if wanted := min(usual(), max(leastPercent, fitting)); wanted != percent() {
			debug.SetGCPercent(wanted)
		}
	}
}

func percent() int { return read("/gc/gogc:percent") }

func read(metric string) int {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
