package probe

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// unnamed is true of a port's name that the container does not declare.
func unnamed(c observation.Container, port string) bool {
	return wiring.IsName(port) && !slices.ContainsFunc(c.Ports, func(p observation.Port) bool { return p.Name == port })
}

func portFlaw(pass *detect.Pass, pod *store.Entry, c observation.Container, port string) (Flaw, bool) {
	spec := pod.PodSpec()
	port = wiring.NumberOf(spec, port)
	var heard, declared []string
	for _, own := range c.Ports {
		declared = append(declared, fmt.Sprint(own.Number))
	}
	for _, listener := range wiring.Listeners(pass.Store, pod, c.Name) {
		if listener.Port == port && listener.IsLoopback() && !spec.HostNetwork {
			return certain("the program listens on "+listener.Host+" only, and the probe calls the pod's address",
				"Make the program listen on 0.0.0.0")
		}
		heard = append(heard, listener.Port)
	}
	// A program may open one port long before another.
	known := slices.Contains(declared, port) || wiring.IsSetUpWith(c, port)
	if slices.Contains(heard, port) || known && len(heard) == 0 {
		return Flaw{}, false
	}
	changed := isNew(pass, pod, c, func(old *observation.Probe) bool { return wiring.NumberOf(spec, old.Port) == port })
	switch {
	case len(heard) > 0 && !changed && c.Startup != nil && !pass.Outlasted(pod.Created(), Budget(c.Startup)):
	case len(heard) > 0:
		return Flaw{
			Text:    fmt.Sprintf("it calls port %s and the program listens on %s", port, heard[0]),
			Fix:     "Change the probe's port from " + port + " to " + heard[0],
			Certain: true, Definite: changed || !known, OfPort: true, Port: heard[0],
		}, true
	case len(declared) > 0 && !known:
		proven := changed || answersElsewhere(pass, pod, c, port)
		flaw := Flaw{
			Text:    fmt.Sprintf("it calls port %s and the container declares only %s", port, phrase.List(declared)),
			Fix:     "Set the probe's port to the one that the program listens on",
			Certain: true, Undeclared: !proven, Definite: proven, OfPort: true,
		}
		if proven && len(declared) == 1 {
			flaw.Fix, flaw.Port = "Change the probe's port from "+port+" to "+declared[0], declared[0]
		}
		return flaw, true
	}
	return Flaw{}, false
}

func probesOf(c observation.Container) []*observation.Probe {
	isUnset := func(p *observation.Probe) bool { return p == nil }
	return slices.DeleteFunc([]*observation.Probe{c.Startup, c.Readiness, c.Liveness}, isUnset)
}

// isNew reports whether another revision of the workload runs the same image, with fewer probes like this one.
func isNew(pass *detect.Pass, pod *store.Entry, c observation.Container, isLike func(*observation.Probe) bool) bool {
	others := pass.Subject.Revisions()
	specs := make([]*observation.PodSpec, 0, len(others))
	for _, revision := range others {
		specs = append(specs, revision.Template().Spec)
	}
	for sibling := range pass.Subject.Pods {
		if store.IsReady(sibling) && sibling.PodSpec() != pod.PodSpec() && !slices.Contains(specs, sibling.PodSpec()) {
			specs = append(specs, sibling.PodSpec())
		}
	}
	unlike := func(p *observation.Probe) bool { return !isLike(p) }
	own := len(slices.DeleteFunc(probesOf(c), unlike))
	return slices.ContainsFunc(specs, func(spec *observation.PodSpec) bool {
		old := spec.Container(c.Name)
		return old.Image == c.Image && len(slices.DeleteFunc(probesOf(old), unlike)) < own
	})
}

// answersElsewhere reports whether another of the container's probes has had its turn on another port, and passes.
func answersElsewhere(pass *detect.Pass, pod *store.Entry, c observation.Container, port string) bool {
	elsewhere := func(p *observation.Probe) bool {
		return p != nil && p.Port != "" && wiring.NumberOf(pod.PodSpec(), p.Port) != port
	}
	if store.IsReady(pod) {
		return elsewhere(c.Readiness)
	}
	isRunning := func(s observation.ContainerStatus) bool { return s.Name == c.Name && !s.Running.IsZero() }
	i := slices.IndexFunc(pod.Statuses(), isRunning)
	if i < 0 || !elsewhere(c.Liveness) || c.Startup != nil {
		return false
	}
	livenessFails := func(event *store.Event) bool {
		return strings.HasPrefix(event.Message, "Liveness") && event.Count > 1
	}
	return pass.Outlasted(pod.Statuses()[i].Running, time.Duration(c.Liveness.Delay+2*c.Liveness.Period)*time.Second) &&
		!slices.ContainsFunc(pod.Events(), livenessFails)
}
