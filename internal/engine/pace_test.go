package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// step lets a short time pass, and returns the revisions that it brought.
func (c *cluster) step(d time.Duration) []diagnosis.Diagnosis {
	c.now = c.now.Add(d)
	return c.engine.Advance(c.now)
}

const justUnready = "state: {running: {startedAt: @1h}}"

func TestAFaultDoesNotWaitBehindMissedProbes(t *testing.T) {
	c := newCluster(t, epoch)
	for i := range 5 {
		c.deployment(fmt.Sprint("a/web", i), 1, notReady("@0s", justUnready))
		require.Empty(t, c.step(time.Millisecond))
	}
	c.deployment("a/api", 1, waiting("InvalidImageName", `couldn't parse image name "api:": invalid reference format`))
	assert.Len(t, c.step(time.Millisecond), 1)
}

func TestARelapseAtTheLastMomentKeepsADiagnosisOpen(t *testing.T) {
	c := newCluster(t, epoch)
	c.deployment("a/web", 1, crashing(9, 137, "OOMKilled"))
	require.Len(t, c.wait(time.Minute), 1)
	c.deployment("a/web", 1, running)
	require.Empty(t, c.step(0))
	c.deployment("a/other", 1, notReady("@0s", justUnready))
	require.Empty(t, c.step(2*time.Minute-time.Millisecond), "blame has just been worked out")

	c.deployment("a/web", 1, notReady("@0s", justUnready))
	assert.Empty(t, c.step(time.Millisecond), "its pod is unready again as the quiet period ends")
	c.deployment("a/web", 1, running)
	resolved := c.wait(3 * time.Minute)
	require.Len(t, resolved, 1)
	assert.Equal(t, diagnosis.Resolved, resolved[0].State)
}
