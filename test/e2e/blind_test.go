package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/process"
)

const blindConfig = `
receivers:
  rootspan_cluster: {kubeconfig: %q, namespaces: [%s], kinds: [pods, serviceaccounts]}
processors:
  rootspan_diagnosis:
connectors:
  rootspan_telemetry:
exporters:
  rootspan_report: {format: none, page: {endpoint: %q}}
  prometheus: {endpoint: %q}
service:
  telemetry: {metrics: {level: none}}
  pipelines:
    logs: {receivers: [rootspan_cluster], processors: [rootspan_diagnosis], exporters: [rootspan_telemetry, rootspan_report]}
    metrics: {receivers: [rootspan_telemetry], exporters: [prometheus]}
`

func TestCollectorSaysThatItIsBlind(t *testing.T) {
	t.Parallel()
	for namespace, hung := range map[string]string{
		"no-pods": "/api/v1/namespaces/no-pods/pods", "no-discovery": "/apis", "no-uid": "/api/v1/namespaces/kube-system",
	} {
		t.Run(namespace, func(t *testing.T) {
			t.Parallel()
			proxy := cluster.StartProxy(t, true)
			proxy.Set(controlplane.Failing(hung, 0))
			// With no name in the kubeconfig the cluster goes by its UID, as it does in a pod.
			named, err := os.ReadFile(proxy.Kubeconfig)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(proxy.Kubeconfig, []byte(strings.ReplaceAll(string(named), ": "+controlplane.ClusterName, `: ""`)), 0o600))

			page, metrics := fmt.Sprint("127.0.0.1:", process.FreePort()), fmt.Sprint("127.0.0.1:", process.FreePort())
			config := filepath.Join(t.TempDir(), "collector.yaml")
			require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, blindConfig, proxy.Kubeconfig, cluster.Namespace(t, namespace), page, metrics), 0o600))
			collector, err := process.Start(filepath.Join(*binaries, "otelcol-rootspan"), "--config", config)
			require.NoError(t, err)
			defer collector.Kill()

			awaitBody(t, page, `(?s)<h1>Blind.*<section id="blind" role="alert">.*no answer in`, func(body string) {
				assert.NotContains(t, body, "Nothing to fix")
			})
			awaitBody(t, metrics+"/metrics", `rootspan_gaps_open\{.*rootspan_gap_reason="blind".*\} 1`, func(string) {})
			proxy.Set(nil)
			awaitBody(t, page, `(?s)<h1>Nothing to fix.*<section id="blind" role="alert" hidden>`, func(string) {})
		})
	}
}

// awaitBody fetches an address until its body matches, and shows each body to check.
func awaitBody(t *testing.T, address, pattern string, check func(body string)) {
	t.Helper()
	controlplane.Eventually(t, func() error {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if check(string(body)); err == nil && !regexp.MustCompile(pattern).Match(body) {
			return fmt.Errorf("no %s in:\n%s", pattern, body)
		}
		return err
	})
}
