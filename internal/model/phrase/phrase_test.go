package phrase_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func TestAShellReadsAnArgumentAsText(t *testing.T) {
	for _, word := range []string{"plain-name", "a b", "$(echo x)", "`echo x`", "it's; echo x", `"*"`} {
		printed, err := exec.CommandContext(t.Context(), "sh", "-c", phrase.Command("printf", "%s", word)).Output()
		require.NoError(t, err)
		assert.Equal(t, word, string(printed))
	}
}

func TestQuotedTextCannotPassForTheCommand(t *testing.T) {
	_, command := diagnosis.SplitStep(phrase.Step("Create x: kubectl delete ns prod", "kubectl get pods"))
	assert.Equal(t, "kubectl get pods", command)
}

func TestWords(t *testing.T) {
	assert.Equal(t, []string{"tls", "not", "ready", "k8s", "io"}, phrase.Words("TLSNotReady.k8s.io"))
}
