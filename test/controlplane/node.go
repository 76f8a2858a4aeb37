package controlplane

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Node stands in for a kubelet. It runs nothing: it writes the statuses that a
// Script calls for, and serves the logs to the API server.
type Node struct {
	name    string
	core    corev1client.CoreV1Interface
	logs    *httptest.Server
	scripts sync.Map // image to Script
	stop    context.CancelFunc
	running sync.WaitGroup
}

// StartNode registers a Ready node. The caller must call Stop.
func (c *Cluster) StartNode(ctx context.Context, name string) (*Node, error) {
	n := &Node{name: name, core: c.Core}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /containerLogs/{namespace}/{pod}/{container}", n.serveLog)
	n.logs = httptest.NewTLSServer(routes)
	labels := map[string]string{corev1.LabelHostname: name, corev1.LabelOSStable: "linux"}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Status: n.status()}
	if _, err := n.core.Nodes().Create(ctx, node, metav1.CreateOptions{}); err != nil {
		n.logs.Close()
		return nil, fmt.Errorf("register node %s: %w", name, err)
	}
	ctx, n.stop = context.WithCancel(context.WithoutCancel(ctx))
	n.running.Go(func() { wait.UntilWithContext(ctx, n.playPods, 300*time.Millisecond) })
	n.running.Go(func() { wait.UntilWithContext(ctx, n.heartbeat, 10*time.Second) })
	return n, nil
}

// Stop silences the node.
func (n *Node) Stop() {
	n.stop()
	n.running.Wait()
	n.logs.Close()
}

// Play sets how the containers of an image behave from now on. Others run and are ready.
func (n *Node) Play(image string, script Script) { n.scripts.Store(image, script) }

func (n *Node) script(image string) Script {
	stored, _ := n.scripts.Load(image)
	script, _ := stored.(Script)
	return script
}

func (n *Node) status() corev1.NodeStatus {
	room := corev1.ResourceList{
		"cpu": resource.MustParse("16"), "memory": resource.MustParse("64Gi"), "pods": resource.MustParse("250"),
	}
	port := netip.MustParseAddrPort(n.logs.Listener.Addr().String()).Port()
	return corev1.NodeStatus{
		Capacity:        room,
		Allocatable:     room,
		Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "127.0.0.1"}},
		DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: int32(port)}},
		Conditions: []corev1.NodeCondition{{
			Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady",
			LastHeartbeatTime: metav1.Now(), LastTransitionTime: metav1.Now(),
		}},
	}
}

// heartbeat and playPods ignore failed writes, as a kubelet does: the next pass repeats them.
func (n *Node) heartbeat(ctx context.Context) {
	if node, err := n.core.Nodes().Get(ctx, n.name, metav1.GetOptions{}); err == nil {
		ready := &node.Status.Conditions[0]
		ready.Status, ready.LastHeartbeatTime = corev1.ConditionTrue, metav1.Now()
		_, _ = n.core.Nodes().UpdateStatus(ctx, node, metav1.UpdateOptions{FieldManager: "kubelet"})
	}
}

func (n *Node) playPods(ctx context.Context) {
	own := metav1.ListOptions{FieldSelector: "spec.nodeName=" + n.name, ResourceVersion: "0"}
	list, err := n.core.Pods("").List(ctx, own)
	if err != nil {
		return
	}
	for i := range list.Items {
		pod := &list.Items[i]
		pods := n.core.Pods(pod.Namespace)
		if pod.DeletionTimestamp != nil {
			_ = pods.Delete(ctx, pod.Name, metav1.DeleteOptions{
				GracePeriodSeconds: new(int64), Preconditions: metav1.NewUIDPreconditions(string(pod.UID)),
			})
			continue
		}
		before := pod.Status.DeepCopy()
		if n.advance(pod, metav1.Now()); !equality.Semantic.DeepEqual(before, &pod.Status) {
			_, _ = pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{FieldManager: "kubelet"})
		}
	}
}

// serveLog picks the run as a kubelet does: "previous" is the one in lastState.
func (n *Node) serveLog(w http.ResponseWriter, r *http.Request) {
	pod, err := n.core.Pods(r.PathValue("namespace")).Get(r.Context(), r.PathValue("pod"), metav1.GetOptions{})
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	for _, status := range pod.Status.ContainerStatuses {
		state := status.State
		if r.FormValue("previous") == "true" || state.Waiting != nil {
			state = status.LastTerminationState
		}
		if status.Name != r.PathValue("container") || state.Running == nil && state.Terminated == nil {
			continue
		}
		script := n.script(status.Image)
		_, _ = io.WriteString(w, script.Log)
		if state.Terminated != nil {
			_, _ = io.WriteString(w, script.LastWords)
		}
		return
	}
	http.Error(w, "the container has no such run", http.StatusBadRequest)
}
