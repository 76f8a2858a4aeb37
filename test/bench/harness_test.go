// Package bench measures the built binaries from outside, on Linux. Each
// benchmark is one long run, and reports its own metrics:
//
//	make build collector servers
//	go test ./test/bench -run '^$' -bench . -benchtime 1x -timeout 2h
package bench

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/otlpsink"
	"github.com/rootspan/rootspan/test/process"
)

var (
	binaries = flag.String("bin", "../../bin", "the folder that `make build` fills")
	scale    = flag.Float64("scale", 1, "multiplies every size, for a quick look")
)

func scaled(n int) int { return max(1, int(float64(n)**scale)) }

// The hold is a deliberate wait, which latency does not count.
const collectorConfig = `
receivers:
  rootspan_cluster: {kubeconfig: %q}
processors:
  rootspan_diagnosis: {hold: 1ms}
connectors:
  rootspan_telemetry:
exporters:
  otlp_http: {endpoint: %q}
service:
  telemetry: {metrics: {readers: [{pull: {exporter: {prometheus: {host: 127.0.0.1, port: %d}}}}]}}
  pipelines:
    logs: {receivers: [rootspan_cluster], processors: [rootspan_diagnosis], exporters: [rootspan_telemetry, otlp_http]}
    traces: {receivers: [rootspan_telemetry], exporters: [otlp_http]}
    metrics: {receivers: [rootspan_telemetry], exporters: [otlp_http]}
`

// subject is a running program, and the endpoint that it exports to.
type subject struct {
	*process.Process
	sink    *otlpsink.Sink
	started time.Time
	metrics string // a collector's own
}

func launch(b *testing.B, sink *otlpsink.Sink, path string, args ...string) *subject {
	b.Helper()
	b.Cleanup(sink.Close)
	s := &subject{sink: sink, started: time.Now()}
	var err error
	s.Process, err = process.Start(path, args...)
	require.NoError(b, err)
	b.Cleanup(s.Kill)
	return s
}

// startCollector runs it with every setting at its default.
func startCollector(b *testing.B, kubeconfig string) *subject {
	b.Helper()
	return startTuned(b, kubeconfig, false)
}

const chartGOGC = 25

// startTuned can also run it with the settings of the Helm chart.
func startTuned(b *testing.B, kubeconfig string, asChart bool) *subject {
	b.Helper()
	if asChart {
		b.Setenv("GOMEMLIMIT", "819MiB")
		b.Setenv("GOGC", fmt.Sprint(chartGOGC))
	}
	sink, port, config := otlpsink.Start(), process.FreePort(), filepath.Join(b.TempDir(), "collector.yaml")
	require.NoError(b, os.WriteFile(config, fmt.Appendf(nil, collectorConfig, kubeconfig, sink.URL, port), 0o600))
	s := launch(b, sink, filepath.Join(*binaries, "otelcol-rootspan"), "--config", config)
	s.metrics = fmt.Sprintf("http://127.0.0.1:%d/metrics", port)
	return s
}

// awaitCoverage returns how long the collector took to list every kind.
func (s *subject) awaitCoverage(b *testing.B) time.Duration {
	b.Helper()
	require.NoError(b, s.Await(b.Context(), func() error {
		var page string
		if err := process.Get(b.Context(), http.DefaultClient, s.metrics, &page); err != nil {
			return err
		}
		if kinds, lists := sum(page, "otelcol_rootspan_cluster_kinds"), sum(page, "otelcol_rootspan_cluster_lists"); kinds == 0 || lists < kinds {
			return fmt.Errorf("%g of %g kinds are listed", lists, kinds)
		}
		return nil
	}))
	return time.Since(s.started)
}

// awaitDiagnosis returns when the first diagnosis that fits arrived.
func (s *subject) awaitDiagnosis(b *testing.B, fits func(diagnosis.Diagnosis) bool) time.Time {
	b.Helper()
	controlplane.Eventually(b, func() error {
		if len(s.sink.Revisions(fits)) == 0 {
			return errors.New("the diagnosis has not come")
		}
		return nil
	})
	return s.sink.Revisions(fits)[0].Arrived
}

func (s *subject) idle(b *testing.B) process.Usage {
	b.Helper()
	usage, err := s.UsageOnceIdle()
	require.NoError(b, err, s.Output())
	return usage
}

func (s *subject) exported() float64 {
	return float64(s.sink.Bytes("logs") + s.sink.Bytes("traces") + s.sink.Bytes("metrics"))
}

// sum adds up the series of a metric in a Prometheus page.
func sum(page, metric string) (total float64) {
	for _, match := range regexp.MustCompile(`(?m)^`+metric+`(?:_total)?(?:\{.*\})? (\S+)$`).FindAllStringSubmatch(page, -1) {
		value, _ := strconv.ParseFloat(match[1], 64)
		total += value
	}
	return total
}
