//go:generate mdatagen metadata.yaml

// Package clusterreceiver lists and watches every kind that the API server serves, and reads the logs that explain
// a failure. It sends each observation as one redacted log record, for the `rootspan_diagnosis` processor. It never
// writes.
//
//	receivers:
//	  rootspan_cluster:
//	    cluster_name: prod-eu
//
// # Watches
//
// A quiet watch looks just like one that a proxy has lost. So the receiver renews each watch after about 32 s, and
// reconnects if the server stays silent. That costs one request every 32 s for each kind that has objects. The
// kinds with none share about 3 requests a second. The leases in `kube-node-lease` are left out.
//
// A kind that is forbidden or keeps failing becomes a gap, and is tried again within 3 minutes. A new CRD is picked
// up within seconds. docs/operations.md#when-things-fail lists the other failures.
//
// # Logs
//
// The receiver reads the last 64 KiB, at most, of these logs:
//
//   - A container that exited and should not have.
//   - A container that has been unready for 20 s.
//   - The controller of an object that has waited or failed for 20 s. It is found by the words that its pods share
//     with the object's API group, kind and writers.
//   - Some ready pods of a namespace, after a change to a Service, a workload, a NetworkPolicy or a ConfigMap
//     there.
//
// Workloads take turns, and each may make six requests at once and then one every 30 s.
//
// # Excluded namespaces
//
// Nothing of an excluded namespace leaves the receiver, and its logs are never read. The API server still sends its
// objects; to prevent that, use `namespaces` and a Role in each. Cluster-scoped objects stay, and may name what is
// excluded.
//
// An exclusion opens no gap. A fault there shows only in what it breaks elsewhere, and that diagnosis says what it
// could not see. To keep a namespace as a possible root and only silence it, see docs/how-to/silence.md.
package clusterreceiver
