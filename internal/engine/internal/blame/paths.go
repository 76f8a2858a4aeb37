package blame

import (
	"net/netip"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	egress = "outbound network"
	// together is how close to now calls to different hosts must have begun to fail, to be taken for one fault.
	together   = 6 * time.Hour
	hostsShown = 4
)

func getsNoAnswer(f *finding) bool {
	return is(f, diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable) && !f.InGracePeriod && !f.Target.Local() && f.Facts["network_policy"] == nil
}

// cutOffKey is the one node on which a workload's calls get no answer, while its pods on other nodes are ready.
func cutOffKey(g *graph, f *finding) string {
	if !getsNoAnswer(f) || f.Stage != detect.Running || f.Subject == nil {
		return ""
	}
	node, one := g.onlyNode([]*finding{f})
	if _, ready := f.Subject.CountPods(); !one || ready == 0 {
		return ""
	}
	return node.Name
}

func cutOffRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	node, _ := g.onlyNode(findings)
	return node, "its node's network"
}

// egressKey is equal for the calls to public addresses that get no answer. Those to one host are one finding by now.
func egressKey(g *graph, f *finding) string {
	ip, err := netip.ParseAddr(f.Target.IP)
	if !getsNoAnswer(f) || err != nil || ip.IsPrivate() || sharedSpace.Contains(ip) || g.Now.Sub(f.Since) > together || g.ServiceAt(f.Target, f.Root.Namespace) != nil {
		return ""
	}
	return egress
}

// sharedSpace is not private by name, but clusters use it as if it were.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

func egressRoot(*graph, []*finding) (diagnosis.Ref, string) {
	return external(egress), "calls to the outside"
}

// tellNetwork words the root of calls to different hosts, for which the first victim's host is not to blame.
func tellNetwork(root *finding, group []*finding) {
	if !getsNoAnswer(root) || root.Root.Kind != "Node" && root.Root.Name != egress {
		return
	}
	var hosts []string
	for _, f := range group {
		if host := f.Target.String(); host != "" && len(hosts) < hostsShown && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	if len(hosts) < 2 {
		return
	}
	root.NextSteps = nil
	delete(root.Facts, "endpoint")
	if root.Root.Kind == "Node" {
		root.Because(root.Cause, diagnosis.Medium, "calls from its pods get no answer, whatever they go to")
		root.AddFix("Restart the network agent and kube-proxy on that node, or cordon it", phrase.Kubectl("", "get", "pods", "-A", "--field-selector", "spec.nodeName="+root.Root.Name))
	} else {
		root.Because(root.Cause, diagnosis.Medium, "calls to unrelated outside hosts get no answer")
		root.AddFix("Check what all outbound calls pass through: the NAT gateway, routes, firewall or proxy", "")
	}
	root.Explain("The calls go to %s", phrase.List(hosts))
}
