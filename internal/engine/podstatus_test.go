package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func resizePending(reason, since, container string) string {
	ready := map[bool]string{true: "True", false: "False"}[strings.Contains(container, "ready: true")]
	return fmt.Sprintf(`phase: Running, containerStatuses: [{name: app, %s}], conditions: [{type: Ready, status: %q},
		{type: PodResizePending, status: "True", reason: %q, lastTransitionTime: %s}]`, container, ready, reason, since)
}

func TestTheKubeletsOwnAdmission(t *testing.T) {
	refused := func(pods int, reason, message string) func(*cluster) {
		return func(c *cluster) {
			c.apply("apps/v1/Deployment", "a/web", "", "spec: {replicas: 1}, status: {replicas: 1}")
			for i := range pods {
				c.pod("Deployment", "a/web", i, fmt.Sprintf("phase: Failed, reason: %s, message: %q", reason, message), options{node: "n0", metadata: fmt.Sprintf(", creationTimestamp: @%dm", i+1)})
			}
		}
	}
	all := map[string]func(*cluster){
		"pods that a shutdown left behind": func(c *cluster) {
			refused(3, "NodeShutdown", "Pod was rejected as the node is shutting down.")(c)
			c.pod("Deployment", "a/web", 9, running, options{})
			c.expectSilence()
		},
		"one pod is enough where the next will fare alike": func(c *cluster) {
			refused(1, "SysctlForbidden", `Pod was rejected: forbidden sysctl: "kernel.msgmax" not allowlisted`)(c)
			c.expect("stuck admission_denied Deployment/a/web", "kernel.msgmax", "allowedUnsafeSysctls")
		},
		"a pod that an older kubelet only blocks": func(c *cluster) {
			c.deployment("a/web", 1, waiting("Blocked", "")+`, reason: AppArmor, message: "Cannot enforce AppArmor: AppArmor is not enabled on the host"`)
			c.expect("stuck admission_denied Deployment/a/web", "not enabled on the host")
		},
	}
	for _, row := range [][3]string{
		{"TopologyAffinityError", "insufficient_resources", "topologyManagerPolicy"},
		{"OutOfpods", "insufficient_resources", "nodeName"},
		{"UnexpectedAdmissionError", "insufficient_resources", "device plugin"},
		{"VolumeAttachmentLimitExceeded", "insufficient_resources", "fewer volumes"},
		{"SMTAlignmentError", "admission_denied", "whole cores"},
		{"SupplementalGroupsPolicyNotSupported", "admission_denied", "nodes that support it"},
		{"PodFeatureUnsupported", "admission_denied", "nodes that support it"},
		{"PodOSNotSupported", "placement_constraints", "kubernetes.io/os"},
		{"NodePorts", "placement_constraints", "nodeName"},
		{"AReasonOfALaterVersion", "admission_denied", "kubelet's configuration"},
	} {
		all[row[0]] = func(c *cluster) {
			refused(3, row[0], "Pod was rejected: see the reason")(c)
			c.expect("stuck "+row[1]+" Deployment/a/web", "node n0 refuses its pods ("+row[0]+")", row[2])
		}
	}
	scenarios(t, all)
}

func TestLimitsInForce(t *testing.T) {
	const (
		small  = "resources: {limits: {memory: 300Mi}}"
		killed = "restartCount: 6, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: @9s, finishedAt: @2s}}"
		well   = "ready: true, state: {running: {startedAt: @1h}}, " + small
		oom    = "crashloop out_of_memory Deployment/a/web"
	)
	large := options{container: "resources: {limits: {memory: 4Gi}}"}
	scenarios(t, map[string]func(*cluster){
		"the pod's own limit": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notReady("@2s", killed), options{spec: small})
			c.expect(oom, "its pod's memory limit of 300Mi", "spec.resources")
		},
		"killed at the old limit while a resize waits": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, resizePending("Deferred", "@1h", killed+", "+small), large)
			c.expect(oom, "limit of 300Mi", "asks for 4Gi, but that resize is not done (Deferred)")
			c.neverSays("Raise")
		},
		"the same up to 1.32": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notReady("@2s", killed+", "+small)+", resize: Infeasible", large)
			c.expect(oom, "limit of 300Mi", "(Infeasible)")
		},
		"the same for the pod's own limit": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, resizePending("Deferred", "@1h", killed)+", "+small, options{spec: large.container})
			c.expect(oom, "pod's memory limit of 300Mi", "asks for 4Gi")
		},
		"a resize that is put off gets time": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, resizePending("Deferred", "@9m", well), large)
			c.expectSilence()
			c.now = c.now.Add(10 * time.Minute)
			c.expect("stuck insufficient_resources Deployment/a/web", "no room for the new size")
		},
		"a resize whose reason only an event gives": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, resizePending("", "null", well), large)
			c.expectSilence()
			c.event("Pod", "a/web-0", "ResizeInfeasible", "Pod resize Infeasible: Node didn't have enough capacity: memory", 1)
			c.expect("stuck insufficient_resources Deployment/a/web", "too small")
		},
		"a limit in thousandths of a byte": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, waiting("ContainerCreating", ""), options{container: "resources: {limits: {memory: 512m}}"})
			c.event("Pod", "a/web-0", "FailedCreatePodSandBox", "Failed to create pod sandbox: runc create failed: unable to start container process: can't get final child's PID from pipe: EOF", 9)
			c.expect("stuck out_of_memory Deployment/a/web", "512m is 0.512 bytes", "512Mi")
			c.neverSays("pod network")
		},
	})
}

func TestSetUpWithNoError(t *testing.T) {
	const unread = `MountVolume.SetUp failed for volume "conf" : object "a"/"settings" not registered`
	scenarios(t, map[string]func(*cluster){
		"a reboot between creating and starting": func(c *cluster) {
			c.deployment("a/web", 1, waiting(`""`, ""))
			c.event("Node", "n0", "Rebooted", "Node n0 has been rebooted, boot id: 1", 1)
			c.event("Pod", "a/web-0", "FailedMount", unread, 1)
			c.expectSilence()
			c.now = c.now.Add(4 * time.Minute)
			c.expect("stuck no_progress Deployment/a/web", "n0 restarted", "delete pod web-0")
		},
		"a postStart hook behind an init container that waits": func(c *cluster) {
			status := waiting("PodInitializing", "") + ", initContainerStatuses: [{name: setup, state: {waiting: {reason: PodInitializing}}}]"
			c.workload("Deployment", "a/web", 1, status, options{spec: "initContainers: [{name: setup}]", container: "lifecycle: {postStart: {exec: {command: [wait-for]}}}"})
			c.event("Pod", "a/web-0", "Pulled", "Container image already present on machine", 1)
			c.expect("stuck no_progress Deployment/a/web", "gives no reason")
		},
		"a panic as it is stopped at its deadline": func(c *cluster) {
			c.apply("Pod", "a/task", "creationTimestamp: @6m", `spec: {nodeName: n0, restartPolicy: Never, activeDeadlineSeconds: 300, containers: [{name: app}]},
				status: {phase: Failed, reason: DeadlineExceeded, containerStatuses: [{name: app,
				state: {terminated: {exitCode: 2, message: "panic: context canceled", startedAt: @6m, finishedAt: @1m}}}]}`)
			c.expect("timeout deadline_exceeded Pod/a/task", "300")
		},
		"evictions of other pods whose names begin alike": func(c *cluster) {
			c.workload("StatefulSet", "a/db", 1, running, options{})
			for _, name := range []string{"a/db-backup", "a/db-x7k2p"} {
				c.event("Pod", name, "Evicted", "Pod ephemeral local storage usage exceeds the total limit of containers 20Mi.", 1)
				c.wait(3 * time.Minute)
			}
			c.expectSilence()
		},
		"a pull that stalls behind a running sidecar": func(c *cluster) {
			status := waiting("PodInitializing", "") + ", initContainerStatuses: [{name: proxy, ready: true, state: {running: {startedAt: @2m}}}]"
			c.workload("Deployment", "a/web", 1, status, options{spec: proxySidecar})
			c.event("Pod", "a/web-0", "Pulled", `Container image "proxy" already present on machine`, 1)
			c.now = c.now.Add(time.Second)
			c.event("Pod", "a/web-0", "Pulling", `Pulling image "registry.example.com/web:1"`, 1)
			c.expectSilence()
			c.now = c.now.Add(9 * time.Minute)
			c.expect("timeout no_progress Deployment/a/web", "still being pulled")
		},
		"an answer that no rule fits, in the status": func(c *cluster) {
			c.deployment("a/web", 1, waiting("ImagePullBackOff", `Back-off pulling image "registry.example.com/web:1": ErrImagePull: 418 I'm a teapot`))
			c.expect("stuck unknown Deployment/a/web", "web:1: ErrImagePull: 418")
			c.neverSays("was not seen")
		},
	})
}

func TestNodesThatAreMeantToBeDown(t *testing.T) {
	down := func(spec, conditions string) func(*cluster) {
		return func(c *cluster) {
			c.apply("Node", "n1", "", "spec: {"+spec+"}, status: {conditions: [{type: Ready, lastTransitionTime: @6m, "+conditions+"}]}")
			c.expectSilence()
			c.now = c.now.Add(20 * time.Minute)
			c.expect("stuck node_not_ready Node//n1")
		}
	}
	scenarios(t, map[string]func(*cluster){
		"a graceful shutdown": down("", `status: "False", message: node is shutting down`),
		"maintenance":         down("", `status: Unknown}, {type: MaintenanceInProgress, status: "True"`),
		"out of service": func(c *cluster) {
			down("taints: [{key: node.kubernetes.io/out-of-service, effect: NoExecute}]", "status: Unknown")(c)
			c.neverSays("kubectl taint")
		},
	})
}
