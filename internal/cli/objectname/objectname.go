// Package objectname reads an object's name as people type it: deploy/api,
// certificates.cert-manager.io/web, or Deployment/shop/api as rootspan prints it.
package objectname

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Name is KIND/NAME or KIND/NAMESPACE/NAME.
type Name struct {
	// Resource is any name that kubectl takes for the kind, in lower case, and Group what followed it, if anything.
	Resource, Group string
	Namespace, Name string
}

var form = regex.New(`^([A-Za-z][A-Za-z0-9]*)(?:\.v\d\w*)?` + // the kind and its version
	`(?:\.([a-z0-9-]+(?:\.[a-z0-9-]+)*))?\.?` + // its group
	`/(?:([a-z0-9-]*)/)?([^/\s]+)$`) // the namespace and the name

// Parse reads a name. It does not know whether there is such a kind.
func Parse(text string) (Name, error) {
	parts := form.FindStringSubmatch(text)
	if parts == nil {
		return Name{}, fmt.Errorf("%q names no object; write KIND/NAME, such as deployment/api", text)
	}
	return Name{Resource: strings.ToLower(parts[1]), Group: parts[2], Namespace: parts[3], Name: parts[4]}, nil
}

func (n Name) String() string {
	return strings.TrimSuffix(n.Resource+"."+n.Group, ".") + "/" + strings.TrimPrefix(n.Namespace+"/"+n.Name, "/")
}

// WellKnown reports whether the kind is one of Kubernetes' own, or of a common operator.
func (n Name) WellKnown() bool {
	_, known := kinds.KnownKind(n.Resource)
	return known
}

// FitsKind reports whether the name is one for a kind, which has these other names. As in kubectl, a group may be
// cut short.
func (n Name) FitsKind(group, kind string, aliases ...string) bool {
	if n.Group != "" && !strings.HasPrefix(group+".", n.Group+".") {
		return false
	}
	lower := strings.ToLower(kind)
	return slices.Contains(aliases, n.Resource) || n.Resource == lower || n.Resource == phrase.Plural(lower)
}

// Fits reports whether the name may stand for an object, where no cluster is at hand to tell a custom kind's short
// names.
func (n Name) Fits(ref observation.Ref) bool {
	var aliases []string
	if known, ok := kinds.KnownKind(n.Resource); ok && known.Name == ref.Kind {
		aliases = []string{n.Resource}
	}
	inNamespace := n.Namespace == "" || ref.Namespace == "" || ref.Namespace == n.Namespace
	return ref.Name == n.Name && inNamespace && n.FitsKind(ref.Group(), ref.Kind, aliases...)
}

// Cluster is what has been seen of one.
type Cluster interface {
	Kinds() []string
	// Refs returns the objects of a kind, and Definitions the CustomResourceDefinitions.
	Refs(kind string) []observation.Ref
	Definitions() []*observation.Object
	Excludes(namespace string) bool
}

// Find returns the one object that the name stands for. Where the name has no
// namespace and several hold such an object, the preferred one wins.
func (n Name) Find(in Cluster, preferred string) (observation.Ref, error) {
	if in.Excludes(n.Namespace) {
		return observation.Ref{}, fmt.Errorf("%s was not read, since --exclude-namespaces leaves out %s", n,
			n.Namespace)
	}
	ofKind := n.ofKind(in)
	if len(ofKind) == 0 {
		return observation.Ref{}, fmt.Errorf("%s: no object of that kind was seen (the closest kind is %s)", n,
			cmp.Or(closestKind(n.Resource, in.Kinds()), "none"))
	}
	named := keep(ofKind, func(ref observation.Ref) bool { return ref.Name == n.Name })
	found := keep(named, func(ref observation.Ref) bool {
		return n.Namespace == "" || ref.Namespace == "" || ref.Namespace == n.Namespace
	})
	isPreferred := func(ref observation.Ref) bool { return ref.Namespace == preferred }
	for _, better := range []func(observation.Ref) bool{isPreferred, observation.Ref.BuiltIn} {
		if fewer := keep(found, better); len(fewer) > 0 {
			found = fewer
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return observation.Ref{}, fmt.Errorf("%s is ambiguous; write one of %s", n, spell(found))
	case len(named) > 0:
		return observation.Ref{}, fmt.Errorf("%s was not seen; there is %s", n, spell(named))
	}
	closest := slices.MinFunc(ofKind, func(a, b observation.Ref) int {
		return phrase.Distance(a.Name, n.Name) - phrase.Distance(b.Name, n.Name)
	})
	return observation.Ref{}, fmt.Errorf("%s was not seen; the closest is %s", n, spell([]observation.Ref{closest}))
}

func (n Name) ofKind(in Cluster) []observation.Ref {
	aliases := map[string][]string{}
	if known, ok := kinds.KnownKind(n.Resource); ok {
		aliases[known.Name] = []string{n.Resource}
	}
	for _, crd := range in.Definitions() {
		for _, alias := range crd.Get("spec.names.[plural,singular,shortNames]|@flatten").Array() {
			kind := crd.Get("spec.names.kind").Str
			aliases[kind] = append(aliases[kind], alias.Str)
		}
	}
	anyGroup := Name{Resource: n.Resource}
	var refs []observation.Ref
	for _, kind := range in.Kinds() {
		if anyGroup.FitsKind("", kind, aliases[kind]...) {
			fits := func(ref observation.Ref) bool { return n.FitsKind(ref.Group(), kind, aliases[kind]...) }
			refs = append(refs, keep(in.Refs(kind), fits)...)
		}
	}
	return refs
}

func closestKind(resource string, kinds []string) string {
	lower := make([]string, len(kinds))
	for i, kind := range kinds {
		lower[i] = strings.ToLower(kind)
	}
	return phrase.Closest(resource, lower)
}

func keep(refs []observation.Ref, fits func(observation.Ref) bool) []observation.Ref {
	return slices.DeleteFunc(slices.Clone(refs), func(ref observation.Ref) bool { return !fits(ref) })
}

// Of is the name that stands for one object and no other.
func Of(ref observation.Ref) Name {
	resource, group, _ := strings.Cut(phrase.Resource(ref), ".")
	return Name{Resource: resource, Group: group, Namespace: ref.Namespace, Name: ref.Name}
}

func spell(refs []observation.Ref) string {
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = Of(ref).String()
	}
	return phrase.List(names)
}
