// Package pastes holds the readers of text to what the real kubectl prints.
package pastes

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/knowledge/clientlog"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/test/controlplane"
)

const kinds = "nodes,pods,deployments,persistentvolumeclaims,services,widgets"

// terminal runs clients against one cluster.
type terminal struct{ kubeconfig, home string }

func (term terminal) run(t *testing.T, command string) (string, error) {
	t.Helper()
	words := strings.Fields(command)
	path, err := exec.LookPath(words[0])
	if err != nil {
		path = filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), words[0])
	}
	cmd := exec.CommandContext(t.Context(), path, words[1:]...)
	cmd.Env = []string{"KUBECONFIG=" + term.kubeconfig, "HOME=" + term.home}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// seen is what was read of a command's output.
type seen struct {
	states map[string]*observation.Object
	events []*observation.Event
	client string
}

func (term terminal) read(t *testing.T, command string) seen {
	t.Helper()
	output, err := term.run(t, command)
	require.NoError(t, err, output)
	return read(t, output)
}

func read(t *testing.T, text string) seen {
	t.Helper()
	s := seen{states: map[string]*observation.Object{}}
	require.NoError(t, dump.Read(t.Context(), []string{"-"}, dump.Options{Stdin: strings.NewReader(text)}, func(o observation.Observation) error {
		switch {
		case o.State != nil:
			s.states[o.State.Kind+"/"+o.State.Name] = o.State
		case o.Event != nil:
			s.events = append(s.events, o.Event)
		case o.Log != nil && o.Log.Client:
			s.client += o.Log.Text
		case o.Coverage != nil:
			assert.NotEqual(t, observation.Unreadable, o.Coverage.Status, o.Coverage.Text)
		}
		return nil
	}), text)
	return s
}

func start(t *testing.T) terminal {
	t.Helper()
	cluster, err := controlplane.Start(t.Context(), controlplane.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, cluster.Stop()) })
	cluster.Define(t, "example.com", "Widget")

	objects, err := os.ReadFile("testdata/objects.yaml")
	require.NoError(t, err)
	for text := range bytes.SplitSeq(objects, []byte("---\n")) {
		if !bytes.Contains(text, []byte("kind: Node")) {
			text = bytes.Replace(text, []byte("metadata: {"), []byte("metadata: {namespace: default, "), 1)
			text = bytes.Replace(text, []byte("metadata:\n  name"), []byte("metadata:\n  namespace: default\n  name"), 1)
		}
		object := cluster.Apply(t, "%s", text)
		if object.Object["status"] != nil {
			_, err := cluster.Resource(object).ApplyStatus(t.Context(), object.GetName(), object, metav1.ApplyOptions{FieldManager: "test", Force: true})
			require.NoError(t, err)
		}
	}
	pod, err := cluster.Core.Pods("default").Get(t.Context(), "api", metav1.GetOptions{})
	require.NoError(t, err)
	cluster.Apply(t, `{apiVersion: v1, kind: Event, metadata: {name: api.1, namespace: default}, type: Warning, reason: BackOff, count: 25,
message: "Back-off restarting: server", source: {component: kubelet, host: n1}, firstTimestamp: %q, lastTimestamp: %q,
involvedObject: {apiVersion: v1, kind: Pod, namespace: default, name: api, uid: %s, fieldPath: "spec.containers{server}"}}`,
		time.Now().Add(-time.Hour).Format(time.RFC3339), time.Now().Format(time.RFC3339), pod.UID)
	return terminal{kubeconfig: cluster.Kubeconfig, home: t.TempDir()}
}

// sameFields are those that both a description and a wide table show.
var sameFields = map[string][]string{
	"Deployment/api":             {"spec.replicas", "spec.selector", "status.updatedReplicas", "status.availableReplicas"},
	"PersistentVolumeClaim/data": {"spec.storageClassName", "status.phase"},
	"Service/api":                {"spec.type", "spec.selector", "spec.ports.0.port", "status.loadBalancer.ingress.0.ip"},
}

func TestWhatClientsPrint(t *testing.T) {
	term := start(t)
	want := term.read(t, "kubectl get "+kinds+" -o yaml").states
	compare := func(t *testing.T, got seen) {
		t.Helper()
		for name, fields := range sameFields {
			require.Contains(t, got.states, name)
			for _, field := range fields {
				require.True(t, want[name].Get(field).Exists(), "%s %s", name, field)
				assert.Equal(t, want[name].Get(field).Value(), got.states[name].Get(field).Value(), "%s %s", name, field)
			}
		}
		assert.True(t, got.states["Node/n1"].Condition("Ready").False())
	}

	t.Run("describe", func(t *testing.T) {
		got := term.read(t, "kubectl describe "+kinds)
		compare(t, got)
		assert.Equal(t, want["Pod/api"].Pod.Statuses, got.states["Pod/api"].Pod.Statuses)
		assert.Equal(t, want["Pod/api"].Pod.Spec.Containers, got.states["Pod/api"].Pod.Spec.Containers)
		assert.Equal(t, want["Node/n1"].Conditions, got.states["Node/n1"].Conditions)
		assert.Equal(t, want["Widget/w"].Conditions, got.states["Widget/w"].Conditions)
	})
	t.Run("tables", func(t *testing.T) {
		got := term.read(t, "kubectl get "+kinds+" -o wide")
		compare(t, got)
		assert.Equal(t, []observation.ContainerStatus{{Restarts: 14, Waiting: "CrashLoopBackOff"}}, got.states["Pod/api"].Pod.Statuses)
	})
	t.Run("events", func(t *testing.T) {
		for _, command := range []string{"kubectl describe pod api", "kubectl events", "kubectl get events -A -o wide"} {
			events := term.read(t, command).events
			require.Len(t, events, 1, command)
			e := events[0]
			assert.Equal(t, []any{"Pod/default/api", "Back-off restarting: server", 25}, []any{e.Object.String(), e.Message, e.Count}, command)
			assert.InDelta(t, time.Hour, e.Last.Sub(e.First), float64(2*time.Minute), command)
		}
	})
	t.Run("cluster-info dump", func(t *testing.T) {
		got := term.read(t, "kubectl cluster-info dump")
		assert.Equal(t, want["Pod/api"].Pod, got.states["Pod/api"].Pod)
		assert.Len(t, got.events, 1)
	})
	t.Run("waits", func(t *testing.T) {
		for command, object := range map[string]string{
			"kubectl wait pod/api -n default --for condition=Ready --timeout 2s": "Pod/default/api",
			"kubectl rollout status deployment/api -n default --timeout 2s":      "Deployment/default/api",
		} {
			output, err := term.run(t, command)
			require.Error(t, err, output)
			failures := clientlog.Parse(read(t, "+ "+command+"\n"+output).client)
			require.Len(t, failures, 1, output)
			assert.True(t, failures[0].TimedOut, output)
			require.Len(t, failures[0].Objects, 1, output)
			assert.Equal(t, object, failures[0].Objects[0].String())
		}
	})
}
