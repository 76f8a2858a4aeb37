package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func TestKnownCrashesAreNoStormWhileANewLeaderReadsTheirLogs(t *testing.T) {
	const count = 12
	old := newCluster(t, epoch)
	for i := range count {
		old.crashes(fmt.Sprint("a/app", i), fmt.Sprintf("fatal: dial tcp db%d.example.com:5432: connect: connection refused", i))
	}
	require.Len(t, old.wait(time.Minute), count)
	saved, err := old.engine.SaveEpisodes(1 << 20)
	require.NoError(t, err)

	c := newCluster(t, old.now)
	require.NoError(t, c.engine.Restore(saved))
	c.cover(observation.Listing, "Pod")
	for i := range count {
		c.deployment(fmt.Sprint("a/app", i), 1, crashing(9, 1, "Error"))
	}
	c.cover(observation.Listed, "Pod")
	c.cover(observation.Synced, "")
	c.wait(45 * time.Second)
	require.Len(t, c.engine.Open(), count)
	for _, d := range c.engine.Open() {
		assert.EqualValues(t, "connection_refused", d.Cause.Base(), d.Title)
	}
}
