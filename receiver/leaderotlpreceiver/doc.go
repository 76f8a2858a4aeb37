//go:generate mdatagen metadata.yaml

// Package leaderotlpreceiver takes traces and metrics as the stock OTLP receiver does, but opens its ports only
// while this collector leads. The chart sets it up with `traffic.enabled`.
//
//	receivers:
//	  rootspan_otlp:
//	    leader: rootspan_leader
//	    protocols:
//	      http: {endpoint: "0.0.0.0:4328"}
//
// Give senders a name that has every replica's address, such as a headless Service. A standby refuses the
// connection, so the sender goes on to the leader. With a port that is always open, a sender could keep its
// connection to the standby for good.
//
// It takes no logs, since observations and diagnoses travel as log records.
package leaderotlpreceiver
