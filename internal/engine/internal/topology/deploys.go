package topology

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// IsDeployer reports whether objects of that kind deploy others from a repository or a chart.
func IsDeployer(known *rules.Set, ref diagnosis.Ref) bool {
	return known.KindHasRole(ref, rules.Deployer)
}

// Deployers returns the objects that deploy another.
func Deployers(s *store.Store, known *rules.Set, e *store.Entry) (found []*store.Entry) {
	for _, kind := range s.CustomKinds() {
		if all := s.InOrder(kind, ""); len(all) > 0 && !all[0].BuiltIn() && IsDeployer(known, all[0].Ref()) {
			unrelated := func(source *store.Entry) bool { return !IsDeployedBy(known, e, source) }
			found = append(found, slices.DeleteFunc(slices.Clone(all), unrelated)...)
		}
	}
	return found
}

// IsDeployedBy reports whether an object has a label or annotation of a custom object, or is in its inventory.
func IsDeployedBy(known *rules.Set, e, source *store.Entry) bool {
	if source == e || source.BuiltIn() {
		return false
	}
	marked := false
	eachMark(e, func(key, name string) {
		if name != source.Name() || strings.HasSuffix(key, "namespace") {
			return
		}
		domain, _, _ := strings.Cut(key, "/")
		home := cmp.Or(e.Labels().Get(strings.TrimSuffix(key, "name")+"namespace"), e.Labels().Get(domain+"/namespace"))
		if byGroup, byKind := marksFor(key, source); byGroup {
			marked = marked || cmp.Or(home, source.Namespace) == source.Namespace
		} else if byKind {
			marked = marked || cmp.Or(home, e.Namespace) == source.Namespace
		}
	})
	if marked || !IsDeployer(known, source.Ref()) {
		return marked
	}
	if namespace, release := Destination(source); e.Namespace == namespace && Release(e) == release {
		return true
	}
	return strings.Contains(string(source.Body()), `"`+e.Name()+`"`) &&
		slices.ContainsFunc(inventory(source), func(r reference) bool { return r.fits("", e.Ref()) })
}

// marksFor reports whether a key is one that an object's controller would label with: under its own API group,
// or with the kind that it was made for.
func marksFor(key string, source *store.Entry) (byGroup, byKind bool) {
	domain, label, _ := strings.Cut(key, "/")
	return strings.HasSuffix(domain, source.Group()), strings.HasSuffix(label, strings.ToLower(source.Kind)+"-name")
}

func eachMark(e *store.Entry, visit func(key, name string)) {
	for _, pairs := range []observation.Pairs{e.Labels(), e.Annotations()} {
		for key, value := range pairs.All {
			name, _, _ := strings.Cut(value, ":")
			visit(key, name)
		}
	}
}

// Release is the installation that an object belongs to, if its labels or annotations say.
func Release(e *store.Entry) string {
	marked := ""
	for key, name := range e.Annotations().All {
		if strings.HasSuffix(key, "/release-name") {
			marked = max(marked, name)
		}
	}
	return cmp.Or(marked, e.Labels().Get("app.kubernetes.io/instance"), e.Labels().Get("release"))
}

// Destination returns where a deployer installs, and under which name.
func Destination(source *store.Entry) (namespace, release string) {
	namespace = cmp.Or(
		source.Get("spec.targetNamespace").Str, source.Get("spec.destination.namespace").Str, source.Namespace)
	return namespace, cmp.Or(source.Get("spec.releaseName").Str, source.Name())
}

func inventory(source *store.Entry) []reference {
	return slices.DeleteFunc(references(source.Get("status"), "", nil), func(r reference) bool { return r.Kind == "" })
}

func (g *Graph) deployed(f *finding.Finding) []Edge {
	source := f.Subject
	if source == nil || source.BuiltIn() {
		return nil
	}
	marks := g.marks.of(g)
	var marked []*finding.Finding
	for _, key := range marks.keys[source.Name()] {
		if byGroup, byKind := marksFor(key, source); byGroup || byKind {
			marked = append(marked, marks.byMark[[2]string{key, source.Name()}]...)
		}
	}
	if IsDeployer(g.rules, source.Ref()) {
		namespace, release := Destination(source)
		marked = append(marked, marks.byRelease[[2]string{namespace, release}]...)
		for _, r := range inventory(source) {
			marked = append(marked, marks.named(r)...)
		}
	}
	slices.SortFunc(marked, finding.Compare)
	isDeployed := func(e *store.Entry) bool { return IsDeployedBy(g.rules, e, source) }
	return toSubjects(Declared, slices.Compact(marked), func(other *finding.Finding) bool {
		return slices.ContainsFunc(g.withOwners(other.Subject), isDeployed)
	})
}

func (g *Graph) failingDeployers() []*finding.Finding {
	return memo(g, DeployedBy, func() []*finding.Finding {
		return slices.DeleteFunc(slices.Clone(g.findings), func(f *finding.Finding) bool {
			return f.Root.BuiltIn() || !IsDeployer(g.rules, f.Root)
		})
	})
}

// deployers leads only to deployers that loop, since any other fault of theirs leaves the deployed objects alone.
func (g *Graph) deployers(f *finding.Finding) []Edge {
	looping := memo(g, "looping deployers", func() []*finding.Finding {
		noLoop := func(source *finding.Finding) bool { return !source.IsLoop() }
		return slices.DeleteFunc(slices.Clone(g.failingDeployers()), noLoop)
	})
	return toSubjects(Declared, looping, func(source *finding.Finding) bool {
		return f.Subject != nil && IsDeployedBy(g.rules, f.Subject, source.Subject)
	})
}

// listers leads to the failing deployers that have an object in their inventory, whether it exists or not.
func (g *Graph) listers(ref diagnosis.Ref) []Edge {
	return toSubjects(Declared, g.failingDeployers(), func(source *finding.Finding) bool {
		return strings.Contains(string(source.Subject.Body()), `"`+ref.Name+`"`) &&
			g.Get(ref.Kind, ref.Namespace, ref.Name) == nil &&
			slices.ContainsFunc(inventory(source.Subject), func(r reference) bool { return r.fits("", ref) })
	})
}

// installed leads from an installer to its release, or else to its namespace, or else to any fault.
func (g *Graph) installed(f *finding.Finding) []Edge {
	for _, fits := range []func(*finding.Finding) bool{
		func(other *finding.Finding) bool {
			return f.Release != "" &&
				(Release(other.Subject) == f.Release || strings.HasPrefix(other.Root.Name, f.Release))
		},
		func(other *finding.Finding) bool { return f.Scope != "" && other.Root.Namespace == f.Scope },
		func(other *finding.Finding) bool {
			namesNothing := f.Scope == "" && f.Release == ""
			return namesNothing && !other.InGracePeriod && g.Get(f.Root.Kind, f.Root.Namespace, f.Root.Name) == nil
		},
	} {
		isFittingFault := func(other *finding.Finding) bool { return other.Severity != diagnosis.Info && fits(other) }
		if edges := toSubjects(Declared, g.findings, isFittingFault); edges != nil {
			return edges
		}
	}
	return nil
}
