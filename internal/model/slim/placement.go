package slim

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// addPlacement keeps the hard rules on where a pod may run.
func addPlacement(spec *observation.PodSpec, in *corev1.PodSpec) {
	for _, t := range in.Tolerations {
		kept := observation.Toleration{
			Key: t.Key, Value: t.Value, Effect: string(t.Effect),
			Exists: t.Operator == corev1.TolerationOpExists,
		}
		if t.Operator == corev1.TolerationOpGt || t.Operator == corev1.TolerationOpLt {
			kept.Compare = string(t.Operator)
		}
		spec.Tolerations = append(spec.Tolerations, kept)
	}
	spec.NodeAffinity = nodeAffinity(in)
	for _, rule := range in.TopologySpreadConstraints {
		if rule.WhenUnsatisfiable == corev1.DoNotSchedule {
			spec.Spread = append(spec.Spread, spread(rule))
		}
	}
	if in.Affinity == nil {
		return
	}
	if apart := in.Affinity.PodAntiAffinity; apart != nil {
		for _, term := range apart.RequiredDuringSchedulingIgnoredDuringExecution {
			spec.Spread = append(spec.Spread, "pod anti-affinity per "+term.TopologyKey)
		}
	}
	if together := in.Affinity.PodAffinity; together != nil {
		for _, term := range together.RequiredDuringSchedulingIgnoredDuringExecution {
			spec.Spread = append(spec.Spread, "pod affinity per "+term.TopologyKey)
		}
	}
}

func spread(rule corev1.TopologySpreadConstraint) string {
	if domains := valueOf(rule.MinDomains); domains > 1 {
		return fmt.Sprintf("topology spread over %s (minDomains %d)", rule.TopologyKey, domains)
	}
	return "topology spread over " + rule.TopologyKey
}

// nodeAffinity leaves out the name of a pinned node, which would keep a DaemonSet's pods from sharing a spec.
func nodeAffinity(in *corev1.PodSpec) (terms [][]observation.Requirement) {
	pinned := pinnedNode(in) != ""
	for _, term := range requiredNodeTerms(in) {
		var all []observation.Requirement
		for i, e := range slices.Concat(term.MatchExpressions, term.MatchFields) {
			if field := i >= len(term.MatchExpressions); !field || !pinned {
				all = append(all, observation.Requirement{
					Key: e.Key, Operator: string(e.Operator), Values: e.Values, Field: field,
				})
			}
		}
		if all == nil && pinned {
			return nil // this term lets it onto its node, whatever the others ask
		}
		if all != nil {
			terms = append(terms, all)
		}
	}
	return terms
}

// pinnedNode returns the one node that every term of the affinity names, if there is one.
func pinnedNode(spec *corev1.PodSpec) (node string) {
	for _, term := range requiredNodeTerms(spec) {
		i := slices.IndexFunc(term.MatchFields, func(field corev1.NodeSelectorRequirement) bool {
			return field.Key == "metadata.name" && field.Operator == corev1.NodeSelectorOpIn && len(field.Values) == 1
		})
		if i < 0 || node != "" && node != term.MatchFields[i].Values[0] {
			return ""
		}
		node = term.MatchFields[i].Values[0]
	}
	return node
}

func requiredNodeTerms(spec *corev1.PodSpec) []corev1.NodeSelectorTerm {
	a := spec.Affinity
	if a != nil && a.NodeAffinity != nil && a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		return a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	}
	return nil
}
