package main

import (
	"bytes"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/knowledge/rules"
)

func TestTheChartsValuesAreCurrent(t *testing.T) {
	shipped, err := os.ReadFile(valuesFile)
	require.NoError(t, err)
	want, err := generate(shipped, rules.Builtin())
	require.NoError(t, err)
	assert.Equal(t, string(want), string(shipped), "run make generate")
}

func TestTheRenderedRoleCoversTheRulesAndNoSecrets(t *testing.T) {
	manifests, err := os.ReadFile("../../../../deploy/manifests/deployment.yaml")
	require.NoError(t, err)
	var whole []string
	for document := range bytes.SplitSeq(manifests, []byte("\n---\n")) {
		var role rbacv1.ClusterRole
		require.NoError(t, yaml.Unmarshal(document, &role))
		for _, rule := range role.Rules {
			assert.NotContains(t, rule.Resources, "secrets")
			if slices.Contains(rule.Resources, "*") {
				whole = append(whole, rule.APIGroups...)
			}
		}
	}
	assert.NotContains(t, whole, "")
	assert.NotContains(t, whole, "*")
	for _, kind := range rules.Builtin().Kinds {
		for _, pattern := range kind.Group {
			covered := slices.ContainsFunc(whole, func(group string) bool {
				matches, _ := path.Match(pattern, group)
				return matches
			})
			leftToUsers := members[pattern] != nil && len(members[pattern]) == 0
			assert.True(t, covered || pattern == "" || leftToUsers, "rule %s knows %s", kind.ID, pattern)
		}
	}
}

func TestANewPatternMustBeSpeltOut(t *testing.T) {
	_, err := groupsOf(&rules.Set{Kinds: []*rules.Kind{{Group: rules.Names{"*.example.com"}}}})
	assert.ErrorContains(t, err, `"*.example.com"`)
}
