// Package service reports Services and routes that lead nowhere though their pods are
// well, and Services and Ingresses that never get an address.
//
// An empty Service is often meant: its workload is at zero, or it stands by.
// So it is reported only where ready pods nearly match its selector, or where
// an Ingress or a webhook sends traffic to it.
package service

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	patience        = 2 * time.Minute
	addressPatience = 5 * time.Minute
)

var forSpec = detect.Patience{Paging: patience, Asked: detect.AtOnce}

// Detector reports Services and Ingresses that cannot serve.
var Detector = &detect.Detector{ID: "service", Run: run}

func run(p *detect.Pass) {
	switch {
	case !p.Subject.Deleting().IsZero():
	case p.Is("Ingress"):
		ingress(p)
	case isGatewayRoute(p.Subject):
		if verdict, _ := p.Health(); verdict.State != health.Failed { // its status would say more
			gatewayRoute(p)
		}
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
		forwarding(p, sample, serving)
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
	// A table row shows no labels. The only one that it gets is its revision's, which is taken from its name.
	if near != nil && near.Partial() && len(near.Labels().Map()) <= 1 && near.Labels().Get(unmet[0].Key) == "" {
		return
	}
	user := usedBy(p)
	if near == nil && (user == nil || !p.Listed("Pod", s.Namespace)) {
		return
	}
	since, wait := s.Created(), forSpec
	f := finding.New(diagnosis.Stuck, "has no endpoints", since)
	f.Because(diagnosis.NoEndpoints, finding.Stated, "its selector %s matches no pod", selector)
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), time.Time{}, "selector %s; no endpoints", selector)
	if near != nil {
		f.Since = detect.Later(since, near.Created())
		has := "has no label " + unmet[0].Key
		if value, present := near.Labels().Lookup(unmet[0].Key); present {
			has = fmt.Sprintf("has %s=%s", unmet[0].Key, value)
		}
		f.Why += "; " + near.Subject().Name() + " " + has
		f.Explain("Pod %s is ready and looks meant for it, but %s where the selector asks for %s",
			near.Name(), has, unmet)
		f.AddEvidence(diagnosis.FromStatus, near.Ref(), time.Time{}, "ready; %s", has)
		fitSelector(f, s, unmet[0].Key, near)
	} else {
		f.Doubt(finding.PartlySeen)
		wait.Asked = detect.Briefly // its workload may be the next object to be applied
	}
	if user != nil {
		f.Severity = diagnosis.Critical
		f.Explain("%s sends traffic to it", phrase.Object(user.Ref()))
	}
	f.InGracePeriod = p.Waits(f.Since, wait)
	p.Report(f)
}

func fitSelector(f *finding.Finding, service *store.Entry, key string, pod *store.Entry) {
	selector, template := service.Get("spec.selector").Map(), pod.Subject().Template()
	change := func(value any) []string {
		return phrase.Patch(service.Ref(), phrase.Nest("spec.selector", map[string]any{key: value}))
	}
	switch label, present := pod.Labels().Lookup(key); {
	case present:
		f.AddFix(fmt.Sprintf("Change %s in the selector from %s to %s", key, selector[key].Str, label), change(label))
	case len(selector) > 1:
		f.AddFix("Remove "+key+" from the selector", change(nil))
	case template == nil || template.Labels.Empty():
		f.AddFix("Make the selector fit the pods' labels", phrase.KubectlOn(service.Ref(), "edit"))
	default:
		// A label with the wanted value is the one that was renamed.
		// Others, such as a version, may not outlast the next release.
		meant := template.Labels.Map()
		if maps.DeleteFunc(meant, func(_, value string) bool { return value != selector[key].Str }); len(meant) == 0 {
			meant = template.Labels.Map()
		}
		f.AddFix(fmt.Sprintf("Change the selector from %s=%s to %s", key, selector[key].Str, labels.Set(meant)),
			phrase.PatchAt(service.Ref(), "/spec/selector", meant))
	}
}
