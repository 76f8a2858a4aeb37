package topology

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/address"
)

// called leads to where a failed call went, and to the Services that its error names.
func (g *Graph) called(f *finding.Finding) []Edge {
	if f.Root.Kind == "APIService" && f.Subject != nil {
		service := f.Subject.Get("spec.service")
		return g.at(signature.Target{Host: service.Get("name").Str + "." + service.Get("namespace").Str + ".svc"}, "", Declared)
	}
	edges := g.at(f.Target, f.Root.Namespace, Observed)
	if f.Target.Known() && !f.Target.Local() {
		return edges
	}
	for _, a := range address.In(f.Message) {
		if a.Sure {
			edges = append(edges, edgesTo(Observed, g.servicesAt(a, f.Root.Namespace)...)...)
		}
	}
	return edges
}

// at leads to what has an address.
func (g *Graph) at(target signature.Target, from string, basis Basis) []Edge {
	if service := g.ServiceAt(target, from); service != nil || !target.Known() {
		return edgesTo(basis, service)
	}
	if services := slices.Concat(g.routes()[target.Host], g.routes()[target.IP]); len(services) > 0 {
		return edgesTo(basis, services...)
	}
	if pod := g.failingPodAt(target.IP); pod != nil {
		return edgesTo(basis, pod.Subject())
	}
	// With no Service in sight, a host that is named like a workload still leads somewhere.
	name, rest, qualified := strings.Cut(target.Host, ".")
	if qualified {
		from, _, _ = strings.Cut(rest, ".")
	}
	if name == "" || g.Listed("Service", from) {
		return nil
	}
	type key struct{ host, namespace string }
	return memo(g, key{name, from}, func() []Edge {
		return toSubjects(Guessed, g.byNamespace[from], func(f *finding.Finding) bool {
			return store.IsWorkload(f.Root) && (strings.HasPrefix(name, f.Root.Name) || strings.HasPrefix(f.Root.Name, name))
		})
	})
}

const publicAddresses = `[status.loadBalancer.ingress.#.ip,status.loadBalancer.ingress.#.hostname,spec.externalIPs]|@flatten`

// routes has the Services behind each host name or address that leads into the cluster from outside.
func (g *Graph) routes() map[string][]*store.Entry {
	return memo(g, "routes", func() map[string][]*store.Entry {
		routes := map[string][]*store.Entry{}
		add := func(hosts gjson.Result, service *store.Entry) {
			for _, host := range hosts.Array() {
				if known := routes[host.Str]; service != nil && host.Str != "" && len(known) < maxEdges && !slices.Contains(known, service) {
					routes[host.Str] = append(known, service)
				}
			}
		}
		for _, service := range g.InOrder("Service", "") {
			add(service.Get(publicAddresses), service)
		}
		for _, route := range slices.Concat(g.InOrder("Ingress", ""), g.InOrder("HTTPRoute", ""), g.InOrder("Route", "")) {
			for _, rule := range append(route.Get("spec.rules").Array(), route.Get("spec")) {
				for _, name := range rule.Get(`[http.paths.#.backend.service.name,backendRefs.#.name,to.name]|@flatten`).Array() {
					service := g.Get("Service", route.Namespace, name.Str)
					add(rule.Get("host"), service)
					add(route.Get("spec.hostnames"), service)
				}
				// The ingress controller is behind the Service that has the same address.
				for _, entrance := range routes[route.Get(publicAddresses+"|0").Str] {
					add(rule.Get("host"), entrance)
				}
			}
		}
		return routes
	})
}

// IsOutside reports whether a call clearly left the cluster: it went to a public address, or to a full name that leads to no Service.
func (g *Graph) IsOutside(target signature.Target, from string) bool {
	if g.ServiceAt(target, from) != nil || strings.Contains(target.Host, ".svc") || g.routes()[target.Host] != nil || g.routes()[target.IP] != nil {
		return false
	}
	ip, err := netip.ParseAddr(target.IP)
	return err == nil && ip.IsGlobalUnicast() && !ip.IsPrivate() && !sharedSpace.Contains(ip) || strings.Count(target.Host, ".") >= 2
}

// sharedSpace is not private by name, but clusters use it as if it were.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

func (g *Graph) failingPodAt(ip string) *store.Entry {
	return memo(g, "pods by address", func() map[string]*store.Entry {
		pods := map[string]*store.Entry{}
		for _, f := range g.findings {
			for _, pod := range f.Pods {
				if pod.Pod.IP != "" && !pod.Pod.Spec.HostNetwork {
					pods[pod.Pod.IP] = pod
				}
			}
		}
		return pods
	})[ip]
}

// backends leads from a Service to the workloads and pods that it selects, or to the Service that it is another name for.
func (g *Graph) backends(service *store.Entry) []Edge {
	if alias := service.Get("spec.externalName").Str; alias != "" {
		return ofKind(Calls, edgesTo(Declared, g.ServiceAt(signature.Target{Host: strings.TrimSuffix(alias, ".")}, service.Namespace)))
	}
	selector := store.SelectorOf(service.Get("spec.selector"))
	if selector == nil {
		return nil
	}
	selected := slices.DeleteFunc(g.WorkloadsMatching(service.Namespace, selector), (*store.Entry).IsBatch)
	for pod := range g.Selected(service.Namespace, selector) {
		if subject := pod.Subject(); len(selected) < maxEdges && !subject.IsBatch() && !slices.Contains(selected, subject) {
			selected = append(selected, subject)
		}
	}
	if len(selected) == 0 { // its operator has not come as far as to make the pods
		return ofKind(OwnedBy, edgesTo(Declared, g.Owners(service)...))
	}
	return ofKind(Selects, edgesTo(Declared, selected...))
}

// ServesFromOthers reports whether a Service has a ready pod that is not of that subject.
func (g *Graph) ServesFromOthers(service, subject *store.Entry) bool {
	return memo(g, [2]*store.Entry{service, subject}, func() bool {
		for pod := range g.Selected(service.Namespace, store.SelectorOf(service.Get("spec.selector"))) {
			if pod.Subject() != subject && store.IsReady(pod) && len(g.On(pod)) == 0 {
				return true
			}
		}
		return false
	})
}

// FailsItsCallers reports whether some error shows a failed call to a Service.
func (g *Graph) FailsItsCallers(service *store.Entry) bool {
	return memo(g, "called Services", func() map[*store.Entry]bool {
		called := map[*store.Entry]bool{}
		for _, f := range g.findings {
			if f.IsCall() {
				called[g.ServiceAt(f.Target, f.Root.Namespace)] = true
			}
		}
		return called
	})[service]
}
