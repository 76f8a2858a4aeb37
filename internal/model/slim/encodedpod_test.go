package slim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

func sibling(name, node, image string) *corev1.Pod {
	token := "kube-api-access-" + name
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Namespace: "shop", UID: "u", Labels: map[string]string{"app": "web", "tier": "front"},
			OwnerReferences: []metav1.OwnerReference{{Kind: "ReplicaSet", Name: "web-1"}}, ManagedFields: []metav1.ManagedFieldsEntry{{Manager: "kubelet"}},
		},
		Spec: corev1.PodSpec{
			NodeName: node, Volumes: []corev1.Volume{{Name: token}},
			Containers: []corev1.Container{{Name: "app", Image: image, VolumeMounts: []corev1.VolumeMount{{Name: token}}}},
		},
		Status: corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{{Name: "app", Ready: true}}},
	}
}

func viaProtobuf(t *testing.T, p *slim.Slimmer, pod *corev1.Pod) []observation.Observation {
	t.Helper()
	data, err := pod.Marshal()
	require.NoError(t, err)
	var encoded slim.EncodedPod
	require.NoError(t, encoded.Unmarshal(data))
	seen, err := p.EncodedPod(time.Time{}, &encoded, false)
	require.NoError(t, err)
	return seen
}

func viaJSON(t *testing.T, pod *corev1.Pod) []observation.Observation {
	t.Helper()
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pod)
	require.NoError(t, err)
	object["apiVersion"], object["kind"] = "v1", "Pod"
	return slim.New(nil).Object(time.Time{}, object)
}

func TestAnEncodedPodReadsAsADecodedOne(t *testing.T) {
	p := slim.New(nil)
	for _, pod := range []*corev1.Pod{sibling("aaaaa", "n1", "web:1"), sibling("bbbbb", "n2", "web:1"), sibling("ccccc", "n2", "web:2"), sibling("ddddd", "", "web:2")} {
		assert.Equal(t, viaJSON(t, pod), viaProtobuf(t, p, pod))
	}
	require.Error(t, new(slim.EncodedPod).Unmarshal([]byte{0x0a, 0x7f}))
}

func TestRareFieldsOfAStatusSurviveProtobuf(t *testing.T) {
	inForce := &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}}
	for kept, change := range map[string]func(*corev1.PodStatus){
		observation.Nominated:     func(s *corev1.PodStatus) { s.NominatedNodeName = "n2" },
		observation.ResizePending: func(s *corev1.PodStatus) { s.Resize = "Deferred" },
		observation.ResizeInProgress: func(s *corev1.PodStatus) {
			s.Conditions = []corev1.PodCondition{{Type: corev1.PodResizeInProgress, Status: corev1.ConditionTrue}}
		},
		observation.VolumeUnhealthy: func(s *corev1.PodStatus) {
			s.VolumeHealth = []corev1.PodVolumeHealth{{Name: "data", HealthConditions: []corev1.VolumeHealthCondition{{Status: "Degraded"}}}}
		},
		observation.DeviceUnhealthy: func(s *corev1.PodStatus) {
			s.ContainerStatuses[0].AllocatedResourcesStatus = []corev1.ResourceStatus{{Resources: []corev1.ResourceHealth{{Health: "Unhealthy"}}}}
		},
	} {
		pod := sibling("aaaaa", "", "web:1")
		pod.Status.ContainerStatuses[0].Resources = inForce
		change(&pod.Status)
		seen := viaProtobuf(t, slim.New(nil), pod)
		assert.Equal(t, viaJSON(t, pod), seen, kept)
		assert.True(t, seen[0].State.Condition(kept).True(), kept)
		assert.Equal(t, strings.Contains(kept, "Resize"), seen[0].State.Pod.Statuses[0].InForce != nil, kept)
	}
}

func TestEveryChangeOfAPodThatIsKeptIsAnObservation(t *testing.T) {
	p, pod := slim.New(nil), sibling("aaaaa", "n1", "web:1")
	viaProtobuf(t, p, pod)
	status := &pod.Status.ContainerStatuses[0]
	for i, change := range []func(){
		func() { status.Ready = false },
		func() { status.RestartCount++ },
		func() { status.State.Terminated = &corev1.ContainerStateTerminated{ExitCode: 1} },
		func() { status.State.Terminated, status.LastTerminationState.Terminated = nil, status.State.Terminated },
		func() { pod.Labels["app"], pod.Labels["tier"] = "front", "web" },
		func() { pod.DeletionTimestamp = new(metav1.Unix(100, 0)) },
		func() { pod.Spec.Containers[0].Image = "web:2" },
		func() {
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
		},
	} {
		change()
		assert.Len(t, viaProtobuf(t, p, pod), 1, "change %d", i)
		assert.Empty(t, viaProtobuf(t, p, pod), "change %d, repeated", i)
	}
}
