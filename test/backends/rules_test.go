package backends

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/slim"
	"github.com/rootspan/rootspan/internal/wire"
)

func TestARulesTeamAndRunbookReachTheAlert(t *testing.T) {
	t.Parallel()
	const rule = `{version: 1, kinds: [{id: own, group: example.com, kind: Pipeline, failed: status.workers < spec.workers,
  team: %s, runbook: 'https://example.com/pipelines', examples: [{state: unknown, object: {}}]}]}`
	address, rules := freeAddress(), writeFile(t, "own.yaml", fmt.Sprintf(rule, "data"))
	startAlertmanager(t, address)
	c := startCollector(t, fmt.Sprintf(`
processors: {rootspan_diagnosis: {hold: 1s, rule_files: [%q]}}
exporters: {rootspan_alertmanager: {endpoint: "http://%s", resend_interval: 1s}}
service: {pipelines: {logs: {exporters: [rootspan_telemetry, rootspan_alertmanager]}}}`, rules, address))

	c.send(t, wire.NewEncoder(wire.Origin{Cluster: "prod", Source: "agent", Epoch: 1}).Encode(slim.New(nil).Listed(time.Now(), map[string]any{
		"apiVersion": "example.com/v1", "kind": "Pipeline", "spec": map[string]any{"workers": 2}, "status": map[string]any{"workers": 1},
		"metadata": map[string]any{"namespace": "shop", "name": "orders", "creationTimestamp": time.Now().Add(-time.Hour).Format(time.RFC3339)},
	})))
	awaitAlerts(t, address, 1, func(a postedAlert) bool {
		return a.Labels["team"] == "data" && a.Annotations["runbook_url"] == "https://example.com/pipelines"
	})

	t.Log("A changed file hands the open alert to its new team.")
	require.NoError(t, os.WriteFile(rules, fmt.Appendf(nil, rule, "platform"), 0o600))
	awaitAlerts(t, address, 1, func(a postedAlert) bool { return a.Labels["team"] == "platform" })
}
