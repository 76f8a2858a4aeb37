package schedule

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// nodeFilter applies a pod's hard rules to the nodes, one rule after another.
type nodeFilter struct {
	*detect.Pass
	pod *store.Entry
	// Each list is what is left of the one before.
	all, labelled, nearVolumes, usable []*store.Entry
	volumeRule                         string
	// rules spells out those applied so far.
	rules string
}

type nodeTest = func(*store.Entry) bool

func newNodeFilter(p *detect.Pass, pod *store.Entry) *nodeFilter {
	s := &nodeFilter{Pass: p, pod: pod, all: p.InOrder("Node", "")}
	spec := pod.Pod.Spec
	s.rules = fmt.Sprintf("%q %q %v", pod.Pod.Node, spec.NodeSelector, spec.NodeAffinity)
	s.labelled = s.keep(s.all, func() nodeTest {
		fits := matcher(spec.NodeSelector, spec.NodeAffinity...)
		// A node from a table has no labels to go by.
		return func(n *store.Entry) bool {
			return pod.Pod.Node == n.Name && n.Partial || (pod.Pod.Node == "" || pod.Pod.Node == n.Name) && fits(n)
		}
	})
	s.nearVolumes = s.labelled
	for _, v := range spec.Volumes {
		s.keepNear(v.Claim(pod.Name))
	}
	s.rules += fmt.Sprint(" tolerating ", spec.Tolerations)
	s.usable = s.keep(s.nearVolumes, func() nodeTest {
		tolerations := tolerationsOf(spec)
		return func(n *store.Entry) bool { return len(barriers(tolerations, n)) == 0 }
	})
	return s
}

// keep applies the latest of the rules. Its test is built, and run, once for all pods that have the same.
func (s *nodeFilter) keep(nodes []*store.Entry, build func() nodeTest) []*store.Entry {
	return store.OfNodes(s.Store, s.rules, func() []*store.Entry {
		fits := build()
		return slices.DeleteFunc(slices.Clone(nodes), func(n *store.Entry) bool { return !fits(n) })
	})
}

// keepNear keeps the nodes that can reach the volume of a claim.
func (s *nodeFilter) keepNear(claimName string) {
	claim := s.Get("PersistentVolumeClaim", s.pod.Namespace, claimName)
	if claim == nil {
		return
	}
	volume := s.Get("PersistentVolume", "", claim.Get("spec.volumeName").Str)
	if volume == nil {
		return
	}
	terms := volumeTerms(volume)
	if terms == nil {
		return
	}
	before := len(s.nearVolumes)
	s.rules += fmt.Sprint(" near ", terms)
	s.nearVolumes = s.keep(s.nearVolumes, func() nodeTest { return matcher(nil, terms...) })
	if len(s.nearVolumes) < before {
		s.volumeRule = fmt.Sprintf("volume %s of claim %s is tied to %s", volume.Name, claimName, store.Selector(terms[0]))
	}
}

// volumeTerms returns a volume's node affinity, or else its zone label as one.
func volumeTerms(volume *store.Entry) (terms [][]observation.Requirement) {
	for _, term := range volume.Get("spec.nodeAffinity.required.nodeSelectorTerms").Array() {
		if term.Get("matchExpressions").Exists() {
			terms = append(terms, store.SelectorOf(term))
		}
	}
	if zones := volume.Labels[corev1.LabelTopologyZone]; terms == nil && zones != "" {
		return [][]observation.Requirement{
			{{Key: corev1.LabelTopologyZone, Operator: "In", Values: strings.Split(zones, "__")}},
			{{Key: corev1.LabelTopologyZone, Operator: "DoesNotExist"}},
		}
	}
	return terms
}

// Candidates returns the nodes that a pod could use if they were well and not cordoned. The caller must not change the list.
func Candidates(w *store.Store, pod *store.Entry) []*store.Entry {
	s := newNodeFilter(&detect.Pass{Store: w}, pod)
	s.rules += " for good"
	return s.keep(s.nearVolumes, func() nodeTest {
		tolerations := tolerationsOf(pod.Pod.Spec)
		return func(n *store.Entry) bool {
			return !slices.ContainsFunc(barriers(tolerations, n), func(taint string) bool { return !passing(taint) })
		}
	})
}

// passing is true of the taints that Kubernetes itself sets and lifts.
func passing(taint string) bool {
	return strings.HasPrefix(taint, "node.kubernetes.io/") || strings.HasPrefix(taint, "node.cloudprovider.")
}
