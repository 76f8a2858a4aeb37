package engine_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func TestStorms(t *testing.T) {
	const refused = "fatal: dial tcp db.example.net:5432: connect: connection refused\n"
	unread := func(c *cluster, workloads int) {
		c.cover(observation.Listing, "Secret")
		c.cover(observation.Synced, "")
		for i := range workloads {
			c.deployment(fmt.Sprint("shop/unread", i), 1, crashing(9, 1, "Error"))
		}
	}
	crowd := func(c *cluster, workloads int) {
		for i := range workloads {
			c.deployment(fmt.Sprint("shop/app", i), 1, unschedulable("0/2 nodes are available: 2 Insufficient cpu."))
		}
	}
	scenarios(t, map[string]func(*cluster){
		"the logs that were read speak for the rest": func(c *cluster) {
			unread(c, 30)
			for i := range 6 {
				c.crashes(fmt.Sprint("shop/read", i), refused)
			}
			c.expect("crashloop connection_refused External//db.example.net:5432", "+Deployment/shop/unread7", "not read yet")
		},
		"logs that disagree do not": func(c *cluster) {
			unread(c, 30)
			for i := range 6 {
				c.crashes(fmt.Sprint("shop/read", i), refused)
				c.crashes(fmt.Sprint("shop/other", i), "fatal: dial tcp queue.example.net:5672: connect: connection refused\n")
			}
			all := c.report().Diagnoses
			assert.Len(c.t, all, 3)
			assert.Contains(c.t, fmt.Sprint(all), "30 Deployments began to crash together")
		},
		"a few unread crashes stay apart": func(c *cluster) {
			unread(c, 4)
			assert.Len(c.t, c.report().Diagnoses, 4)
		},
		"a full cluster": func(c *cluster) {
			crowd(c, 40)
			all := c.report().Diagnoses
			assert.Len(c.t, all, 1)
			assert.Equal(c.t, 40, all[0].PodCount)
			assert.Contains(c.t, all[0].Title, "40 Deployments cannot be scheduled")
		},
	})
}

func TestWhatIsRememberedOfNodesFollowsThem(t *testing.T) {
	c := newCluster(t, epoch)
	c.node("n0", "disk: hdd", "", "True")
	c.workload("Deployment", "shop/app", 1, unschedulable("0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector."), options{spec: "nodeSelector: {disk: ssd}"})
	assert.Contains(t, c.report().Diagnoses[0].Title, "no node has disk=ssd")

	c.node("n0", "disk: ssd", "taints: [{key: gpu, effect: NoSchedule}]", "True")
	assert.Contains(t, c.report().Diagnoses[0].Title, "gpu:NoSchedule")
}

func TestManyLateSuspectsDoNotHideAnEarlierCause(t *testing.T) {
	c := newCluster(t, epoch)
	c.node("n0", "", "", "True")
	c.deployment("kube-system/cluster-autoscaler", 1, notReady("@170m", `restartCount: 40, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: @4s, finishedAt: @2s}}`))
	c.deployment("a/web", 1, unschedulable("0/1 nodes are available: 1 Insufficient cpu."))
	for i := range 40 {
		c.apply("cluster.x-k8s.io/v1beta1/Machine", fmt.Sprint("other/m", i), "creationTimestamp: @20m", failingSince("Failed", "VcpuLimitExceeded: no more", "@20m"))
	}
	var roots []string
	for _, d := range c.report().Diagnoses {
		roots = append(roots, d.Root.Name)
	}
	assert.ElementsMatch(t, []string{"cluster-autoscaler", "m0"}, roots)
}
