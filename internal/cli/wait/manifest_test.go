package wait_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/encoding/unicode"

	"github.com/rootspan/rootspan/internal/cli/wait"
)

func TestReadManifests(t *testing.T) {
	const (
		a     = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n"
		b     = `{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "b", "namespace": "shop"}}`
		both  = "[Pod/a Job/shop/b]"
		plain = "# Source: x\n---\n" + a + "---\n# nothing\n---\n" + b + "\n"
	)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	assert.NoError(t, err)
	for text, want := range map[string]string{
		plain:                                   both,
		wide:                                    both,
		"\ufeff" + plain:                        both,
		strings.ReplaceAll(plain, "\n", "\r\n"): both,
		b + "\n" + b:                            "[Job/shop/b Job/shop/b]",

		"{apiVersion: v1, kind: List, items: [" + b + "]}":                              "[Job/shop/b]",
		"{apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}]}":               "[Pod/a]",
		a + "  annotations: {helm.sh/hook: test}\n---\n" + b:                            "[Job/shop/b]",
		a + "---\nreplicas: 3\n":                                                        "-: document 2: it has no apiVersion",
		a + "---\nkind: [\n":                                                            "-: document 2: not a Kubernetes object",
		a + strings.Replace(a, "name: a", "name: c", 1):                                 "-: line 6: a second object",
		"{apiVersion: batch/v1, kind: Job, metadata: {generateName: b-}}":               "pipe `kubectl create -o yaml`",
		"{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, bases: []}": "pipe `kubectl kustomize",
		"# nothing\n": "-: holds no object",
	} {
		refs, err := wait.ReadManifests([]string{"-"}, strings.NewReader(text))
		assert.Contains(t, fmt.Sprint(refs, err), want, text)
	}
}
