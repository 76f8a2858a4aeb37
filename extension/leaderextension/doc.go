//go:generate mdatagen metadata.yaml

// Package leaderextension elects the one collector that watches a cluster, by a Lease, and passes its open
// diagnoses on to the next in a ConfigMap. Name it in both the receiver and the processor. Name it in the report
// exporter too, to keep the page in a second ConfigMap.
//
//	extensions:
//	  rootspan_leader:
//	receivers:
//	  rootspan_cluster: {leader: rootspan_leader}
//	processors:
//	  rootspan_diagnosis: {leader: rootspan_leader}
//	service:
//	  extensions: [rootspan_leader]
//
// It needs `get`, `update` and `create` on the Lease, and `get`, `patch` and `create` on the ConfigMaps.
// docs/operations.md#when-things-fail says who leads after a failure.
package leaderextension
