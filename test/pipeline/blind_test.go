package pipeline

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/test/controlplane"
)

// withoutPods returns a proxy that fails the list of a namespace's pods, and the flags that read that namespace through it.
func withoutPods(t *testing.T, namespace string, status int) (*controlplane.Proxy, []string) {
	t.Helper()
	deploy(t, namespace, "1", controlplane.Script{})
	proxy := cluster.StartProxy(t, true)
	proxy.Set(controlplane.Failing("/api/v1/namespaces/"+namespace+"/pods", status))
	return proxy, []string{"--kubeconfig", proxy.Kubeconfig, "-n", namespace, "--kinds=pods,deployments,replicasets"}
}

func TestDiagnoseWithoutPodsGivesTheTrueReason(t *testing.T) {
	t.Parallel()
	for status, advice := range map[int]string{0: "holds the request", 401: "log in again", 403: "Grant this rule", 429: "throttling", 500: "is failing"} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			t.Parallel()
			namespace, proxy := cluster.Namespace(t, fmt.Sprint("blind-", status)), cluster.StartProxy(t, true)
			proxy.Set(controlplane.Failing("/api/v1/namespaces/"+namespace+"/pods", status))
			r := start(t, "diagnose", "--kubeconfig", proxy.Kubeconfig, "-n", namespace, "--kinds=pods,configmaps", "--for=0").exits(2)
			assert.Empty(t, r.stdout.String())
			assert.Contains(t, r.stderr.String(), advice)
			if status != http.StatusForbidden {
				assert.NotRegexp(t, "(?i)grant", r.stderr.String())
			}
		})
	}
}

func TestWaitWithoutPodsIsNeverReady(t *testing.T) {
	t.Parallel()
	proxy, flags := withoutPods(t, "blind-wait", http.StatusInternalServerError)
	start(t, "wait", "-n", "blind-wait", "deploy/app", long).exits(0)

	patient := start(t, append([]string{"wait", "deploy/app", long, "--stable-for=0"}, flags...)...)
	named := start(t, append([]string{"wait", "deploy/app", "--timeout=0"}, flags...)...)
	whole := start(t, append([]string{"wait", "--timeout=0"}, flags...)...)
	for _, r := range []*run{named, whole} {
		assert.Regexp(t, "(?s)cannot be seen.*500 Internal Server Error", r.exits(2).stderr.String())
	}
	patient.says("Not seen: The API server does not deliver the list of pods")
	proxy.Set(nil)
	assert.Contains(t, patient.exits(0).stderr.String(), "Seen again: pods")
}

func TestLongCommandsSayThatTheyAreBlind(t *testing.T) {
	t.Parallel()
	_, flags := withoutPods(t, "blind-long", http.StatusTooManyRequests)
	text := start(t, append([]string{"watch"}, flags...)...)
	asJSON := start(t, append([]string{"watch", "-o", "json"}, flags...)...)
	recorder := start(t, append([]string{"record", filepath.Join(t.TempDir(), "blind.jsonl")}, flags...)...)

	controlplane.Eventually(t, func() error {
		if said := text.stdout.String(); !strings.Contains(said, "No pod can be read") {
			return fmt.Errorf("it said %q", said)
		}
		return nil
	})
	asJSON.says("throttling")
	recorder.says("throttling")
	for _, r := range []*run{text, asJSON, recorder} {
		require.NoError(t, r.command.Process.Signal(os.Interrupt))
		assert.Contains(t, r.exits(2).stderr.String(), "no pod was read")
	}
}

func TestMCPWithoutPodsAnswersWithAnError(t *testing.T) {
	t.Parallel()
	_, flags := withoutPods(t, "blind-mcp", http.StatusServiceUnavailable)
	start(t, "wait", "-n", "blind-mcp", "deploy/app", long).exits(0)
	command := exec.CommandContext(t.Context(), filepath.Join(*binaries, "rootspan"), append([]string{"mcp", "--for=0"}, flags...)...)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	require.NoError(t, err)
	defer session.Close()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "list_diagnoses"})
	require.NoError(t, err)
	require.True(t, result.IsError)
	said, err := json.Marshal(result.Content)
	require.NoError(t, err)
	assert.Contains(t, string(said), "503 Service Unavailable")
}
