package bench

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/bench/fleet"
	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/otlpsink"
	"github.com/rootspan/rootspan/test/process"
)

func loadedCluster(b *testing.B, pods int) (*controlplane.Cluster, *fleet.Loader) {
	b.Helper()
	cluster, err := controlplane.Start(b.Context(), controlplane.Options{})
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, cluster.Stop()) })
	loader, err := fleet.NewLoader(fleet.Fleet{Pods: pods}, cluster.Config)
	require.NoError(b, err)
	require.NoError(b, loader.Load(b.Context()))
	return cluster, loader
}

// BenchmarkRealCluster runs on a real API server with 20,000 pods.
func BenchmarkRealCluster(b *testing.B) {
	cluster, loader := loadedCluster(b, scaled(20_000))
	b.Run("one-shot", func(b *testing.B) { oneShot(b, cluster) })
	b.Run("beside-stock", func(b *testing.B) { besideStock(b, cluster, loader) })
	b.Run("latency", func(b *testing.B) { latency(b, cluster, loader) })
}

func oneShot(b *testing.B, cluster *controlplane.Cluster) {
	b.Helper()
	seconds := func(name string, args ...string) float64 {
		began := time.Now()
		require.NoError(b, exec.CommandContext(b.Context(), name, append(args, "--kubeconfig", cluster.Kubeconfig)...).Run(), name)
		return time.Since(began).Seconds()
	}
	ours := seconds(filepath.Join(*binaries, "rootspan"), "diagnose")
	kubectl := seconds("kubectl", "get", "pods", "-A", "-o", "json", "--cache-dir", b.TempDir())
	b.ReportMetric(ours, "diagnose-s")
	b.ReportMetric(ours/kubectl, "x-kubectl")
	b.ReportMetric(0, "ns/op")
}

// The peer batches what it sends, as anyone who runs it at this size would have it do.
const stockConfig = `
receivers:
  k8s_objects:
    auth_type: kubeConfig
    include_initial_state: true
    objects:
      - {name: pods, mode: watch}
      - {name: nodes, mode: watch}
      - {name: deployments, group: apps, mode: watch}
      - {name: replicasets, group: apps, mode: watch}
  k8s_events: {auth_type: kubeConfig}
exporters:
  otlp_http:
    endpoint: %q
    sending_queue: {block_on_overflow: true, sizer: items, queue_size: 1000, batch: {min_size: 100, flush_timeout: 200ms}}
service:
  telemetry: {metrics: {level: none}}
  pipelines:
    logs: {receivers: [k8s_objects, k8s_events], exporters: [otlp_http]}
`

func besideStock(b *testing.B, cluster *controlplane.Cluster, loader *fleet.Loader) {
	b.Helper()
	sink, config := otlpsink.Start(), filepath.Join(b.TempDir(), "stock.yaml")
	require.NoError(b, os.WriteFile(config, fmt.Appendf(nil, stockConfig, sink.URL), 0o600))
	b.Setenv("KUBECONFIG", cluster.Kubeconfig)
	peer := launch(b, sink, "otelcol-stock", "--config", config)
	controlplane.Eventually(b, func() error {
		if sink.Bytes("logs") == 0 {
			return errors.New("the stock collector has sent nothing: " + peer.Output())
		}
		return nil
	})
	ours := startCollector(b, cluster.Kubeconfig)
	ours.awaitCoverage(b)
	oursListed, peerListed := ours.idle(b), peer.idle(b)

	updates := scaled(20_000)
	require.NoError(b, loader.Churn(b.Context(), updates))
	oursChurned, peerChurned := ours.idle(b), peer.idle(b)
	cpu := oursChurned.CPU - oursListed.CPU
	b.ReportMetric(float64(cpu.Microseconds())/float64(updates), "cpu-µs/update")
	b.ReportMetric(oursChurned.PeakMiB, "MiB")
	b.ReportMetric(float64((peerChurned.CPU-peerListed.CPU).Microseconds())/float64(updates), "peer-cpu-µs/update")
	b.ReportMetric(peerChurned.PeakMiB, "peer-MiB")
	b.ReportMetric(cpu.Seconds()/(peerChurned.CPU-peerListed.CPU).Seconds(), "x-peer-cpu")
	b.ReportMetric(oursChurned.PeakMiB/peerChurned.PeakMiB, "x-peer-memory")
	b.ReportMetric(ours.exported()/peer.exported(), "x-peer-bytes")
	b.ReportMetric(0, "ns/op")
}

// latency breaks one workload after another, and times each write's way to the endpoint.
func latency(b *testing.B, cluster *controlplane.Cluster, loader *fleet.Loader) {
	b.Helper()
	collector := startCollector(b, cluster.Kubeconfig)
	collector.awaitCoverage(b)
	collector.idle(b)
	var took []time.Duration
	for workload := range min(100, loader.Workloads()) {
		name, written := fleet.Deployment(workload).Name, time.Now()
		require.NoError(b, loader.Set(b.Context(), fleet.FirstPod(workload), fleet.BadImage))
		took = append(took, collector.awaitDiagnosis(b, func(d diagnosis.Diagnosis) bool {
			return d.Root.Name == name || slices.ContainsFunc(d.Symptoms, func(s diagnosis.Symptom) bool { return s.Object.Name == name })
		}).Sub(written))
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds(), "p50-s")
	b.ReportMetric(took[len(took)*99/100].Seconds(), "p99-s")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkManyCRDs starts on a real API server with 500 empty custom kinds and one broken pod.
func BenchmarkManyCRDs(b *testing.B) {
	cluster, loader := loadedCluster(b, 100)
	require.NoError(b, loader.Set(b.Context(), 0, fleet.BadImage))
	for i := range scaled(500) {
		group, kind := fmt.Sprintf("g%d.example.com", i/10), fmt.Sprintf("Kind%dx", i)
		cluster.Define(b, group, kind)
		if i == scaled(500)-1 { // once this is served, so are the others
			cluster.Apply(b, `{apiVersion: %s/v1, kind: %s, metadata: {namespace: default, name: last}}`, group, kind)
		}
	}
	client, err := rest.HTTPClientFor(cluster.Config)
	require.NoError(b, err)
	requests := func() float64 {
		var page string
		require.NoError(b, process.Get(b.Context(), client, cluster.Config.Host+"/metrics", &page))
		return sum(page, "apiserver_request_total")
	}

	before := requests()
	collector := startCollector(b, cluster.Kubeconfig)
	covered := collector.awaitCoverage(b)
	b.ReportMetric((requests()-before)/covered.Seconds(), "finished-requests/s")
	b.ReportMetric(covered.Seconds(), "coverage-s")
	b.ReportMetric(collector.awaitDiagnosis(b, diagnosis.Diagnosis.Pages).Sub(collector.started).Seconds(), "first-diagnosis-s")
	b.ReportMetric(collector.idle(b).PeakMiB, "MiB")
	b.ReportMetric(0, "ns/op")
}
