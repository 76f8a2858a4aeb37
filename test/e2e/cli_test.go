package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/otlpsink"
	"github.com/rootspan/rootspan/test/process"
)

// rootspan runs the CLI with the administrator's kubeconfig, and checks its exit code.
func rootspan(t *testing.T, wantCode int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	command := exec.CommandContext(t.Context(), filepath.Join(*binaries, "rootspan"), args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+cluster.Kubeconfig)
	command.Stdout, command.Stderr = &out, &errs
	err := command.Run()
	require.Equal(t, wantCode, command.ProcessState.ExitCode(), "%v\n%s%s", err, &out, &errs)
	return out.String(), errs.String()
}

// diagnose returns the report, and what in it would page.
func diagnose(t *testing.T, wantCode int, args ...string) (report diagnosis.Report, pages []string) {
	t.Helper()
	stdout, stderr := rootspan(t, wantCode, append([]string{"diagnose", "-o", "json"}, args...)...)
	assert.Empty(t, stderr)
	assert.NotContains(t, stdout, password)
	require.NoError(t, json.Unmarshal([]byte(stdout), &report))
	for _, d := range report.Diagnoses {
		if d.Pages() {
			pages = append(pages, fmt.Sprint(d.Cause.Base(), " ", d.Root))
		}
	}
	return report, pages
}

func TestDiagnoseAndItsRecordingAgree(t *testing.T) {
	t.Parallel()
	deployment, fix := backingOff(t, "cli")
	defer fix()
	fight(t, "cli")
	backend.awaitOpen(t, deployment, diagnosis.ConnectionRefused)
	want := []string{"connection_refused Deployment/cli/app", "field_fight Widget/cli/front"}

	report, pages := diagnose(t, 1, "-n", "cli", "--for", "10s")
	assert.ElementsMatch(t, want, pages)
	assert.Empty(t, report.Gaps)

	file := filepath.Join(t.TempDir(), "cli.jsonl")
	rootspan(t, 0, "record", "-n", "cli", "--for", "10s", file)
	recorded, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.NotContains(t, string(recorded), password)
	_, pages = diagnose(t, 1, file)
	assert.ElementsMatch(t, want, pages)

	_, stderr := rootspan(t, 2, "record", file)
	assert.Contains(t, stderr, "exists already")
}

func TestDiagnoseWatchesOnUntilASlowFightIsProven(t *testing.T) {
	t.Parallel()
	fightEvery(t, "unhurried", 2*time.Second, forces)
	time.Sleep(15 * time.Second) // writes just after an object's creation raise no suspicion

	report, _ := diagnose(t, 0, "-n", "unhurried", "--for", "0")
	assert.Contains(t, asJSON(t, report.Gaps), "watch for longer")
	report, pages := diagnose(t, 1, "-n", "unhurried")
	assert.Equal(t, []string{"field_fight Widget/unhurried/front"}, pages)
	assert.Empty(t, report.Gaps)
}

func TestDiagnoseOfAQuietNamespaceExitsZero(t *testing.T) {
	t.Parallel()
	report, _ := diagnose(t, 0, "-n", cluster.Namespace(t, "quiet"), "--for", "0")
	assert.Empty(t, report.Diagnoses)
	assert.Positive(t, report.Seen.Objects)
}

func TestDiagnoseWithAccessToOneNamespace(t *testing.T) {
	t.Parallel()
	deployment, fix := backingOff(t, "tenant")
	defer fix()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, cluster.WriteKubeconfig(kubeconfig, "tenant", "tenant"))
	rootspan(t, 2, "diagnose", "--kubeconfig", kubeconfig, "--for", "0") // seeing nothing is no clean bill of health

	cluster.Apply(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: tenant, name: view},
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, subjects: [{kind: User, name: tenant}]}`)
	backend.awaitOpen(t, deployment, diagnosis.ConnectionRefused)
	report, pages := diagnose(t, 1, "--kubeconfig", kubeconfig, "--for", "0")
	assert.Equal(t, []string{"connection_refused Deployment/tenant/app"}, pages)
	assert.Contains(t, asJSON(t, report.Gaps), "Access to nodes is denied")
}

func TestLiveCommandsFailWhereNothingAnswers(t *testing.T) {
	t.Parallel()
	server := fmt.Sprintf("https://127.0.0.1:%d", process.FreePort())
	file := filepath.Join(t.TempDir(), "nothing.jsonl")
	for _, args := range [][]string{{"diagnose"}, {"record", file}} {
		_, stderr := rootspan(t, 2, append(args, "--server", server)...)
		assert.Contains(t, stderr, "the API server at "+server+" cannot be read")
	}
	assert.NoFileExists(t, file)
}

func TestWatchPrintsAndExports(t *testing.T) {
	t.Parallel()
	endpoint := otlpEndpoint{otlpsink.Start()}
	defer endpoint.Close()
	widget, stop := fight(t, "watched")
	watch, err := process.Start(filepath.Join(*binaries, "rootspan"), "watch", "--kubeconfig", cluster.Kubeconfig,
		"-n", "watched", "--resolve-after", "10s", "--otlp", endpoint.URL)
	require.NoError(t, err)
	defer watch.Kill()

	d := endpoint.awaitOpen(t, widget, diagnosis.FieldFight)
	stop()
	endpoint.awaitResolved(t, d)
	for _, signal := range []string{"traces", "metrics"} {
		controlplane.Eventually(t, func() error { return endpoint.hasTaken(signal) })
	}
	assert.Zero(t, watch.Interrupt())
	assert.Equal(t, 1, strings.Count(watch.Output(), "opened "+d.ID), watch.Output())
	assert.Equal(t, 1, strings.Count(watch.Output(), "resolved "+d.ID), watch.Output())
}
