package topology

import (
	"maps"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	apiGroup = regex.New(`[a-z0-9-]+(?:\.[a-z0-9-]+){2,}`)
	// metricGroups has the API that serves each type of an autoscaler's metrics.
	metricGroups = map[string]string{
		"Resource": "metrics.k8s.io", "ContainerResource": "metrics.k8s.io",
		"Pods": "custom.metrics.k8s.io", "Object": "custom.metrics.k8s.io",
		"External": "external.metrics.k8s.io",
	}
)

// aggregatedAPIs leads to the APIServices that an error names, or that serve an autoscaler's metrics.
func (g *Graph) aggregatedAPIs(f *finding.Finding) (edges []Edge) {
	groups, basis := apiGroup.FindAllString(f.Message, maxEdges), Observed
	if f.Root.Kind == "HorizontalPodAutoscaler" && f.Subject != nil && !strings.Contains(f.Message, "metrics.k8s.io") {
		groups, basis = nil, Declared
		for _, metric := range f.Subject.Get("spec.metrics.#.type").Array() {
			groups = append(groups, metricGroups[metric.Str])
		}
		if groups == nil {
			groups = []string{metricGroups["Resource"]}
		}
	}
	for _, group := range groups {
		edges = append(edges, g.serversOfAPI(group, basis)...)
	}
	if edges == nil && f.Rule == "aggregated-api-down" && f.Captured("group") == "" {
		return toSubjects(Declared, g.byKind["APIService"], nil)
	}
	return edges
}

func (g *Graph) serversOfAPI(group string, basis Basis) []Edge {
	byGroup := memo(g, UsesAPI, func() map[string][]*store.Entry {
		index := map[string][]*store.Entry{}
		for _, api := range g.InOrder("APIService", "") {
			_, group, _ := strings.Cut(api.Name(), ".")
			index[group] = append(index[group], api)
		}
		return index
	})
	// A message may put a resource before the group.
	_, parent, _ := strings.Cut(group, ".")
	for _, name := range []string{group, parent} {
		if apis := byGroup[name]; apis != nil {
			return edgesTo(basis, apis...)
		}
		if slices.Contains(slices.Collect(maps.Values(metricGroups)), name) {
			return g.providers(Request{Name: name})
		}
	}
	return nil
}

// definers leads to what fails to install a kind that is not served: a deployer whose spec has the words of its group,
// or one that fails at a definition.
func (g *Graph) definers(f *finding.Finding) []Edge {
	atDefinition := func(other *finding.Finding) bool {
		return strings.Contains(other.Message, "CustomResourceDefinition")
	}
	installers := memo(g, DefinedBy, func() []*finding.Finding {
		return slices.DeleteFunc(slices.Clone(g.findings), func(other *finding.Finding) bool {
			return other.Is(diagnosis.APIMissing) ||
				!IsDeployer(g.rules, other.Root) && (!other.Subject.IsBatch() || !atDefinition(other))
		})
	})
	group, _, _ := strings.Cut(f.Captured("version"), "/")
	wanted := DistinctiveWords(group)
	edges := toSubjects(Guessed, installers, func(other *finding.Finding) bool {
		if len(wanted) == 0 {
			return group == "" && atDefinition(other) && other.Root.Namespace == f.Root.Namespace
		}
		source := other.Subject.Get("[spec.chart,spec.path,spec.source]").Raw
		hasItsWords := 2*count(wanted, DistinctiveWords(source)) >= len(wanted)
		return hasItsWords || atDefinition(other) && strings.Contains(other.Message, group)
	})
	return backed(edges)
}

// exporters leads from an autoscaler to the failing workloads of its namespace whose image has the first word of its
// metric. Exporters begin their metrics' names with their own.
func (g *Graph) exporters(f *finding.Finding) (edges []Edge) {
	if f.Subject == nil || !strings.Contains(f.Message, "metric") {
		return nil
	}
	const metricNames = "spec.metrics.#.[external.metric.name,pods.metric.name,object.metric.name]|@flatten"
	for _, metric := range f.Subject.Get(metricNames).Array() {
		prefix, _, _ := strings.Cut(metric.Str, "_")
		exports := func(c observation.Container) bool {
			return slices.Contains(DistinctiveWords(c.Repository()), prefix)
		}
		type key struct{ namespace, prefix string }
		edges = append(edges, memo(g, key{f.Root.Namespace, prefix}, func() []Edge {
			return toSubjects(Guessed, g.byNamespace[f.Root.Namespace], func(other *finding.Finding) bool {
				return slices.ContainsFunc(containers(other), exports)
			})
		})...)
	}
	return backed(edges)
}
