package fleet

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DaemonSet returns one with a ready pod on every node. It is not counted among the workloads.
func (f Fleet) DaemonSet() *appsv1.DaemonSet {
	d, nodes := &appsv1.DaemonSet{ObjectMeta: meta("daemonset", "kube-system", "agent")}, int32(f.Nodes())
	d.Generation, d.Labels = 1, map[string]string{"app.kubernetes.io/name": d.Name}
	d.Spec = appsv1.DaemonSetSpec{Selector: &metav1.LabelSelector{MatchLabels: d.Labels}, Template: template(0)}
	d.Spec.Template.Labels = d.Labels
	d.Status = appsv1.DaemonSetStatus{
		ObservedGeneration:     1,
		DesiredNumberScheduled: nodes, CurrentNumberScheduled: nodes, UpdatedNumberScheduled: nodes,
		NumberReady: nodes, NumberAvailable: nodes,
	}
	return d
}

// Agent returns the DaemonSet's pod on node number i.
func (f Fleet) Agent(i int, state State) *corev1.Pod {
	pod, owner := f.Pod(0, state), f.DaemonSet().ObjectMeta
	pod.ObjectMeta = meta("pod", owner.Namespace, fmt.Sprintf("%s-%05x", owner.Name, i))
	pod.GenerateName, pod.Labels, pod.OwnerReferences = owner.Name+"-", owner.Labels, ownedBy("DaemonSet", owner)
	pod.Spec.NodeName, pod.Status.PodIP = fmt.Sprint("node-", i), address(f.Pods+i)
	return pod
}
