package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/otlpsink"
	"github.com/rootspan/rootspan/test/process"
)

const stockConfig = `
receivers:
  k8s_objects:
    auth_type: kubeConfig
    include_initial_state: true
    objects:
      - {name: widgets, group: shop.example.com, mode: watch, namespaces: [%[1]s]}
      - {name: pods, mode: watch, namespaces: [%[1]s]}
  k8s_objects/pull:
    auth_type: kubeConfig
    objects:
      - {name: jobs, group: batch, mode: pull, interval: 2s, namespaces: [%[1]s]}
  k8s_events: {auth_type: kubeConfig, namespaces: [%[1]s]}
exporters:
  otlp_http: {endpoint: "http://127.0.0.1:%[2]d", retry_on_failure: {initial_interval: 200ms, max_interval: 1s}, sending_queue: {num_consumers: 1}}
service:
  telemetry: {metrics: {level: none}}
  pipelines:
    logs: {receivers: [k8s_objects, k8s_objects/pull, k8s_events], exporters: [otlp_http]}
`

const behindStockConfig = `
receivers:
  otlp: {protocols: {http: {endpoint: "127.0.0.1:%d"}}}
processors:
  rootspan_diagnosis: {resolve_after: 10s, hold: 2s}
exporters:
  otlp_http: {endpoint: %q}
service:
  telemetry: {metrics: {level: none}}
  pipelines:
    logs: {receivers: [otlp], processors: [rootspan_diagnosis], exporters: [otlp_http]}
`

func TestStockReceiversFeedTheProcessor(t *testing.T) {
	t.Parallel()
	const namespace = "stock"
	widget, stop := fight(t, namespace)
	cluster.Apply(t, `{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}}`, namespace)
	sink, port := otlpEndpoint{otlpsink.Start()}, process.FreePort()
	t.Cleanup(sink.Close)
	runConfigured(t, fmt.Sprintf(behindStockConfig, port, sink.URL), filepath.Join(*binaries, "otelcol-rootspan"))
	runConfigured(t, fmt.Sprintf(stockConfig, namespace, port), "env", "KUBECONFIG="+cluster.Kubeconfig, "otelcol-stock")

	d := sink.awaitOpen(t, widget, diagnosis.FieldFight)
	assertFight(t, d, "argocd-controller", "widget-operator")
	stop()
	sink.awaitResolved(t, d)

	// Only an Event says why a Job makes no pod.
	cluster.Apply(t, `
apiVersion: batch/v1
kind: Job
metadata: {namespace: %s, name: report}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: registry.example.com/report:1}]}
`, namespace)
	d = sink.awaitOpen(t, diagnosis.Ref{Kind: "Job", Namespace: namespace, Name: "report"}, diagnosis.AdmissionDenied)
	assert.Contains(t, asJSON(t, d), "runAsNonRoot")
}

// runConfigured runs a collector on a configuration until the test ends.
func runConfigured(t *testing.T, config, program string, args ...string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "collector.yaml")
	require.NoError(t, os.WriteFile(path, []byte(config), 0o600))
	running, err := process.Start(program, append(args, "--config", path)...)
	require.NoError(t, err)
	t.Cleanup(func() {
		running.Kill()
		if t.Failed() {
			t.Log(running.Output())
		}
	})
}
