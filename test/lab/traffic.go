package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	applyHotROD = `kubectl apply --kustomize "$CHECKOUT/test/lab/hotrod"` + "\n"
	startLoad   = "kubectl scale deployment/load --replicas=1 && kubectl rollout status deployment/load"
	// baseline is the 2 minutes of healthy traffic that rootspan needs, and time for the programs to warm up.
	baseline = 150 * time.Second
	// trafficAtOnce is how many copies of HotROD the shared node can run without slowing them all.
	trafficAtOnce = 2
	// userCollector is where the applications send, as they would to a collector that the user already has.
	userCollector = hostAddress + ":4319"
)

// userOverrides has the example send to Jaeger too, so that a diagnosis's example traces open.
const userOverrides = `
exporters:
  otlp_http/jaeger: {endpoint: "http://` + jaegerOTLP + `"}
service:
  telemetry: {metrics: {level: none}}
  pipelines:
    traces: {exporters: [otlp_http/backend, otlp_http/rootspan, otlp_http/jaeger]}
`

// startUserCollector runs the documented example on the host, where it costs the node nothing.
// Its backend is the archive.
func (l *lab) startUserCollector(ctx context.Context) error {
	ready := func() error {
		if !strings.Contains(l.servers["user-collector"].Output(), "Everything is ready") {
			return fmt.Errorf("nothing listens on %s", userCollector)
		}
		return nil
	}
	return l.serve(ctx, "user-collector", userOverrides, ready,
		"env", "OTLP_ADDRESS="+userCollector, "OTLP_ENDPOINT=http://"+hostAddress+":4318"+archivePath,
		"bin/otelcol-rootspan", "--config", "deploy/examples/traffic-sender.yaml", "--config", "CONFIG")
}

// awaitBaseline fails if the application sent no spans, for which rootspan is not to blame.
func (l *lab) awaitBaseline(ctx context.Context, s *scenario, st *stage) error {
	if err := st.run(ctx, "start the load", startLoad); err != nil {
		return err
	}
	if err := sleep(ctx, baseline); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(l.out, s.name, spansFile)); err != nil {
		return fmt.Errorf("HotROD has sent no spans: %w", err)
	}
	return nil
}
