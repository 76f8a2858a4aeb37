// Package backends tests what rootspan emits against the real programs that
// receive it: Jaeger, Prometheus, VictoriaLogs, Alertmanager and Chromium.
// Each test runs the ocb-built collector with the shipped example config.
package backends

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire/wiretest"
	"github.com/rootspan/rootspan/test/process"
)

const (
	repository = "../.."
	patience   = 90 * time.Second
)

func freeAddress() string { return fmt.Sprintf("127.0.0.1:%d", process.FreePort()) }

func eventually(t *testing.T, check func(c *assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, 200*time.Millisecond)
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// program returns the first of a program's names that is on PATH.
func program(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	require.FailNow(t, "none of these is on PATH; `make test` gets what the tests need", "%v", names)
	return ""
}

// serve runs a program until the test ends, and waits until a URL answers.
func serve(t *testing.T, readyURL, name string, args ...string) *process.Process {
	t.Helper()
	p, err := process.Start(name, args...)
	require.NoError(t, err)
	t.Cleanup(func() {
		p.Kill()
		if output := p.Output(); t.Failed() {
			t.Logf("%s said:\n%s", name, output[max(0, len(output)-1500):])
		}
	})
	require.NoError(t, p.Await(t.Context(), func() error { return get(t, readyURL, nil) }))
	return p
}

func get(t *testing.T, url string, into any) error {
	t.Helper()
	return process.Get(t.Context(), http.DefaultClient, url, into)
}

// testConfig lies over the example: it takes records by OTLP in place of a
// cluster, and keeps only the exporters whose backend the test has started.
const testConfig = `
receivers:
  otlp: {protocols: {http: {endpoint: "{otlp}"}}}
processors:
  rootspan_diagnosis: {resend_interval: 2s}
extensions:
  health_check: {endpoint: "{health}"}
exporters:
  debug:
  prometheus: {endpoint: "{metrics}"}
  rootspan_report: {page: {endpoint: "{page}"}}
service:
  extensions: [health_check]
  pipelines:
    logs: {receivers: [otlp], exporters: [rootspan_telemetry, rootspan_report]}
    traces: {exporters: [debug]}
  telemetry:
    metrics: {readers: [{pull: {exporter: {prometheus: {host: 127.0.0.1, port: {own}}}}}]}
`

type collector struct {
	*process.Process
	otlp, page, metrics, ownMetrics string
}

// startCollector applies overlay last.
func startCollector(t *testing.T, overlay string) *collector {
	t.Helper()
	own, health := fmt.Sprint(process.FreePort()), freeAddress()
	c := &collector{otlp: freeAddress(), page: freeAddress(), metrics: freeAddress(), ownMetrics: "127.0.0.1:" + own}
	config := strings.NewReplacer("{otlp}", c.otlp, "{page}", c.page, "{metrics}", c.metrics, "{own}", own, "{health}", health).Replace(testConfig)
	c.Process = serve(t, "http://"+health, repository+"/bin/otelcol-rootspan",
		"--config", repository+"/deploy/examples/backends.yaml",
		"--config", writeFile(t, "test.yaml", config),
		"--config", writeFile(t, "overlay.yaml", overlay))
	return c
}

func (c *collector) send(t *testing.T, logs plog.Logs) {
	t.Helper()
	body, err := (&plog.ProtoMarshaler{}).MarshalLogs(logs)
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+c.otlp+"/v1/logs", bytes.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-protobuf")
	require.NoError(t, process.Do(http.DefaultClient, request, nil))
}

func (c *collector) announce(t *testing.T, diagnoses ...diagnosis.Diagnosis) {
	t.Helper()
	c.send(t, wiretest.Diagnoses(t, diagnoses...))
}
