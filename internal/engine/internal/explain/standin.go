package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/blame"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// rewordStandIn turns the words of the first victim into those of a root that has no finding of its own.
func rewordStandIn(root *finding.Finding, v blame.Verdict) {
	victims := v.StandIn.Victims
	first := victims[0]
	root.Headline, root.Symptom = "", "holds up "+phrase.Object(first.Root)
	root.Sentences = slices.Insert(root.Sentences, 0, phrase.Object(first.Root)+" "+first.Symptom)
	if len(victims) > 1 {
		root.Symptom = "makes " + count(victims) + " fail"
		notTheirs := fmt.Sprintf("%d objects fail in the same way, so the fault is not theirs", len(victims))
		root.Sentences = slices.Insert(root.Sentences, 0, notTheirs)
		root.Evidence = append(root.Evidence, victims[1].Evidence[max(0, len(victims[1].Evidence)-1):]...)
	}
	switch v.StandIn.Grouping {
	case blame.ScaledToZero:
		rewordScaledToZero(root, v.Cases[first].Chosen)
	case blame.SameOnset:
		root.Headline, root.Why = count(victims)+" began to crash together", "their logs were not read"
	case vertex(topology.APIServer):
		root.Why = "it is too slow or out of reach, so leaders lose their leases"
		dropAdvice(root)
	case vertex(topology.EmptyService):
		root.Why = "its selector " + store.SelectorOf(root.Subject.Get("spec.selector")).String() + " matches no pod"
		dropAdvice(root)
		root.AddFix("Deploy what it should select, or make its selector fit the pods' labels",
			phrase.KubectlOn(root.Root, "edit"))
	case vertex(topology.NodeLoad):
		root.Symptom = "seems to be starved of CPU or I/O"
		root.Why = "probes and starts time out in " + count(victims) + " on it"
		root.Sentences = []string{
			"Unrelated programs on this node answer too late at the same time, so the fault is likely not theirs",
		}
		root.Fixes, root.Inspections, root.NotSeen = nil, nil, []string{"the node's load"}
		root.AddFix("Find what uses up the node, and limit it or move it",
			phrase.Kubectl("", "top", "pods", "-A", "--sort-by=cpu"))
		root.SetCheck("If the node is idle, look for one slow thing that all of these probes call.")
		root.Joined = ""
		if root.Traced {
			root.Why = "requests are slow in " + count(victims) + " on it"
			root.SetCheck("If the node is idle, look for one slow thing that all of these call " +
				"and that sends no spans.")
		}
	case vertex(topology.Scheduler), vertex(topology.Manager):
		root.Symptom, root.Why = "seems to have stopped", count(victims)+" wait for it"
		root.NotSeen = append(root.NotSeen, "that program or its Lease; in a managed cluster they are the provider's")
	case vertex(topology.Zone):
		root.Why = "its nodes have all stopped reporting"
	case vertex(topology.Capacity):
		root.Headline, root.Why = count(victims)+" cannot be scheduled", "the nodes have no room ("+root.Resource+")"
	case vertex(topology.NodeNetwork), vertex(topology.Egress):
		rewordNetwork(root, victims)
	default:
	}
}

// dropAdvice removes the fixes and the check that a stand-in took from its first victim.
func dropAdvice(root *finding.Finding) {
	root.Fixes, root.OwnCheck, root.WrongIf = nil, false, diagnosis.Action{}
}

func count(group []*finding.Finding) string {
	kind := "object"
	if topology.OfOneKind(group) {
		kind = group[0].Root.Kind
	} else if !slices.ContainsFunc(group, func(f *finding.Finding) bool { return !store.IsWorkload(f.Root) }) {
		kind = "workload"
	}
	return phrase.Count(len(group), kind)
}

func rewordScaledToZero(root *finding.Finding, h *blame.Hypothesis) {
	root.Symptom, root.Fixes = "is scaled to zero and "+root.Symptom, nil
	scaleUp := phrase.KubectlOn(root.Root, "scale", "--replicas=1")
	if h.Path[len(h.Path)-1].Kind == topology.Selects || h.Path[0].Kind == topology.ResolvesWith {
		root.AddEvidence(diagnosis.FromStatus, root.Root, time.Time{}, "spec.replicas is 0, so it has no endpoints")
		root.Explain("%s has no replicas, so its Service has no endpoints", phrase.Object(root.Root))
		root.AddFix("Scale it up again, or stop what calls it", scaleUp)
		return
	}
	root.Why, root.Inspections = "", nil
	root.SetCheck("If another workload does this job, read that one's log instead.")
	root.AddEvidence(diagnosis.FromStatus, root.Root, time.Time{}, "spec.replicas is 0")
	root.Explain("%s has no replicas", phrase.Object(root.Root))
	root.AddFix("Scale it up again", scaleUp)
}

// rewordNetwork is for calls to different hosts, for which the first victim's host is not to blame.
func rewordNetwork(root *finding.Finding, victims []*finding.Finding) {
	var hosts []string
	for _, f := range victims {
		hosts = append(hosts, f.Target.String())
	}
	if hosts = slices.Compact(slices.Sorted(slices.Values(hosts))); hosts[0] == "" {
		hosts = hosts[1:]
	}
	dropAdvice(root)
	delete(root.Facts, "endpoint")
	if root.Root.Is("Node") {
		root.Why = "calls from its pods get no answer, whatever they go to"
		root.AddFix("Restart the network agent and kube-proxy on that node, or cordon it",
			phrase.Kubectl("", "get", "pods", "-A", "--field-selector", "spec.nodeName="+root.Root.Name))
	} else {
		root.Why = "calls to unrelated outside hosts get no answer"
		root.AddFix("Check what all outbound calls pass through: the NAT gateway, routes, firewall or proxy", nil)
	}
	if len(hosts) > 0 {
		root.Explain("The calls go to %s", phrase.List(hosts))
	}
}
