package engine_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/phrase"
)

// products are names that belong in rule files, where a user can add their own beside them.
var products = strings.Fields(`argo argocd argoproj flux fluxcd helm helmreleases kustomize kustomization terraform pulumi k9s skaffold tilt
	kueue volcano karpenter keda reloader crossplane upbound ack cnrm aws azure gke eks alb metallb openshift rancher
	istio linkerd envoy daprd fluent fluentd filebeat pgbouncer nginx traefik calico cilium flannel coredns corefile
	certmanager vault velero flyway liquibase alembic prometheus knative kyverno gatekeeper tekton nvidia longhorn ceph
	postgres mysql redis kafka docker`)

func TestTheEngineNamesNoProduct(t *testing.T) {
	require.NoError(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, name := range productsIn(source) {
			t.Errorf("%s names %s; put what is known of it into internal/knowledge/rules/builtin", path, name)
		}
		return err
	}))
}

func TestProductsAreFoundInNamesTextsAndComments(t *testing.T) {
	const source = `var isArgoCD, back = "cert-manager.io", 1 // Flux does so
		// A tool, such as Helm.`
	assert.Equal(t, []string{"argo", "argocd", "certmanager", "flux"}, productsIn([]byte(source)))
}

// productsIn passes over the examples that a comment gives after "such as".
func productsIn(source []byte) (found []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind == token.COMMENT {
			text, _, _ = strings.Cut(text, "such as")
		}
		previous := ""
		for _, word := range phrase.Words(text) {
			for _, name := range []string{word, previous + word} {
				if slices.Contains(products, name) && !slices.Contains(found, name) {
					found = append(found, name)
				}
			}
			previous = word
		}
	}
	return found
}
