package topology

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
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
			edges = append(edges, Edge{Basis: Observed, To: g.serviceNamed(a, f.Root.Namespace)})
		}
	}
	return edges
}

// at leads to what has an address.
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
			return store.IsWorkload(f.Root) && (strings.HasPrefix(name, f.Root.Name) || strings.HasPrefix(f.Root.Name, name))
		})
	})
}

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

func (g *Graph) serviceNamed(a address.Address, from string) *store.Entry {
	return g.ServiceAt(signature.Target{Host: a.Host, IP: a.Host}, from)
}

// configuredAddresses returns what may be a host in the variables, command and ConfigMaps of a container, or in the spec of a custom object.
func (g *Graph) configuredAddresses(f *finding.Finding) (found []address.Address) {
	if f.Subject != nil && !f.Subject.BuiltIn() {
		return address.In(f.Subject.Get("spec").Raw)
	}
	for _, c := range containers(f) {
		found = append(found, address.In(strings.Join(c.Settings(), " "))...)
	}
	for _, source := range ofKind(Reads, g.read(f)) {
		for _, text := range source.To.Get("addresses").Array() {
			host, port, _ := strings.Cut(text.Str, ":")
			found = append(found, address.Address{Host: host, Port: port, Sure: true})
		}
	}
	return found
}

// configured leads to the Services that something is set up to call. One that its last log lines name too is observed.
func (g *Graph) configured(f *finding.Finding) (edges []Edge) {
	seen := map[*store.Entry]bool{}
	addresses := g.configuredAddresses(f)
	slices.SortStableFunc(addresses, func(a, b address.Address) int { return finding.FalseFirst(!a.Sure, !b.Sure) })
	for _, a := range addresses {
		service := g.serviceNamed(a, f.Root.Namespace)
		if service == nil || seen[service] || len(edges) == maxEdges {
			continue
		}
		seen[service] = true
		switch onPort := f.Target.Port != "" && offers(service, f.Target.Port); {
		case f.Target.Known() && !f.Target.Local() && (f.Target.Host != "" || !onPort):
			// The call went elsewhere. An address with no name may be that of a pod which is gone.
		case onPort || logread.Names(g.lastLines(f), a.Host) || logread.Names(f.Message, service.Name):
			edges = append(edges, Edge{Basis: Observed, To: service})
		case a.Sure || offers(service, a.Port):
			edges = append(edges, Edge{Basis: Declared, To: service})
		default:
			edges = append(edges, Edge{Basis: Guessed, To: service})
		}
	}
	return append(edges, g.sharingSecrets(f)...)
}

func offers(service *store.Entry, port string) bool {
	return slices.ContainsFunc(service.Get("[spec.ports.#.port,spec.ports.#.targetPort]|@flatten").Array(), func(own gjson.Result) bool { return own.String() == port })
}

func (g *Graph) lastLines(f *finding.Finding) string {
	const few = 2
	if f.Pod() == nil {
		return ""
	}
	log := cmp.Or(g.LogOf(f.Pod(), f.Container, f.Class == diagnosis.CrashLoop), g.LogOf(f.Pod(), f.Container, false))
	if log == nil {
		return ""
	}
	lines := strings.Split(strings.TrimSpace(log.Text[max(0, len(log.Text)-1024):]), "\n")
	return strings.Join(lines[max(0, len(lines)-few):], "\n")
}

// sharingSecrets leads to the servers that read one of a client's Secrets. An address in a Secret is never seen, but a password is shared.
func (g *Graph) sharingSecrets(f *finding.Finding) (edges []Edge) {
	if f.Pod() == nil || f.Target.Known() {
		return nil
	}
	type key struct{ secretsIn string }
	readers := memo(g, key{f.Root.Namespace}, func() map[diagnosis.Ref][]*finding.Finding {
		index := map[diagnosis.Ref][]*finding.Finding{}
		for _, server := range g.byNamespace[f.Root.Namespace] {
			if spec := podSpec(server); spec != nil && slices.ContainsFunc(spec.Volumes, func(v observation.Volume) bool { return v.Claim("") != "" }) {
				for _, ref := range configurationOf(&finding.Finding{Root: server.Root, Pods: server.Pods, Subject: server.Subject}) {
					index[ref] = append(index[ref], server)
				}
			}
		}
		return index
	})
	for _, ref := range configurationOf(f) {
		if ref.Kind == "Secret" {
			edges = append(edges, toSubjects(Guessed, readers[ref], nil)...)
		}
	}
	return edges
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

var (
	apiGroup = regexp.MustCompile(`[a-z0-9-]+(?:\.[a-z0-9-]+){2,}`)
	// metricGroups has the API that serves each type of an autoscaler's metrics.
	metricGroups = map[string]string{
		"Resource": "metrics.k8s.io", "ContainerResource": "metrics.k8s.io", "Pods": "custom.metrics.k8s.io", "Object": "custom.metrics.k8s.io", "External": "external.metrics.k8s.io",
	}
)

// aggregatedAPIs leads to the APIServices that an error names, or that serve an autoscaler's metrics.
func (g *Graph) aggregatedAPIs(f *finding.Finding) (edges []Edge) {
	groups, basis := apiGroup.FindAllString(f.Message, maxEdges), Observed
	if f.Root.Kind == "HorizontalPodAutoscaler" && f.Subject != nil && !strings.Contains(f.Message, "metrics.k8s.io") {
		groups, basis = nil, Declared
		for _, metric := range f.Subject.Get("spec.metrics.#.type").Array() {
			groups = append(groups, metricGroups[metric.Str])
		}
		if groups == nil {
			groups = []string{metricGroups["Resource"]}
		}
	} else if f.Rule == "aggregated-api-down" && f.Captured("group") == "" {
		return toSubjects(Declared, g.byKind["APIService"], nil)
	}
	for _, group := range groups {
		edges = append(edges, g.serversOfAPI(group, basis)...)
	}
	return edges
}

func (g *Graph) serversOfAPI(group string, basis Basis) []Edge {
	byGroup := memo(g, UsesAPI, func() map[string][]*store.Entry {
		index := map[string][]*store.Entry{}
		for _, api := range g.InOrder("APIService", "") {
			_, group, _ := strings.Cut(api.Name, ".")
			index[group] = append(index[group], api)
		}
		return index
	})
	// A message may put a resource before the group.
	_, parent, _ := strings.Cut(group, ".")
	for _, name := range []string{group, parent} {
		if apis := byGroup[name]; apis != nil {
			return edgesTo(basis, apis...)
		}
		if slices.Contains(slices.Collect(maps.Values(metricGroups)), name) {
			return g.providers(Request{Name: name})
		}
	}
	return nil
}
