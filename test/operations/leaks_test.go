//go:build linux

package operations

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/extension/extensiontest"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/processor/processortest"
	"go.opentelemetry.io/collector/receiver/receivertest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/rootspan/rootspan/extension/leaderextension"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/processor/diagnosisprocessor"
	"github.com/rootspan/rootspan/receiver/clusterreceiver"
	"github.com/rootspan/rootspan/test/controlplane"
)

// leakLabel is inherited by every goroutine that the components start, which tells them from those of other tests.
const leakLabel = "components-in-process"

// pipeline is the election, the receiver and the processor in this process, where
// the race detector and a count of goroutines can see them.
type pipeline struct {
	components []component.Component
	sink       consumertest.LogsSink
	// refusal, while set, is the answer to the receiver.
	refusal atomic.Pointer[error]
	refused atomic.Int32
}

func (p *pipeline) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{component.MustNewID("rootspan_leader"): p.components[0]}
}

func configure(t *testing.T, factory component.Factory, keys map[string]any) component.Config {
	t.Helper()
	config := factory.CreateDefaultConfig()
	require.NoError(t, confmap.NewFromStringMap(keys).Unmarshal(config))
	return config
}

func startPipeline(t *testing.T, kubeconfig, identity string) *pipeline {
	t.Helper()
	p := &pipeline{}
	elections, processors, receivers := leaderextension.NewFactory(), diagnosisprocessor.NewFactory(), clusterreceiver.NewFactory()
	election, err := elections.Create(t.Context(), extensiontest.NewNopSettings(elections.Type()),
		configure(t, elections, map[string]any{"kubeconfig": kubeconfig, "identity": identity}))
	require.NoError(t, err)
	processor, err := processors.CreateLogs(t.Context(), processortest.NewNopSettings(processors.Type()),
		configure(t, processors, map[string]any{"leader": "rootspan_leader", "resolve_after": "2s"}), &p.sink)
	require.NoError(t, err)
	limiter, err := consumer.NewLogs(func(ctx context.Context, logs plog.Logs) error {
		if refusal := p.refusal.Load(); refusal != nil {
			p.refused.Add(1)
			return *refusal
		}
		return processor.ConsumeLogs(ctx, logs)
	})
	require.NoError(t, err)
	receiver, err := receivers.CreateLogs(t.Context(), receivertest.NewNopSettings(receivers.Type()),
		configure(t, receivers, map[string]any{"kubeconfig": kubeconfig, "leader": "rootspan_leader", "namespaces": []any{"leaks"}}), limiter)
	require.NoError(t, err)

	p.components = []component.Component{election, processor, receiver}
	pprof.Do(t.Context(), pprof.Labels("test", leakLabel), func(ctx context.Context) {
		for _, c := range p.components {
			require.NoError(t, c.Start(ctx, p))
		}
	})
	t.Cleanup(func() { p.stop(t) })
	return p
}

func (p *pipeline) stop(t *testing.T) {
	t.Helper()
	for _, c := range slices.Backward(p.components) {
		require.NoError(t, c.Shutdown(context.Background()))
	}
}

// refuseWhile refuses what the receiver sends from before a change until some batches after it.
func (p *pipeline) refuseWhile(t *testing.T, refusal error, change func()) {
	t.Helper()
	p.refused.Store(0)
	p.refusal.Store(&refusal)
	defer p.refusal.Store(nil)
	change()
	controlplane.Eventually(t, func() error {
		if p.refused.Load() < 3 {
			return errors.New("too little was refused")
		}
		return nil
	})
}

func (p *pipeline) await(t *testing.T, f fault, state diagnosis.State) (id string) {
	t.Helper()
	controlplane.Eventually(t, func() error {
		for _, logs := range p.sink.AllLogs() {
			records, _ := wire.DecodeRecords(logs)
			for _, record := range records {
				if d := record.Diagnosis; d != nil && f.about(*d) && d.State == state {
					id = d.ID
					return nil
				}
			}
		}
		time.Sleep(time.Second) // decoding it all again is not cheap
		return fmt.Errorf("%s is not %s", f.name, state)
	})
	return id
}

func labelledGoroutines() (stacks []string) {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder cannot fail
	return slices.DeleteFunc(strings.Split(profile.String(), "\n\n"), func(stack string) bool { return !strings.Contains(stack, leakLabel) })
}

// ownConnections names the server differently, since client-go would otherwise lend the components this test's connections.
func ownConnections(t *testing.T, namespace string) string {
	t.Helper()
	config, err := clientcmd.LoadFromFile(shared.Kubeconfig)
	require.NoError(t, err)
	config.Clusters[controlplane.ClusterName].TLSServerName = "kubernetes.default"
	config.Contexts[config.CurrentContext].Namespace = namespace
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(*config, path))
	return path
}

func TestComponentsRecoverFromRefusalsAndLeaveNoGoroutine(t *testing.T) {
	t.Parallel()
	kubeconfig := ownConnections(t, shared.Namespace(t, "leaks"))
	first := startPipeline(t, kubeconfig, "first")
	lasting, retried, relisted := shared.crashingPod(t, "leaks", "lasting"), shared.crashingPod(t, "leaks", "retried"), shared.crashingPod(t, "leaks", "relisted")
	id := first.await(t, lasting, diagnosis.Open)
	first.await(t, retried, diagnosis.Open)
	first.await(t, relisted, diagnosis.Open)

	// It loses the Lease to a holder that never renews it, and wins it back.
	shared.run(t, "kubectl", "--namespace=leaks", "patch", "lease", "rootspan-leader", "--type=merge", `--patch={"spec": {"holderIdentity": "other", "leaseDurationSeconds": 1}}`)
	controlplane.Eventually(t, func() error {
		if holder, _ := (release{shared, "leaks"}).leaseHolder(t); holder != "first" {
			return fmt.Errorf("%q holds the Lease", holder)
		}
		return nil
	})
	second := startPipeline(t, kubeconfig, "second")

	// A deletion is told once, so it shows whether the picture was made whole again.
	for f, refusal := range map[fault]error{
		retried:  errors.New("data refused due to high memory usage"),
		relisted: consumererror.NewPermanent(errors.New("too large")),
	} {
		first.refuseWhile(t, refusal, func() { shared.run(t, "kubectl", "--namespace=leaks", "delete", "pod", f.name) })
		first.await(t, f, diagnosis.Resolved)
	}

	first.stop(t)
	lasting.fix()
	require.Equal(t, id, second.await(t, lasting, diagnosis.Resolved))
	require.NotEmpty(t, labelledGoroutines())
	second.stop(t)
	controlplane.Eventually(t, func() error {
		if left := labelledGoroutines(); len(left) > 0 {
			return fmt.Errorf("goroutines outlive the shutdown:\n%s", strings.Join(left, "\n\n"))
		}
		return nil
	})
}
