package engine_test

import (
	"fmt"
	"testing"
)

func TestExitsThatTheSpecExpects(t *testing.T) {
	ignored := func(c *cluster, code int, reason string, minutes int) {
		c.work(fmt.Sprintf("podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [%d]}}]}", code), "active: 1")
		for i := range 3 {
			from, to := fmt.Sprint("@", 30*i+1+minutes, "m"), fmt.Sprint("@", 30*i+1, "m")
			c.try(fmt.Sprint(i), "", from, "", fmt.Sprintf(
				"phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: %d, reason: %s, startedAt: %s, finishedAt: %s}}}]", code, reason, from, to))
		}
	}
	scenarios(t, map[string]func(*cluster){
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
	})
}
