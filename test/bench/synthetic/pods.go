package synthetic

import (
	"bytes"
	"net/http"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"

	"github.com/rootspan/rootspan/test/bench/fleet"
)

var encoder = protobuf.NewSerializer(nil, nil)

func (s *Server) watchPods(w http.ResponseWriter, r *http.Request) error {
	for {
		if err := http.NewResponseController(w).Flush(); err != nil {
			return err
		}
		select {
		case <-r.Context().Done():
			return nil
		case events := <-s.events:
			if _, err := w.Write(events); err != nil {
				return err
			}
		}
	}
}

// encode returns the watch events of some updates.
func (s *Server) encode(updates ...update) ([]byte, error) {
	var events, object bytes.Buffer
	frames := protobuf.LengthDelimitedFramer.NewFrameWriter(&events)
	for _, u := range updates {
		object.Reset()
		if err := encoder.Encode(s.pod(u), &object); err != nil {
			return nil, err
		}
		modified := &metav1.WatchEvent{Type: "MODIFIED", Object: runtime.RawExtension{Raw: object.Bytes()}}
		event, err := modified.Marshal()
		if err != nil {
			return nil, err
		}
		if _, err := frames.Write(event); err != nil {
			return nil, err
		}
	}
	return events.Bytes(), nil
}

func (s *Server) pod(u update) *corev1.Pod {
	pod := s.fleet.Pod(u.pod, u.state)
	pod.APIVersion, pod.Kind, pod.ManagedFields = "v1", "Pod", podFields()
	return pod
}

// podFields are the same for every pod.
var podFields = sync.OnceValue(func() []metav1.ManagedFieldsEntry {
	return managedFields("v1", fleet.Fleet{Pods: 1}.Pod(0, fleet.Ready))
})
