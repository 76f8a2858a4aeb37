package bench

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/test/bench/fleet"
)

// rollouts has workload after workload roll out a release, and then go back to the first.
func rollouts(w *simulation) (stream []observation.Observation) {
	for _, days := range [][2]int{{0, 1}, {1, 0}} {
		stream = append(stream, inTurns(scaled(500), func(i int) []observation.Observation {
			return w.rollout(scattered(i, w.Workloads()), days[0], days[1])
		})...)
	}
	return stream
}

// rollout returns all that is seen while a workload's pods are replaced, one at a time.
func (w *simulation) rollout(workload, from, to int) (seen []observation.Observation) {
	_, oldSet := released(workload, from)
	deployment, newSet := released(workload, to)
	replicas := *deployment.Spec.Replicas
	for done := range replicas {
		pod := fleet.FirstPod(workload) + int(done)
		progress := func(starting int32) []observation.Observation {
			fresh := done + 1
			newSet.Spec.Replicas, newSet.Status.Replicas, newSet.Status.ReadyReplicas = &fresh, fresh, fresh-starting
			deployment.Status.Replicas, deployment.Status.UpdatedReplicas = replicas+starting, fresh
			return slices.Concat(w.project("apps/v1", "ReplicaSet", newSet), w.project("apps/v1", "Deployment", deployment),
				w.project("discovery.k8s.io/v1", "EndpointSlice", fleet.EndpointSlice(workload, int(starting))))
		}
		left := replicas - done - 1
		oldSet.Spec.Replicas, oldSet.Status.Replicas, oldSet.Status.ReadyReplicas = &left, left, left
		seen = slices.Concat(seen, progress(1), w.podStart(pod, to), w.project("apps/v1", "ReplicaSet", oldSet), w.podEnd(pod, from), progress(0))
	}
	return seen
}

func (w *simulation) podStart(i, day int) (seen []observation.Observation) {
	now := metav1.NewTime(w.now)
	for _, state := range []fleet.State{fleet.Unscheduled, fleet.Creating, fleet.Unready, fleet.Ready} {
		pod := w.pod(i, day, state)
		pod.CreationTimestamp = now
		seen = append(seen, w.projectPod(pod)...)
		if state == fleet.Creating {
			seen = append(seen, w.slimmer.Event(w.now, &corev1.Event{
				ObjectMeta:     metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name + ".1"},
				InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
				Type:           corev1.EventTypeNormal, Reason: "Pulled", Message: "Successfully pulled image " + pod.Spec.Containers[0].Image,
				FirstTimestamp: now, LastTimestamp: now, Count: 1,
			})...)
		}
	}
	return seen
}

func (w *simulation) podEnd(i, day int) []observation.Observation {
	pod := w.pod(i, day, fleet.Ready)
	pod.DeletionTimestamp = new(metav1.NewTime(w.now))
	return slices.Concat(w.projectPod(pod),
		w.slimmer.Deleted(w.now, observation.Ref{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}, ""))
}
