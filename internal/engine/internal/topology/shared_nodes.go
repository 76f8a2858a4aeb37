package topology

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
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
	return diagnosis.Ref{APIVersion: "v1", Kind: "Node", Name: nodes[0]}, len(nodes) == 1 && nodes[0] != "" && len(g.InOrder("Node", "")) > 1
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
	return keyIf(f.Is(diagnosis.PodNetwork) && f.Root.Kind != "Node", f.Cause)
}

var networkPlugin = regexp.MustCompile(`plugin type="([\w-]+)"`)

func networkRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	if node, one := g.onlyNode(group...); one {
		return node
	}
	agents := slices.DeleteFunc(slices.Clone(g.withRole(rules.NetworkAgent)), func(edge Edge) bool { return edge.Basis == Guessed })
	if plugin := networkPlugin.FindStringSubmatch(group[0].Message); plugin != nil {
		for _, named := range g.providers(Request{Name: plugin[1]}) {
			if slices.ContainsFunc(agents, func(agent Edge) bool { return agent.To == named.To }) {
				return named.To.Ref
			}
		}
	}
	if len(agents) > 0 {
		return agents[0].To.Ref
	}
	return External(string(PodNetwork))
}

const zoneLabel = "topology.kubernetes.io/zone"

func zoneKey(_ *Graph, f *finding.Finding) string {
	if f.Root.Kind != "Node" || !f.Is(diagnosis.NodeNotReady) || f.Subject == nil {
		return ""
	}
	return f.Subject.Labels[zoneLabel]
}

func zoneRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	zone := group[0].Subject.Labels[zoneLabel]
	if slices.ContainsFunc(g.InOrder("Node", ""), func(n *store.Entry) bool { return n.Labels[zoneLabel] == zone && n.Condition("Ready").True() }) {
		return diagnosis.Ref{}
	}
	return External(zone)
}

// capacityKey is equal for all that lack room for one resource, whatever nodes they ask for.
func capacityKey(_ *Graph, f *finding.Finding) string {
	return keyIf(f.Resource != "" && !f.InGracePeriod && f.Stage == finding.Scheduling && f.Is(diagnosis.InsufficientResources), f.Resource)
}

func capacityRef(_ *Graph, group []*finding.Finding) diagnosis.Ref {
	return External(fmt.Sprintf("%s (%s)", Capacity, group[0].Resource))
}
