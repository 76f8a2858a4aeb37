package service

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// What a Service needs to know of its namespace is indexed once for all of them.

var (
	workloadKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job"}
	routeKinds    = []string{"Ingress", "HTTPRoute", "GRPCRoute", "Route"}
	// podKinds are the kinds that decide which workload a pod belongs to, and whether a Service selects it.
	podKinds = []string{"Pod", "Service", "ReplicaSet", "Job"}
)

// maxTypos is how far a label's value may be from the one that a selector means.
const maxTypos = 2

// wouldMatch reports whether a selector picks the pods that some workload makes.
func wouldMatch(p *detect.Pass, selector store.Selector) bool {
	build := func() *store.ByLabel[*store.Entry] {
		var index store.ByLabel[*store.Entry]
		for _, kind := range workloadKinds {
			for _, w := range p.InOrder(kind, p.Subject.Namespace) {
				if w.Template() != nil {
					index.Add(w, w.Template().Labels)
				}
			}
		}
		return &index
	}
	templates := store.Derive(p.Store, "workloads by label", p.Subject.Namespace, workloadKinds, build)
	matches := func(w *store.Entry) bool { return selector.Matches(w.Template().Labels) }
	return slices.ContainsFunc(templates.Candidates(selector), matches)
}

func usedBy(p *detect.Pass) *store.Entry {
	return store.Derive(p.Store, "routes by backend", p.Subject.Namespace, routeKinds, func() map[string]*store.Entry {
		users := map[string]*store.Entry{}
		for _, kind := range slices.Backward(routeKinds) {
			for _, user := range slices.Backward(p.InOrder(kind, p.Subject.Namespace)) {
				for _, b := range backendsOf(user) {
					if b.Namespace == user.Namespace {
						users[b.Name] = user
					}
				}
			}
		}
		return users
	})[p.Subject.Name()]
}

// anyHasAddress reports whether some object of a kind has been given one.
func anyHasAddress(p *detect.Pass, kind string) bool {
	anyHas := func() bool { return slices.ContainsFunc(p.InOrder(kind, ""), hasAddress) }
	return store.Derive(p.Store, "an address for "+kind, "", []string{kind}, anyHas)
}

// readyPods holds the ready pods of a namespace. The spare ones are behind no Service that has an address.
type readyPods struct {
	spare                       []*store.Entry
	spareByLabel                store.ByLabel[*store.Entry]
	byWorkload, spareByWorkload *phrase.Index[*store.Entry]
}

func readyPodsOf(p *detect.Pass) *readyPods {
	namespace := p.Subject.Namespace
	return store.Derive(p.Store, "ready pods", namespace, podKinds, func() *readyPods {
		served := map[*store.Entry]bool{}
		for _, service := range p.InOrder("Service", namespace) {
			selector := store.SelectorOf(service.Get("spec.selector"))
			if selector != nil && service.Get("spec.clusterIP").Str != "None" {
				for pod := range p.Selected(namespace, selector) {
					served[pod] = true
				}
			}
		}
		notReady := func(pod *store.Entry) bool { return !pod.IsPod() || !store.IsReady(pod) }
		ready := slices.DeleteFunc(p.All("Pod", namespace), notReady)
		isServed := func(pod *store.Entry) bool { return served[pod] }
		pods := &readyPods{spare: slices.DeleteFunc(slices.Clone(ready), isServed)}
		for _, pod := range pods.spare {
			pods.spareByLabel.Add(pod, pod.Labels())
		}
		workload := func(pod *store.Entry) string { return pod.Subject().Name() }
		pods.byWorkload, pods.spareByWorkload = phrase.NewIndex(ready, workload), phrase.NewIndex(pods.spare, workload)
		return pods
	})
}

// spareWithKey holds the spare pods by the value of one label, and those that lack it.
type spareWithKey struct {
	byValue *phrase.Index[*store.Entry]
	lacking store.ByLabel[*store.Entry]
}

func spareByKey(p *detect.Pass, key string) *spareWithKey {
	return store.Derive(p.Store, "spare pods by "+key, p.Subject.Namespace, podKinds, func() *spareWithKey {
		spare := readyPodsOf(p).spare
		value := func(pod *store.Entry) string { return strings.ToLower(pod.Labels().Get(key)) }
		pods := &spareWithKey{byValue: phrase.NewIndex(spare, value)}
		for _, pod := range spare {
			if pod.Labels().Get(key) == "" {
				pods.lacking.Add(pod, pod.Labels())
			}
		}
		return pods
	})
}

// nearestPod finds the first ready pod that misses the selector by one label and looks meant for the
// Service: its workload has the Service's name, or it is spare and a name or the label is alike.
func nearestPod(p *detect.Pass, selector store.Selector) (nearest *store.Entry, unmet store.Selector) {
	pods, name := readyPodsOf(p), p.Subject.Name()
	for i, r := range selector {
		if len(r.Values) != 1 {
			continue
		}
		wanted, rest := strings.ToLower(r.Values[0]), slices.Delete(slices.Clone(selector), i, i+1)
		candidates := [][]*store.Entry{pods.byWorkload.Named(name)}
		if len(pods.spareByLabel.Candidates(rest)) > 0 {
			spare := spareByKey(p, r.Key)
			candidates = append(candidates, pods.spareByWorkload.Containing(name), pods.spareByWorkload.PartsOf(name),
				spare.byValue.Near(wanted, maxTypos), spare.byValue.Containing(wanted), spare.byValue.PartsOf(wanted))
			if len(rest) > 0 {
				candidates = append(candidates, spare.lacking.Candidates(rest))
			}
		}
		missed := selector[i : i+1]
		for _, inOrder := range candidates {
			missesOnlyThis := func(pod *store.Entry) bool {
				return rest.Matches(pod.Labels()) && !missed.Matches(pod.Labels())
			}
			first := slices.IndexFunc(inOrder, missesOnlyThis)
			if first >= 0 && (nearest == nil || store.Compare(inOrder[first], nearest) < 0) {
				nearest, unmet = inOrder[first], missed
			}
		}
	}
	return nearest, unmet
}
