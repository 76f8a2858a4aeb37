package rules

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// roleExample is an image, written alone or with the other marks of an object.
type roleExample struct {
	Object string            `yaml:"object" doc:"Kind/namespace/name. Without it, the example is of the rule's first kind, or a Deployment."`
	Group  string            `yaml:"group" doc:"Its API group, for a kind that runs no pods."`
	Image  string            `yaml:"image" doc:"The image of its container."`
	Labels map[string]string `yaml:"labels" doc:"The labels of its pods."`
	Mounts Names             `yaml:"mounts" doc:"The paths of the node that it mounts."`
	Args   Names             `yaml:"args" doc:"The words of its command."`
	at     int
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (e *roleExample) UnmarshalYAML(node *yaml.Node) error {
	e.at = node.Line
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&e.Image)
	}
	type fields roleExample
	return node.Decode((*fields)(e))
}

func (r *RoleRule) holdsFor(e roleExample) bool {
	ref := observation.Ref{
		APIVersion: cmp.Or(e.Group, "apps") + "/v1", Kind: append(slices.Clone(r.Kind), "Deployment")[0],
		Name: "example",
	}
	if parts := strings.Split(e.Object, "/"); len(parts) == 3 {
		ref.Kind, ref.Namespace, ref.Name = parts[0], parts[1], parts[2]
	}
	spec := &observation.PodSpec{Containers: []observation.Container{{Image: e.Image, Command: e.Args}}}
	if r.Role == Sidecar {
		spec.Containers[0].Name = ref.Name
		return r.fitsContainer(spec.Containers[0])
	}
	for _, mount := range e.Mounts {
		spec.Volumes = append(spec.Volumes, observation.Volume{Kind: "HostPath", Source: mount})
	}
	_, holds := r.judge(marksOf(ref, &observation.Template{Labels: observation.PairsOf(e.Labels), Spec: spec}))
	return holds
}

func (r *RoleRule) test() (mistakes Mistakes) {
	for i, e := range slices.Concat(r.Matches, r.Ignores) {
		switch holds, must := r.holdsFor(e), i < len(r.Matches); {
		case must && !holds:
			mistakes = append(mistakes, Mistake{
				Place{r.place.File, e.at}, r.ID, "the example has none of the rule's marks, or is of another kind",
			})
		case holds && !must:
			mistakes = append(mistakes, Mistake{
				Place{r.place.File, e.at}, r.ID, "the example gets the role, which it should not",
			})
		}
	}
	return mistakes
}
