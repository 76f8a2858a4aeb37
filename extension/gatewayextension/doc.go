//go:generate mdatagen metadata.yaml

// Package gatewayextension connects agents to their gateways over gRPC. It encrypts the connection, has each side
// prove who it is, and takes exports past a standby to the gateway that leads. No certificate or Secret has to be
// made. The chart sets it up in `mode: both`.
//
// On the gateways:
//
//	extensions:
//	  rootspan_leader:
//	  rootspan_gateway:
//	    leader: rootspan_leader
//	    agents: ["system:serviceaccount:rootspan:rootspan-agent"]
//	receivers:
//	  otlp:
//	    protocols:
//	      grpc: {endpoint: "${env:POD_IP}:4317", middlewares: [{id: rootspan_gateway}]}
//
// On the agents:
//
//	extensions:
//	  rootspan_gateway: {lease: rootspan-leader}
//	exporters:
//	  otlp_grpc/gateway:
//	    endpoint: dns:///rootspan.rootspan.svc:4317 # a headless Service
//	    balancer_name: round_robin
//	    middlewares: [{id: rootspan_gateway}]
//
// A gateway makes a certificate each time it starts, and the leader writes its hash on the Lease. An agent sends
// nothing to any other peer.
//
// An agent sends its ServiceAccount token, and the gateway asks the API server whose that is, which needs
// Kubernetes 1.28. The answer holds for 5 minutes, or for an hour while the API server is down.
//
// The extension replaces the `tls` settings of the receiver and the exporter that name it.
package gatewayextension
