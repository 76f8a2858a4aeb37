// Command chartgroups writes the default of rbac.operatorGroups into the chart's
// values, so that its role covers every API group that a built-in rule knows.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/knowledge/rules"
)

//go:generate go run .

const valuesFile = "../../../../deploy/chart/values.yaml"

// byConvention are the groups of common operators whose kinds need no rule.
var byConvention = []string{
	"autoscaling.k8s.io", "bitnami.com", "elasticsearch.k8s.elastic.co", "kubevirt.io", "kueue.x-k8s.io", "longhorn.io",
	"metallb.io", "opentelemetry.io", "snapshot.storage.k8s.io", "tekton.dev",
}

// members names groups for each pattern in the rules, since RBAC has no patterns.
// Cloud operators have a group for each service. Those are left to rbac.extraGroups, so some lists are empty.
var members = map[string][]string{
	"*.cluster.x-k8s.io": {
		"addons.cluster.x-k8s.io", "bootstrap.cluster.x-k8s.io", "controlplane.cluster.x-k8s.io",
		"infrastructure.cluster.x-k8s.io", "ipam.cluster.x-k8s.io", "runtime.cluster.x-k8s.io",
	},
	"*.crossplane.io": {"apiextensions.crossplane.io", "pkg.crossplane.io"},
	"*.upbound.io":    {"aws.upbound.io", "azure.upbound.io", "gcp.upbound.io"},

	"*.services.k8s.aws": {}, "*cnrm.cloud.google.com": {}, "*.azure.com": {},
}

var list = regexp.MustCompile(`(?m)^  operatorGroups:\n(?:    - .*\n)*`)

func main() {
	if err := rewrite(); err != nil {
		log.Fatal(err)
	}
}

func rewrite() error {
	values, err := os.ReadFile(valuesFile)
	if err != nil {
		return err
	}
	if values, err = generate(values, rules.Builtin()); err != nil {
		return err
	}
	return os.WriteFile(valuesFile, values, 0o644) //nolint:gosec // A file of the repository.
}

func generate(values []byte, set *rules.Set) ([]byte, error) {
	groups, err := groupsOf(set)
	if err != nil {
		return nil, err
	}
	if !list.Match(values) {
		return nil, errors.New("the values have no rbac.operatorGroups")
	}
	written := "  operatorGroups:\n    - " + strings.Join(groups, "\n    - ") + "\n"
	return list.ReplaceAllLiteral(values, []byte(written)), nil
}

func groupsOf(set *rules.Set) ([]string, error) {
	groups := slices.Clone(byConvention)
	for _, kind := range set.Kinds {
		for _, group := range kind.Group {
			switch {
			case group == "", group == "*": // either would take in Secrets
			case !strings.Contains(group, "*"):
				groups = append(groups, group)
			case members[group] == nil:
				return nil, fmt.Errorf("rule %q has the pattern %q, which RBAC cannot express; "+
					"name its groups in members", kind.ID, group)
			default:
				groups = append(groups, members[group]...)
			}
		}
	}
	slices.Sort(groups)
	return slices.Compact(groups), nil
}
