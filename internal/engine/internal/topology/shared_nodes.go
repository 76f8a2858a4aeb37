package topology

import (
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// onlyNode returns the one node that all the findings' pods are on, in a cluster that has others.
func (g *Graph) onlyNode(group ...*finding.Finding) (diagnosis.Ref, bool) {
	var nodes []string
	for _, f := range group {
		if len(f.Pods) == 0 {
			return diagnosis.Ref{}, false
		}
		nodes = append(nodes, f.Nodes()...)
	}
	nodes = slices.Compact(nodes)
	one := len(nodes) == 1 && nodes[0] != "" && len(g.InOrder("Node", "")) > 1
	return diagnosis.Ref{APIVersion: "v1", Kind: "Node", Name: nodes[0]}, one
}

func nodeRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	node, _ := g.onlyNode(group...)
	return node
}

func nodeKey(g *Graph, f *finding.Finding) string {
	ofNode := f.Is(diagnosis.OSLimit, "volume_attach.no_driver") || f.Cause == diagnosis.Evicted ||
		f.Stage != finding.Running && f.Is(diagnosis.DiskFull, diagnosis.NoProgress)
	if !ofNode || f.InGracePeriod {
		return ""
	}
	node, one := g.onlyNode(f)
	return keyIf(one, node.Name, f.Cause)
}

// slowNode is the one node on which a workload is slow, though its pods on other nodes, if any, are not.
func slowNode(f *finding.Finding) string {
	pods := f.Pods
	switch {
	case f.Subject == nil:
		return ""
	case f.Overdue && store.IsWorkload(f.Root):
		pods = slices.DeleteFunc(slices.Collect(f.Subject.NotablePods), store.IsReady)
	case f.Slow && !f.Isolated &&
		(f.IsVague() || f.Class == diagnosis.Timeout || f.Is(diagnosis.LivenessProbe, diagnosis.ReadinessProbe)):
	case f.Is(diagnosis.NoProgress) && !f.InGracePeriod:
	default:
		return ""
	}
	isElsewhere := func(pod *store.Entry) bool { return pod.NodeName() != pods[0].NodeName() }
	if len(pods) == 0 || slices.ContainsFunc(pods, isElsewhere) {
		return ""
	}
	return pods[0].NodeName()
}

// loadKey is the node of a slow workload.
func loadKey(g *Graph, f *finding.Finding) string {
	node := slowNode(f)
	return keyIf(node != "" && g.Get("Node", "", node) != nil, node)
}

// loadedNode names the node only if the slow workloads began together, and are a fair share of those on it.
func loadedNode(g *Graph, group []*finding.Finding) diagnosis.Ref {
	const together, fairShare = 20 * time.Minute, 5
	node, workloads := slowNode(group[0]), map[*store.Entry]bool{}
	for _, pod := range g.PodsOn(node) {
		if pod.Phase() != "Succeeded" {
			workloads[pod.Subject()] = true
		}
	}
	apart := slices.ContainsFunc(group, func(f *finding.Finding) bool {
		return !f.OnlySymptom && f.Since.Sub(group[0].Since).Abs() > together
	})
	if apart || fairShare*len(group) < len(workloads) {
		return diagnosis.Ref{}
	}
	return diagnosis.Ref{APIVersion: "v1", Kind: "Node", Name: node}
}

// cutOffKey is the one node on which a workload's calls get no answer, while its pods on other nodes are ready.
func cutOffKey(g *Graph, f *finding.Finding) string {
	if !getsNoAnswer(f) || f.Stage != finding.Running || f.Subject == nil {
		return ""
	}
	node, one := g.onlyNode(f)
	_, ready := f.Subject.CountPods()
	return keyIf(one && ready > 0, node.Name)
}

func networkKey(_ *Graph, f *finding.Finding) string {
	return keyIf(f.Is(diagnosis.PodNetwork) && !f.Root.Is("Node"), f.Cause)
}

var networkPlugin = regex.New(`plugin type="([\w-]+)"`)

func networkRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	if node, one := g.onlyNode(group...); one {
		return node
	}
	isGuessed := func(edge Edge) bool { return edge.Basis == Guessed }
	agents := slices.DeleteFunc(slices.Clone(g.withRole(rules.NetworkAgent)), isGuessed)
	if plugin := networkPlugin.FindStringSubmatch(group[0].Message); plugin != nil {
		for _, named := range g.providers(Request{Name: plugin[1]}) {
			if slices.ContainsFunc(agents, func(agent Edge) bool { return agent.To == named.To }) {
				return named.To.Ref()
			}
		}
	}
	if len(agents) > 0 {
		return agents[0].To.Ref()
	}
	return External(string(PodNetwork))
}

const zoneLabel = "topology.kubernetes.io/zone"

func zoneKey(_ *Graph, f *finding.Finding) string {
	if !f.Root.Is("Node") || !f.Is(diagnosis.NodeNotReady) || f.Subject == nil {
		return ""
	}
	return f.Subject.Labels().Get(zoneLabel)
}

func zoneRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	zone := group[0].Subject.Labels().Get(zoneLabel)
	isReadyThere := func(n *store.Entry) bool {
		return n.Labels().Get(zoneLabel) == zone && n.Condition("Ready").True()
	}
	if slices.ContainsFunc(g.InOrder("Node", ""), isReadyThere) {
		return diagnosis.Ref{}
	}
	return External(zone)
}

// capacityKey is equal for all that lack room for one resource, whatever nodes they ask for.
func capacityKey(_ *Graph, f *finding.Finding) string {
	lacksRoom := f.Stage == finding.Scheduling && f.Is(diagnosis.InsufficientResources)
	return keyIf(f.Resource != "" && !f.InGracePeriod && lacksRoom, f.Resource)
}

func capacityRef(_ *Graph, group []*finding.Finding) diagnosis.Ref {
	return External(fmt.Sprintf("%s (%s)", Capacity, group[0].Resource))
}
