//go:build linux

package operations

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
)

func TestNothingIsLostWhileTheBackendIsDownForTwoMinutes(t *testing.T) {
	t.Parallel()
	backend, r := startBackend(t), shared.prepare(t, "queue", "restricted")
	r.install(t, "scope: namespace\nreplicas: 1\notlp: {endpoint: "+backend.URL+"}")
	collector := r.pods(t, "collector", 1)[0]
	backend.SetDown(true)
	back := time.After(2 * time.Minute)
	start(t, collector)

	// This one opens and resolves before the kill, so that only the queue on disk has its opening.
	brief := r.crashingPod(t, "queue", "brief")
	collector.awaitOutput(t, brief.host())
	brief.fix()
	collector.awaitOutput(t, "RESOLVED")
	collector.Kill()
	start(t, collector)
	lasting := r.crashingPod(t, "queue", "lasting")

	<-back
	require.Zero(t, backend.Bytes("logs"))
	backend.SetDown(false)
	backend.awaitResolved(t, backend.awaitOpen(t, brief))
	backend.awaitOpen(t, lasting)
	for f, state := range map[fault]diagnosis.State{brief: diagnosis.Resolved, lasting: diagnosis.Open} {
		backend.assertOneEpisode(t, f, state)
		latest := 0
		for _, revision := range backend.Revisions(f.about) {
			assert.Contains(t, []int{latest, latest + 1}, revision.Revision, "each revision comes, in order")
			latest = revision.Revision
		}
		controlplane.Eventually(t, func() error {
			if !backend.HasRootSpan(backend.Revisions(f.about)[0].ID) {
				return fmt.Errorf("the trace of %s has not come", f.name)
			}
			return nil
		})
	}
}

// The steps share a control plane of their own, and one pair of collectors that is never restarted.
func TestCollectorOutlastsTroubleInTheControlPlane(t *testing.T) {
	t.Parallel()
	backend, r := startBackend(t), ownCluster(t, controlplane.Options{Controllers: true}).prepare(t, "rootspan", "restricted")
	r.install(t, "rbac: {view: false, extraGroups: [shop.example.com]}\notlp: {endpoint: "+backend.URL+"}")
	pair := r.pods(t, "collector", 2)
	start(t, pair...)
	leader, _ := r.leaderAmong(t, pair)
	lasting := r.crashingPod(t, "rootspan", "lasting")

	for _, step := range []struct {
		name string
		run  func(*testing.T, trouble)
	}{
		{"a CRD is deleted and made again", remakeCRD},
		{"the API server is restarted", restartAPIServer},
		{"etcd is compacted and access revoked", compactAndRevoke},
	} {
		require.True(t, t.Run(step.name, func(t *testing.T) { step.run(t, trouble{r, backend, leader, lasting}) }))
	}
	backend.assertOneEpisode(t, lasting, diagnosis.Resolved)
}

type trouble struct {
	release
	backend backend
	leader  *pod
	lasting fault
}

func remakeCRD(t *testing.T, c trouble) {
	for _, name := range []string{"before", "after"} {
		crd := c.Define(t, "shop.example.com", "Widget")
		widget := c.Apply(t, `{apiVersion: shop.example.com/v1, kind: Widget, metadata: {namespace: rootspan, name: %s}}`, name)
		widget.Object["status"] = map[string]any{"conditions": []any{map[string]any{
			"type": "Ready", "status": "False", "reason": "ReconcileError", "lastTransitionTime": time.Now().Add(-time.Hour).Format(time.RFC3339),
			"message": "failed to sync: dial tcp 192.0.2.7:443: connect: connection refused",
		}}}
		_, err := c.Resource(widget).ApplyStatus(t.Context(), name, widget, metav1.ApplyOptions{FieldManager: "widget-operator"})
		require.NoError(t, err)
		open := c.backend.await(t, func(d diagnosis.Diagnosis) bool { return d.Root.Kind == "Widget" && d.Root.Name == name })
		c.Delete(t, crd)
		c.backend.awaitResolved(t, open)
	}
}

func restartAPIServer(t *testing.T, c trouble) {
	open := c.backend.awaitOpen(t, c.lasting)
	c.StopAPIServer()
	outage := c.backend.await(t, func(d diagnosis.Diagnosis) bool { return d.Rule == engine.OutageRule })
	assert.Equal(t, diagnosis.Critical, outage.Severity)
	c.backend.awaitGap(t, diagnosis.Open, "unreachable", c.Config.Host)
	c.leader.assertAlive(t)

	require.NoError(t, c.StartAPIServer(t.Context()))
	c.backend.awaitResolved(t, outage)
	c.backend.awaitGap(t, diagnosis.Resolved, "unreachable", c.Config.Host)
	c.backend.awaitResent(t, open)
	c.backend.assertOneEpisode(t, c.lasting, diagnosis.Open)
	assert.Empty(t, c.backend.Revisions(func(d diagnosis.Diagnosis) bool { return d.Rule == engine.OutageRule && d.ID != outage.ID }))
}

// The API server is restarted so that the watches end, and resume only after the compaction.
func compactAndRevoke(t *testing.T, c trouble) {
	open := c.backend.awaitOpen(t, c.lasting)
	// Events have no watch cache, so their history is etcd's. They stay readable.
	c.run(t, "kubectl", "create", "clusterrole", "events", "--verb=list,watch", "--resource=events")
	c.run(t, "kubectl", "create", "clusterrolebinding", "events", "--clusterrole=events", "--serviceaccount=rootspan:rootspan")
	c.run(t, "kubectl", "delete", "clusterrolebinding", "rootspan")
	c.StopAPIServer()
	require.NoError(t, c.leader.Signal(syscall.SIGSTOP))
	require.NoError(t, c.StartAPIServer(t.Context()))
	c.lasting.fix()
	c.Namespace(t, "written-meanwhile")
	list, err := c.Core.Events("").List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	require.NoError(t, c.Compact(t.Context(), list.ResourceVersion))
	require.NoError(t, c.leader.Signal(syscall.SIGCONT))

	c.backend.awaitGap(t, diagnosis.Open, "history_lost", "events")
	c.backend.awaitGap(t, diagnosis.Open, "forbidden", "pods")
	c.backend.awaitResent(t, open)
	c.backend.assertOneEpisode(t, c.lasting, diagnosis.Open)

	c.run(t, "kubectl", "create", "clusterrolebinding", "rootspan", "--clusterrole=rootspan", "--serviceaccount=rootspan:rootspan")
	c.backend.awaitGap(t, diagnosis.Resolved, "forbidden", "pods")
	c.backend.awaitResolved(t, open)
}

func TestCollectorThatStartsDuringAnOutageReportsIt(t *testing.T) {
	t.Parallel()
	backend, r := startBackend(t), shared.prepare(t, "late", "restricted")
	r.install(t, "replicas: 1\notlp: {endpoint: "+backend.URL+"}")
	collector := r.pods(t, "collector", 1)[0]
	broken := httptest.NewServer(http.NotFoundHandler()) // it speaks no TLS
	defer broken.Close()
	collector.env = append(collector.env, "KUBERNETES_SERVICE_PORT="+strings.TrimPrefix(broken.URL, "http://127.0.0.1:"))
	start(t, collector)

	outage := backend.await(t, func(d diagnosis.Diagnosis) bool { return d.Rule == engine.OutageRule })
	uid := r.run(t, "kubectl", "get", "namespace", "kube-system", "--output=jsonpath={.metadata.uid}")
	assert.Equal(t, "cluster-"+uid[:8], outage.Cluster)
	collector.assertAlive(t)
}
