package callee

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// aim gives a target to an error that names none, where only one of the caller's addresses can be meant.
func (c *call) aim() {
	f := c.f
	if f.Target.Known() || f.ByWords && f.IsGuess() || c.isTheServer() {
		return
	}
	tests := []func(wiring.Call) bool{c.isNamed, c.cannotWork, c.isOfItsProgram}
	if f.FailsWork {
		tests = append(tests, func(wiring.Call) bool { return true })
	}
	for _, fits := range tests {
		ruledOut := func(own wiring.Call) bool { return own.Container != f.Container || !fits(own) }
		meant := slices.DeleteFunc(slices.Clone(c.settings), ruledOut)
		if meant = slices.CompactFunc(meant, func(a, b wiring.Call) bool { return a.Host == b.Host }); len(meant) == 1 {
			f.Target, f.Facts["endpoint"] = meant[0].Target(), meant[0].Target().String()
			f.Explain("The error names no address. Going by its %s, the call is to %s", meant[0].Place(), meant[0])
			return
		}
	}
	// The address may be in a Secret. If the namespace has only one such server, the call went there.
	if f.FailsWork && f.IsTurnedAway() {
		if servers := c.serversOfItsProgram(); len(servers) == 1 {
			f.Target = signature.Target{Host: servers[0].Name()}
			f.Explain("The error names no address. Service %s is the only one here on that server's port",
				servers[0].Name())
		}
	}
}

// serversOfItsProgram returns the Services of the namespace that have the usual port of the server
// program named by the error. It returns one for each workload.
func (c *call) serversOfItsProgram() (servers []*store.Entry) {
	var workloads []*store.Entry
	for _, service := range c.InOrder("Service", c.Subject.Namespace) {
		isUsualPort := func(port wiring.Port) bool { return c.isOfServerOn(port.Number) }
		if !slices.ContainsFunc(wiring.Ports(service), isUsualPort) {
			continue
		}
		if workload := append(wiring.Workloads(c.Store, service), service)[0]; !slices.Contains(workloads, workload) {
			servers, workloads = append(servers, service), append(workloads, workload)
		}
	}
	return servers
}

func (c *call) isOfServerOn(port string) bool {
	return signature.IsOfServerOn(port, c.f.Message+" "+c.f.Around)
}

// isTheServer is true of a server that logs its own refusals.
func (c *call) isTheServer() bool {
	pod := c.caller()
	if pod == nil || !c.f.IsTurnedAway() || c.f.Target.Known() {
		return false
	}
	isUsualPort := func(port observation.Port) bool { return c.isOfServerOn(strconv.Itoa(int(port.Number))) }
	return slices.ContainsFunc(pod.PodSpec().Container(c.f.Container).Ports, isUsualPort)
}

func (c *call) isNamed(own wiring.Call) bool {
	name, _, _ := strings.Cut(own.Host, ".")
	return c.f.FailsWork && logread.Names(c.f.Message+" "+c.f.Around, name)
}

// cannotWork reports whether a call to the address is bound to give the finding's error.
func (c *call) cannotWork(own wiring.Call) bool {
	service, absent := wiring.ServiceOf(c.Store, own, c.Subject.Namespace)
	switch {
	case c.f.Is(diagnosis.DNSNotFound):
		return absent && wiring.Near(c.Store, c.Subject, own, c.settings).Plain
	case service == nil || !c.f.WasNotReached() || c.f.Is(diagnosis.DNSTimeout):
		return false
	case own.Port != "" && wiring.Forwards(service) && !wiring.HasPort(service, own.Port):
		return true
	}
	backends := wiring.Backends(c.Store, service)
	if len(backends) == 0 {
		return c.f.FailsWork
	}
	port, has := wiring.PortOf(service, cmp.Or(own.Port, onlyPort(service)))
	_, misfits := wiring.Forward(c.Store, service, port, backends[0])
	return has && misfits && wiring.Declared(backends[0].PodSpec()) != ""
}

func onlyPort(service *store.Entry) string {
	if ports := wiring.Ports(service); len(ports) == 1 {
		return ports[0].Number
	}
	return ""
}

// isOfItsProgram reports whether the address has the usual port of the server program that refused the call.
func (c *call) isOfItsProgram(own wiring.Call) bool {
	if !c.f.IsTurnedAway() || !c.f.FailsWork {
		return false
	}
	port := own.Port
	if service, _ := wiring.ServiceOf(c.Store, own, c.Subject.Namespace); service != nil {
		port = cmp.Or(port, onlyPort(service))
	}
	return c.isOfServerOn(port)
}
