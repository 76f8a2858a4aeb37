package topology

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	// maxEdges is how many edges of one kind are followed from one object, where there are more.
	maxEdges = 16
	// podsNamed is how many of a workload's pods are looked for in messages.
	podsNamed = 5
)

type findingsBy = map[string][]*finding.Finding

// Graph is a cluster and its findings at one moment.
type Graph struct {
	*store.Store
	rules *rules.Set
	// findings has those on an object, the strongest first. The indexes keep that order.
	findings []*finding.Finding
	on       map[*store.Entry][]*finding.Finding
	// below has the findings on what an object owns, at any depth.
	below               map[*store.Entry][]*finding.Finding
	byKind, byNamespace findingsBy
	memos               map[any]any
	// traced has the OnlySymptom findings that come from spans.
	traced map[*store.Entry]*finding.Finding
	names  index[findingsBy]
	marks  index[*markIndex]
}

// New indexes findings that are in the order of finding.Compare.
func New(s *store.Store, known *rules.Set, findings []*finding.Finding) *Graph {
	g := &Graph{
		Store: s, rules: known, memos: map[any]any{},
		on: make(map[*store.Entry][]*finding.Finding, len(findings)), below: map[*store.Entry][]*finding.Finding{},
		byKind: findingsBy{}, byNamespace: findingsBy{}, traced: map[*store.Entry]*finding.Finding{},
	}
	g.names = index[findingsBy]{value: findingsBy{}, add: addNames}
	g.marks = index[*markIndex]{value: newMarkIndex(), add: g.addMarks}
	for _, f := range findings {
		if f.OnlySymptom && f.Traced {
			g.traced[f.Subject] = f
		}
		if f.Subject == nil || f.OnlySymptom {
			continue
		}
		g.on[f.Subject] = append(g.on[f.Subject], f)
		if f.Advisory {
			continue
		}
		g.findings = append(g.findings, f)
		for _, owner := range s.Owners(f.Subject) {
			g.below[owner] = append(g.below[owner], f)
		}
		kind := store.KindKey(f.Root)
		g.byKind[kind] = append(g.byKind[kind], f)
		g.byNamespace[f.Root.Namespace] = append(g.byNamespace[f.Root.Namespace], f)
	}
	return g
}

// aliases returns the objects by which others may speak of a finding: its subject, some of its pods and their owners.
func aliases(f *finding.Finding) []diagnosis.Ref {
	return appendAliases(make([]diagnosis.Ref, 0, 1+2*podsNamed), f)
}

// appendAliases is a separate function so that aliases is inlined, which keeps the list on the stack.
func appendAliases(refs []diagnosis.Ref, f *finding.Finding) []diagnosis.Ref {
	refs = append(refs, f.Root)
	for _, pod := range f.Pods[:min(len(f.Pods), podsNamed)] {
		for _, e := range []*store.Entry{pod, pod.Parent()} {
			if e != nil && !slices.Contains(refs, e.Ref()) {
				refs = append(refs, e.Ref())
			}
		}
	}
	return refs
}

// On returns the findings on the subject of an object.
func (g *Graph) On(e *store.Entry) []*finding.Finding { return g.on[e.Subject()] }

// memo keeps what many findings ask for, so that a storm does not cost the square of its size. The caller must not
// change it.
func memo[V any](g *Graph, key any, compute func() V) V {
	value, kept := g.memos[key].(V)
	if !kept {
		value = compute()
		g.memos[key] = value
	}
	return value
}

// toSubjects returns edges to the subjects of those findings that pass a test, or with nil of all.
// Of a long list it keeps the strongest, and any that began earlier than those, since a symptom may be older than they
// are.
func toSubjects(basis Basis, findings []*finding.Finding, fits func(*finding.Finding) bool) (edges []Edge) {
	var earliest time.Time
	for _, f := range findings {
		if len(edges) >= maxEdges && !f.Since.Before(earliest) || fits != nil && !fits(f) {
			continue
		}
		if len(edges) == 0 || f.Since.Before(earliest) {
			earliest = f.Since
		}
		if edge := (Edge{Basis: basis, To: f.Subject}); !slices.Contains(edges, edge) {
			edges = append(edges, edge)
		}
	}
	return edges
}

// withOwners returns an object and its owners.
func (g *Graph) withOwners(e *store.Entry) []*store.Entry { return append(g.Owners(e), e) }

// podSpec returns the spec of the pod that a finding explains, or else of its subject's pods, or nil.
func podSpec(f *finding.Finding) *observation.PodSpec {
	if pod := f.Pod(); pod != nil {
		return pod.PodSpec()
	}
	if f.Subject != nil {
		if template := f.Subject.PodTemplate(); template != nil {
			return template.Spec
		}
	}
	return nil
}

// containers returns the container that a finding is about, or else all of its pod's.
func containers(f *finding.Finding) []observation.Container {
	switch spec := podSpec(f); {
	case spec == nil:
		return nil
	case f.Container != "":
		return []observation.Container{spec.Container(f.Container)}
	default:
		return spec.Containers
	}
}

func isService(e *store.Entry) bool { return e.Is("Service") }

func addNames(byName findingsBy, f *finding.Finding) {
	for _, ref := range aliases(f) {
		byName[ref.Name] = append(byName[ref.Name], f)
	}
}

// withName returns the findings that go by a name: all those of some namespaces, and a few of the rest.
func (g *Graph) withName(name string, namespaces ...string) []*finding.Finding {
	all := g.names.of(g)[name]
	if len(all) <= maxEdges {
		return all
	}
	type key struct{ namesakes string }
	byNamespace := memo(g, key{name}, func() map[string][]*finding.Finding {
		index := map[string][]*finding.Finding{}
		for _, f := range all {
			index[f.Root.Namespace] = append(index[f.Root.Namespace], f)
		}
		return index
	})
	var found []*finding.Finding
	for _, namespace := range append(namespaces, "") {
		found = append(found, byNamespace[namespace]...)
	}
	return append(found, all[:maxEdges]...)
}
