package eviction

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// largeShare tells the pod that filled a node from one that was only evicted first.
// The former used at least 1/largeShare of the node beyond its request.
const largeShare = 4

var (
	lowOn    = regex.New(`low on resource: (memory|ephemeral-storage)`)
	wasUsing = regex.New(`Container (\S+) was using (\w+), (?:request is|which exceeds its request of) (\w+)`)
)

// usage is what the kubelet measured of a container when it evicted the pod.
type usage struct{ resource, container, used, requested string }

// overuse returns the container that took a large share of its node beyond its request, if there is one.
func overuse(p *detect.Pass, nodeName, message string) (usage, bool) {
	if !strings.Contains(message, " was using ") {
		return usage{}, false
	}
	low, node := lowOn.FindStringSubmatch(message), p.Get("Node", "", nodeName)
	if low == nil || node == nil {
		return usage{}, false
	}
	room := bytesOf(node.Get("status.allocatable." + low[1]).String())
	for _, m := range wasUsing.FindAllStringSubmatch(message, -1) {
		if room > 0 && bytesOf(m[2])-bytesOf(m[3]) >= room/largeShare {
			return usage{resource: low[1], container: m[1], used: m[2], requested: m[3]}, true
		}
	}
	return usage{}, false
}

func bytesOf(quantity string) int64 {
	parsed, err := resource.ParseQuantity(quantity)
	if err != nil {
		return 0
	}
	return parsed.Value()
}

func overOwnLimit(message string) bool {
	return strings.Contains(message, "exceed") && strings.Contains(message, "limit")
}

// explainUsage gives the cause of an eviction by the kubelet, from the finding's message. The node may be unknown.
func explainUsage(p *detect.Pass, f *finding.Finding, node string) {
	theyAre, their := "its pods are", "their"
	if p.Subject.IsPod() {
		theyAre, their = "it was", "its"
	}
	switch u, fills := overuse(p, node, f.Message); {
	case overOwnLimit(f.Message):
		f.Because("evicted.own_limit", finding.Stated, "%s evicted for passing %s own storage limit", theyAre, their)
		f.AddFix("Raise the ephemeral-storage limit or the emptyDir's sizeLimit, or write to a volume", nil)
	case fills:
		f.Because(finding.FillsNode, finding.Stated,
			"%s evicted for using up the %s of node %s", theyAre, u.resource, node)
		f.Explain("Container %s used %s, a large share of the node, and requests %s", u.container, u.used, u.requested)
		f.Resource, f.Node = u.resource, node
		f.Facts["resource"], f.Facts["node"] = f.Resource, f.Node
		f.AddFix("Find why container "+u.container+" uses so much, and give it a request and a limit for "+u.resource,
			phrase.KubectlOn(p.Subject.Ref(), "edit"))
		f.SetCheck("If the node runs short again without this workload, something else fills it.")
	case node == "":
		f.Because(diagnosis.Evicted, finding.Stated, "%s evicted under pressure on %s node", theyAre, their)
	default:
		f.Because(diagnosis.Evicted, finding.Stated, "%s evicted under pressure on node %s", theyAre, node)
	}
}

// nodeOf returns where a pod was lost. An event does not say, but a DaemonSet puts the successor on the same node.
func nodeOf(l loss, successors []*store.Entry) (node string) {
	if l.pod != nil {
		return l.pod.NodeName()
	}
	for _, pod := range successors {
		if node != "" && pod.NodeName() != node || pod.Subject().Kind != "DaemonSet" {
			return ""
		}
		node = pod.NodeName()
	}
	return node
}
