// Package service reports Services that lead nowhere though their pods are
// well, and Services and Ingresses that never get an address.
//
// An empty Service is often meant: its workload is at zero, or it stands by.
// So it is reported only where ready pods nearly match its selector, or where
// an Ingress or a webhook sends traffic to it.
package service

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	patience        = 2 * time.Minute
	addressPatience = 5 * time.Minute
)

// Detector reports Services and Ingresses that cannot serve.
var Detector = &detect.Detector{ID: "service", Run: run}

func run(p *detect.Pass) {
	switch {
	case !p.Subject.Deleting.IsZero():
	case p.Is("Ingress"):
		ingress(p)
	case p.Is("Service"):
		if p.Subject.Get("spec.type").Str == "LoadBalancer" {
			loadBalancer(p)
		}
		endpoints(p)
	}
}

func endpoints(p *detect.Pass) {
	s := p.Subject
	selector := store.SelectorOf(s.Get("spec.selector"))
	if selector == nil || s.Get("spec.type").Str == "ExternalName" {
		return
	}
	if s.Get("spec.ports.#").Int() != 1 {
		if ready, _, _ := s.Endpoints(); ready > 0 {
			return
		}
	}
	if sample, serving := samplePods(p, selector); serving != nil {
		targetPort(p, sample, serving)
	} else if ready, unready, _ := s.Endpoints(); len(sample) == 0 && ready+unready == 0 && !meantEmpty(p, selector) {
		noPods(p, selector)
	}
}

// samplePods returns the first few of a Service's pods, and the first that is ready.
func samplePods(p *detect.Pass, selector store.Selector) (sample []*store.Entry, serving *store.Entry) {
	const enough = 8
	for pod := range p.Selected(p.Subject.Namespace, selector) {
		if serving == nil && store.IsReady(pod) {
			serving = pod
		}
		if len(sample) < enough {
			sample = append(sample, pod)
		} else if serving != nil {
			break
		}
	}
	return sample, serving
}

// meantEmpty is true where a workload would match if it had pods, or the selector picks a role that comes and goes.
func meantEmpty(p *detect.Pass, selector store.Selector) bool {
	return wouldMatch(p, selector) || slices.ContainsFunc(phrase.Words(selector.String()), func(word string) bool {
		return slices.Contains([]string{"role", "standby", "replica", "canary", "preview", "hash", "ordinal"}, word)
	}) || selector[len(selector)-1].Key == "statefulset.kubernetes.io/pod-name"
}

func noPods(p *detect.Pass, selector store.Selector) {
	s := p.Subject
	near, unmet := nearestPod(p, selector)
	user := usedBy(p)
	if near == nil && (user == nil || !p.Listed("Pod", s.Namespace)) {
		return
	}
	since := s.Created
	f := finding.New(diagnosis.Stuck, "has no endpoints", since)
	f.Because(diagnosis.NoEndpoints, finding.Stated, "its selector %s matches no pod", selector)
	f.AddEvidence(diagnosis.FromStatus, s.Ref, time.Time{}, "selector %s; no endpoints", selector)
	if near != nil {
		f.Since = detect.Later(since, near.Created)
		has := "has no label " + unmet[0].Key
		if value, present := near.Labels[unmet[0].Key]; present {
			has = fmt.Sprintf("has %s=%s", unmet[0].Key, value)
		}
		f.Explain("Pod %s is ready and looks meant for it, but %s where the selector asks for %s", near.Name, has, unmet)
		f.AddEvidence(diagnosis.FromStatus, near.Ref, time.Time{}, "ready; %s", has)
		f.AddFix("Make the selector fit the pods' labels", phrase.KubectlOn(s.Ref, "edit"))
	} else {
		f.Doubt(finding.PartlySeen)
	}
	if user != nil {
		f.Severity = diagnosis.Critical
		f.Explain("%s sends traffic to it", phrase.Object(user.Ref))
	}
	f.InGracePeriod = !p.Outlasted(f.Since, patience)
	p.Report(f)
}

// backend is a Service that an Ingress or a route sends traffic to. Only an Ingress's port is read.
type backend struct{ name, port string }

func backendsOf(route *store.Entry) (backends []backend) {
	const paths = `[spec.rules.#.http.paths.#.backend,spec.defaultBackend,spec.rules.#.backendRefs,spec.to]|@flatten:{"deep":true}`
	for _, b := range route.Get(paths).Array() {
		name := cmp.Or(b.Get("service.name").Str, b.Get("serviceName").Str, b.Get("name").Str)
		port := cmp.Or(b.Get("service.port.name").Str, b.Get("service.port.number").String(), b.Get("servicePort").String())
		// That port marks an action, such as a redirect, which an annotation defines.
		if name != "" && port != "use-annotation" {
			backends = append(backends, backend{name, port})
		}
	}
	return backends
}
