package explain

import (
	"cmp"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/remedy"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// admitExcluded adds to NotSeen what the root depends on in excluded namespaces. Nothing else would report that, since
// an exclusion is not a gap.
func admitExcluded(root *finding.Finding, adviser remedy.Adviser) {
	w := adviser.Store
	if !w.ExcludesSome() {
		return
	}
	root.NotSeen = slices.Clip(root.NotSeen)
	named := namespacesNeeded(root, adviser)
	target := cmp.Or(root.Target, root.CalledAt)
	called, mayBeThere := wiring.IntoExcluded(w, target, cmp.Or(root.Scope, root.Root.Namespace))
	named = slices.DeleteFunc(append(named, called), func(namespace string) bool { return !w.Excludes(namespace) })
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(named))) {
		root.NotSeen = append(root.NotSeen,
			"namespace "+namespace+", which it depends on and which is excluded from watching")
		root.AddInspection("Look at namespace "+namespace+" by hand", phrase.Kubectl(namespace, "get", "pods,services"))
	}
	excluded := "the namespaces that are excluded from watching (" + phrase.List(w.Exclusions()) + ")"
	switch {
	case len(named) > 0:
	case mayBeThere:
		root.NotSeen = append(root.NotSeen, "whether "+target.Name()+" is a Service or a pod in "+excluded)
	case mayRestOnAnyNamespace(root):
		root.NotSeen = append(root.NotSeen, "the pods in "+excluded)
	}
}

// namespacesNeeded returns the namespaces of the objects that the root waits for or names.
func namespacesNeeded(root *finding.Finding, adviser remedy.Adviser) (namespaces []string) {
	for _, ref := range root.Needs {
		namespaces = append(namespaces, ref.Home())
	}
	s := root.Subject
	if s == nil || !s.Known {
		return namespaces
	}
	for _, named := range adviser.Rules.For(s.Ref()).Referents(s.Object()) {
		namespaces = append(namespaces, named.Home())
	}
	// These are the Service of an APIService, and the Gateways and backends of a route.
	const paths = `[spec.service.namespace,spec.parentRefs.#.namespace,spec.rules.#.backendRefs.#.namespace]`
	for _, namespace := range s.Get(paths + `|@flatten:{"deep":true}`).Array() {
		namespaces = append(namespaces, namespace.Str)
	}
	return namespaces
}

// mayRestOnAnyNamespace is true of a fault that other pods on a node take part in, or whose controller or server may
// run anywhere.
func mayRestOnAnyNamespace(root *finding.Finding) bool {
	return root.Root.Is("Node") || len(root.Awaits) > 0 || root.Is(
		diagnosis.InsufficientResources, "placement_constraints.host_port", diagnosis.DisruptionBudget,
		diagnosis.NoController, diagnosis.DNSTimeout, diagnosis.PodNetwork, diagnosis.VolumeAttach,
		diagnosis.APIUnavailable)
}
