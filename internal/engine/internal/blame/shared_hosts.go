package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/podstart"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func resolverKey(_ *graph, f *finding) string {
	if !is(f, diagnosis.DNSTimeout) {
		return ""
	}
	if policy, blocked := f.Facts["network_policy"].(string); blocked {
		return f.Root.Namespace + "/" + policy
	}
	return fmt.Sprint("on the node: ", f.Stage == detect.Pulling)
}

func resolverRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	const through = "name lookups"
	if policy, blocked := g.policyOf(findings); blocked {
		return policy, through
	}
	if node, one := g.onlyNode(findings); one {
		return node, through
	}
	if findings[0].Stage == detect.Pulling {
		return external("the nodes' DNS resolver"), through
	}
	for _, e := range g.All("Deployment", "kube-system") {
		if servesDNS(e) {
			return e.Ref, through
		}
	}
	return external("cluster DNS"), through
}

// policyOf returns the NetworkPolicy that the first finding's evidence holds, if it blocks them all.
func (g *graph) policyOf(findings []*finding) (diagnosis.Ref, bool) {
	name := findings[0].Facts["network_policy"]
	for _, evidence := range findings[0].Evidence {
		if evidence.Object.Name == name && evidence.Object.Kind == "NetworkPolicy" {
			return evidence.Object, !slices.ContainsFunc(findings, func(f *finding) bool { return f.Facts["network_policy"] != name })
		}
	}
	return diagnosis.Ref{}, false
}

func targetKey(g *graph, f *finding) string {
	shares := f.IsCall() || f.Cause == podstart.FileServer || is(f, diagnosis.TLSError, diagnosis.RateLimited) || f.Stage == detect.Pulling && f.Cause == diagnosis.ImageAuth
	if user := captured(f, "user"); user != "" && is(f, diagnosis.Unauthorized) && f.Target.Known() && !f.Target.Local() {
		return user + "@" + hostKey(g, f)
	}
	if f.IsCall() && !f.Target.Known() && f.Stage == detect.Running && f.Pod() != nil {
		f = cmp.Or(g.callerOfSameHost(f), f)
	}
	if !shares || !f.Target.Known() || f.Target.Local() {
		return ""
	}
	return hostKey(g, f)
}

// callerOfSameHost finds a finding that names the host which this one is only set up to call.
func (g *graph) callerOfSameHost(f *finding) *finding {
	if g.callers == nil {
		g.callers = map[string]*finding{}
		for _, other := range slices.Backward(g.findings) {
			if other.IsCall() && strings.Contains(other.Target.Host, ".") {
				g.callers[other.Target.Host] = other
			}
		}
	}
	for _, host := range configuredHosts(f) {
		if other := g.callers[host]; other != nil {
			return other
		}
	}
	return nil
}

func hostKey(g *graph, f *finding) string {
	// Two clients may call one Service by different names, and one name may be a different Service in each namespace.
	if service := g.ServiceAt(f.Target, f.Root.Namespace); service != nil {
		return fmt.Sprint(service.Ref, f.IsCall())
	}
	if f.Target.Host != "" && !strings.Contains(f.Target.Host, ".") {
		return f.Root.Namespace + "/" + f.Target.Host
	}
	return fmt.Sprint(g.aliasOf(f), f.IsCall())
}

// aliasOf gives a finding that knows only an address the name that another knows for it.
func (g *graph) aliasOf(f *finding) string {
	return cmp.Or(f.Target.Host, g.hostAt[f.Target.IP], f.Target.Name())
}

func targetRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	first := findings[0]
	if i := slices.IndexFunc(findings, func(f *finding) bool { return f.Target.Host != "" && f.Target.Port != "" }); i >= 0 {
		first = findings[i]
	}
	through := "calls to " + first.Target.String()
	service := g.ServiceAt(first.Target, first.Root.Namespace)
	if policy, blocked := g.policyOf(findings); blocked {
		return policy, through
	}
	if node, one := g.onlyNode(findings); one && (isAPIServer(first.Target) || service != nil) && is(first, diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable) {
		return node, through
	}
	switch {
	case service != nil && service.Name != "kubernetes":
		return service.Ref, through
	case commonKind(findings) == first.Root.Kind && !first.Root.BuiltIn():
		return diagnosis.Ref{}, through // objects of one controller are siblings
	case first.Stage == detect.Pulling:
		return external(first.Target.Name()), "pulls from " + first.Target.Name()
	}
	return external(first.Target.String()), through
}
