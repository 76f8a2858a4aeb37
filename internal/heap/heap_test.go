package heap

import (
	"context"
	"runtime"
	"runtime/debug"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// percentWith returns the collector's setting while Pace runs beside that much live memory, and after it.
func percentWith(t *testing.T, liveMiB int) (during, after int) {
	t.Helper()
	live := make([]byte, liveMiB<<20)
	runtime.GC()
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		go Pace(ctx)
		time.Sleep(time.Second)
		during = percent()
		stop()
	})
	runtime.KeepAlive(live)
	return during, percent()
}

func TestOnlyALargeHeapIsCollectedSooner(t *testing.T) {
	t.Setenv("GOGC", "")
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for liveMiB, want := range map[int]int{30: 100, 120: 50, 400: 25} {
		during, after := percentWith(t, liveMiB)
		assert.Equal(t, want, during, "%d MiB", liveMiB)
		assert.Equal(t, 100, after)
	}
}

func TestGOGCIsLeftAlone(t *testing.T) {
	t.Setenv("GOGC", "100")
	before := percent()
	during, _ := percentWith(t, 400)
	assert.Equal(t, before, during)
}
