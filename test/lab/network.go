package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"time"
)

// run.sh gives these addresses to the lab's bridge. Node N has 10.77.0.1N, and its pods 10.244.N.0/24.
const (
	hostAddress     = "10.77.0.1"
	registryAddress = "10.77.0.2"
	privateAddress  = "10.77.0.3"
	closedAddress   = "10.77.0.4"
	// goneAddress is on the bridge, and nobody has it.
	goneAddress = "10.77.0.99"
	// silentAddress lies behind the host, which forwards nothing.
	silentAddress = "10.77.1.1"
)

// trafficZone lets the host find the chart's Service for application telemetry, as a pod would.
const trafficZone = `rootspan-traffic.rootspan.svc {
 bind %s
 rewrite name exact rootspan-traffic.rootspan.svc rootspan-traffic.rootspan.svc.cluster.local
 forward . 10.96.0.10
}
`

// startDNS serves the names outside the cluster. The nodes and the cluster's own DNS ask it.
func (l *lab) startDNS(ctx context.Context) error {
	config := fmt.Sprintf(". {\n bind %s\n template ANY ANY {\n  rcode NXDOMAIN\n }\n}\n", hostAddress)
	for zone, address := range map[string]string{
		"backends.lab": hostAddress,
		"registry.lab": registryAddress, "untrusted.lab": registryAddress, "private.lab": privateAddress,
		"closed.lab": closedAddress, "gone.lab": goneAddress, "silent.lab": silentAddress,
	} {
		config += fmt.Sprintf("%s {\n bind %s\n template IN A {\n"+
			"  answer \"{{ .Name }} 60 IN A %s\"\n }\n template ANY ANY\n}\n", zone, hostAddress, address)
	}
	config += fmt.Sprintf(trafficZone, hostAddress)
	ready := func() error {
		_, err := net.DefaultResolver.LookupHost(ctx, "registry.lab.")
		return err
	}
	return l.serve(ctx, "dns", config, ready, filepath.Join(l.tools, "../lab-node/bin/coredns"), "-conf", "CONFIG")
}

// listen serves HTTP to the nodes for as long as the lab runs.
func listen(ctx context.Context, port string, handler http.Handler) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(hostAddress, port))
	if err != nil {
		return err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // returns only with the process
	return nil
}
