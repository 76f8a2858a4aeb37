package slim

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// Projection is an object that has been slimmed, and not yet compared with its earlier versions.
type Projection struct {
	// State is nil for an Event.
	State   *observation.Object
	events  []observation.Observation
	written source
}

// Project does nearly all the work of Listed, and may take the versions of an object in any order.
func (p *Slimmer) Project(obj map[string]any) Projection {
	obj = bounded(obj)
	switch ref := nested.Ref(obj); {
	case isEvent(ref):
		return Projection{events: p.unstructuredEvent(time.Time{}, obj)}
	case ref.Kind == "Pod" && ref.Group() == "":
		return Projection{State: p.pod(decode[corev1.Pod](obj))}
	default:
		return Projection{State: p.object(ref, obj), written: sourceOf(ref, obj)}
	}
}

// ListProjected does the rest of Listed's work, and gives the observations no time. It remembers nothing
// of a pod, whose writes are not followed.
func (p *Slimmer) ListProjected(projection Projection) []observation.Observation {
	switch state := projection.State; {
	case state == nil:
		return projection.events
	case state.Pod != nil:
		return []observation.Observation{{State: state}}
	default:
		return p.observe(time.Time{}, state, projection.written, true)
	}
}

// ProjectSibling is Project for a pod with the spec of another. Of its own spec, only the node is read.
func (p *Slimmer) ProjectSibling(obj map[string]any, spec *observation.PodSpec) Projection {
	pod := decode[corev1.Pod](bounded(obj))
	return Projection{State: p.podWith(pod, p.family(&pod.ObjectMeta), spec)}
}
