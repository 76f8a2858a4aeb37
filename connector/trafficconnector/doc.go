//go:generate mdatagen metadata.yaml

// Package trafficconnector turns an application's spans, and the kubelet's or cAdvisor's metrics, into observations
// for the `rootspan_diagnosis` processor. Spans become one record for each pod and 10 s, with the counts, errors
// and latencies of its requests and calls. docs/traffic.md says what is found in them.
//
//	connectors:
//	  rootspan_traffic:
//	service:
//	  pipelines:
//	    traces: {receivers: [otlp], exporters: [otlp_grpc, rootspan_traffic]}
//	    metrics: {receivers: [otlp], exporters: [rootspan_traffic]}
//	    logs: {receivers: [rootspan_cluster, rootspan_traffic], processors: [rootspan_diagnosis], exporters: [debug]}
//
// The processor must also get that cluster's own observations, or it refuses these. All spans of a trace must reach
// one connector. For several, put contrib's `loadbalancing` exporter with `routing_key: traceID` in front, as
// deploy/examples/traffic-pool.yaml does.
//
// # How spans are read
//
//   - A pod is known by `k8s.pod.name` or `k8s.pod.ip` on the resource, or else by the sender's address.
//   - A request is a server or consumer span, or one with no parent in its service. A call is a client or producer
//     span.
//   - An error is the status ERROR, HTTP 5xx, or a gRPC code of a server's fault. HTTP 4xx and cancellations are
//     none.
//   - Only lengths are compared, so skewed clocks do no harm.
//
// A trace is paired 7 s after its last span came. It waits up to 60 s for a missing parent.
//
// # Bounds
//
// A sender waits only for a copy. The rest happens behind buffers, and the connector counts what they drop:
//
//   - Spans that wait take `pairing_mib`. Past that, whole traces are shed by a hash of their id, which leaves a
//     fair sample.
//   - Spans not yet taken in take 16 MiB, and one trace may have 4,096.
//   - In one interval a pod has 48 operations and 96 callees by name. The rest are summed with less detail.
package trafficconnector
