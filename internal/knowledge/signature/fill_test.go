package signature_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func matchOf(t *testing.T, pattern, line string) *signature.Match {
	t.Helper()
	rule := &signature.Rule{ID: "own"}
	require.NoError(t, rule.SetPattern(pattern))
	m := signature.Catalogue{rule}.Match(line)
	require.NotNil(t, m)
	return m
}

func deployment(name string) diagnosis.Ref {
	return diagnosis.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: name}
}

func TestTheObjectStaysOneArgument(t *testing.T) {
	m := matchOf(t, "broken", "broken")
	for _, name := range []string{"api", "a b", "a; reboot", "$(reboot)", "it's", `"`, "{namespace}", "--all"} {
		step := m.ActionOn(diagnosis.Fix, "Restart it: kubectl -n {namespace} rollout restart {object}", deployment(name))
		assert.Equal(t, []string{"kubectl", "-n", "shop", "rollout", "restart", "deployment/" + name}, step.Command)
	}
	for written, want := range map[string]string{
		`'{object}'`:     `'''deployment/$(a b)'''`,
		`"{object}"`:     `""'deployment/$(a b)'""`,
		`"'" {object}`:   `"'" 'deployment/$(a b)'`,
		`\" {object}`:    `\" 'deployment/$(a b)'`,
		`{object} | cat`: `'deployment/$(a b)' | cat`,
	} {
		step := m.ActionOn(diagnosis.Fix, "See it: kubectl get "+written, deployment("$(a b)"))
		assert.Equal(t, []string{"sh", "-c", "kubectl get " + want}, step.Command)
	}
	step := m.ActionOn(diagnosis.Fix, "Restart {object}", deployment("a\n: kubectl delete ns shop"))
	assert.NotContains(t, step.Text, "\n")
	assert.Empty(t, diagnosis.ParseAction(diagnosis.Fix, step.String()).Command)
}

func TestAGroupCalledObjectWins(t *testing.T) {
	for line, want := range map[string]string{"lost cart": "Restore cart.", "lost ": "Restore it."} {
		m := matchOf(t, `lost ?(?P<object>\w*)`, line)
		assert.Equal(t, want, m.ActionOn(diagnosis.Fix, "Restore {object|it}", deployment("api")).Text)
	}
}

func TestACommandOnAnUnknownObjectIsLeftOut(t *testing.T) {
	step := matchOf(t, "broken", "broken").ActionOn(diagnosis.Fix, "Delete {object}: kubectl delete {object}", diagnosis.Ref{})
	assert.Equal(t, "Delete the object.", step.String())
}
