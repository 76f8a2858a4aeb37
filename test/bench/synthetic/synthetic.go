// Package synthetic serves a fleet too large for a real API server on one
// machine. It answers discovery, paged lists, watches and logs, and nothing else.
package synthetic

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/rootspan/rootspan/test/bench/fleet"
)

// Server serves one client. The caller must end that client, then call Close.
type Server struct {
	*httptest.Server
	// LogRequests counts the logs asked for.
	LogRequests atomic.Int64

	fleet  fleet.Fleet
	events chan []byte
}

type update struct {
	pod   int
	state fleet.State
}

// oldRevisions is how many ReplicaSets each Deployment of a lived-in cluster has left behind.
const oldRevisions = 5

// Start listens on loopback. Every list shows the fleet as healthy. In a lived-in
// cluster each workload also has a Service, an EndpointSlice and old ReplicaSets.
func Start(f fleet.Fleet, livedIn bool) *Server {
	s := &Server{fleet: f, events: make(chan []byte)}
	services, revisions := 0, 1
	if livedIn {
		services, revisions = f.Workloads(), 1+oldRevisions
	}
	revision := func(i int) *appsv1.ReplicaSet { return fleet.Revision(i/revisions, i%revisions) }
	routes := http.NewServeMux()
	for path, handler := range map[string]http.HandlerFunc{
		"/version":      fixed(version.Info{GitVersion: "v1.34.0"}),
		"/readyz":       fixed("ok"),
		"/api":          fixed(metav1.APIVersions{Versions: []string{"v1"}}),
		"/apis":         fixed(metav1.APIGroupList{Groups: []metav1.APIGroup{group("apps"), group("discovery.k8s.io")}}),
		"/api/v1":       resources("v1", map[string]string{"pods": "Pod", "events": "Event", "nodes": "Node", "namespaces": "Namespace", "services": "Service"}),
		"/apis/apps/v1": resources("apps/v1", map[string]string{"deployments": "Deployment", "replicasets": "ReplicaSet"}),

		"/api/v1/pods":              s.servePods,
		"/api/v1/events":            collection[any](0, nil),
		"/api/v1/nodes":             collection(f.Nodes(), fleet.Node),
		"/api/v1/namespaces":        collection(f.Namespaces(), fleet.Namespace),
		"/apis/apps/v1/deployments": collection(f.Workloads(), fleet.Deployment),
		"/apis/apps/v1/replicasets": collection(revisions*f.Workloads(), revision),

		"/api/v1/services":                         collection(services, fleet.Service),
		"/apis/discovery.k8s.io/v1":                resources("discovery.k8s.io/v1", map[string]string{"endpointslices": "EndpointSlice"}),
		"/apis/discovery.k8s.io/v1/endpointslices": collection(services, func(i int) any { return fleet.EndpointSlice(i, 0) }),

		"/api/v1/namespaces/{namespace}/pods/{pod}/log": s.serveLog,
	} {
		routes.Handle("GET "+path, pagedAndTimed(handler))
	}
	s.Server = httptest.NewServer(routes)
	return s
}

// WriteKubeconfig writes a kubeconfig for the server.
func (s *Server) WriteKubeconfig(path string) error {
	return clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "bench",
		Contexts:       map[string]*clientcmdapi.Context{"bench": {Cluster: "synthetic"}},
		Clusters:       map[string]*clientcmdapi.Cluster{"synthetic": {Server: s.URL}},
	}, path)
}

// Set sends a pod's new state down the watch. It waits while the client is not reading.
func (s *Server) Set(ctx context.Context, pod int, state fleet.State) error {
	events, err := s.encode(update{pod, state})
	if err != nil {
		return err
	}
	return s.Send(ctx, events)
}

// Blinks returns the events in which pod after pod misses a probe, and recovers a hundred
// updates later. Making an event costs more than reading it, so a test of speed makes them first.
func (s *Server) Blinks(pods []int) ([]byte, error) {
	var updates []update
	for some := range slices.Chunk(pods, 100) {
		for _, state := range []fleet.State{fleet.Unready, fleet.Ready} {
			for _, pod := range some {
				updates = append(updates, update{pod, state})
			}
		}
	}
	return s.encode(updates...)
}

// Send sends events down the watch. It waits while the client is not reading.
func (s *Server) Send(ctx context.Context, events []byte) error {
	select {
	case s.events <- events:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Server) serveLog(w http.ResponseWriter, _ *http.Request) {
	s.LogRequests.Add(1)
	_, _ = io.WriteString(w, fleet.CrashLog)
}

// pagedAndTimed refuses streaming lists, as a server without them does, and ends a watch when it asks to be.
func pagedAndTimed(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("sendInitialEvents") != "" {
			http.Error(w, "sendInitialEvents is forbidden", http.StatusUnprocessableEntity)
			return
		}
		if seconds, _ := strconv.Atoi(r.FormValue("timeoutSeconds")); seconds > 0 {
			ctx, cancel := context.WithTimeout(r.Context(), time.Duration(seconds)*time.Second)
			defer cancel()
			r = r.WithContext(ctx)
		}
		next(w, r)
	}
}

func fixed(answer any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(answer); err != nil {
			panic(http.ErrAbortHandler)
		}
	}
}

func group(name string) metav1.APIGroup {
	v1 := metav1.GroupVersionForDiscovery{GroupVersion: name + "/v1", Version: "v1"}
	return metav1.APIGroup{Name: name, Versions: []metav1.GroupVersionForDiscovery{v1}, PreferredVersion: v1}
}

func resources(groupVersion string, kinds map[string]string) http.HandlerFunc {
	list := metav1.APIResourceList{GroupVersion: groupVersion}
	for name, kind := range kinds {
		list.APIResources = append(list.APIResources, metav1.APIResource{
			Name: name, Kind: kind, Namespaced: kind != "Node" && kind != "Namespace", Verbs: []string{"list", "watch"},
		})
	}
	return fixed(list)
}

// page returns the numbers of the objects that a request asks for, out of count.
func page(r *http.Request, count int) (from, to int, meta metav1.ListMeta) {
	from, _ = strconv.Atoi(r.FormValue("continue"))
	to, meta.ResourceVersion = count, "1"
	if limit, _ := strconv.Atoi(r.FormValue("limit")); limit > 0 && from+limit < count {
		to, meta.Continue = from+limit, strconv.Itoa(from+limit)
	}
	return from, to, meta
}

// collection serves objects that never change, as JSON.
func collection[T any](count int, object func(int) T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("watch") != "" {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
			return
		}
		from, to, meta := page(r, count)
		var items []T
		for i := from; i < to; i++ {
			items = append(items, object(i))
		}
		fixed(map[string]any{"metadata": meta, "items": items})(w, r)
	}
}
