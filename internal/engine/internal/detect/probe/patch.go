package probe

import (
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

var handlers = map[string]string{"http": "httpGet", "https": "httpGet", "tcp": "tcpSocket", "grpc": "grpc"}

// mend returns the command that mends a flaw in each of a container's probes that has it.
// It returns nil where there is no template to patch.
func mend(workload *store.Entry, c observation.Container, failing *observation.Probe, flaw Flaw) []string {
	container := map[string]any{}
	probes := map[string]*observation.Probe{
		"startupProbe": c.Startup, "readinessProbe": c.Readiness, "livenessProbe": c.Liveness,
	}
	for field, p := range probes {
		switch {
		case p == nil || p.Port != failing.Port || handlers[p.Protocol] == "":
		case flaw.Port != "":
			container[field] = phrase.Nest(handlers[p.Protocol]+".port", phrase.PortValue(flaw.Port))
		case p.Protocol == failing.Protocol:
			container[field] = phrase.Nest("httpGet.scheme", flaw.Scheme)
		}
	}
	return patch.Container(workload, c, container)
}
