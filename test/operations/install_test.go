//go:build linux

package operations

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/process"
)

func TestChartFindsWhatTheClusterCallsItself(t *testing.T) {
	t.Parallel()
	c := ownCluster(t, controlplane.Options{})
	system, err := c.Core.Namespaces().Get(t.Context(), metav1.NamespaceSystem, metav1.GetOptions{})
	require.NoError(t, err)
	rendered := func(set string) string {
		return c.run(t, "helm", "template", chart, "--dry-run=server", "--set=otlp.endpoint=http://collector:4318"+set)
	}
	assert.Contains(t, rendered(""), fmt.Sprintf("cluster_uid: %q", system.UID))
	assert.NotContains(t, rendered(""), "cluster_alias")

	c.Apply(t, `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: kubeadm-config}, data: {ClusterConfiguration: "clusterName: metal"}}`)
	assert.Contains(t, rendered(""), `cluster_alias: "metal"`)
	// Each comes before the last in the alphabet, so the nodes can stay.
	for i, node := range []struct{ name, rest string }{
		{"z-eks", `labels: {alpha.eksctl.io/cluster-name: z-eks}}`},
		{"y-gke", `labels: {cloud.google.com/gke-nodepool: pool-1, kubernetes.io/hostname: gke-y-gke-pool-1-0a1b2c3d-x7f5}}`},
		{"x-capi", `annotations: {cluster.x-k8s.io/cluster-name: x-capi}}`},
		{"w-kind", `labels: {}}, spec: {providerID: "kind://docker/w-kind/w-kind-worker"}`},
	} {
		c.Apply(t, `{apiVersion: v1, kind: Node, metadata: {name: named-%d, %s}`, i, node.rest)
		assert.Contains(t, rendered(""), fmt.Sprintf("cluster_alias: %q", node.name))
	}
	assert.NotContains(t, rendered(",clusterName=prod-eu"), "cluster_alias")
}

// kubectl port-forward connects to the loopback address of the pod's network.
func TestMetricsAnswerOnLoopback(t *testing.T) {
	t.Parallel()
	own := strings.Join(strings.Fields(shared.run(t, "helm", "template", chart, "--set=otlp.endpoint=http://collector:4318,mode=both")), " ")
	assert.Regexp(t, `name: LISTEN_IP [^:]*value: 0\.0\.0\.0`, own)
	assert.Contains(t, own, `"[${env:LISTEN_IP}]:8889"`)
	assert.Contains(t, own, `"[${env:POD_IP}]:4317"`)

	r, metrics, telemetry := shared.prepare(t, "forwarded", "privileged"), process.FreePort(), process.FreePort()
	r.install(t, fmt.Sprintf("replicas: 1\nhostNetwork: true\nports: {health: %d, metrics: %d, telemetry: %d}\notlp: {endpoint: %s}",
		process.FreePort(), metrics, telemetry, startBackend(t).URL))
	collector := r.pods(t, "collector", 1)[0]
	start(t, collector)
	for _, host := range []string{collector.ip, "127.0.0.1"} {
		for port, metric := range map[int]string{metrics: "rootspan_heartbeat_seconds", telemetry: "otelcol_rootspan_leading"} {
			controlplane.Eventually(t, func() error {
				var scrape string
				if err := process.Get(t.Context(), http.DefaultClient, fmt.Sprintf("http://%s:%d/metrics", host, port), &scrape); err != nil || strings.Contains(scrape, metric) {
					return err
				}
				return fmt.Errorf("%s:%d has no %s", host, port, metric)
			})
		}
	}
}
