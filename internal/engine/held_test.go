package engine_test

import (
	"testing"
	"time"
)

func TestWhatHoldsAPodBack(t *testing.T) {
	gated := func(c *cluster, gate string) {
		c.workload("Deployment", "a/web", 1, `phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: SchedulingGated}]`,
			options{spec: "schedulingGates: [{name: " + gate + "}]"})
	}
	creating := func(c *cluster, reason, message string) {
		c.deployment("a/web", 1, waiting("ContainerCreating", ""))
		c.event("Pod", "a/web-0", reason, message, 9)
	}
	scenarios(t, map[string]func(*cluster){
		"a gate that is named like a queue's": func(c *cluster) {
			gated(c, "acme.io/quota")
			c.expectSilence()
			c.wait(4 * time.Hour)
			c.expect("stuck no_controller Deployment/a/web", "acme.io/quota", "may only be full")
		},
		"Kueue's gate, however long": func(c *cluster) {
			gated(c, "kueue.x-k8s.io/admission")
			c.wait(4 * time.Hour)
			c.expectSilence()
		},
		"a group and a claim that were not seen": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notQueued, options{spec: "schedulingGroup: {podGroupName: ring}, resourceClaims: [{name: a, resourceClaimName: card}]"})
			c.expect("stuck unknown Deployment/a/web", "PodGroup ring and ResourceClaim card, which may not exist")
		},
		"a device that does not bind": func(c *cluster) {
			c.deployment("a/web", 1, unschedulable(`running PreBind plugin "DynamicResources": device binding timeout`))
			c.expect("timeout no_controller Deployment/a/web", "bindingConditions")
		},
		"no node has its volume's driver": func(c *cluster) {
			c.pending("2 disk.acme.io CSI driver is not installed on the node.", "")
			c.expect("stuck volume_attach Deployment/a/web", "node plugin of disk.acme.io")
		},
		"a volume under another SELinux label": func(c *cluster) {
			creating(c, "FailedMount", `conflicting SELinux labels of volume pvc-1: "s0:c1,c2" and "s0:c3,c4"`)
			c.expect("stuck volume_attach Deployment/a/web", "seLinuxChangePolicy")
		},
		"no user ids are left": func(c *cluster) {
			creating(c, "FailedCreatePodSandBox", "Failed to create pod sandbox: could not find an empty slot to allocate a user namespace")
			c.expect("stuck os_limit Deployment/a/web", "subuid")
		},
		"no cgroup can be made": func(c *cluster) {
			creating(c, "FailedCreatePodContainer", "unable to ensure pod container exists: failed to create container for [kubepods pod1] : mkdir /sys/fs/cgroup/kubepods/pod1: cannot allocate memory")
			c.expect("stuck os_limit Deployment/a/web", "another cgroup")
		},
		"a readiness gate says why": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, `phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {startedAt: @1h}}}], conditions: [
				{type: Ready, status: "False", lastTransitionTime: @1h}, {type: acme.io/lb, status: "False", message: health checks get 404}]`,
				options{spec: "readinessGates: [{conditionType: acme.io/lb}]"})
			c.expect("stuck readiness_probe Deployment/a/web", "health checks get 404")
		},
		"the runtime does not stop it": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, running, options{metadata: ", deletionTimestamp: @1h"})
			c.event("Pod", "a/web-0", "FailedKillPod", "error killing pod: rpc error: code = DeadlineExceeded desc = context deadline exceeded", 9)
			c.expect("timeout response_timeout Deployment/a/web", "container runtime on node n0")
		},
		"a node has no route": func(c *cluster) {
			c.apply("Node", "n2", "", `status: {conditions: [{type: Ready, status: "True"},
				{type: NetworkUnavailable, status: "True", reason: NoRouteCreated, message: RouteController failed to create a route, lastTransitionTime: @1h}]}`)
			c.expect("stuck pod_network Node//n2", "RouteController failed", "cloud controller manager")
		},
	})
}
