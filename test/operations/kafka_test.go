//go:build linux

package operations

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/process"
)

// smallMessages has a small cluster's batches split as a large one's would be.
const smallMessages = `
receivers: {rootspan_cluster: {namespaces: [kafka]}}
exporters: {kafka: {producer: {max_message_bytes: 6000}, sending_queue: {batch: {min_size: 3000, max_size: 5000}}}}`

// runExample runs a collector with an example's configuration, and another file's merged over it.
func runExample(t *testing.T, example, overrides string, env ...string) *process.Process {
	t.Helper()
	overrides += "\nservice: {telemetry: {metrics: {level: none}}}"
	command := exec.CommandContext(context.Background(), collectorBinary,
		"--config", repository+"/deploy/examples/"+example, "--config", writeFile(t, filepath.Join(t.TempDir(), "overrides.yaml"), overrides))
	command.Env = env
	p, err := process.StartCommand(command)
	require.NoError(t, err)
	t.Cleanup(func() {
		if p.Kill(); t.Failed() {
			t.Logf("%s said:\n%s", example, p.Output())
		}
	})
	return p
}

func TestGatewayThatDiesBehindKafkaIsReplaced(t *testing.T) {
	t.Parallel()
	const resendInterval = 20 * time.Second
	kafka, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(8, "rootspan-observations", "rootspan-diagnoses"))
	require.NoError(t, err)
	t.Cleanup(kafka.Close)
	broker := "KAFKA_BROKER=" + kafka.ListenAddrs()[0]
	disks := t.TempDir()
	gateway := func(name string) (*process.Process, backend) {
		b := startBackend(t)
		return runExample(t, "kafka-gateway.yaml", "processors: {rootspan_diagnosis: {resolve_after: 2s, hold: 1s, resend_interval: 5s}}",
			broker, "GATEWAY_NAME="+name, "STATE_DIRECTORY="+filepath.Join(disks, name), "OTLP_ENDPOINT="+b.URL, fmt.Sprint("METRICS_ADDRESS=127.0.0.1:", process.FreePort())), b
	}
	first, before := gateway("first")

	var brief fault
	// Both clusters have the same two pods, and one of the four is healthy.
	clusters := map[string]*cluster{"eu": shared, "us": ownCluster(t, controlplane.Options{})}
	for name, c := range clusters {
		c.crashingPod(t, c.Namespace(t, "kafka"), "web")
		db := c.newFault(t, "kafka", "db")
		if name == "us" {
			db.fix()
		}
		db.onOneNode(t)
		if name == "us" {
			brief = c.crashingPod(t, "kafka", "brief")
		}
		runExample(t, "kafka-cluster.yaml", smallMessages,
			broker, "CLUSTER_NAME="+name, "KUBECONFIG="+c.Kubeconfig, "RESEND_INTERVAL="+resendInterval.String())
	}
	ids := func(b backend) map[string]string {
		byFault := map[string]string{}
		for _, want := range []string{"eu/web", "eu/db", "us/web"} {
			byFault[want] = b.await(t, func(d diagnosis.Diagnosis) bool {
				return d.Cluster+"/"+d.Root.Name == want && d.Cause.Base() == diagnosis.ConnectionRefused
			}).ID
		}
		return byFault
	}
	open := ids(before)
	assert.NotEqual(t, open["eu/web"], open["us/web"])

	assert.Empty(t, before.Gaps(), "nothing was lost on the way")

	briefOpen := before.awaitOpen(t, brief)
	before.awaitResent(t, briefOpen)
	first.Kill()
	brief.fix()
	_, after := gateway("second")
	assert.Equal(t, open, ids(after))
	after.awaitResolved(t, briefOpen)
	after.awaitResent(t, after.await(t, func(d diagnosis.Diagnosis) bool { return d.Root.Name == "web" }))
	for _, b := range []backend{before, after} {
		assert.Empty(t, b.Revisions(func(d diagnosis.Diagnosis) bool {
			return d.ID != briefOpen.ID && (d.State == diagnosis.Resolved || open[d.Cluster+"/"+d.Root.Name] == "")
		}), "nothing else resolved or opened")
	}
}
