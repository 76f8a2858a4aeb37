package cli_test

import (
	"testing"

	"github.com/rootspan/rootspan/test/manual"
)

func TestPagesThatNeedNoCluster(t *testing.T) {
	for _, page := range []string{"docs/how-to/teach-an-operator.md", "docs/how-to/find-out-why.md", "CONTRIBUTING.md"} {
		t.Run(page, func(t *testing.T) { manual.Follow(t, "../../"+page, t.TempDir()) })
	}
}
