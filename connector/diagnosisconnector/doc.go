//go:generate mdatagen metadata.yaml

// Package diagnosisconnector turns the log records of the `rootspan_diagnosis` processor into the spans and metrics
// of docs/telemetry.md.
//
//	connectors:
//	  rootspan_telemetry:
//	service:
//	  pipelines:
//	    logs: {receivers: [rootspan_cluster], processors: [rootspan_diagnosis], exporters: [rootspan_telemetry]}
//	    traces: {receivers: [rootspan_telemetry], exporters: [otlp_grpc]}
//	    metrics: {receivers: [rootspan_telemetry], exporters: [prometheus]}
//
// It has no judgement of its own, and saves nothing. A span's id is a hash of the span, so a restart or a second
// replica sends the same spans again, and Jaeger merges the copies.
//
// An exporter's queue does not say what it dropped. So the connector sends each trace again, about 8 times in the
// first hour and then every `still_open_interval`. For that it keeps a diagnosis's first trace and its latest
// three, for 30 hours and in 64 MiB in all. After a restart it repeats only the present revision.
//
// A trace gets a second root if it is made again from other facts: by a processor that lost its state, from the
// same dump with another `now`, or by a release that words it differently.
package diagnosisconnector
