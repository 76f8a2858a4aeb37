package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/knowledge/report"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
)

func read(text string) report.Reading { return report.Read(text, rules.Builtin().Signatures) }

func TestAKnownErrorComesBeforeOneThatIsNot(t *testing.T) {
	r := read("It crashes at once.\n```\nERROR step 4 failed: see above\nopen /data/db: permission denied\n```\n")
	require.NotEmpty(t, r.Errors)
	assert.Equal(t, report.Known, r.Errors[0].Weight)
	assert.Contains(t, r.Errors[0].Line, "/data/db")
	assert.True(t, r.Complains && r.Crashes)
}

func TestAGuessIsNoError(t *testing.T) {
	assert.Empty(t, read("I think that we have no space left on device, or maybe permission denied.\n").Errors)
}

func TestSubject(t *testing.T) {
	for text, want := range map[string]string{
		"Run `kubectl -n shop describe sts db` to see it.":                                               "StatefulSet/shop/db",
		"shop   api-6d4b75cb6d-x7k2p   0/1   Error   3\nshop   web-6d4b75cb6d-b2c4d   1/1   Running   0": "Deployment/shop/api",
		"The pod `queue-0` hangs.":                     "Pod/default/queue-0",
		"Both deployment/api and deployment/web hang.": "//",
	} {
		ref := read(text).Subject
		assert.Equal(t, want, ref.Kind+"/"+ref.Namespace+"/"+ref.Name, text)
	}
}

func TestNamedIn(t *testing.T) {
	for message, want := range map[string]string{
		`Job.batch "seed" is invalid: spec.template: field is immutable`:              "Job/default/seed",
		`existing resource conflict: kind: Service, namespace: shop, name: front`:     "Service/shop/front",
		`error when evicting pods/"db-0" -n "shop" (will retry after 5s)`:             "Pod/shop/db-0",
		`failed to create pod network sandbox k8s_api-6d4b75cb6d-x7k2p_shop_1a_0(7c)`: "Deployment/shop/api",
		`secret "login" not found`: "//",
	} {
		ref := report.NamedIn(message)
		assert.Equal(t, want, ref.Kind+"/"+ref.Namespace+"/"+ref.Name, message)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("It fails:\n```\nTraceback (most recent call last):\n```\n> kubectl logs api-0 \"x\"")
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range read(text).Errors {
			assert.Positive(t, e.Weight)
		}
	})
}
