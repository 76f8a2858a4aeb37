package probe

import (
	"cmp"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	// grpcUnreached reads like a timeout, since the prober dials until its time is up. A closed port gives it too.
	grpcUnreached = regex.New(`failed to connect service (?:at )?\\?"[^"]*:(\d+)`)
	grpcStatus    = regex.New(`service unhealthy \(responded with \\?"(\w+)`)
)

// grpcFlaw reads the failures of the kubelet's gRPC probe, and of grpc_health_probe, which has the same words.
func grpcFlaw(
	pass *detect.Pass, pod *store.Entry, c observation.Container, p *observation.Probe, message string,
) (Flaw, bool) {
	if found := grpcUnreached.FindStringSubmatch(message); found != nil {
		if flaw, found := portFlaw(pass, pod, c, found[1]); found {
			return flaw, true
		}
		return Flaw{
			Text: "it gets no gRPC connection on port " + found[1],
			Fix: "Check that the program listens on that port on all addresses, " +
				"and without TLS unless the probe uses it too",
		}, true
	}
	status := grpcStatus.FindStringSubmatch(message)
	switch {
	case strings.Contains(message, "does not implement the grpc health protocol"):
		return certain("the program does not serve the gRPC health protocol",
			"Register the health service in the program, or use a tcpSocket probe")
	case strings.Contains(message, "code = NotFound desc = unknown service"),
		status != nil && status[1] == "SERVICE_UNKNOWN":
		service := ""
		if p.Protocol == "grpc" {
			service = p.Path
		}
		return certain("the program reports no health for the gRPC service "+cmp.Or(service, "that it asks for"),
			"Set the probe's service to a name that the program registers")
	case status != nil:
		return Flaw{
			Text: "the program answers " + status[1],
			Fix:  "Find which of the program's own checks keeps it from SERVING",
		}, true
	}
	return Flaw{}, false
}
