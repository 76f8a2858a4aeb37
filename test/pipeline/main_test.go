// Package pipeline tests the commands that other tools call, against a real
// control plane: wait, diagnose for one object, and completion. Each test has a namespace.
package pipeline

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
)

var (
	binaries = flag.String("bin", "../../bin", "the folder that `make build` fills")

	cluster *controlplane.Cluster
	node    *controlplane.Node
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so they all run at once however few the cores.
	if err := flag.Set("test.parallel", "32"); err != nil {
		log.Fatal(err)
	}
	flag.Parse()
	if err := runWithServers(m); err != nil {
		log.Fatal(err)
	}
}

func runWithServers(m *testing.M) (err error) {
	if cluster, err = controlplane.Start(context.Background(), controlplane.Options{Controllers: true}); err != nil {
		return err
	}
	defer func() { _ = cluster.Stop() }() // it can only fail to remove a temporary folder
	if node, err = cluster.StartNode(context.Background(), "node-1"); err != nil {
		return err
	}
	defer node.Stop()
	if code := m.Run(); code != 0 {
		return fmt.Errorf("the tests ended with %d", code)
	}
	return nil
}

// run is one run of the command line.
type run struct {
	t              *testing.T
	command        *exec.Cmd
	stdout, stderr syncBuffer
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// start runs rootspan as the administrator.
func start(t *testing.T, args ...string) *run {
	t.Helper()
	r := &run{t: t, command: exec.CommandContext(t.Context(), filepath.Join(*binaries, "rootspan"), args...)}
	r.command.Env, r.command.Stdout, r.command.Stderr = []string{"KUBECONFIG=" + cluster.Kubeconfig}, &r.stdout, &r.stderr
	require.NoError(t, r.command.Start())
	return r
}

// says waits for a line of progress.
func (r *run) says(text string) {
	r.t.Helper()
	controlplane.Eventually(r.t, func() error {
		if said := r.stderr.String(); !strings.Contains(said, text) {
			return fmt.Errorf("no %q in:\n%s", text, said)
		}
		return nil
	})
}

func (r *run) exits(code int) *run {
	r.t.Helper()
	err := r.command.Wait()
	r.t.Logf("%s\n%s%s", r.command.Args[1:], &r.stderr, &r.stdout)
	require.Equal(r.t, code, r.command.ProcessState.ExitCode(), err)
	return r
}

// only returns the one diagnosis of a report in JSON.
func (r *run) only() diagnosis.Diagnosis {
	r.t.Helper()
	var report diagnosis.Report
	require.NoError(r.t, json.Unmarshal([]byte(r.stdout.String()), &report))
	require.Len(r.t, report.Diagnoses, 1)
	return report.Diagnoses[0]
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// deployment is the manifest of one pod that follows the script.
func deployment(t *testing.T, namespace, version string, script controlplane.Script) (manifest, image string) {
	t.Helper()
	image = "registry.example.com/" + cluster.Namespace(t, namespace) + ":" + version
	node.Play(image, script)
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %s, name: app, labels: {tier: web}}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec: {containers: [{name: main, image: %q}]}
`, namespace, image), image
}

func deploy(t *testing.T, namespace, version string, script controlplane.Script) (image string) {
	t.Helper()
	manifest, image := deployment(t, namespace, version, script)
	cluster.Apply(t, "%s", manifest)
	return image
}

// report writes an object's status, as its controller would.
func report(t *testing.T, object *unstructured.Unstructured, status string) {
	t.Helper()
	_, err := cluster.Resource(object).Patch(t.Context(), object.GetName(), types.MergePatchType, []byte(`{"status": `+status+`}`),
		metav1.PatchOptions{FieldManager: "controller"}, "status")
	require.NoError(t, err)
}
