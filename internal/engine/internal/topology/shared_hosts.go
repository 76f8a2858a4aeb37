package topology

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func resolverKey(_ *Graph, f *finding.Finding) string {
	return keyIf(f.Is(diagnosis.DNSTimeout), f.Policy, f.Stage == finding.Pulling)
}

func resolverRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	if policy, blocked := policyOf(group); blocked {
		return policy
	}
	if node, one := g.onlyNode(group...); one {
		return node
	}
	if group[0].Stage == finding.Pulling {
		return External("the nodes' DNS resolver")
	}
	for _, server := range g.withRole(rules.DNS) {
		if server.To.Kind == "Deployment" && server.Basis != Guessed {
			return server.To.Ref
		}
	}
	return External("cluster DNS")
}

// policyOf returns the NetworkPolicy that blocks all of some findings' calls.
func policyOf(group []*finding.Finding) (diagnosis.Ref, bool) {
	policy := group[0].Policy
	return policy, policy.Name != "" && !slices.ContainsFunc(group, func(f *finding.Finding) bool { return f.Policy != policy })
}

func hostKey(g *Graph, f *finding.Finding) string {
	if f.IsCall() && !f.Target.Known() && f.Stage == finding.Running && f.Pod() != nil {
		f = cmp.Or(g.callerOfSameHost(f), f)
	}
	if !f.Target.Known() || f.Target.Local() {
		return ""
	}
	// Two clients may call one Service by different names, and one name may be a different Service in each namespace.
	host := cmp.Or(f.Target.Host, g.callers()[f.Target.IP].Target.Host, f.Target.Name())
	if service := g.ServiceAt(f.Target, f.Root.Namespace); service != nil {
		host = service.String()
	} else if !strings.ContainsAny(host, ".:") {
		host = f.Root.Namespace + "/" + host
	}
	if user := f.Captured("user"); user != "" && f.Is(diagnosis.Unauthorized) {
		return user + "@" + host
	}
	shares := f.IsCall() || f.Is(finding.FileServer, diagnosis.TLSError, diagnosis.RateLimited) || f.Stage == finding.Pulling && f.Cause == diagnosis.ImageAuth
	return keyIf(shares, host, f.IsCall())
}

// callers has, by its target's full name and by its address, the strongest finding that knows the name.
func (g *Graph) callers() map[string]finding.Finding {
	return memo(g, Host, func() map[string]finding.Finding {
		callers := map[string]finding.Finding{}
		for _, f := range slices.Backward(g.findings) {
			if f.Target.Host != "" && f.Target.IP != "" {
				callers[f.Target.IP] = *f
			}
			if f.IsCall() && strings.Contains(f.Target.Host, ".") {
				callers[f.Target.Host] = *f
			}
		}
		return callers
	})
}

// callerOfSameHost finds a finding that names the host which this one is only set up to call.
func (g *Graph) callerOfSameHost(f *finding.Finding) *finding.Finding {
	for _, a := range g.configuredAddresses(f) {
		if other, found := g.callers()[a.Host]; found && other.IsCall() {
			return &other
		}
	}
	return nil
}

// fullestTarget returns the fullest form in which any of a group knows its target.
func fullestTarget(group []*finding.Finding) *finding.Finding {
	return group[max(0, slices.IndexFunc(group, func(f *finding.Finding) bool { return f.Target.Host != "" && f.Target.Port != "" }))]
}

func hostRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	first := fullestTarget(group)
	service := g.ServiceAt(first.Target, first.Root.Namespace)
	if policy, blocked := policyOf(group); blocked {
		return policy
	}
	node, one := g.onlyNode(group...)
	switch {
	case one && (IsAPIServer(first.Target) || service != nil) && first.Is(diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable):
		return node
	case service != nil && service.Name != "kubernetes":
		return service.Ref
	case OfOneKind(group) && !first.Root.BuiltIn():
		return diagnosis.Ref{} // objects of one controller are siblings
	case first.Stage == finding.Pulling:
		return External(first.Target.Name())
	}
	return External(first.Target.String())
}

func getsNoAnswer(f *finding.Finding) bool {
	return f.Is(diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable) && !f.InGracePeriod && !f.Target.Local() && f.Policy.Name == ""
}

// egressOnset is how close to now calls to different hosts must have begun to fail, to be taken for one fault.
const egressOnset = 6 * time.Hour

// egressKey is equal for the calls to public addresses that get no answer.
func egressKey(g *Graph, f *finding.Finding) string {
	return keyIf(getsNoAnswer(f) && g.Now.Sub(f.Since) <= egressOnset && g.IsOutside(signature.Target{IP: f.Target.IP}, ""))
}
