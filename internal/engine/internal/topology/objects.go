package topology

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// This file has the edges that Kubernetes' own fields and conventions declare between objects.

func (g *Graph) itself(f *finding.Finding) []Edge { return edgesTo(Declared, f.Subject) }

func (g *Graph) owned(f *finding.Finding) []Edge {
	return toSubjects(Declared, g.below[f.Subject], nil)
}

func (g *Graph) owners(f *finding.Finding) []Edge {
	if f.Subject == nil {
		return nil
	}
	owners := g.Owners(f.Subject)
	if f.Subject.GenerateName() != "" {
		owners = append(owners, g.Find(f.Subject.Series()))
	}
	return edgesTo(Declared, owners...)
}

func (g *Graph) lookUp(ref diagnosis.Ref) *store.Entry {
	return cmp.Or(g.Find(ref), g.Get(ref.Kind, ref.Namespace, ref.Name))
}

func (g *Graph) needed(f *finding.Finding) (edges []Edge) {
	for _, ref := range append(slices.Clip(f.Needs), f.Missing) {
		e := g.lookUp(ref)
		edges = append(edges, Edge{Basis: Declared, To: e})
		if e == nil || !e.Known || f.Installer {
			continue
		}
		// An object that was never given a status may have no finding, so the edges go on to its controllers.
		if !e.Get("status").Exists() && len(e.Conditions()) == 0 && len(g.On(e)) == 0 {
			edges = append(edges, g.controllersOf(e)...)
		}
	}
	return edges
}

// reference is an object that a field names. Its kind may be unknown.
type reference struct {
	diagnosis.Ref
	field string
}

// references finds the fields that refer to another object by convention: sourceRef, parentRefs, dependsOn, or a kind
// beside a name.
func references(node gjson.Result, field string, found []reference) []reference {
	refers := strings.HasSuffix(field, "Ref") || strings.HasSuffix(field, "Refs") || field == "dependsOn"
	if name := node.Get("name").Str; name != "" && (refers || node.Get("kind").Exists()) {
		ref := diagnosis.Ref{Kind: node.Get("kind").Str, Namespace: node.Get("namespace").Str, Name: name}
		return append(found, reference{ref, field})
	}
	if node.Type == gjson.String && (refers || strings.HasSuffix(field, "Name") || field == "cluster") {
		return append(found, reference{diagnosis.Ref{Name: node.Str}, field})
	}
	if node.IsObject() || node.IsArray() {
		node.ForEach(func(key, value gjson.Result) bool {
			// This makes "cluster: {name: db}" read as "clusterName: db".
			if key.Str == "name" && value.Type == gjson.String {
				key.Str = field + "Name"
			}
			found = references(value, cmp.Or(key.Str, field), found)
			return true
		})
	}
	return found
}

// fits reports whether a reference from a namespace can mean an object. One with no kind goes by its field.
func (r reference) fits(from string, to diagnosis.Ref) bool {
	ofKind := r.Kind == to.Kind || r.Kind == "" && !to.BuiltIn() && strings.Contains(r.field, "Ref") ||
		r.Kind == "" && (r.field == "dependsOn" && !to.BuiltIn() || r.hintsAt(to.Kind))
	inNamespace := to.Namespace == "" || from == "" && r.Namespace == "" || to.Namespace == cmp.Or(r.Namespace, from)
	return ofKind && to.Name == r.Name && inNamespace
}

// hintsAt reports whether its field is named after a kind, as clusterName and issuerRef are.
func (r reference) hintsAt(kind string) bool {
	field := strings.ToLower(referenceSuffix.ReplaceAllString(r.field, ""))
	return len(field) > 2 && strings.Contains(strings.ToLower(kind), field)
}

var referenceSuffix = regex.New(`(?:Name|Refs?)$`)

// vendor is the domain of an API group, whose kinds may refer to one another without saying which is meant.
func vendor(ref diagnosis.Ref) string {
	labels := strings.Split(ref.Group(), ".")
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}

const scaleTarget = "scaleTargetRef"

func (g *Graph) referred(f *finding.Finding) (edges []Edge) {
	s := f.Subject
	if s == nil {
		return nil
	}
	var refs []reference
	if !s.BuiltIn() {
		refs = references(s.Get(`{spec,"nodeRef":status.nodeRef}`), "", nil)
	}
	for _, named := range g.rules.For(s.Ref()).Referents(s.Object()) {
		if !named.Creates {
			refs = append(refs, reference{named.Ref, named.Path})
		}
	}
	for _, r := range refs {
		if strings.HasSuffix(r.field, scaleTarget) {
			continue
		}
		namespace := cmp.Or(r.Namespace, s.Namespace)
		to := toSubjects(Declared, g.withName(r.Name, namespace), func(other *finding.Finding) bool {
			return r.fits(s.Namespace, other.Root) &&
				(r.Kind != "" || r.hintsAt(other.Root.Kind) || vendor(other.Root) == vendor(s.Ref()))
		})
		if len(to) == 0 {
			to = edgesTo(Declared, g.Get(cmp.Or(r.Kind, kindInField[r.field]), namespace, r.Name))
		}
		edges = append(edges, to...)
	}
	return edges
}

// kindInField is for the references that mean a Service without saying so.
var kindInField = map[string]string{"backendRefs": "Service", "serviceRef": "Service", "serviceName": "Service"}

func (g *Graph) scaled(f *finding.Finding) []Edge {
	if f.Subject == nil {
		return nil
	}
	target := f.Subject.Get("spec." + scaleTarget)
	kind := cmp.Or(target.Get("kind").Str, "Deployment")
	return edgesTo(Declared, g.Get(kind, f.Root.Namespace, target.Get("name").Str))
}

// contents leads from a namespace or a definition that is being deleted to the objects in it. From any other object it
// leads to the namespaces that its status lists as related.
func (g *Graph) contents(f *finding.Finding) (edges []Edge) {
	terminating := func(other *finding.Finding) bool { return other.Stage == finding.Terminating }
	switch {
	case f.Subject == nil:
		return nil
	case f.Root.Is("Namespace"):
		return toSubjects(Declared, g.byNamespace[f.Root.Name], terminating)
	case f.Root.Kind == "CustomResourceDefinition":
		return toSubjects(Declared, g.byKind[f.Subject.Get("spec.names.kind").Str], terminating)
	}
	hasPods := func(other *finding.Finding) bool { return len(other.Pods) > 0 }
	for _, namespace := range f.Subject.Get(`status.relatedObjects.#(resource=="namespaces")#.name`).Array() {
		edges = append(edges, toSubjects(Declared, g.byNamespace[namespace.Str], hasPods)...)
	}
	return edges
}

func (g *Graph) read(f *finding.Finding) []Edge {
	var sources []*store.Entry
	for _, ref := range configurationOf(f) {
		sources = append(sources, g.Get(ref.Kind, ref.Namespace, ref.Name))
	}
	return edgesTo(Declared, sources...)
}

// configurationOf returns the ConfigMaps and Secrets that the container of a finding reads, or else any container of
// its pods.
func configurationOf(f *finding.Finding) (refs []diagnosis.Ref) {
	add := func(kind, name string) {
		ref := diagnosis.Ref{Kind: kind, Namespace: f.Root.Namespace, Name: name}
		if (kind == "ConfigMap" || kind == "Secret") && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	spec := podSpec(f)
	if spec == nil {
		return nil
	}
	for _, c := range containers(f) {
		for env := range c.Env.All {
			add(env.From.Kind, env.From.Name)
		}
	}
	for _, v := range spec.Volumes {
		add(v.Kind, v.Source)
	}
	return refs
}
