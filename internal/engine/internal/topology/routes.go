package topology

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// route is a Service behind a host name or an address that leads into the cluster from outside.
type route struct {
	service *store.Entry
	// entrance marks the Service that takes the connection. Any other is a backend, for the URLs under path.
	entrance bool
	path     string
}

const publicAddresses = `[status.loadBalancer.ingress.#.ip,status.loadBalancer.ingress.#.hostname,` +
	`spec.externalIPs]|@flatten`

func (g *Graph) routes() map[string][]route {
	kinds := []string{"Service", "Ingress", "HTTPRoute", "Route"}
	return store.Derive(g.Store, "routes by host", "", kinds, func() map[string][]route {
		routes := map[string][]route{}
		add := func(hosts gjson.Result, r route) {
			for _, host := range hosts.Array() {
				known := routes[host.Str]
				if r.service != nil && host.Str != "" && len(known) < maxEdges && !slices.Contains(known, r) {
					routes[host.Str] = append(known, r)
				}
			}
		}
		for _, service := range g.LoadBalancers() {
			add(service.Get(publicAddresses), route{service: service, entrance: true})
		}
		for _, e := range slices.Concat(g.InOrder("Ingress", ""), g.InOrder("HTTPRoute", ""), g.InOrder("Route", "")) {
			for _, rule := range append(e.Get("spec.rules").Array(), e.Get("spec")) {
				// The ingress controller is behind the Service that has the same address.
				entrances := routes[e.Get(publicAddresses+"|0").Str]
				for _, r := range slices.Concat(entrances, g.backendsOf(rule, e.Namespace)) {
					add(rule.Get("host"), r)
					add(e.Get("spec.hostnames"), r)
				}
			}
		}
		return routes
	})
}

func (g *Graph) backendsOf(rule gjson.Result, namespace string) (routes []route) {
	for _, b := range rule.Get(`[http.paths,backendRefs,to]|@flatten`).Array() {
		routes = append(routes, route{
			service: g.Get("Service", namespace, cmp.Or(b.Get("backend.service.name").Str, b.Get("name").Str)),
			path:    cmp.Or(b.Get("path").Str, rule.Get("matches.0.path.value").Str, rule.Get("path").Str),
		})
	}
	return routes
}

// routedTo returns the Services that a call from outside can have failed on. One that got no connection never reached a
// backend.
func (g *Graph) routedTo(f *finding.Finding, target signature.Target) []*store.Entry {
	if f.Is(diagnosis.DNSNotFound, diagnosis.DNSTimeout) {
		return nil
	}
	routes := slices.Concat(g.routes()[target.Host], g.routes()[target.IP])
	_, called, hasPath := strings.Cut(f.Message, "//"+target.Name()+"/")
	longest := 0
	for _, r := range routes {
		if strings.HasPrefix("/"+called, r.path) {
			longest = max(longest, len(r.path))
		}
	}
	return servicesOf(slices.DeleteFunc(routes, func(r route) bool {
		takesOtherPath := hasPath && (len(r.path) != longest || !strings.HasPrefix("/"+called, r.path))
		return !r.entrance && (f.WasNotReached() || takesOtherPath)
	}))
}

func servicesOf(routes []route) (services []*store.Entry) {
	for _, r := range routes {
		services = append(services, r.service)
	}
	return services
}
