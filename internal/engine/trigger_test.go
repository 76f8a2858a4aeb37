package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATaintThatFollowsTheFaultIsNoTrigger(t *testing.T) {
	for writer, isTrigger := range map[string]bool{"kube-controller-manager": false, "kubectl-taint": true} {
		c := newCluster(t, epoch)
		c.node("n0", "", "", "True")
		c.wait(time.Minute)
		c.apply("Node", "n0", fmt.Sprintf(`managedFields: [{manager: %s, time: @0s, fieldsV1: {"f:spec": {"f:taints": {}}}}]`, writer),
			`spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}, status: {conditions: [{type: Ready, status: "False", lastTransitionTime: @0s}]}`)
		c.wait(5 * time.Minute)
		diagnoses := c.report().Diagnoses
		require.Len(t, diagnoses, 1)
		assert.Equal(t, isTrigger, diagnoses[0].Trigger != nil, writer)
	}
}
