package pipeline

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
)

func TestMCPReadsALiveClusterAgain(t *testing.T) {
	t.Parallel()
	command := exec.CommandContext(t.Context(), filepath.Join(*binaries, "rootspan"), "mcp", "--kubeconfig", cluster.Kubeconfig, "-n", cluster.Namespace(t, "assisted"), "--for=0")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	require.NoError(t, err)
	defer session.Close()
	list := func() []diagnosis.Diagnosis {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "list_diagnoses", Arguments: map[string]any{"refresh": true, "namespace": "assisted"}})
		require.NoError(t, err)
		require.NoError(t, result.GetError())
		text, err := json.Marshal(result.StructuredContent)
		require.NoError(t, err)
		var report diagnosis.Report
		require.NoError(t, json.Unmarshal(text, &report))
		require.Positive(t, report.Seen.Objects)
		return report.Diagnoses
	}
	assert.Empty(t, list())
	deploy(t, "assisted", "1", lacksModule)
	start(t, "wait", "-n", "assisted", long).exits(1)
	controlplane.Eventually(t, func() error {
		if all := list(); len(all) != 1 || all[0].Cause.Base() != diagnosis.BadCommand {
			return fmt.Errorf("it lists %v", all)
		}
		return nil
	})
}
