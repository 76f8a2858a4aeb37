package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAContainerThatRunsAgain(t *testing.T) {
	const (
		again    = `restartCount: 1, state: {running: {startedAt: @15s}}, lastState: {terminated: {exitCode: 1, startedAt: @2m, finishedAt: @20s}}`
		noModule = "ModuleNotFoundError: No module named 'reservations'"
	)
	ready := strings.Replace(notReady("@15s", "ready: true, "+again), "False", "True", 1)
	probed := options{container: "readinessProbe: {tcpSocket: {port: 80}}"}
	client := func(c *cluster) {
		c.service("data/db", "10.96.0.5")
		c.deployment("a/web", 1, ready)
		c.log("a/web-0", true, refused)
	}
	scenarios(t, map[string]func(*cluster){
		"after a fault that cannot heal": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notReady("@2m", again), probed)
			c.log("a/web-0", true, noModule)
			c.expect("crashloop bad_command Deployment/a/web", "reservations")
		},
		"unless it has passed its probe since": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, ready, probed)
			c.log("a/web-0", true, noModule)
			c.expectSilence()
		},
		"is a symptom of the server that it lost": func(c *cluster) {
			client(c)
			c.crashes("data/db", noModule)
			c.expect("crashloop bad_command Deployment/data/db", "+Deployment/a/web")
		},
		"and nothing at all where that server is well": func(c *cluster) {
			client(c)
			c.deployment("data/db", 1, running)
			assert.Empty(c.t, c.report().Diagnoses)
		},
	})
}
