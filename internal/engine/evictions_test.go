package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	overLimit = "Pod ephemeral local storage usage exceeds the total limit of containers 20Mi."
	lowMemory = "The node was low on resource: memory. Threshold quantity: 200Mi, available: 176732Ki. " +
		"Container app was using %s, request is 0, has larger consumption of memory."
	newPod = ", creationTimestamp: @10s"
)

func evicted(message, at string) string {
	return fmt.Sprintf(`phase: Failed, reason: Evicted, message: %q, conditions: [{type: Ready, status: "False", lastTransitionTime: %s}]`, message, at)
}

// evict sends the kubelet's event for one life of a pod.
func (c *cluster) evict(pod, uid, message string, ago time.Duration) {
	at := c.now.Add(-ago)
	c.observe(observation.Observation{Time: c.now, Event: &observation.Event{
		Name: uid, Object: refOf("Pod", pod), UID: uid, Warning: true, Reason: "Evicted", Message: message, First: at, Last: at, Count: 1,
	}})
}

func TestEvictionsThatWillRecur(t *testing.T) {
	twice := func(c *cluster) {
		c.deployment("a/web", 1, running)
		c.pod("Deployment", "a/web", 1, evicted(overLimit, "@80s"), options{metadata: ", creationTimestamp: @130s"})
		c.pod("Deployment", "a/web", 2, evicted(overLimit, "@20s"), options{metadata: ", creationTimestamp: @80s"})
	}
	earlierLives := func(c *cluster) {
		c.evict("a/db-0", "u1", overLimit, 2*time.Minute)
		c.evict("a/db-0", "u2", overLimit, time.Minute)
		c.workload("StatefulSet", "a/db", 1, running, options{metadata: newPod + ", uid: u3"})
	}
	scenarios(t, map[string]func(*cluster){
		"while the newest pod runs": func(c *cluster) {
			twice(c)
			c.expect("stuck evicted Deployment/a/web", "20Mi")
		},
		"but not once it has outlived the others": func(c *cluster) {
			twice(c)
			c.now = c.now.Add(5 * time.Minute)
			c.expectSilence()
		},
		"a StatefulSet, by the events of earlier lives": func(c *cluster) {
			earlierLives(c)
			c.event("apps/v1/StatefulSet", "a/db", "SuccessfulCreate", "create Pod db-0 in StatefulSet db successful", 25)
			c.expect("stuck evicted StatefulSet/a/db", "20Mi")
		},
		"but not those from before it was changed": func(c *cluster) {
			earlierLives(c)
			c.apply("apps/v1/StatefulSet", "a/db", "managedFields: [{manager: helm, time: @30s}]", "spec: {replicas: 1}, status: {replicas: 1, readyReplicas: 1}")
			c.expectSilence()
		},
		"a StatefulSet that is watched": func(c *cluster) {
			for i := range 6 {
				c.workload("StatefulSet", "a/db", 1, running, options{metadata: fmt.Sprint(", creationTimestamp: @0s, uid: u", i)})
				c.wait(time.Minute)
				c.evict("a/db-0", fmt.Sprint("u", i), overLimit, 0)
				c.remove("Pod", "a/db-0")
			}
			c.expect("stuck evicted StatefulSet/a/db", "20Mi")
		},
		"a DaemonSet, whose pods have new names": func(c *cluster) {
			c.evict("a/agent-x7k2p", "u1", overLimit, 2*time.Minute)
			c.evict("a/agent-9qw4z", "u2", overLimit, time.Minute)
			c.workload("DaemonSet", "a/agent", 2, running, options{})
			c.expect("stuck evicted DaemonSet/a/agent", "20Mi")
		},
		"but not one bad moment that took two of its pods": func(c *cluster) {
			c.evict("a/db-0", "u1", fmt.Sprintf(lowMemory, "9Mi"), time.Minute)
			c.evict("a/db-1", "u2", fmt.Sprintf(lowMemory, "9Mi"), time.Minute)
			c.workload("StatefulSet", "a/db", 2, running, options{metadata: newPod})
			c.expectSilence()
		},
	})
}

func TestANodeThatHasJustRunShort(t *testing.T) {
	starve := func(c *cluster, used string) {
		c.apply("Node", "n0", "", `status: {allocatable: {memory: 2Gi}, conditions: [{type: Ready, status: "True"}, {type: MemoryPressure, status: "True", lastTransitionTime: @20s}]}`)
		c.workload("Deployment", "a/web", 1, evicted(fmt.Sprintf(lowMemory, used), "@30s"), options{node: "n0"})
		c.pod("Deployment", "a/web", 1, evicted("Pod was rejected: The node had condition: [MemoryPressure].", "@20s"), options{node: "n0"})
	}
	scenarios(t, map[string]func(*cluster){
		"is put down to the workload that filled it": func(c *cluster) {
			starve(c, "1126512Ki")
			c.expect("stuck evicted Deployment/a/web", "using up the memory", "1126512Ki", "+Node//n0")
		},
		"pages for the small pods that it ends": func(c *cluster) {
			starve(c, "20Mi")
			c.expect("stuck evicted Node//n0", "+Deployment/a/web")
		},
	})
}
