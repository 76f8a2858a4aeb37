package pipeline

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/manual"
)

func TestPagesThatNeedACluster(t *testing.T) {
	t.Parallel()
	bin, err := filepath.Abs(*binaries)
	require.NoError(t, err)
	node.Play("nginx:1.277", controlplane.Script{NoSuchImage: true})
	for _, page := range []string{"tutorial.md", "how-to/gate-a-deploy.md", "how-to/silence.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			manual.Follow(t, "../../docs/"+page, dir, "KUBECONFIG="+cluster.Kubeconfig, "HOME="+dir, "PATH="+bin+":"+os.Getenv("PATH"))
		})
	}
}
