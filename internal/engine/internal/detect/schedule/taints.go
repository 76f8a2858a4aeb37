package schedule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/placement"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"

	corev1 "k8s.io/api/core/v1"
)

func (s *nodeFilter) explainTaints(f *finding.Finding) (hopeless bool) {
	tolerations, first := placement.TolerationsOf(s.pod.PodSpec()), s.NearVolumes[0]
	taints := store.OfNodes(s.Store, s.Key+" taints", func() (all []string) {
		for _, n := range s.NearVolumes {
			all = append(all, placement.Barriers(tolerations, n)...)
		}
		slices.Sort(all)
		return slices.Clone(slices.Compact(all))
	})
	f.Why = fmt.Sprintf("it does not tolerate %s on the %s that it fits",
		phrase.List(taints), phrase.Count(len(s.NearVolumes), "node"))
	if cordoned := s.cordoned(); len(cordoned) > 0 {
		isCordon := func(taint string) bool { return strings.HasPrefix(taint, corev1.TaintNodeUnschedulable) }
		others := slices.DeleteFunc(slices.Clone(taints), isCordon)
		f.Why = "a cordon keeps it off " + phrase.List(cordoned) + ", and it does not tolerate " + phrase.List(others)
	}
	f.Constraint, f.Awaits = strings.Join(taints, " "), taints
	if s.VolumeRule != "" {
		f.Explain("Its %s", s.VolumeRule)
	}
	own := strings.Join(placement.Barriers(tolerations, first), ", ")
	f.AddEvidence(diagnosis.FromStatus, first.Ref(), time.Time{}, "taints: %s", own)
	switch {
	case len(taints) == 1 && strings.HasPrefix(taints[0], corev1.TaintNodeUnschedulable):
		names := phrase.ListOf(s.NearVolumes, func(n *store.Entry) string { return n.Name() })
		f.Why = "every node that it fits is cordoned (" + names + ")"
		f.AddFix("Uncordon a node, unless it is being worked on", phrase.Kubectl("", "uncordon", first.Name()))
		return false
	case strings.Contains(own, corev1.TaintNodeOutOfService) && first.Condition("Ready").True():
		f.Explain("Node %s is ready again, and nothing lifts that taint by itself", first.Name())
		f.AddFix("Remove the taint",
			phrase.Kubectl("", "taint", "node", first.Name(), corev1.TaintNodeOutOfService+"-"))
	case slices.ContainsFunc(taints, placement.IsPassing):
		f.AddFix("Make those nodes ready again, or uncordon them", phrase.Kubectl("", "get", "nodes"))
		return false
	default:
		f.AddFix("Add a toleration for that taint, or add a node without it", nil)
	}
	return true
}

func (s *nodeFilter) cordoned() []string {
	return store.OfNodes(s.Store, s.Key+" cordoned", func() (names []string) {
		for _, n := range s.NearVolumes {
			if n.Get("spec.unschedulable").Bool() {
				names = append(names, n.Name())
			}
		}
		return names
	})
}

// blameNode makes the only node that a pod could use the culprit, where that node was cordoned,
// or was tainted while pods like this one ran there.
func blameNode(p *detect.Pass, f *finding.Finding, pod *store.Entry) {
	nodes := placement.Candidates(p.Store, pod)
	if len(nodes) == 0 {
		nodes = placement.NewFilter(p.Store, pod).NearVolumes
	}
	if len(nodes) != 1 || !nodes[0].Condition("Ready").True() {
		return
	}
	node := nodes[0]
	taints := placement.Barriers(placement.TolerationsOf(pod.PodSpec()), node)
	if len(taints) != 1 {
		return
	}
	symptom, fix := "is cordoned", "Uncordon it, unless it is being worked on"
	command := []string{"uncordon", node.Name()}
	if !strings.HasPrefix(taints[0], corev1.TaintNodeUnschedulable) {
		ranThere := slices.ContainsFunc(p.PodsOn(node.Name()), func(other *store.Entry) bool {
			return other.Phase() == "Running" && other.Parent() != nil && other.Namespace == pod.Namespace &&
				slices.Contains(placement.Barriers(placement.TolerationsOf(other.PodSpec()), node), taints[0])
		})
		if !ranThere || placement.IsPassing(taints[0]) {
			return
		}
		symptom, fix = "has the taint "+taints[0], "Remove the taint, or have the workload tolerate it"
		command = []string{"taint", "node", node.Name(), taints[0] + "-"}
	}
	culprit := f.Accuse(node, symptom)
	culprit.Because(f.Cause, finding.Stated, "%s fits no other node", p.Subject.Name())
	culprit.Sentences, culprit.Evidence = slices.Clone(f.Sentences), slices.Clone(f.Evidence)
	culprit.AddFix(fix, phrase.Kubectl("", command...))
	culprit.OwnCheck = true
}
