//go:build linux

package operations

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/otlpsink"
)

func (b backend) awaitSpan(t *testing.T, d diagnosis.Diagnosis, part string) {
	t.Helper()
	controlplane.Eventually(t, func() error {
		if !b.HasSpan(d.ID, part) {
			return fmt.Errorf("the trace of %s has no %s", d.Root, part)
		}
		return nil
	})
}

func TestTracesAndResolutionsComeAfterABackendRefusedThem(t *testing.T) {
	t.Parallel()
	var refusing atomic.Bool
	var refused atomic.Int32
	sink := otlpsink.New()
	take := sink.Config.Handler
	sink.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/v1/traces" && refusing.Load() {
			refused.Add(1)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		take.ServeHTTP(w, request)
	})
	sink.Start()
	backend, r := closedAfter(t, sink), shared.prepare(t, "refused", "restricted")
	r.install(t, "scope: namespace\nreplicas: 1\notlp: {endpoint: "+backend.URL+"}")
	collector := r.pods(t, "collector", 1)[0]
	refusing.Store(true)
	start(t, collector)
	lasting, brief := r.crashingPod(t, "refused", "lasting"), r.crashingPod(t, "refused", "brief")
	open, briefOpen := backend.awaitOpen(t, lasting), backend.awaitOpen(t, brief)
	brief.fix()
	backend.awaitResolved(t, briefOpen)
	backend.awaitResent(t, open)
	require.Positive(t, refused.Load())

	refusing.Store(false)
	for _, part := range []string{"root", "verdict", "evidence"} {
		backend.awaitSpan(t, open, part)
		backend.awaitSpan(t, briefOpen, part)
	}
	backend.awaitSpan(t, briefOpen, "resolution")
}

// pager is a stand-in for Alertmanager that remembers what it was sent.
type pager struct {
	*httptest.Server
	mu     sync.Mutex
	posted bytes.Buffer
}

func startPager(t *testing.T) *pager {
	t.Helper()
	p := &pager{}
	p.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		_, _ = io.Copy(&p.posted, request.Body)
	}))
	t.Cleanup(p.Close)
	return p
}

func (p *pager) await(t *testing.T, text string) {
	t.Helper()
	controlplane.Eventually(t, func() error {
		p.mu.Lock()
		defer p.mu.Unlock()
		if !strings.Contains(p.posted.String(), text) {
			return fmt.Errorf("no alert has said %q", text)
		}
		return nil
	})
}

func TestEveryAlertmanagerIsPagedWhileTheQueueIsFull(t *testing.T) {
	t.Parallel()
	backend, first, second := startBackend(t), startPager(t), startPager(t)
	r := ownCluster(t, controlplane.Options{Controllers: true}).prepare(t, "full", "restricted") // Its many crashes would be a storm to the other tests.
	backend.SetDown(true)
	r.install(t, fmt.Sprintf("scope: namespace\nreplicas: 1\notlp: {endpoint: %s}\nalertmanager: {endpoint: %s, replicas: [%s]}", backend.URL, first.URL, second.URL),
		"--set=config.exporters.otlp_http.sending_queue.queue_size=1")
	collector := r.pods(t, "collector", 1)[0]
	start(t, collector)
	// What is refused fills more than a batch, so that the fault's record cannot ride along with a retry.
	collector.awaitMetric(t, "telemetry", `otelcol_rootspan_records_pending\S* [1-9]\d*`)
	for i := range 34 {
		r.crashingPod(t, "full", fmt.Sprint("earlier-", i))
	}
	collector.awaitMetric(t, "telemetry", `otelcol_rootspan_records_pending\S* (3[3-9]|[4-9]\d|\d{3,})`)

	late := r.crashingPod(t, "full", "late")
	first.await(t, `"name":"late"`)
	second.await(t, `"name":"late"`)
	collector.awaitOutput(t, late.name)
}

func TestDamagedFilesAndStateAreSetAsideWithAWarning(t *testing.T) {
	t.Parallel()
	backend, r := startBackend(t), shared.prepare(t, "damaged", "restricted")
	r.install(t, "scope: namespace\nreplicas: 1\notlp: {endpoint: "+backend.URL+"}")
	collector := r.pods(t, "collector", 1)[0]
	start(t, collector)
	backend.awaitOpen(t, r.crashingPod(t, "damaged", "before"))
	require.Zero(t, collector.Interrupt())

	saved, err := r.Core.ConfigMaps("damaged").Get(t.Context(), "rootspan-leader", metav1.GetOptions{})
	require.NoError(t, err)
	require.Len(t, saved.BinaryData, 1)
	for _, data := range saved.BinaryData {
		data[len(data)/2]++
	}
	_, err = r.Core.ConfigMaps("damaged").Update(t.Context(), saved, metav1.UpdateOptions{})
	require.NoError(t, err)
	files, err := filepath.Glob(collector.path("/var/lib/rootspan/*"))
	require.NoError(t, err)
	require.Len(t, files, 3, "two queues and the processor's")
	header := 2 * os.Getpagesize()
	for i, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		garbage := bytes.Repeat([]byte("damaged "), len(data)/8)
		writeFile(t, file, string([][]byte{garbage, data[:header], slices.Concat(data[:header], garbage)}[i]))
	}

	start(t, collector)
	collector.awaitOutput(t, "Setting the saved state aside")
	for _, file := range files {
		assert.Contains(t, collector.Output(), filepath.Base(file)+".damaged")
		assert.FileExists(t, file+".damaged")
	}
	backend.awaitSpan(t, backend.awaitOpen(t, r.crashingPod(t, "damaged", "after")), "root")
	kept, err := r.Core.ConfigMaps("damaged").Get(t.Context(), "rootspan-leader", metav1.GetOptions{})
	require.NoError(t, err)
	for key, data := range saved.BinaryData {
		assert.Equal(t, data, kept.BinaryData[key+".damaged"])
	}
}

func TestCollectorWithNoRoomForItsFilesStillSends(t *testing.T) {
	t.Parallel()
	backend, r := startBackend(t), shared.prepare(t, "no-room", "restricted")
	r.install(t, "scope: namespace\nreplicas: 1\notlp: {endpoint: "+backend.URL+"}")
	collector := r.pods(t, "collector", 1)[0]
	require.NoError(t, os.Chmod(collector.path("/var/lib/rootspan"), 0o555))
	start(t, collector)
	backend.awaitSpan(t, backend.awaitOpen(t, r.crashingPod(t, "no-room", "web")), "root")
	assert.Contains(t, collector.Output(), "keeping its data in memory")
}
