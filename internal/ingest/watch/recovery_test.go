package watch

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// The tests that disturb the whole server are not parallel, so they run before the others.

func TestCompactionUnderAWatch(t *testing.T) {
	ns := cluster.Namespace(t, "compacted")
	var traffic tap
	// Events have no watch cache, so their history is etcd's.
	s := run(t, traffic.config(), Options{Namespaces: []string{ns}, Kinds: []string{"events"}})
	s.next("synced")
	resume := traffic.cut()
	cluster.Apply(t, oldEvent, ns, "missed", "Missed")
	cluster.Apply(t, configMap, ns, "later", "a")
	cluster.Apply(t, configMap, ns, "later", "b")
	list, err := cluster.Core.Events(ns).List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	require.NoError(t, cluster.Compact(t.Context(), list.ResourceVersion))
	resume()

	s.next("history_lost Event in compacted")
	s.next("event Missed")
	s.next("listed Event in compacted")
}

func TestAPIServerRestart(t *testing.T) {
	ns := cluster.Namespace(t, "restart")
	doomed := cluster.Apply(t, configMap, ns, "doomed", "a")
	var traffic tap
	options := Options{Namespaces: []string{ns}, Kinds: []string{"cm"}}
	s := run(t, traffic.config(), options)
	s.next("synced")
	resume := traffic.cut()
	cluster.Delete(t, doomed)
	cluster.Apply(t, configMap, ns, "later", "a")
	cluster.StopAPIServer()
	resume()

	outage := s.next("unreachable").Coverage
	assert.Equal(t, cluster.Config.Host, outage.Subject)
	assert.Contains(t, outage.Text, "connection refused")
	err := newWatcher(t, cluster.Config, options).Once(t.Context(), 0, (&stream{}).sink)
	assert.ErrorContains(t, err, "the API server at "+cluster.Config.Host+" cannot be read")

	require.NoError(t, cluster.StartAPIServer(t.Context()))
	s.next("alive")
	assert.NotContains(t, s.labels()[:s.cursor], "unavailable ConfigMap in restart", "an outage is one gap")
	s.next("gone ConfigMap/restart/doomed")
	s.next("listed ConfigMap in restart")
	cluster.Apply(t, configMap, ns, "after", "a")
	s.next("state ConfigMap/restart/after")
}

func TestCustomKindsOutliveARestart(t *testing.T) {
	ns := cluster.Namespace(t, "outlive")
	cluster.Define(t, "outlive.example.com", "Widget")
	const widget = `{apiVersion: outlive.example.com/v1, kind: Widget, metadata: {namespace: %s, name: %s}}`
	cluster.Apply(t, widget, ns, "before")
	s := run(t, cluster.Config, Options{Kinds: []string{"crd", "*.outlive.example.com"}})
	s.next("state Widget/outlive/before")

	cluster.StopAPIServer()
	s.next("unreachable")
	require.NoError(t, cluster.StartAPIServer(t.Context()))
	cluster.Apply(t, widget, ns, "after")
	s.next("state Widget/outlive/after")
	assert.NotContains(t, s.labels(), "gone Widget/outlive/before")
	assert.NotContains(t, s.labels(), "removed Widget")
}

func TestServerWithoutEtcdIsUnreachable(t *testing.T) {
	s := run(t, cluster.Config, Options{Kinds: []string{"cm"}})
	s.next("synced")
	require.NoError(t, cluster.FreezeEtcd(true))
	outage := s.next("unreachable").Coverage
	require.NoError(t, cluster.FreezeEtcd(false))
	assert.Contains(t, outage.Text, "cannot reach etcd")
	s.next("alive")
}

func TestBrokenAggregatedAPI(t *testing.T) {
	// Its Service does not exist, so the API server has no address to dial.
	broken := cluster.Apply(t, `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.broken.example.com},
		spec: {group: broken.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100,
		insecureSkipTLSVerify: true, service: {namespace: default, name: absent}}}`)
	s := run(t, cluster.Config, Options{})

	s.find("listed Pod")
	s.find("listed APIService")
	s.find("synced")
	assert.Contains(t, s.find("unavailable broken.example.com/v1").Coverage.Text, "kubectl describe apiservice v1.broken.example.com")
	cluster.Delete(t, broken)
	s.next("restored broken.example.com/v1")
}

func TestForbiddenKindIsAGapUntilGranted(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "rbac")
	cluster.Apply(t, configMap, ns, "settings", "a")
	s := run(t, as("guest"), Options{Kinds: []string{"cm"}, FallbackNamespace: ns})

	gap := s.next("forbidden ConfigMap").Coverage
	assert.Contains(t, gap.Text, `ClusterRole: {apiGroups: [""], resources: ["configmaps"], verbs: [list, watch]}`)
	s.next("synced")
	assert.NotContains(t, s.labels(), "listing ConfigMap")

	allow(t, "guest", ns, "configmaps")
	s.next("state ConfigMap/rbac/settings")
	s.next("listed ConfigMap in rbac")
	assert.Contains(t, s.next("forbidden ConfigMap").Coverage.Text, "only those in rbac are read")
	cluster.Apply(t, configMap, ns, "settings", "b")
	s.next("change ConfigMap/rbac/settings")

	allow(t, "guest", "", "configmaps")
	s.next("listed ConfigMap")
}

func TestWrongCredentialsFailAOneShotRun(t *testing.T) {
	t.Parallel()
	config := rest.CopyConfig(cluster.Config)
	config.BearerToken = "expired"
	err := newWatcher(t, config, Options{}).Once(t.Context(), 0, (&stream{}).sink)
	assert.ErrorContains(t, err, "the credentials are wrong or have expired")
}

func TestLostBatchIsMadeGoodByAFreshList(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "lost")
	cluster.Apply(t, configMap, ns, "settings", "a")
	s, lost := &stream{t: t}, false
	runInto(t, newWatcher(t, cluster.Config, Options{Namespaces: []string{ns}, Kinds: []string{"cm"}}),
		func(ctx context.Context, batch []observation.Observation) error {
			if !lost && slices.Contains(labels(batch), "state ConfigMap/lost/settings") {
				lost = true
				return errors.New("queue is full")
			}
			return s.sink(ctx, batch)
		})

	assert.Contains(t, s.next("history_lost observations").Coverage.Text, "queue is full")
	assert.NotContains(t, s.labels()[:s.cursor], "listed ConfigMap in lost", "it would say that the lost object is gone")
	s.next("state ConfigMap/lost/settings")
	s.next("listed ConfigMap in lost")
	s.next("restored observations")
}
