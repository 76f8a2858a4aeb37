package objectname_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/cli/objectname"
)

func FuzzANameReadsBackAsItIsPrinted(f *testing.F) {
	for _, seed := range []string{"deploy/api", "certificates.v1.cert-manager.io/web", "Deployment/shop/api", "Node//n1", "a/b/c/d", "deployments.apps./api"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, err := objectname.Parse(text)
		if err != nil {
			require.ErrorContains(t, err, "KIND/NAME")
			return
		}
		if strings.HasPrefix(name.Group, "v") {
			return // as in kubectl, such a group can pass for a version
		}
		again, err := objectname.Parse(name.String())
		require.NoError(t, err)
		require.Equal(t, name, again)
	})
}
