package e2e

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/test/controlplane"
)

func TestCrashLoopReachesJaegerAndResolves(t *testing.T) {
	t.Parallel()
	deployment, fix := crashLoop(t, "crash")

	d := backend.awaitOpen(t, deployment, diagnosis.ConnectionRefused)
	assert.Equal(t, diagnosis.CrashLoop, d.Class)
	assert.Equal(t, controlplane.ClusterName, d.Cluster)
	assert.Contains(t, asJSON(t, d), "crash.example.net", "only the log names the host")
	assert.NotContains(t, asJSON(t, d), password)
	followInJaeger(t, d, fix)
}

func TestFightReachesJaegerAndResolves(t *testing.T) {
	t.Parallel()
	widget, stop := fight(t, "fight")

	d := backend.awaitOpen(t, widget, diagnosis.FieldFight)
	assertFight(t, d, "argocd-controller", "widget-operator")
	followInJaeger(t, d, stop)
}

func TestProgressDeadlineReachesJaegerAndResolves(t *testing.T) {
	t.Parallel()
	deployment, image := deploy(t, "deadline", controlplane.Script{NeverStarts: true}, 5)

	d := backend.awaitOpen(t, deployment, diagnosis.DeadlineExceeded)
	assert.Equal(t, diagnosis.Timeout, d.Class)
	followInJaeger(t, d, func() { node.Play(image, controlplane.Script{}) })
}

func TestHealthyRolloutIsSilent(t *testing.T) {
	t.Parallel()
	healthy, _ := deploy(t, "healthy", controlplane.Script{}, 600)
	// A whole incident next door shows that the collector was at work for long enough.
	sick, fix := crashLoop(t, "healthy-neighbour")
	d := backend.awaitOpen(t, sick, diagnosis.ConnectionRefused)
	fix()
	backend.awaitResolved(t, d)

	for _, d := range backend.in(healthy.Namespace) {
		assert.Equal(t, diagnosis.Info, d.Severity, d.Title)
	}
}

// followInJaeger finds an open diagnosis by its tags, removes the fault, and sees it resolve.
func followInJaeger(t *testing.T, d diagnosis.Diagnosis, fix func()) {
	t.Helper()
	namespace := d.Root.Namespace
	jaeger.awaitOnly(t, d.ID, map[string]string{wire.AttrNamespace: namespace, wire.AttrCause: string(d.Cause.Base())})
	assert.Empty(t, jaeger.search(t, map[string]string{wire.AttrNamespace: namespace, wire.AttrCause: string(diagnosis.OutOfMemory)}))
	resolved := map[string]string{wire.AttrID: d.ID, wire.AttrState: string(diagnosis.Resolved)}
	assert.Empty(t, jaeger.search(t, resolved))

	fix()
	backend.awaitResolved(t, d)
	jaeger.awaitOnly(t, d.ID, resolved)
	jaeger.assertSound(t, d.ID)
}

func assertFight(t *testing.T, d diagnosis.Diagnosis, writers ...string) {
	t.Helper()
	assert.Equal(t, diagnosis.ReconcileLoop, d.Class)
	require.NotNil(t, d.Fight)
	assert.Equal(t, "spec.url", d.Fight.Path)
	assert.Len(t, d.Fight.Sides, 2)
	for _, writer := range writers {
		assert.Contains(t, asJSON(t, d.Fight.Sides), writer)
	}
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}
