//go:generate mdatagen metadata.yaml

// Package diagnosisprocessor judges observations, and emits each diagnosis, gap and change as a log record. Give it
// a pipeline of its own, since other logs stop here. Diagnoses from another collector pass through.
//
//	processors:
//	  rootspan_diagnosis:
//	    mutes:
//	      - namespace: preview-*
//
// It keeps one engine for each `k8s.cluster.name`. Input and output work like this:
//
//   - A source's observations are numbered. A missing one is awaited for 5 s. Then a `history_lost` gap opens until
//     the source has sent its whole state again.
//   - Every record is offered to all exporters at once, so one that is stuck holds up no other for more than 10 s.
//   - A refused record is retried. Up to 10,000 are kept, and past that the oldest is dropped and counted.
//   - A resolution is repeated about ten times in a day, in case it was lost.
//   - A cluster that falls silent gets a `silent` gap, and its diagnoses stay open until `forget_after`. Behind
//     Kafka with no `pool`, that is five minutes, since another gateway may have it now.
//   - An engine that panics is logged and replaced, with a gap. Other clusters are not disturbed.
package diagnosisprocessor
