package engine_test

import (
	"maps"
	"slices"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/test/truth"
)

// interact reports whether two truths cannot both hold in one cluster. The rules go by the inputs and the truths, never by the engine.
func interact(a, b incidentCase) bool {
	return slices.ContainsFunc([]func(a, b incidentCase) bool{isAboutWhatBothHave, takesAwayDNS, takesAwayNodes, writesTheStatus},
		func(rule func(a, b incidentCase) bool) bool { return rule(a, b) || rule(b, a) })
}

// lastStates returns the objects of a case as they are at its end.
func lastStates(c incidentCase) []*observation.Object {
	states := map[string]*observation.Object{}
	for _, o := range c.observations {
		if o.State != nil {
			states[o.State.String()] = o.State
		} else if o.Gone != nil {
			delete(states, o.Gone.String())
		}
	}
	return slices.Collect(maps.Values(states))
}

// isAboutWhatBothHave is true where a is about something of which a cluster has only one, and b has it too.
func isAboutWhatBothHave(a, b incidentCase) bool {
	var inB []string
	for _, s := range lastStates(b) {
		// Of two objects with one fixed name the merger keeps that which a truth is about.
		if isAbout(b, s.Ref) || !fixedNames[s.Name] && !fixedKinds[s.Kind] {
			inB = append(inB, singletons(s)...)
		}
	}
	return slices.ContainsFunc(lastStates(a), func(s *observation.Object) bool {
		return slices.ContainsFunc(singletons(s), func(name string) bool { return slices.Contains(inB, name) }) && isAbout(a, s.Ref)
	})
}

// singletons names what renaming an object does not make a second of: a fixed name, a program on every node, a webhook.
func singletons(s *observation.Object) (names []string) {
	if fixedNames[s.Name] || fixedKinds[s.Kind] {
		return []string{s.String()}
	}
	if s.Kind == "DaemonSet" && s.Template != nil {
		for _, container := range s.Template.Spec.Containers {
			names = append(names, container.Repository())
		}
	}
	for _, name := range s.Get("webhooks.#.name").Array() {
		names = append(names, name.Str)
	}
	return names
}

// takesAwayDNS is true where a's fault would produce b's failed lookups, or b shows the same DNS in another state.
func takesAwayDNS(a, b incidentCase) bool {
	servesDNS := func(s *observation.Object) bool {
		return s.Pod != nil && (s.Labels.Get("k8s-app") == "kube-dns" || s.Labels.Get("k8s-app") == "coredns")
	}
	down := slices.ContainsFunc(lastStates(a), func(s *observation.Object) bool { return servesDNS(s) && !s.Condition("Ready").True() })
	return down && slices.ContainsFunc(lastStates(b), servesDNS) ||
		(down || failsBy(a, diagnosis.DNSTimeout)) && failsBy(b, diagnosis.DNSTimeout, diagnosis.DNSNotFound)
}

func failsBy(c incidentCase, causes ...diagnosis.Cause) bool {
	return slices.ContainsFunc(c.Diagnoses, func(f truth.Fault) bool { return slices.Contains(causes, diagnosis.Cause(f.Cause[0]).Base()) })
}

// takesAwayNodes is true where a has a node that is down, and b has a pod that waits for one.
func takesAwayNodes(a, b incidentCase) bool {
	return slices.ContainsFunc(lastStates(a), func(s *observation.Object) bool { return s.Kind == "Node" && !s.Condition("Ready").True() }) &&
		slices.ContainsFunc(lastStates(b), func(s *observation.Object) bool { return s.Pod != nil && s.Pod.Node == "" })
}

// writesTheStatus is true where a custom kind gets a status in a and none in b. Beside a's objects, b's would truly be neglected.
func writesTheStatus(a, b incidentCase) bool {
	reporting := func(c incidentCase) map[string]bool {
		kinds := map[string]bool{}
		for _, s := range lastStates(c) {
			if !s.BuiltIn() {
				kinds[s.Kind] = kinds[s.Kind] || s.Get("status").Exists()
			}
		}
		return kinds
	}
	inA := reporting(a)
	for kind, reports := range reporting(b) {
		if !reports && inA[kind] {
			return true
		}
	}
	return false
}
