package rules

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// Reference is a field that names another object.
type Reference struct {
	Path          string `yaml:"path" need:"true" doc:"The field, such as spec.sources[*].name. It holds a name, namespace/name, or an object with a name and perhaps a kind and a namespace."`
	Kind          string `yaml:"kind" need:"true" doc:"The kind referred to, where the field does not say."`
	Namespace     string `yaml:"namespace" doc:"The namespace referred to, where the field does not say and it is not the object's own."`
	NamespacePath string `yaml:"namespace_path" doc:"Another field, which holds the namespace referred to."`
	Creates       bool   `yaml:"creates" doc:"The object makes what it names, rather than needs it."`

	keys, namespaceKeys []string
	at                  int
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (r *Reference) UnmarshalYAML(node *yaml.Node) error {
	r.at = node.Line
	type fields Reference
	return node.Decode((*fields)(r))
}

func (r *Reference) check(c *checker) {
	r.keys, r.namespaceKeys = Path(r.Path).keys(), Path(r.NamespacePath).keys()
	if Path(r.Path).check(c, r.at); r.NamespacePath != "" {
		Path(r.NamespacePath).check(c, r.at)
	}
	if !kindPattern.MatchString(r.Kind) || strings.Contains(r.Kind, "*") {
		c.failAt(r.at, "a reference needs the kind that it refers to, as a manifest spells it, such as Secret")
	}
}

// Referent is an object that another names.
type Referent struct {
	// Ref has no API version. Its namespace is the referrer's where nothing says otherwise, even for a
	// cluster-scoped kind.
	observation.Ref
	Path    string
	Creates bool
}

// Referents returns what an object names in the fields that its rules declare.
func (known Knowledge) Referents(o *observation.Object) []Referent {
	var all []Referent
	for _, k := range known {
		for _, r := range k.References {
			all = append(all, r.referents(o)...)
		}
	}
	return all
}

func (r Reference) referents(o *observation.Object) (found []Referent) {
	home := cmp.Or(r.Namespace, o.Namespace)
	if given := valuesAt(o, r.namespaceKeys); len(given) > 0 {
		home = cmp.Or(given[0].Str, home)
	}
	for _, value := range valuesAt(o, r.keys) {
		ref := observation.Ref{
			Kind: value.Get("kind").Str, Namespace: value.Get("namespace").Str, Name: value.Get("name").Str,
		}
		if namespace, name, qualified := strings.Cut(value.Str, "/"); qualified {
			ref.Namespace, ref.Name = namespace, name
		} else if value.Type == gjson.String {
			ref.Name = value.Str
		}
		ref.Kind, ref.Namespace = cmp.Or(ref.Kind, r.Kind), cmp.Or(ref.Namespace, home)
		if ref.Name != "" && !strings.Contains(ref.Name, redact.Mask) {
			found = append(found, Referent{Ref: ref, Path: r.Path, Creates: r.Creates})
		}
	}
	return found
}
