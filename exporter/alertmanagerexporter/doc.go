//go:generate mdatagen metadata.yaml

// Package alertmanagerexporter keeps one alert in Alertmanager for each open diagnosis.
// docs/how-to/page-the-right-team.md shows how to route them.
//
//	exporters:
//	  rootspan_alertmanager:
//	    endpoint: http://alertmanager-operated.monitoring:9093
//	    trace_url: https://jaeger.example.com/trace/{trace_id}
//
// Every member of an Alertmanager cluster needs every alert, so give the name of its headless Service. The exporter
// posts to each of its addresses, up to 16. Through an HTTP proxy a name gets one post, so list the members under
// `replicas`.
//
// # Labels and annotations
//
// The labels are `alertname`, `fingerprint`, `cluster`, `namespace`, `kind`, `name`, `class`, `severity`, `team`
// and `shared_fault`, and those that the processor's `labels` lists.
//
// The annotations are `summary`, `description`, `next_steps`, `class`, `cause`, `confidence`, `resolution`,
// `changes`, `earlier`, `examples`, `shared_fault`, `runbook_url`, `diagnosis_id`, `trace_id` and `trace_url`.
//
//   - `alertname` is `RootspanDiagnosis` for a critical diagnosis, and otherwise `RootspanDiagnosisWarning` or
//     `RootspanDiagnosisInfo`. With one name, the usual inhibition rules would let one critical diagnosis mute
//     every warning in its namespace.
//   - `shared_fault` names an image or an outside host that is at fault. Group by it to get one notification for
//     all clusters.
//   - The labels `class` and `shared_fault` keep their first values, since a new label would page again. The
//     annotations have the present ones.
//   - When the severity changes, one post ends the old alert and raises the new one.
package alertmanagerexporter
