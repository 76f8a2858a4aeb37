package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

var forRoute = detect.Patience{Paging: patience, Asked: detect.Briefly}

// backend is a Service that an Ingress or a route sends traffic to.
type backend struct {
	diagnosis.Ref
	port string
}

func backendsOf(route *store.Entry) (backends []backend) {
	const paths = `[spec.rules.#.http.paths.#.backend,spec.defaultBackend,spec.backend,` + // of an Ingress
		`spec.rules.#.backendRefs,spec.to]` + // of a route
		`|@flatten:{"deep":true}`
	for _, b := range route.Get(paths).Array() {
		name := cmp.Or(b.Get("service.name").Str, b.Get("serviceName").Str, b.Get("name").Str)
		port := cmp.Or(b.Get("service.port.name").Str, b.Get("service.port.number").String(),
			b.Get("servicePort").String(), b.Get("port").String())
		ofServiceKind := cmp.Or(b.Get("kind").Str, "Service") == "Service" && b.Get("group").Str == ""
		// The port "use-annotation" marks an action, such as a redirect, which an annotation defines.
		isService := ofServiceKind && name != "" && port != "use-annotation"
		if isService && b.Get("weight").Raw != "0" {
			namespace := cmp.Or(b.Get("namespace").Str, route.Namespace)
			backends = append(backends, backend{diagnosis.Ref{Kind: "Service", Namespace: namespace, Name: name}, port})
		}
	}
	return backends
}

// badBackend reports a route to a Service that does not exist, or to a port that the Service lacks.
func badBackend(p *detect.Pass) bool {
	s := p.Subject
	for _, b := range backendsOf(s) {
		f := finding.New(diagnosis.Stuck, "leads nowhere", s.Created())
		switch service := p.Get("Service", b.Namespace, b.Name); {
		case service == nil && (p.Listed("Service", b.Namespace) || notFoundByKubectl(s, b.Name)):
			call := wiring.Call{Call: address.Call{Host: b.Name + "." + b.Namespace + ".svc"}}
			meant := wiring.Near(p.Store, s, call, nil)
			f.Because(diagnosis.MissingReference, finding.Stated,
				"Service %s does not exist%s", b.Name, meant.Hint(b.Ref))
			f.AddEvidence(diagnosis.FromStatus, s.Ref(), time.Time{}, "a rule's backend is Service %s", b.Name)
			f.Missing = b.Ref
			isNeighbour := meant.Plain && meant.Kind == "Service" && meant.Namespace == b.Namespace
			if isNeighbour && !lacksPort(meant.Entry, b.port, false) {
				f.AddFix("Change the backend from "+b.Name+" to "+meant.Name(),
					setInBackend(s, b, "name", meant.Name()))
			}
		case service != nil && lacksPort(service, b.port, s.BuiltIn()):
			offered := wiring.Offered(service)
			f.Since = detect.Later(s.Created(), service.Created())
			f.Because("no_endpoints.port", finding.Stated,
				"Service %s has no port %s; it offers %s", service.Name(), b.port, offered)
			f.AddEvidence(diagnosis.FromStatus, service.Ref(), time.Time{}, "ports %s", service.Get("spec.ports").Raw)
			if ports := wiring.Ports(service); len(ports) == 1 {
				f.AddFix("Change the backend's port from "+b.port+" to "+offered,
					setInBackend(s, b, "port", phrase.PortValue(offered)))
			} else {
				f.AddFix("Name one of the Service's ports in the backend", phrase.KubectlOn(s.Ref(), "edit"))
			}
		default:
			continue
		}
		f.InGracePeriod = p.Waits(f.Since, forRoute)
		p.Report(f)
		return true
	}
	return false
}

// setInBackend returns the command that sets the name or the port of a backend.
// Where the backend appears more than once, the command opens the route for editing.
func setInBackend(route *store.Entry, b backend, field string, value any) []string {
	var pointers []string
	for i, rule := range route.Get("spec.rules").Array() {
		for j, path := range rule.Get("http.paths").Array() {
			if path.Get("backend.service.name").Str == b.Name {
				pointers = append(pointers, fmt.Sprintf("/spec/rules/%d/http/paths/%d/backend/service/%s", i, j, field))
			}
		}
		for j, ref := range rule.Get("backendRefs").Array() {
			if ref.Get("name").Str == b.Name {
				pointers = append(pointers, fmt.Sprintf("/spec/rules/%d/backendRefs/%d/%s", i, j, field))
			}
		}
	}
	if len(pointers) != 1 {
		return phrase.KubectlOn(route.Ref(), "edit")
	}
	if field == "port" && route.Is("Ingress") {
		value = map[string]any{"number": value}
	}
	return phrase.PatchAt(route.Ref(), pointers[0], value)
}

// notFoundByKubectl reports whether an Ingress's description says that a Service is absent.
// kubectl says the same of endpoints, which proves less and does not count.
func notFoundByKubectl(ingress *store.Entry, service string) bool {
	return strings.Contains(ingress.Get("status.backendErrors.#.message").Raw, `services \"`+service+`\" not found`)
}

// lacksPort reports whether a Service lacks a port. An Ingress may name the pods' port too, as some controllers allow.
func lacksPort(service *store.Entry, wanted string, ofIngress bool) bool {
	ports := wiring.Ports(service)
	isAlias := service.Get("spec.type").Str == "ExternalName"
	if wanted == "" || len(ports) == 0 || !wiring.ShowsTargets(service) || isAlias {
		return false
	}
	return !slices.ContainsFunc(ports, func(port wiring.Port) bool {
		return port.Number == wanted || port.Name == wanted || ofIngress && port.Target == wanted
	})
}

func isGatewayRoute(e *store.Entry) bool {
	return e.Known && e.Group() == "gateway.networking.k8s.io" && strings.HasSuffix(e.Kind, "Route")
}

// gatewayRoute checks what a route's status leaves out.
// No controller writes a status for a Gateway that is absent, and some check no ports.
func gatewayRoute(p *detect.Pass) {
	s := p.Subject
	parents := s.Get("spec.parentRefs").Array()
	// A Gateway that has accepted it exists.
	accepted := s.Get("status.parents.#").Int() > 0
	if len(parents) != 1 || accepted || cmp.Or(parents[0].Get("kind").Str, "Gateway") != "Gateway" {
		badBackend(p)
		return
	}
	namespace := cmp.Or(parents[0].Get("namespace").Str, s.Namespace)
	name := parents[0].Get("name").Str
	ref := diagnosis.Ref{APIVersion: s.APIVersion, Kind: "Gateway", Namespace: namespace, Name: name}
	if gateway := p.Find(ref); gateway != nil && gateway.Known || !p.Listed(ref.Kind, ref.Namespace) {
		badBackend(p)
		return
	}
	f := finding.New(diagnosis.Stuck, "is not attached", s.Created())
	f.Because(diagnosis.MissingReference, finding.Stated,
		"there is no Gateway %s in namespace %s", ref.Name, ref.Namespace)
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), time.Time{}, "its parent is Gateway %s/%s", ref.Namespace, ref.Name)
	f.Missing, f.InGracePeriod = ref, p.Waits(f.Since, forRoute)
	p.Report(f)
}
