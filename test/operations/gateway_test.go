//go:build linux

package operations

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
)

func TestGatewayReadsTheLogsThatNoAgentSends(t *testing.T) {
	t.Parallel()
	backend, r := startBackend(t), ownCluster(t, controlplane.Options{Controllers: true}).prepare(t, "lonely", "restricted")
	r.install(t, "mode: both\notlp: {endpoint: "+backend.URL+"}")
	gateways, agents := r.pods(t, "collector", 2), r.pods(t, "agent", 1)
	start(t, gateways...)
	r.leaderAmong(t, gateways)

	backend.awaitOpen(t, r.crashingPod(t, "lonely", "unheard"))
	backend.awaitGap(t, diagnosis.Open, "unavailable", "logs from agents")

	r.resolveGateway(t, gateways, agents)
	start(t, agents...)
	backend.awaitGap(t, diagnosis.Resolved, "unavailable", "logs from agents")
	agents[0].awaitMetric(t, "telemetry", `otelcol_exporter_sent_log_records\S* ([3-9]|\d\d+)`)
	assert.NotContains(t, agents[0].Output(), "Exporting failed")
}
