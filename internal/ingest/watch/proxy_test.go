package watch

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/rootspan/rootspan/test/controlplane"
)

// runRenewing runs a watcher whose watches last a second.
func runRenewing(t *testing.T, config *rest.Config, options Options) *stream {
	t.Helper()
	w, s := newWatcher(t, config, options), &stream{t: t}
	w.pace.watch, w.pace.trialWatch, w.pace.overdue, w.pace.probe = time.Second, time.Second, 2*time.Second, 2*time.Second
	runInto(t, w, s.sink)
	return s
}

func TestConnectionThatAProxyHasLostIsReplaced(t *testing.T) {
	t.Parallel()
	for protocol, http2 := range map[string]bool{"http1": false, "http2": true} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			ns, proxy := cluster.Namespace(t, "silent-"+protocol), cluster.StartProxy(t, http2)
			s := runRenewing(t, proxy.Config, Options{Namespaces: []string{ns}, Kinds: []string{"pods"}})
			s.next("synced")
			proxy.LoseConnections()
			cluster.Delete(t, cluster.Apply(t, pod, ns, "brief", "", "Always", "web"))
			// No list would show a pod that came and went.
			s.next("state Pod/" + ns + "/brief")
			s.next("gone Pod/" + ns + "/brief")
		})
	}
}

func TestRevokedAccessToTheFallbackNamespace(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "revoked")
	allow(t, "leaver", ns, "pods")
	s := runRenewing(t, as("leaver"), Options{Kinds: []string{"pods"}, FallbackNamespace: ns})
	s.next("listed Pod in revoked")
	allow(t, "leaver", ns, "services")
	s.next("forbidden Pod in revoked")
}

func TestListsAreStreamed(t *testing.T) {
	t.Parallel()
	cluster, err := controlplane.Start(t.Context(), controlplane.Options{NoWatchCache: true})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, cluster.Stop()) })
	ns, proxy := cluster.Namespace(t, "streamed"), cluster.StartProxy(t, true)
	cluster.Apply(t, pod, ns, "web", "", "Always", "web")
	cluster.Apply(t, configMap, ns, "settings", "a")
	cluster.Apply(t, oldEvent, ns, "old", "BackOff")
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Query().Has("limit") {
			http.Error(w, "no pages here", http.StatusInternalServerError)
			return
		}
		next.ServeHTTP(w, r)
	})
	w, s := newWatcher(t, proxy.Config, Options{Namespaces: []string{ns}, Kinds: []string{"pods", "cm", "events"}}), &stream{t: t}
	w.pace.streamIdle = time.Minute
	runInto(t, w, s.sink)
	for _, want := range []string{"state Pod/streamed/web", "state ConfigMap/streamed/settings", "event BackOff", "listed Event in streamed", "listed Pod in streamed"} {
		s.find(want)
	}
	cluster.Apply(t, pod, ns, "later", "", "Always", "web")
	s.next("state Pod/streamed/later")
}

// It compacts etcd, and so is not parallel. Events have no watch cache, so their pages come from etcd.
func TestListSlowerThanCompactionFinishes(t *testing.T) {
	ns, proxy := cluster.Namespace(t, "slow"), cluster.StartProxy(t, true)
	for i := range 3 {
		cluster.Apply(t, oldEvent, ns, fmt.Sprint("e", i), fmt.Sprint("Reason", i))
	}
	var writes atomic.Int64
	var one sync.Mutex
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		query := r.URL.Query()
		switch {
		case isStream(r):
			http.Error(w, "sendInitialEvents is forbidden", http.StatusUnprocessableEntity)
			return
		case !isWatch(r) && r.URL.Path == "/api/v1/namespaces/slow/events":
			query.Set("limit", "1")
			r.URL.RawQuery = query.Encode()
			one.Lock()
			defer one.Unlock()
			// No page's version lasts until the next.
			cluster.Apply(t, configMap, ns, "clock", fmt.Sprint(writes.Add(1)))
			list, err := cluster.Core.Events(ns).List(t.Context(), metav1.ListOptions{})
			if assert.NoError(t, err) {
				assert.NoError(t, cluster.Compact(t.Context(), list.ResourceVersion))
			}
		}
		next.ServeHTTP(w, r)
	})
	s := &stream{t: t}
	require.NoError(t, newWatcher(t, proxy.Config, Options{Namespaces: []string{ns}, Kinds: []string{"events"}}).Once(t.Context(), 0, s.sink))
	for _, want := range []string{"event Reason0", "event Reason1", "event Reason2", "listed Event in slow"} {
		assert.Contains(t, s.labels(), want)
	}
	assert.Equal(t, 1, s.count("listing Event"))
	assert.EqualValues(t, 5, writes.Load(), "three pages, of which two were refused at first")
}

func TestWritesThatALaterPageHasShownAreNotReplayed(t *testing.T) {
	seams := []seam{{after: "shop/f", version: "20"}, {after: "shop/p", version: "100"}}
	for _, test := range []struct {
		name, version string
		want          bool
	}{{"a", "15", false}, {"f", "15", false}, {"g", "15", true}, {"g", "20", true}, {"g", "21", false}, {"q", "21", true}, {"q", "101", false}, {"q", "opaque", false}} {
		assert.Equal(t, test.want, superseded(seams, &metav1.ObjectMeta{Namespace: "shop", Name: test.name, ResourceVersion: test.version}), test)
	}
}
