package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACronJobResolvesThoughItsRunsKeepStarting(t *testing.T) {
	c := newCluster(t, epoch)
	c.apply("batch/v1/CronJob", "a/report", "", `spec: {schedule: "* * * * *"}`)
	owned := ownedBy("batch/v1", "CronJob", "report") + ", creationTimestamp: @0s"
	c.apply("batch/v1/Job", "a/report-0", owned, `status: {failed: 3, conditions: [{type: Failed, status: "True", lastTransitionTime: @0s}]}`)
	c.wait(time.Minute)
	require.Len(t, c.engine.Open(), 1)
	c.remove("batch/v1/Job", "a/report-0")
	for i := 1; i <= 4; i++ {
		job := fmt.Sprint("report-", i)
		pod := func(status string) {
			c.apply("Pod", "a/"+job+"-x", ownedBy("batch/v1", "Job", job)+", creationTimestamp: @0s", "spec: {nodeName: n0, containers: [{name: app}]}, status: {"+status+"}")
		}
		c.apply("batch/v1/Job", "a/"+job, owned, "status: {active: 1}")
		pod("phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]")
		c.wait(20 * time.Second)
		pod("phase: Succeeded")
		c.apply("batch/v1/Job", "a/"+job, owned, `status: {succeeded: 1, conditions: [{type: Complete, status: "True"}]}`)
		c.wait(40 * time.Second)
	}
	assert.Empty(t, c.engine.Open())
}
