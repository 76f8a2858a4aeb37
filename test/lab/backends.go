package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/otlpsink"
	"github.com/rootspan/rootspan/test/process"
)

const (
	jaegerQuery  = "127.0.0.1:16686"
	jaegerOTLP   = "127.0.0.1:4318"
	alertmanager = hostAddress + ":9093"
)

const jaegerConfig = `
extensions:
  jaeger_storage: {backends: {traces: {memory: {max_traces: 20000}}}}
  jaeger_query: {storage: {traces: traces}, http: {endpoint: "` + jaegerQuery +
	`"}, grpc: {endpoint: "127.0.0.1:16685"}}
receivers:
  otlp: {protocols: {http: {endpoint: "` + jaegerOTLP + `"}}}
exporters:
  jaeger_storage_exporter: {trace_storage: traces}
service:
  telemetry: {metrics: {level: none}}
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces: {receivers: [otlp], exporters: [jaeger_storage_exporter]}
`

// startBackends also serves the chart's OTLP endpoint.
// Spans go on to Jaeger, and the lab keeps the log records to score them.
func (l *lab) startBackends(ctx context.Context) error {
	l.sink, l.pager = otlpsink.New(), &pager{pages: map[string]page{}}
	routes := http.NewServeMux()
	routes.Handle("/", l.sink.Config.Handler)
	routes.Handle(archivePath+"/", &l.archive)
	routes.Handle("/pager", l.pager)
	routes.Handle("/v1/traces", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: jaegerOTLP}))
	if err := listen(ctx, "4318", routes); err != nil {
		return err
	}
	ready := func() error { return get(ctx, jaegerQuery+"/api/services", nil) }
	if err := l.serve(ctx, "jaeger", jaegerConfig, ready, "jaeger", "--config", "CONFIG"); err != nil {
		return err
	}
	program := "alertmanager"
	if _, err := exec.LookPath(program); err != nil {
		program = "prometheus-alertmanager" // Debian's name for it
	}
	ready = func() error { return get(ctx, alertmanager+"/-/ready", nil) }
	return l.serve(ctx, "alertmanager", routeByTeam, ready, program,
		"--config.file=CONFIG", "--storage.path="+l.file("alertmanager"),
		"--web.listen-address="+alertmanager, "--cluster.listen-address=")
}

func get(ctx context.Context, address string, into any) error {
	return process.Get(ctx, http.DefaultClient, "http://"+address, into)
}

// inJaeger fails unless Jaeger has the diagnosis's trace.
func inJaeger(ctx context.Context, d diagnosis.Diagnosis) error {
	if err := get(ctx, jaegerQuery+"/api/traces/"+d.ID, nil); err != nil {
		return fmt.Errorf("no trace of %s is in Jaeger: %w", label(d), err)
	}
	return nil
}

// alertFires fails unless the diagnosis's alert is firing, or is not, as wanted.
func alertFires(ctx context.Context, d diagnosis.Diagnosis, want bool) error {
	type alert struct{ Labels map[string]string }
	var alerts []alert
	if err := get(ctx, alertmanager+"/api/v2/alerts", &alerts); err != nil {
		return err
	}
	isItsAlert := func(a alert) bool { return a.Labels["fingerprint"] == d.Fingerprint }
	if fires := slices.ContainsFunc(alerts, isItsAlert); fires != want {
		return fmt.Errorf("in Alertmanager, firing is %t for %s", fires, label(d))
	}
	return nil
}
