package watch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// model is an API server in memory, so that a test can run the real waits on
// synctest's clock. It serves pods, configmaps and custom kinds, whose objects are only ever added.
type model struct {
	customKinds int
	// streams is set for a server with streaming lists.
	streams bool

	mu       sync.Mutex
	objects  []modelObject // the one at index i has version i+1
	requests int
	fault    fault
}

type modelObject struct{ resource, name string }

// fault may answer a request, and otherwise returns nil.
type fault func(*http.Request) *http.Response

func (m *model) set(f fault) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fault = f
}

func (m *model) add(resource, name string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.objects = append(m.objects, modelObject{resource, name})
}

func (m *model) requestCount() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

// since returns the objects of a resource after a version as JSON, and the present version.
func (m *model) since(resource string, version int) (items []string, present int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	kind := cmp.Or(map[string]string{"pods": `"v1","kind":"Pod"`, "configmaps": `"v1","kind":"ConfigMap"`}[resource], `"example.com/v1","kind":"`+resource+`"`)
	for i := version; i < len(m.objects); i++ {
		if m.objects[i].resource == resource {
			items = append(items, fmt.Sprintf(`{"apiVersion":%s,"metadata":{"namespace":"shop","name":%q,"resourceVersion":"%d"}}`, kind, m.objects[i].name, i+1))
		}
	}
	return items, len(m.objects)
}

func (m *model) RoundTrip(r *http.Request) (*http.Response, error) {
	m.mu.Lock()
	m.requests++
	fault := m.fault
	m.mu.Unlock()
	var response *http.Response
	if fault != nil {
		response = fault(r)
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	if response == nil {
		response = m.serve(r)
	}
	return response, nil
}

// CloseIdleConnections keeps client-go from warning of a transport that it does not know.
func (*model) CloseIdleConnections() {}

func (m *model) serve(r *http.Request) *http.Response {
	resource := func(name, kind string) string {
		return fmt.Sprintf(`{"name":%q,"kind":%q,"namespaced":true,"verbs":["list","watch"]}`, name, kind)
	}
	switch r.URL.Path {
	case "/version", "/readyz":
		return answer(http.StatusOK, `{"gitVersion":"v1.34.0"}`)
	case "/api":
		return answer(http.StatusOK, `{"kind":"APIVersions","versions":["v1"]}`)
	case "/apis":
		return answer(http.StatusOK, `{"kind":"APIGroupList","groups":[{"name":"example.com","versions":[{"groupVersion":"example.com/v1","version":"v1"}]}]}`)
	case "/api/v1":
		return answer(http.StatusOK, `{"groupVersion":"v1","resources":[`+resource("pods", "Pod")+","+resource("configmaps", "ConfigMap")+"]}")
	case "/apis/example.com/v1":
		var kinds []string
		for i := range m.customKinds {
			kinds = append(kinds, resource(fmt.Sprint("k", i), fmt.Sprint("k", i)))
		}
		return answer(http.StatusOK, `{"groupVersion":"example.com/v1","resources":[`+strings.Join(kinds, ",")+"]}")
	}
	switch {
	case isStream(r) && !m.streams:
		return answer(http.StatusUnprocessableEntity, "sendInitialEvents is forbidden")
	case r.URL.Query().Has("watch"):
		return streamed(r, func(w io.Writer) { m.watch(w, r) })
	}
	return answer(http.StatusOK, m.page(r))
}

func (m *model) page(r *http.Request) string {
	items, version := m.since(path.Base(r.URL.Path), 0)
	from, _ := strconv.Atoi(r.FormValue("continue"))
	to, next := len(items), ""
	if limit, _ := strconv.Atoi(r.FormValue("limit")); limit > 0 && from+limit < to {
		to, next = from+limit, strconv.Itoa(from+limit)
	}
	return fmt.Sprintf(`{"metadata":{"resourceVersion":"%d","continue":%q},"items":[%s]}`, version, next, strings.Join(items[from:to], ","))
}

func (m *model) watch(w io.Writer, r *http.Request) {
	version, _ := strconv.Atoi(r.FormValue("resourceVersion"))
	seconds, _ := strconv.Atoi(r.FormValue("timeoutSeconds"))
	end := time.Now().Add(time.Duration(seconds) * time.Second)
	for initial := isStream(r); time.Now().Before(end); initial = false {
		var items []string
		items, version = m.since(path.Base(r.URL.Path), version)
		for _, item := range items {
			fmt.Fprintf(w, `{"type":"ADDED","object":%s}`, item)
		}
		if initial {
			fmt.Fprintf(w, `{"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"%d","annotations":{"k8s.io/initial-events-end":"true"}}}}`, version)
		}
		if !pass(r.Context(), time.Second) {
			return
		}
	}
}

func pass(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func isStream(r *http.Request) bool { return r.URL.Query().Has("sendInitialEvents") }

func isWatch(r *http.Request) bool { return r.URL.Query().Has("watch") }

func answer(status int, body string) *http.Response {
	header := http.Header{"Content-Type": {"application/json"}}
	if !strings.HasPrefix(body, "{") {
		header.Set("Content-Type", "text/plain")
	}
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body))}
}

// streamed answers with what write writes, for as long as the request lasts.
func streamed(r *http.Request, write func(io.Writer)) *http.Response {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(r.Context(), func() { writer.CloseWithError(r.Context().Err()) })
	go func() {
		defer stop()
		write(writer)
		writer.CloseWithError(r.Context().Err())
	}()
	response := answer(http.StatusOK, "{")
	response.Body = reader
	return response
}

func hang(r *http.Request) *http.Response {
	<-r.Context().Done()
	return nil
}

// stallAfter sends the start of a body and then nothing.
func stallAfter(start string) fault {
	return func(r *http.Request) *http.Response {
		return streamed(r, func(w io.Writer) {
			if start != "" {
				fmt.Fprint(w, start)
			}
			<-r.Context().Done()
		})
	}
}

func refuse(status int, retryAfter string) fault {
	return func(*http.Request) *http.Response {
		response := answer(status, "refused")
		response.Header.Set("Retry-After", retryAfter)
		return response
	}
}

// at holds a fault to the paths that match a pattern.
func (f fault) at(pattern string) fault {
	return f.when(func(r *http.Request) bool {
		matches, _ := path.Match(pattern, r.URL.Path)
		return matches
	})
}

func (f fault) when(applies func(*http.Request) bool) fault {
	return func(r *http.Request) *http.Response {
		if applies(r) {
			return f(r)
		}
		return nil
	}
}

func (m *model) watcher(t *testing.T) *Watcher {
	t.Helper()
	w, err := New(&rest.Config{Host: "http://model", Transport: m}, nil, Options{NoLogs: true})
	require.NoError(t, err)
	return w
}

func (m *model) run(t *testing.T) *stream {
	t.Helper()
	s := &stream{t: t}
	runInto(t, m.watcher(t), s.sink)
	return s
}

// within is next with a limit on synctest's clock.
func (s *stream) within(limit time.Duration, want string) observation.Observation {
	s.t.Helper()
	began := time.Now()
	found := s.next(want)
	require.LessOrEqual(s.t, time.Since(began), limit, want)
	return found
}

// gaps returns the labels of all that is a gap, but for the logs that are off.
func (s *stream) gaps() []string {
	return slices.DeleteFunc(s.labels(), func(label string) bool {
		status, _, _ := strings.Cut(label, " ")
		return !slices.Contains([]string{"unavailable", "forbidden", "history_lost", "unreachable"}, status)
	})
}

func (s *stream) count(prefix string) (n int) {
	for _, label := range s.labels() {
		if strings.HasPrefix(label, prefix) {
			n++
		}
	}
	return n
}
