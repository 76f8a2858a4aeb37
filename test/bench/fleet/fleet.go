// Package fleet describes a large, ordinary cluster: each object follows from
// its number, so none has to be stored.
package fleet

import (
	"fmt"
	"time"

	"github.com/google/uuid"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The proportions are those of Kubernetes' own limit: 150,000 pods on 5,000 nodes.
const (
	podsPerNode           = 30
	podsPerWorkload       = 10
	workloadsPerNamespace = 50
	templateHash          = "7d9f8c6b5"
)

// OldRevisions is how many ReplicaSets each Deployment has left behind.
const OldRevisions = 5

// born is when everything was made and became ready.
var born = metav1.NewTime(time.Now().Add(-48 * time.Hour).Truncate(time.Second))

// Fleet is a number of pods, with their nodes, Deployments and ReplicaSets.
type Fleet struct{ Pods int }

// Nodes is the number of nodes.
func (f Fleet) Nodes() int { return (f.Pods + podsPerNode - 1) / podsPerNode }

// Workloads is the number of Deployments, and of ReplicaSets.
func (f Fleet) Workloads() int { return (f.Pods + podsPerWorkload - 1) / podsPerWorkload }

// Namespaces is the number of namespaces.
func (f Fleet) Namespaces() int {
	return (f.Workloads() + workloadsPerNamespace - 1) / workloadsPerNamespace
}

func meta(kind, namespace, name string) metav1.ObjectMeta {
	uid := uuid.NewSHA1(uuid.Nil, []byte(kind+"/"+name)).String()
	return metav1.ObjectMeta{
		Namespace: namespace, Name: name, UID: types.UID(uid), CreationTimestamp: born, ResourceVersion: "1",
	}
}

func ownedBy(kind string, owner metav1.ObjectMeta) []metav1.OwnerReference {
	return []metav1.OwnerReference{
		{APIVersion: "apps/v1", Kind: kind, Name: owner.Name, UID: owner.UID, Controller: new(true)},
	}
}

// Namespace returns namespace number i.
func Namespace(i int) *corev1.Namespace {
	return &corev1.Namespace{
		ObjectMeta: meta("ns", "", fmt.Sprint("team-", i)),
		Status:     corev1.NamespaceStatus{Phase: corev1.NamespaceActive},
	}
}

// Node returns node number i, with the list of images that makes real ones large.
func Node(i int) *corev1.Node {
	room := corev1.ResourceList{
		"cpu": resource.MustParse("16"), "memory": resource.MustParse("64Gi"), "pods": resource.MustParse("110"),
	}
	node := &corev1.Node{
		ObjectMeta: meta("node", "", fmt.Sprint("node-", i)),
		Status:     corev1.NodeStatus{Capacity: room, Allocatable: room},
	}
	node.Labels = map[string]string{
		corev1.LabelHostname: node.Name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64",
		corev1.LabelTopologyZone: fmt.Sprint("zone-", i%3), corev1.LabelInstanceTypeStable: "large",
	}
	pressures := []corev1.NodeConditionType{corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure}
	for _, pressure := range pressures {
		node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{
			Type: pressure, Status: corev1.ConditionFalse, LastTransitionTime: born,
		})
	}
	node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{
		Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady",
		LastTransitionTime: born, LastHeartbeatTime: metav1.Now(),
	})
	for n := range podsPerNode {
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{
			Names: []string{image(i + n), digest(i + n)}, SizeBytes: 1 << 27,
		})
	}
	return node
}

func workloadMeta(kind string, i int, suffix string) metav1.ObjectMeta {
	name := fmt.Sprint("shop-", i)
	m := meta(kind, fmt.Sprint("team-", i/workloadsPerNamespace), name+suffix)
	m.Labels = map[string]string{
		"app.kubernetes.io/name": name, "app.kubernetes.io/instance": name, "app.kubernetes.io/version": "1.4.2",
	}
	if kind == "replicaset" {
		m.Labels["pod-template-hash"] = templateHash
	}
	return m
}

func revision(age int) map[string]string {
	return map[string]string{"deployment.kubernetes.io/revision": fmt.Sprint(1 + OldRevisions - age)}
}

// Deployment returns the Deployment of workload number i, fully rolled out.
func Deployment(i int) *appsv1.Deployment {
	d := &appsv1.Deployment{ObjectMeta: workloadMeta("deployment", i, "")}
	d.Generation, d.Annotations = 1, revision(0)
	d.Spec = appsv1.DeploymentSpec{
		Replicas: new(int32(podsPerWorkload)), Selector: &metav1.LabelSelector{MatchLabels: d.Labels},
		Template: template(i),
	}
	d.Spec.Template.Labels = d.Labels
	d.Status = appsv1.DeploymentStatus{
		ObservedGeneration: 1, Replicas: podsPerWorkload, UpdatedReplicas: podsPerWorkload,
		ReadyReplicas: podsPerWorkload, AvailableReplicas: podsPerWorkload,
		Conditions: []appsv1.DeploymentCondition{
			{
				Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue, Reason: "MinimumReplicasAvailable",
				LastTransitionTime: born,
			},
			{
				Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "NewReplicaSetAvailable",
				LastTransitionTime: born,
			},
		},
	}
	return d
}

// ReplicaSet returns the ReplicaSet of workload number i.
func ReplicaSet(i int) *appsv1.ReplicaSet {
	r := &appsv1.ReplicaSet{ObjectMeta: workloadMeta("replicaset", i, "-"+templateHash)}
	r.Generation, r.OwnerReferences = 1, ownedBy("Deployment", workloadMeta("deployment", i, ""))
	r.Annotations = revision(0)
	r.Spec = appsv1.ReplicaSetSpec{
		Replicas: new(int32(podsPerWorkload)), Selector: &metav1.LabelSelector{MatchLabels: r.Labels},
		Template: template(i),
	}
	r.Status = appsv1.ReplicaSetStatus{
		ObservedGeneration: 1, Replicas: podsPerWorkload,
		ReadyReplicas: podsPerWorkload, AvailableReplicas: podsPerWorkload,
	}
	return r
}

// Revision returns the ReplicaSet of that many releases ago, which but for the latest has no pods.
func Revision(i, age int) *appsv1.ReplicaSet {
	r := ReplicaSet(i)
	if age == 0 {
		return r
	}
	hash, owners := fmt.Sprintf("%09d", age), r.OwnerReferences
	r.ObjectMeta = workloadMeta("replicaset", i, "-"+hash)
	r.Generation, r.OwnerReferences, r.CreationTimestamp = 2, owners, metav1.NewTime(born.AddDate(0, 0, -age))
	r.Annotations = revision(age)
	r.Labels["pod-template-hash"], r.Spec.Selector.MatchLabels, r.Spec.Template.Labels = hash, r.Labels, r.Labels
	r.Spec.Template.Spec.Containers[0].Image += "-" + hash
	r.Spec.Replicas, r.Status = new(int32(0)), appsv1.ReplicaSetStatus{ObservedGeneration: 2}
	return r
}

// Service returns the Service of workload number i.
func Service(i int) *corev1.Service {
	s := &corev1.Service{ObjectMeta: workloadMeta("service", i, "")}
	s.Spec = corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, ClusterIP: fmt.Sprintf("172.20.%d.%d", i>>8, i&255),
		Selector: map[string]string{"app.kubernetes.io/name": s.Name},
		Ports:    []corev1.ServicePort{{Port: 80, TargetPort: intstr.FromInt32(8080)}},
	}
	return s
}

// EndpointSlice returns the endpoints of workload number i: all its pods, and some more that are starting.
func EndpointSlice(i, starting int) *discoveryv1.EndpointSlice {
	s := &discoveryv1.EndpointSlice{
		ObjectMeta: workloadMeta("endpointslice", i, "-x7k2p"), AddressType: discoveryv1.AddressTypeIPv4,
	}
	s.Labels[discoveryv1.LabelServiceName] = Service(i).Name
	s.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "v1", Kind: "Service", Name: Service(i).Name, UID: Service(i).UID, Controller: new(true)},
	}
	for n := range podsPerWorkload + starting {
		s.Endpoints = append(s.Endpoints, discoveryv1.Endpoint{
			Addresses:  []string{address(FirstPod(i) + n)},
			Conditions: discoveryv1.EndpointConditions{Ready: new(n < podsPerWorkload)},
			TargetRef:  &corev1.ObjectReference{Kind: "Pod", Namespace: s.Namespace, Name: podName(FirstPod(i) + n)},
		})
	}
	return s
}
