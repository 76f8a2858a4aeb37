package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/cli/wait"
	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/output/render"
)

func TestOnlyAPassingWaitInMarkdownSaysWhatIsReady(t *testing.T) {
	result := wait.Result{Outcome: wait.Ready, Waited: 12 * time.Second, Objects: make([]engine.Progress, 3)}
	written := func(format render.Format) (byWait, plain string) {
		var a, b strings.Builder
		require.NoError(t, writeResult(&a, format, result))
		require.NoError(t, render.Write(&b, format, result.Report))
		return a.String(), b.String()
	}
	byWait, plain := written(render.FormatMarkdown)
	assert.Equal(t, strings.Replace(plain, "\n\n", "\n\nReady after 12 s: 3 objects.\n\n", 1), byWait)
	byWait, plain = written(render.FormatJSON)
	assert.Equal(t, plain, byWait)
	result.Outcome = wait.TimedOut
	byWait, plain = written(render.FormatMarkdown)
	assert.Equal(t, plain, byWait)
}
