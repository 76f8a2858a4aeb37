package blame

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func networkKey(_ *graph, f *finding) string {
	if is(f, diagnosis.PodNetwork) && f.Root.Kind != "Node" {
		return string(f.Cause)
	}
	return ""
}

func networkRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	const through = "the pod network"
	if node, one := g.onlyNode(findings); one {
		return node, through
	}
	agents := slices.DeleteFunc(g.All("DaemonSet", ""), func(e *store.Entry) bool { return !isNetworkAgent(e) })
	if plugin := cniPlugin.FindStringSubmatch(findings[0].Message); plugin != nil {
		words := store.DistinctiveWords(plugin[1])
		slices.SortStableFunc(agents, func(a, b *store.Entry) int { return store.Likeness(b, words) - store.Likeness(a, words) })
	}
	if len(agents) > 0 {
		return agents[0].Ref, through
	}
	return external("pod network"), through
}

// onlyNode returns the one node that all the findings' pods are on, in a cluster that has others.
func (g *graph) onlyNode(findings []*finding) (diagnosis.Ref, bool) {
	var nodes []string
	for _, f := range findings {
		if len(f.Pods) == 0 {
			return diagnosis.Ref{}, false
		}
		nodes = append(nodes, nodesOf(f)...)
	}
	nodes = slices.Compact(nodes)
	return diagnosis.Ref{APIVersion: "v1", Kind: "Node", Name: nodes[0]}, len(nodes) == 1 && nodes[0] != "" && len(g.InOrder("Node", "")) > 1
}

func nodeKey(g *graph, f *finding) string {
	ofNode := is(f, diagnosis.OSLimit) || f.Cause == diagnosis.Evicted || f.Cause == "volume_attach.no_driver" ||
		f.Stage != detect.Running && is(f, diagnosis.DiskFull, diagnosis.NoProgress)
	if node, one := g.onlyNode([]*finding{f}); ofNode && one && !f.InGracePeriod {
		return node.Name + string(f.Cause)
	}
	return ""
}

func nodeRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	node, _ := g.onlyNode(findings)
	return node, "its node"
}

const zoneLabel = "topology.kubernetes.io/zone"

func zoneKey(_ *graph, f *finding) string {
	if f.Root.Kind != "Node" || !is(f, diagnosis.NodeNotReady) || f.Subject == nil {
		return ""
	}
	return f.Subject.Labels[zoneLabel]
}

func zoneRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	zone := findings[0].Subject.Labels[zoneLabel]
	if slices.ContainsFunc(g.InOrder("Node", ""), func(n *store.Entry) bool { return n.Labels[zoneLabel] == zone && n.Condition("Ready").True() }) {
		return diagnosis.Ref{}, sameFault
	}
	return external(zone), "its zone"
}

func tellZone(root *finding, _ []*finding) { root.Why = "its nodes have all stopped reporting" }

const apiServer = "API server"

func apiServerKey(_ *graph, f *finding) string {
	if is(f, diagnosis.LeaderElectionLost) || f.Rule == "etcd-unavailable" {
		return apiServer
	}
	return ""
}

func apiServerRoot(*graph, []*finding) (diagnosis.Ref, string) {
	return external(apiServer), "calls to the API server"
}

func tellAPIServer(root *finding, _ []*finding) {
	root.Because(diagnosis.APIUnavailable, diagnosis.Medium, "it is too slow or out of reach, so leaders lose their leases")
	root.NextSteps = nil
}
