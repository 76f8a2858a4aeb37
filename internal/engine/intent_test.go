package engine_test

import (
	"fmt"
	"testing"
)

func TestExitsThatTheSpecExpects(t *testing.T) {
	const rule = "restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: %s, values: [%d]}}]"
	restarts := func(c *cluster, operator string, listed int, started string) {
		last := "restartCount: 9, state: {running: {startedAt: @5s}}, lastState: {terminated: {exitCode: 42, startedAt: " + started + ", finishedAt: @20s}}"
		c.workload("Deployment", "a/web", 1, notReady("@20s", last), options{container: fmt.Sprintf(rule, operator, listed)})
	}
	ignored := func(c *cluster, code int, reason string, minutes int) {
		c.work(fmt.Sprintf("podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [%d]}}]}", code), "active: 1")
		for i := range 3 {
			from, to := fmt.Sprint("@", 30*i+1+minutes, "m"), fmt.Sprint("@", 30*i+1, "m")
			c.try(fmt.Sprint(i), "", from, "", fmt.Sprintf(
				"phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: %d, reason: %s, startedAt: %s, finishedAt: %s}}}]", code, reason, from, to))
		}
	}
	scenarios(t, map[string]func(*cluster){
		"a restart rule lists the code of a long run": func(c *cluster) {
			restarts(c, "In", 42, "@20m")
			c.expectSilence()
		},
		"but its log ends in an error": func(c *cluster) {
			restarts(c, "In", 42, "@20m")
			c.log("a/web-0", true, "write /data/model: no space left on device")
			c.expect("crashloop disk_full Deployment/a/web")
		},
		"but the runs are short": func(c *cluster) {
			restarts(c, "In", 42, "@25s")
			c.expect("crashloop unknown Deployment/a/web")
		},
		"a rule for every failure singles out none": func(c *cluster) {
			restarts(c, "NotIn", 0, "@20m")
			c.expect("crashloop unknown Deployment/a/web")
		},
		"a Job ignores the code of long runs": func(c *cluster) {
			ignored(c, 75, "Error", 29)
			c.expectSilence()
		},
		"and of short ones, without end": func(c *cluster) {
			ignored(c, 75, "Error", 1)
			c.expect("crashloop unknown Job/a/work", "never use up its backoffLimit")
		},
		"and of kills for memory": func(c *cluster) {
			ignored(c, 137, "OOMKilled", 29)
			c.expect(jobOOM, "podFailurePolicy ignores")
		},
		"a FailJob rule for a code, with the pod gone": func(c *cluster) {
			c.work("", gaveUp("Failed", "PodFailurePolicy", "Container app for pod a/work-1 failed with exit code 9 matching FailJob rule at index 0"))
			c.expect("crashloop unknown Job/a/work", "no retry after exit code 9")
		},
		"a FailJob rule for a disruption, with the pod gone": func(c *cluster) {
			c.work("", gaveUp("Failed", "PodFailurePolicy", "Pod a/work-1 has condition DisruptionTarget matching FailJob rule at index 1"))
			c.expect("crashloop evicted Job/a/work", "Ignore")
		},
	})
}
