package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func TestADiagnosisIsAsSevereAsItsWorstSymptom(t *testing.T) {
	client := func(c *cluster) {
		c.workload("Deployment", "a/web", 1, crashing(3, 1, "Error"), options{metadata: ", creationTimestamp: @90s"})
		c.log("a/web-0", true, refused)
	}
	critical := func(c *cluster, root string) {
		c.wait(30 * time.Second)
		require.Equal(c.t, []string{root}, pagingRoots(c.engine.Open()))
		assert.Equal(c.t, diagnosis.Critical, c.report().Diagnoses[0].Severity)
	}
	scenarios(t, map[string]func(*cluster){
		"under a target port that nothing else proves wrong": func(c *cluster) {
			c.apply("Service", "data/db", "", "spec: {clusterIP: 10.96.0.5, selector: {app: db}, ports: [{port: 5432, targetPort: 5433}]}")
			c.workload("Deployment", "data/db", 1, running, options{container: "ports: [{containerPort: 5432}]", metadata: ", creationTimestamp: @3m"})
			client(c)
			critical(c, "Service/data/db")
		},
		"under a server that has only just stopped being ready": func(c *cluster) {
			c.service("data/db", "10.96.0.5")
			c.deployment("data/db", 1, notReady("@90s", "state: {running: {startedAt: @1h}}"))
			client(c)
			critical(c, "Deployment/data/db")
		},
		"but not under one that is starting": func(c *cluster) {
			c.service("data/db", "10.96.0.5")
			c.deployment("data/db", 1, notReady("@90s", "state: {running: {startedAt: @88s}}"))
			client(c)
			c.expectSilence()
		},
		"at once, though it is less sure than before": func(c *cluster) {
			c.deployment("a/web", 2, running)
			c.pod("Deployment", "a/web", 0, crashing(9, 137, "OOMKilled"), options{})
			require.Equal(c.t, diagnosis.Warning, c.wait(time.Minute)[0].Severity)
			c.deployment("a/web", 2, crashing(10, 1, "Error"))
			critical(c, "Deployment/a/web")
			assert.Equal(c.t, diagnosis.Critical, c.revisions[len(c.revisions)-1].Severity)
		},
	})
}

func TestAReadyProxyPointsToItsUpstreamAtZero(t *testing.T) {
	c := newCluster(t, epoch)
	c.deployment("a/api", 0, running)
	c.service("a/api", "10.96.0.5")
	c.deployment("a/site", 1, running)
	c.log("a/site-0", false, strings.Repeat(`2026/03/02 11:59:00 [error] 2#2: *7 connect() failed (111: Connection refused) while connecting to upstream, `+
		`client: 10.0.0.1, server: , request: "GET / HTTP/1.1", upstream: "http://10.96.0.5:5432/", host: "site"`+"\n", 20))
	found := c.report().Diagnoses
	require.Len(t, found, 1)
	assert.Equal(t, "Deployment/a/api", found[0].Root.String())
}
