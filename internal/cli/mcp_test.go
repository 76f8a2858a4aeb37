package cli_test

import (
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func TestMCPServesADump(t *testing.T) {
	const dump = "../../testdata/cases/chain-webhook-backend-oom/input"
	printed, _ := exec.CommandContext(t.Context(), "rootspan", "diagnose", "-o", "json", dump).Output() // it exits with 1
	var want diagnosis.Report
	require.NoError(t, json.Unmarshal(printed, &want))
	root := want.Diagnoses[0]
	var elsewhere diagnosis.Ref
	for _, symptom := range root.Symptoms {
		if symptom.Object.Namespace != "" && symptom.Object.Namespace != root.Root.Namespace {
			elsewhere = symptom.Object
		}
	}
	require.NotZero(t, elsewhere)

	transport := &mcp.CommandTransport{Command: exec.CommandContext(t.Context(), "rootspan", "mcp", dump)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	call := func(tool string, arguments map[string]any, fails bool) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(t, err)
		text, ok := result.Content[0].(*mcp.TextContent)
		require.True(t, ok)
		require.Equal(t, fails, result.IsError, text.Text)
		return text.Text
	}

	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		require.NoError(t, err)
		assert.True(t, tool.Annotations.ReadOnlyHint, tool.Name)
		names = append(names, tool.Name)
	}
	assert.ElementsMatch(t, []string{"list_diagnoses", "get_diagnosis", "list_changes", "explain_cause"}, names)

	for _, id := range []string{root.Fingerprint, root.ID} {
		var got diagnosis.Diagnosis
		require.NoError(t, json.Unmarshal([]byte(call("get_diagnosis", map[string]any{"id": id}, false)), &got))
		assert.Equal(t, root, got)
	}
	for _, filter := range []map[string]any{nil, {"namespace": elsewhere.Namespace}, {"object": elsewhere.String()}, {"severity": "critical", "limit": 1}} {
		var listed diagnosis.Report
		require.NoError(t, json.Unmarshal([]byte(call("list_diagnoses", filter, false)), &listed))
		require.NotEmpty(t, listed.Diagnoses, filter)
		assert.Equal(t, []string{root.ID, root.Title}, []string{listed.Diagnoses[0].ID, listed.Diagnoses[0].Title}, filter)
	}
	assert.Contains(t, call("explain_cause", map[string]any{"cause": root.Cause}, false), "Signs:")
	assert.Contains(t, call("list_changes", map[string]any{"since": "87600h"}, false), `"text":"created"`)
	assert.Contains(t, call("list_changes", map[string]any{"since": "a week"}, true), "like 30m")
	assert.Contains(t, call("explain_cause", nil, false), "dns_timeout: ")

	assert.Contains(t, call("explain_cause", map[string]any{"cause": "dns_timout"}, true), `the closest is "dns_timeout"`)
	assert.Contains(t, call("get_diagnosis", map[string]any{"id": "0"}, true), "no diagnosis has the id")
	assert.Contains(t, call("list_diagnoses", map[string]any{"namespace": "typo"}, true), "nothing was seen in namespace")
	assert.Contains(t, call("list_diagnoses", map[string]any{"object": "deploy/typo"}, true), "was not seen")
	assert.Contains(t, call("list_diagnoses", map[string]any{"severity": "bad"}, true), "use info, warning or critical")
	assert.Contains(t, call("list_diagnoses", map[string]any{"path": "other"}, true), "path")
	assert.NoError(t, session.Close(), "it ends cleanly with its input")
}
