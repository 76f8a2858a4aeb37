package schedule

import (
	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// ofGang holds the words of the schedulers that place a group of pods all at once.
var ofGang = regex.New(`in gang|from a gang|minMember|minAvailable|minCount|pod group is unschedulable`)

// incompleteGroup explains a pod whose PodGroup is absent or has too few pods, and reports whether it is one.
// The scheduler does not queue such a pod.
func incompleteGroup(p *detect.Pass, f *finding.Finding, pod *store.Entry) bool {
	name := pod.PodSpec().Group
	if name == "" {
		return false
	}
	group := p.Get("PodGroup", pod.Namespace, name)
	if group == nil {
		return absent(p, f, diagnosis.Ref{Kind: "PodGroup", Namespace: pod.Namespace, Name: name}, pod)
	}
	needed, members := group.Get("spec.schedulingPolicy.gang.minCount").Int(), int64(0)
	for _, other := range p.InOrder("Pod", pod.Namespace) {
		if other.PodSpec().Group == name && other.Phase() != "Succeeded" && other.Phase() != "Failed" {
			members++
		}
	}
	if members >= needed {
		return false
	}
	f.Because("placement_constraints.gang", finding.Stated,
		"its PodGroup %s has %s, and needs a minCount of %d", name, phrase.Count(members, "pod"), needed)
	f.AddEvidence(diagnosis.FromStatus, group.Ref(), group.Created(), "gang minCount %d", needed)
	f.AddFix("Run as many pods as the gang needs, or lower its minCount", phrase.KubectlOn(group.Ref(), "describe"))
	return true
}
