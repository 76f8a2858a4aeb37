package topology

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/address"
)

// called leads to where a failed call went, and to the Services that its error names.
func (g *Graph) called(f *finding.Finding) []Edge {
	if f.Root.Kind == "APIService" && f.Subject != nil {
		service := f.Subject.Get("spec.service")
		host := service.Get("name").Str + "." + service.Get("namespace").Str + ".svc"
		return g.at(signature.Target{Host: host}, "", Declared)
	}
	service := g.ServiceAt(f.Target, f.Root.Namespace)
	if service != nil && lacksPort(service, f.Target) && logread.Names(f.Message, f.Target.Port) {
		return nil
	}
	edges := g.at(f.Target, f.Root.Namespace, Observed)
	if edges == nil {
		edges = edgesTo(Observed, g.routedTo(f, f.Target)...)
	}
	if f.Target.Known() && !f.Target.Local() {
		return edges
	}
	for _, a := range address.In(f.Message) {
		if target := (signature.Target{Host: a.Host, IP: a.Host}); a.Sure {
			services := append(g.routedTo(f, target), g.ServiceAt(target, f.Root.Namespace))
			edges = append(edges, edgesTo(Observed, services...)...)
		}
	}
	return edges
}

// callees leads to where spans show slow or failed calls to go.
func (g *Graph) callees(f *finding.Finding) (edges []Edge) {
	for _, ref := range f.Callees {
		edges = append(edges, Edge{Basis: Observed, To: g.Find(ref)})
	}
	return edges
}

// Behind returns the findings at the end of an edge. A Traced edge also leads to an OnlySymptom finding from spans, so
// that a chain of calls can be followed.
func (g *Graph) Behind(edge Edge) []*finding.Finding {
	if caller := g.traced[edge.To]; caller != nil && edge.Kind == Traced {
		return append(slices.Clip(g.On(edge.To)), caller)
	}
	return g.On(edge.To)
}

// lacksPort is true of a call to a port that the Service does not have, which fails however well its pods are. A
// headless Service does not count, as it forwards nothing. Nor does a pod's port, which a proxy may show.
func lacksPort(service *store.Entry, target signature.Target) bool {
	ip := service.Get("spec.clusterIP").Str
	forwards := ip != "" && ip != "None" && service.Get("spec.ports.#").Int() > 0
	isNamed := func(port gjson.Result) bool { return port.Type == gjson.String }
	return target.Port != "" && forwards && !offers(service, target.Port) &&
		!slices.ContainsFunc(service.Get("spec.ports.#.targetPort").Array(), isNamed)
}

// at leads to the Service or workload that has an address.
func (g *Graph) at(target signature.Target, from string, basis Basis) []Edge {
	if service := g.ServiceAt(target, from); service != nil || !target.Known() {
		return edgesTo(basis, service)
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
			namedAlike := strings.HasPrefix(name, f.Root.Name) || strings.HasPrefix(f.Root.Name, name)
			return store.IsWorkload(f.Root) && namedAlike
		})
	})
}

// IsOutside reports whether a call clearly left the cluster: it went to a public address, or to a full name that leads
// to no Service.
func (g *Graph) IsOutside(target signature.Target, from string) bool {
	if g.ServiceAt(target, from) != nil || strings.Contains(target.Host, ".svc") {
		return false
	}
	if g.routes()[target.Host] != nil || g.routes()[target.IP] != nil {
		return false
	}
	if namespace, _ := wiring.IntoExcluded(g.Store, target, from); namespace != "" {
		return false
	}
	return wiring.IsPublic(target.IP) || strings.Count(target.Host, ".") >= 2
}

func (g *Graph) failingPodAt(ip string) *store.Entry {
	if ip == "" {
		return nil
	}
	return memo(g, "pods by address", func() map[string]*store.Entry {
		count := 0
		for _, f := range g.findings {
			count += len(f.Pods)
		}
		pods := make(map[string]*store.Entry, count)
		for _, f := range g.findings {
			for _, pod := range f.Pods {
				if address := pod.IP(); address != "" && !pod.PodSpec().HostNetwork {
					pods[address] = pod
				}
			}
		}
		return pods
	})[ip]
}

// backends leads from a Service to the workloads and pods that it selects, or to the Service that it is another name
// for.
func (g *Graph) backends(service *store.Entry) []Edge {
	if alias := service.Get("spec.externalName").Str; alias != "" {
		target := signature.Target{Host: strings.TrimSuffix(alias, ".")}
		return ofKind(Calls, edgesTo(Declared, g.ServiceAt(target, service.Namespace)))
	}
	selector := store.SelectorOf(service.Get("spec.selector"))
	if selector == nil {
		return nil
	}
	selected := slices.DeleteFunc(g.WorkloadsMatching(service.Namespace, selector), (*store.Entry).IsBatch)
	for pod := range g.Selected(service.Namespace, selector) {
		subject := pod.Subject()
		if len(selected) < maxEdges && !subject.IsBatch() && !slices.Contains(selected, subject) {
			selected = append(selected, subject)
		}
	}
	if len(selected) == 0 { // its operator has not made the pods yet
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
