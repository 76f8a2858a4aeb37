package watch

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

func (f *follower) remember(object metav1.Object) {
	if f.scope.Group != "" || f.scope.Resource != events {
		f.known.add(object)
	}
}

func (w *Watcher) listed(object metav1.Object) []observation.Observation {
	switch object := object.(type) {
	case *slim.EncodedPod:
		return w.pod(object, true)
	case *unstructured.Unstructured:
		return w.slimmer.Listed(now(), object.Object)
	}
	return w.written(object)
}

func (w *Watcher) written(object metav1.Object) []observation.Observation {
	switch object := object.(type) {
	case *slim.EncodedPod:
		return w.pod(object, false)
	case *corev1.Event:
		return w.slimmer.Event(now(), object)
	case *unstructured.Unstructured:
		return w.slimmer.Object(now(), object.Object)
	}
	return nil
}

func (w *Watcher) pod(pod *slim.EncodedPod, listed bool) []observation.Observation {
	seen, err := w.slimmer.EncodedPod(now(), pod, listed)
	if err != nil {
		return []observation.Observation{{Time: now(), Coverage: &observation.Coverage{
			Status: observation.Unreadable, Subject: "Pod/" + pod.Namespace + "/" + pod.Name,
			Text: "Its spec could not be decoded: " + err.Error(),
		}}}
	}
	return seen
}

// observe sends observations, and then shows them to the log tailer, so that
// no log arrives ahead of the state that called for it.
func (r *reading) observe(ctx context.Context, observations []observation.Observation) {
	for _, o := range observations {
		if o.Event != nil && r.options.excludes(o.Event.Object) {
			continue
		}
		r.send(ctx, o)
		if r.logs != nil {
			r.logs.Observe(o)
		}
	}
}
