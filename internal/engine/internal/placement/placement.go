// Package placement says which nodes a pod may use, with the scheduler's own code.
package placement

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// Filter applies a pod's hard rules to the nodes, one rule after another.
type Filter struct {
	// Each list is what is left of the one before. The caller must not change them.
	All, Labelled, NearVolumes, Usable []*store.Entry
	// VolumeRule says where a volume ties the pod, if one does.
	VolumeRule string
	// Key spells out the rules that were applied.
	Key string

	store *store.Store
	pod   *store.Entry
}

type nodeTest = func(*store.Entry) bool

// NewFilter applies the rules of a pod.
func NewFilter(w *store.Store, pod *store.Entry) *Filter {
	s := &Filter{store: w, pod: pod, All: w.InOrder("Node", "")}
	spec := pod.PodSpec()
	s.Key = fmt.Sprintf("%q %q %v", pod.NodeName(), spec.NodeSelector, spec.NodeAffinity)
	s.Labelled = s.keep(s.All, func() nodeTest {
		fits := Matcher(spec.NodeSelector, spec.NodeAffinity...)
		// A node from a table has no labels to go by.
		return func(n *store.Entry) bool {
			isItsNode := pod.NodeName() == n.Name()
			return isItsNode && n.Partial() || (pod.NodeName() == "" || isItsNode) && fits(n)
		}
	})
	s.NearVolumes = s.Labelled
	for _, v := range spec.Volumes {
		s.keepNear(v.Claim(pod.Name()))
	}
	s.Key += fmt.Sprint(" tolerating ", spec.Tolerations)
	s.Usable = s.keep(s.NearVolumes, func() nodeTest {
		tolerations := TolerationsOf(spec)
		return func(n *store.Entry) bool { return len(Barriers(tolerations, n)) == 0 }
	})
	return s
}

// keep returns the nodes that pass the rule last added to Key. The result is cached for all pods with that Key.
func (s *Filter) keep(nodes []*store.Entry, build func() nodeTest) []*store.Entry {
	return store.OfNodes(s.store, s.Key, func() []*store.Entry {
		fits := build()
		return slices.DeleteFunc(slices.Clone(nodes), func(n *store.Entry) bool { return !fits(n) })
	})
}

// keepNear keeps the nodes that can reach the volume of a claim.
func (s *Filter) keepNear(claimName string) {
	claim := s.store.Get("PersistentVolumeClaim", s.pod.Namespace, claimName)
	if claim == nil {
		return
	}
	volume := s.store.Get("PersistentVolume", "", claim.Get("spec.volumeName").Str)
	if volume == nil {
		return
	}
	terms := volumeTerms(volume)
	if terms == nil {
		return
	}
	before := len(s.NearVolumes)
	s.Key += fmt.Sprint(" near ", terms)
	s.NearVolumes = s.keep(s.NearVolumes, func() nodeTest { return Matcher(nil, terms...) })
	if len(s.NearVolumes) < before {
		s.VolumeRule = fmt.Sprintf("volume %s of claim %s is tied to %s",
			volume.Name(), claimName, store.Selector(terms[0]))
	}
}

// volumeTerms returns a volume's node affinity, or else its zone label as one.
func volumeTerms(volume *store.Entry) (terms [][]observation.Requirement) {
	for _, term := range volume.Get("spec.nodeAffinity.required.nodeSelectorTerms").Array() {
		if term.Get("matchExpressions").Exists() {
			terms = append(terms, store.SelectorOf(term))
		}
	}
	if zones := volume.Labels().Get(corev1.LabelTopologyZone); terms == nil && zones != "" {
		return [][]observation.Requirement{
			{{Key: corev1.LabelTopologyZone, Operator: "In", Values: strings.Split(zones, "__")}},
			{{Key: corev1.LabelTopologyZone, Operator: "DoesNotExist"}},
		}
	}
	return terms
}

// Candidates returns the nodes that a pod could use if they were well and not cordoned. The caller must not change the
// list.
func Candidates(w *store.Store, pod *store.Entry) []*store.Entry {
	s := NewFilter(w, pod)
	s.Key += " for good"
	return s.keep(s.NearVolumes, func() nodeTest {
		tolerations := TolerationsOf(pod.PodSpec())
		return func(n *store.Entry) bool {
			return !slices.ContainsFunc(Barriers(tolerations, n), func(taint string) bool { return !IsPassing(taint) })
		}
	})
}

// IsPassing is true of the taints that Kubernetes itself sets and lifts.
func IsPassing(taint string) bool {
	return strings.HasPrefix(taint, "node.kubernetes.io/") || strings.HasPrefix(taint, "node.cloudprovider.")
}
