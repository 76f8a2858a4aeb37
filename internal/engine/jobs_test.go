package engine_test

import (
	"fmt"
	"testing"
)

// try makes a pod of the Job a/work. Its index may be empty.
func (c *cluster) try(name, index, created, spec, status string) {
	c.t.Helper()
	metadata := "creationTimestamp: " + created + ", ownerReferences: [{apiVersion: batch/v1, kind: Job, name: work, controller: true}]"
	if index != "" {
		metadata += fmt.Sprintf(", labels: {batch.kubernetes.io/job-completion-index: %q}", index)
	}
	c.apply("Pod", "a/work-"+name, metadata, "spec: {nodeName: n0, restartPolicy: Never, "+podSpec("work", options{spec: spec})+"}, status: {"+status+"}")
}

func (c *cluster) work(spec, status string) {
	c.t.Helper()
	c.apply("batch/v1/Job", "a/work", "", "spec: {"+spec+"}, status: {"+status+"}")
}

func terminated(name string, code int, reason, at string) string {
	return fmt.Sprintf("{name: %s, state: {terminated: {exitCode: %d, reason: %s, startedAt: %s, finishedAt: %s}}}", name, code, reason, at, at)
}

func finished(code int, reason, at string) string {
	phase := map[bool]string{true: "Succeeded", false: "Failed"}[code == 0]
	return "phase: " + phase + ", containerStatuses: [" + terminated("app", code, reason, at) + "]"
}

func gaveUp(condition, reason, message string) string {
	return fmt.Sprintf(`conditions: [{type: %s, status: "True", reason: %s, message: %q, lastTransitionTime: @5m}]`, condition, reason, message)
}

const (
	proxySidecar = "initContainers: [{name: proxy, image: proxy, restartPolicy: Always}]"
	jobOOM       = "crashloop out_of_memory Job/a/work"
)

func TestHowAJobEnds(t *testing.T) {
	disrupted := func(reason string) string {
		return finished(137, "Error", "@5m") + `, conditions: [{type: DisruptionTarget, status: "True", reason: ` + reason + `}]`
	}
	lostTo := func(status, words string) func(*cluster) {
		return func(c *cluster) {
			c.work("backoffLimit: 0", "failed: 1, "+gaveUp("Failed", "BackoffLimitExceeded", ""))
			c.try("1", "", "@9m", "", status)
			c.expect("stuck evicted Job/a/work", words, "podFailurePolicy")
		}
	}
	scenarios(t, map[string]func(*cluster){
		"a failure policy, before the pods have all ended": func(c *cluster) {
			c.work("", "failed: 1, "+gaveUp("FailureTarget", "PodFailurePolicy", "Container app for pod a/work-1 failed with exit code 127 matching FailJob rule at index 0"))
			c.try("1", "", "@9m", "", finished(127, "Error", "@8m"))
			c.expect("crashloop bad_command Job/a/work", "has failed", "FailJob rule")
		},
		"its only try is preempted": lostTo(disrupted("PreemptionByScheduler"), "preempted"),
		"its only try is drained":   lostTo(disrupted("EvictionByEvictionAPI"), "drain"),
		"its device is tainted":     lostTo(disrupted("DeletionByDeviceTaintManager"), "NoExecute taint"),
		"the 137 of a container that was lost is no kill": func(c *cluster) {
			c.work("backoffLimit: 0", "failed: 1, "+gaveUp("Failed", "BackoffLimitExceeded", ""))
			c.try("1", "", "@9m", "resources: {limits: {memory: 1Gi}}", finished(137, "ContainerStatusUnknown", "@8m"))
			c.expect("crashloop unknown Job/a/work", "ContainerStatusUnknown")
		},
		"its node shuts down": lostTo(finished(143, "Error", "@5m")+", reason: Terminated, message: Pod was terminated in response to imminent node shutdown.", "shut down"),
		"tries lost to disruptions, and one that runs": func(c *cluster) {
			c.work("", "active: 1, failed: 4")
			c.try("5", "", "@30m", "", running)
			c.expectSilence()
		},
		"evictions before it completed": func(c *cluster) {
			c.work("", `succeeded: 1, failed: 2, conditions: [{type: Complete, status: "True"}]`)
			c.try("1", "", "@30m", "", "phase: Failed, reason: Evicted")
			c.try("2", "", "@20m", "", "phase: Failed, reason: Evicted")
			c.expectSilence()
		},
		"the pod's own deadline": func(c *cluster) {
			c.work("backoffLimit: 0", "failed: 1, "+gaveUp("Failed", "BackoffLimitExceeded", ""))
			c.try("1", "", "@9m", "activeDeadlineSeconds: 90", finished(137, "Error", "@7m")+", reason: DeadlineExceeded")
			c.expect("timeout deadline_exceeded Job/a/work", "activeDeadlineSeconds of 90")
		},
		"nothing takes up a Job that is left to another controller": func(c *cluster) {
			c.work("managedBy: acme.io/dispatcher", "")
			c.expect("stuck no_controller Job/a/work", "acme.io/dispatcher")
		},
		"no pod replaces one that does not terminate": func(c *cluster) {
			c.work("podReplacementPolicy: Failed", "terminating: 1")
			c.try("1", "", "@1h, deletionTimestamp: @20m", "", running)
			c.expect("stuck no_progress Job/a/work", "podReplacementPolicy")
		},
		"pods that are stopped once its successPolicy is met": func(c *cluster) {
			c.work("completions: 4", "succeeded: 1, failed: 3, "+gaveUp("SuccessCriteriaMet", "SuccessPolicy", ""))
			c.try("1", "1", "@9m", "", finished(137, "Error", "@5m"))
			c.expectSilence()
		},
		"another controller runs its pods elsewhere": func(c *cluster) {
			c.work("managedBy: acme.io/dispatcher", "active: 2, startTime: @2h")
			c.expectSilence()
		},
	})
}

func TestSidecarsOfJobs(t *testing.T) {
	sidecar := func(code int) string {
		return fmt.Sprintf(`phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: PodInitializing}}}], initContainerStatuses: [{name: proxy, restartCount: 7,
			state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: %d, startedAt: @9s, finishedAt: @8s}}}]`, code)
	}
	scenarios(t, map[string]func(*cluster){
		"restarted whatever the pod's policy": func(c *cluster) {
			c.work("", "active: 1")
			c.try("1", "", "@20m", proxySidecar, sidecar(127))
			c.expect("crashloop bad_command Job/a/work", "sidecar proxy")
		},
		"restarted after exit 0 too": func(c *cluster) {
			c.work("", "active: 1")
			c.try("1", "", "@20m", proxySidecar, sidecar(0))
			c.expect("crashloop exits_cleanly Job/a/work", "sidecar proxy")
		},
		"its end is not why the pod failed": func(c *cluster) {
			c.work("", "failed: 1, "+gaveUp("Failed", "BackoffLimitExceeded", ""))
			c.try("1", "", "@9m", proxySidecar, finished(137, "OOMKilled", "@8m")+", initContainerStatuses: ["+terminated("proxy", 143, "Error", "@8m")+"]")
			c.expect(jobOOM)
		},
		"stopped once the work is done": func(c *cluster) {
			c.work("", "active: 1")
			c.try("1", "", "@9m", proxySidecar, "phase: Running, containerStatuses: ["+terminated("app", 0, "Completed", "@9s")+`], initContainerStatuses: [{name: proxy, restartCount: 4,
				state: {terminated: {exitCode: 143, startedAt: @8m, finishedAt: @2s}}}]`)
			c.expectSilence()
		},
	})
}
