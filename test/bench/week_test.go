package bench

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rootspan/rootspan/test/bench/fleet"
)

// BenchmarkWeek runs the projection and the engine for a week of a virtual
// clock. Every workload rolls out once a day under new names and a new image,
// every pod has its events, nodes are replaced, and one rollout in fifty
// crashes for a quarter of an hour.
func BenchmarkWeek(b *testing.B) {
	w := newSimulation(b, scaled(150_000))
	step := 24 * time.Hour / time.Duration(w.Workloads())
	crashFor := max(1, int(15*time.Minute/step))
	for day := 1; day <= 7; day++ {
		for workload := range w.Workloads() {
			w.rollOut(workload, day)
			if mended := workload - crashFor; mended >= 0 && w.crashes(mended, day) {
				w.setPods(mended, day, fleet.Ready)
			}
			if workload%20 == 0 {
				w.replaceNode((day*w.Workloads() + workload) / 20 % w.Nodes())
			}
			w.advance(step)
		}
		b.ReportMetric(liveMiB(), fmt.Sprintf("day%d-heap-MiB", day))
	}
	require.Positive(b, w.resolved, "a week with no incident would not try the engine's memory of them")
	b.ReportMetric(float64(w.observed), "observations")
	b.ReportMetric(float64(w.resolved), "incidents")
	b.ReportMetric(0, "ns/op")
	runtime.KeepAlive(w)
}

func liveMiB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

func (w *simulation) replaceNode(i int) {
	node := fleet.Node(i)
	w.remove("v1", "Node", node.ObjectMeta)
	node.UID = types.UID(w.now.String())
	w.write("v1", "Node", node)
}

func (*simulation) crashes(workload, day int) bool { return (workload+day)%50 == 0 }

func (w *simulation) rollOut(workload, day int) {
	state := fleet.Ready
	if w.crashes(workload, day) {
		state = fleet.Crashing
	}
	w.deploy(workload, day, state)
	for i := fleet.FirstPod(workload); i < fleet.FirstPod(workload+1); i++ {
		w.remove("v1", "Pod", w.pod(i, day-1, fleet.Ready).ObjectMeta)
		for _, reason := range []string{"Scheduled", "Pulled", "Started"} {
			pod := w.pod(i, day, state).ObjectMeta
			w.observe(w.slimmer.Event(w.now, &corev1.Event{
				ObjectMeta:     metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name + "." + reason},
				InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
				Type:           corev1.EventTypeNormal, Reason: reason, Message: reason + " " + pod.Name, LastTimestamp: metav1.NewTime(w.now), Count: 1,
			}))
		}
	}
	old := fleet.ReplicaSet(workload).ObjectMeta
	release(&old, nil, day-1)
	w.remove("apps/v1", "ReplicaSet", old)
}
