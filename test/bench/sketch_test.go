package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

// sketched is the moment of every sketch.
var sketched = time.Date(2026, time.March, 2, 10, 0, 0, 0, time.UTC)

const (
	hourAgo, minuteAgo = `"2026-03-02T09:00:00Z"`, `"2026-03-02T09:59:00Z"`

	running = `"ready": true, "state": {"running": {"startedAt": ` + hourAgo + `}}`
	crashed = `"restartCount": 9, "state": {"waiting": {"reason": "CrashLoopBackOff"}},
		"lastState": {"terminated": {"startedAt": ` + minuteAgo + `, "finishedAt": ` + minuteAgo + `, %s}}`
)

var outOfMemory = fmt.Sprintf(crashed, `"exitCode": 137, "reason": "OOMKilled"`)

// sketch is the first list of a cluster whose objects are as small as can be, to be played many times.
type sketch struct {
	simulation
	namespace string
	seen      []observation.Observation
}

func newSketch(tb testing.TB) *sketch {
	s := &sketch{simulation: simulation{TB: tb, slimmer: slim.New(nil)}, namespace: "shop"}
	s.cover(observation.Listing, "Pod")
	return s
}

func (s *sketch) end() {
	s.cover(observation.Listed, "Pod")
	s.cover(observation.Listed, "Service")
	s.cover(observation.Synced, "")
}

func (s *sketch) cover(status observation.CoverageStatus, kind string) {
	coverage := &observation.Coverage{Status: status, APIVersion: "v1", Kind: kind}
	s.seen = append(s.seen, observation.Observation{Time: sketched, Coverage: coverage})
}

// word is a name that is like no other.
func word(seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	var name []byte
	for range 6 {
		name = append(name, "bcdfghjklmnpqrst"[random.IntN(16)], "aeiou"[random.IntN(5)])
	}
	return string(name)
}

// object takes the JSON members of the metadata, and those beside it.
func (s *sketch) object(apiVersion, kind, name, meta, rest string) {
	meta = fmt.Sprintf(`"namespace": %q, "name": %q, "creationTimestamp": %s, %s`, s.namespace, name, hourAgo, meta)
	meta = strings.TrimSuffix(meta, ", ")
	var object map[string]any
	text := fmt.Appendf(nil, `{"apiVersion": %q, "kind": %q, "metadata": {%s}, %s}`, apiVersion, kind, meta, rest)
	require.NoError(s, json.Unmarshal(text, &object))
	s.seen = append(s.seen, s.slimmer.Object(sketched, object)...)
}

func ownedBy(apiVersion, kind, name string) string {
	return fmt.Sprintf(`"ownerReferences": [{"apiVersion": %q, "kind": %q, "name": %q, "controller": true}]`,
		apiVersion, kind, name)
}

func labelled(app string) string { return fmt.Sprintf(`"labels": {"app": %q}`, app) }

func podSpec(app string) string {
	return fmt.Sprintf(`"spec": {"nodeName": "n1", "containers": [{"name": "app", "image": "example.com/%s:1"}]}`, app)
}

func replicated(app string, pods int) string {
	return fmt.Sprintf(`"spec": {"replicas": %d, "template": {"metadata": {%s}, %s}}, "status": {"replicas": %[1]d}`,
		pods, labelled(app), podSpec(app))
}

// deployment has pods whose container is in that state.
func (s *sketch) deployment(name string, pods int, state string) {
	s.object("apps/v1", "Deployment", name, labelled(name), replicated(name, max(pods, 1)))
	s.object("apps/v1", "ReplicaSet", name+"-1", ownedBy("apps/v1", "Deployment", name), replicated(name, max(pods, 1)))
	for i := range pods {
		s.pod(name, i, state)
	}
}

func (s *sketch) pod(app string, i int, state string) {
	ready := map[bool]string{true: "True", false: "False"}[state == running]
	s.object("v1", "Pod", fmt.Sprint(app, "-1-", i), labelled(app)+", "+ownedBy("apps/v1", "ReplicaSet", app+"-1"),
		fmt.Sprintf(`%s, "status": {"phase": "Running",
			"conditions": [{"type": "Ready", "status": %q, "lastTransitionTime": %s}],
			"containerStatuses": [{"name": "app", %s}]}`, podSpec(app), ready, hourAgo, state))
}

func (s *sketch) service(app string) {
	s.object("v1", "Service", app, "", fmt.Sprintf(`"spec": {"selector": {"app": %q}, "ports": [{"port": 80}]}`, app))
}

// healthy adds workloads that run well, each with its Service.
func (s *sketch) healthy(apps ...string) {
	for _, app := range apps {
		s.deployment(app, 1, running)
		s.service(app)
	}
}

// leftovers are a Service with no pods, an empty ReplicaSet, a ConfigMap and a finished Job.
func (s *sketch) leftovers(app string) {
	s.service(app)
	s.object("apps/v1", "ReplicaSet", app, "", replicated(app, 0))
	s.object("v1", "ConfigMap", app, "", `"data": {"mode": "old"}`)
	s.object("batch/v1", "Job", app, "",
		`"status": {"succeeded": 1, "conditions": [{"type": "Complete", "status": "True"}]}`)
	s.object("v1", "Pod", app+"-run", ownedBy("batch/v1", "Job", app),
		podSpec(app)+`, "status": {"phase": "Succeeded"}`)
}

// caller crashes on a call to another. The first runs out of memory.
func (s *sketch) caller(i, callee int) {
	state := outOfMemory
	if i > 0 {
		const refused = `"exitCode": 1,
			"message": "panic: dial tcp %s.shop.svc.cluster.local:80: connect: connection refused"`
		state = fmt.Sprintf(crashed, fmt.Sprintf(refused, word(callee)))
	}
	s.deployment(word(i), 1, state)
	s.service(word(i))
}

func failing(message string) string {
	return fmt.Sprintf(`"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "ReconcileError",
		"message": %q, "lastTransitionTime": %s}]}`, message, hourAgo)
}

// kind is a definition with its controller, an object that fails and one that has no status.
func (s *sketch) kind(i int) {
	group, kind := word(i)+".example.com", "X"+word(i)
	s.object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "x"+word(i)+"s."+group, `"namespace": ""`,
		fmt.Sprintf(`"spec": {"group": %q, "names": {"kind": %q}}`, group, kind))
	s.deployment(word(i)+"-operator", 1, running)
	s.object(group+"/v1", kind, "first", "", failing("sync failed"))
	s.object(group+"/v1", kind+"Config", "plain", "", `"spec": {"size": 1}`)
}

// events are old warnings of a workload's pod, and of pods that it had before.
func (s *sketch) events(app string) {
	at := metav1.NewTime(sketched.Add(-50 * time.Minute))
	for i := range 12 {
		pod := fmt.Sprint(app, "-1-", i%3)
		s.seen = append(s.seen, s.slimmer.Event(sketched, &corev1.Event{
			ObjectMeta:     metav1.ObjectMeta{Namespace: s.namespace, Name: fmt.Sprint(pod, ".", i)},
			InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: s.namespace, Name: pod},
			Type:           corev1.EventTypeWarning, Reason: "Unhealthy",
			Message:        fmt.Sprint("Readiness probe failed: status ", 500+i),
			FirstTimestamp: at, LastTimestamp: at, Count: 1,
		})...)
	}
}
