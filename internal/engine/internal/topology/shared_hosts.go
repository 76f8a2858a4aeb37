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
	"github.com/rootspan/rootspan/internal/model/redact"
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
			return server.To.Ref()
		}
	}
	return External("cluster DNS")
}

// policyOf returns the NetworkPolicy that blocks all of some findings' calls.
func policyOf(group []*finding.Finding) (diagnosis.Ref, bool) {
	policy := group[0].Policy
	differs := func(f *finding.Finding) bool { return f.Policy != policy }
	return policy, policy.Name != "" && !slices.ContainsFunc(group, differs)
}

func hostKey(g *Graph, f *finding.Finding) string {
	mayBeCall := f.IsCall() || f.IsVague() && mayBeOfACall(f)
	if !f.Target.Known() && f.Stage == finding.Running && f.Pod() != nil && mayBeCall {
		f = cmp.Or(g.callerOfSameHost(f), f)
	}
	if !f.Target.Known() || f.Target.Local() {
		return ""
	}
	// Two clients may call one Service by different names, and one name may be a different Service in each namespace.
	host := cmp.Or(f.Target.Host, targetOf(g.callers()[f.Target.IP]).Host, f.Target.Name())
	if service := g.ServiceAt(f.Target, f.Root.Namespace); service != nil {
		host = service.String()
	} else {
		host = fullName(host, f.Root.Namespace)
	}
	if user := f.Captured("user"); user != "" && f.Is(diagnosis.Unauthorized) {
		return user + "@" + host
	}
	shares := f.IsCall() || f.Is(finding.FileServer, diagnosis.TLSError, diagnosis.RateLimited) ||
		f.Stage == finding.Pulling && f.Cause == diagnosis.ImageAuth
	// A host that refuses is up, and each of its ports is a program of its own.
	if f.Cause == diagnosis.ConnectionRefused {
		host += ":" + cmp.Or(f.Target.Port, targetOf(g.callers()[fullName(f.Target.Name(), f.Root.Namespace)]).Port)
	}
	return keyIf(shares, host, f.IsCall())
}

func mayBeOfACall(f *finding.Finding) bool {
	return !f.LogUnread && (f.Topic == signature.NoTopic || f.Topic == signature.Dependency)
}

func fullName(host, namespace string) string {
	if strings.ContainsAny(host, ".:") {
		return host
	}
	return namespace + "/" + host
}

// callers has, by its target's full name and by its address, the strongest finding that knows the name.
func (g *Graph) callers() map[string]*finding.Finding {
	return memo(g, Host, func() map[string]*finding.Finding {
		callers := map[string]*finding.Finding{}
		for _, f := range slices.Backward(g.findings) {
			if f.Target.Host != "" && f.Target.IP != "" {
				callers[f.Target.IP] = f
			}
			known := callers[fullName(f.Target.Host, f.Root.Namespace)]
			if f.IsCall() && f.Target.Host != "" && (f.Target.Port != "" || targetOf(known).Port == "") {
				callers[fullName(f.Target.Host, f.Root.Namespace)] = f
				callers[fullName(redact.Mark(f.Target.Host), f.Root.Namespace)] = f
			}
		}
		return callers
	})
}

func targetOf(caller *finding.Finding) signature.Target {
	if caller == nil {
		return signature.Target{}
	}
	return caller.Target
}

// sameOnset is how close in time a vague error must begin to another object's failed call, to be tied to it.
const sameOnset = 10 * time.Minute

// callerOfSameHost finds a finding that names the host which this one is only set up to call.
func (g *Graph) callerOfSameHost(f *finding.Finding) *finding.Finding {
	for _, a := range g.configuredAddresses(f) {
		other, found := g.callers()[fullName(a.Host, f.Root.Namespace)]
		isHost := a.Sure || strings.Contains(a.Host, ".")
		if found && other.IsCall() && isHost && (f.IsCall() || f.Since.Sub(other.Since).Abs() < sameOnset) {
			return other
		}
	}
	return nil
}

// fullestTarget returns the first finding of a group that knows both host and port, or else the first.
func fullestTarget(group []*finding.Finding) *finding.Finding {
	knowsBoth := func(f *finding.Finding) bool { return f.Target.Host != "" && f.Target.Port != "" }
	return group[max(0, slices.IndexFunc(group, knowsBoth))]
}

func hostRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	first := fullestTarget(group)
	service := g.ServiceAt(first.Target, first.Root.Namespace)
	if policy, blocked := policyOf(group); blocked {
		return policy
	}
	node, one := g.onlyNode(group...)
	wrong := first.WrongSetting
	hasOtherSetting := func(f *finding.Finding) bool { return f.WrongSetting != wrong && f.Target.Known() }
	staysInCluster := IsAPIServer(first.Target) || service != nil
	switch {
	case wrong.Is("ConfigMap") && !slices.ContainsFunc(group, hasOtherSetting):
		return wrong
	case wrong.Name != "" && first.Missing.Name == "":
		return diagnosis.Ref{}
	case one && staysInCluster && first.Is(diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable):
		return node
	case service != nil && service.Name() != "kubernetes":
		return service.Ref()
	case OfOneKind(group) && !first.Root.BuiltIn():
		return diagnosis.Ref{} // objects of one controller are siblings
	case first.Stage == finding.Pulling:
		return External(first.Target.Name())
	}
	return External(first.Target.String())
}

// emptyServiceKey is the Service that a call went to, where it selects no pod and no workload. That is no fault until
// something needs it.
func emptyServiceKey(g *Graph, f *finding.Finding) string {
	if f.Cause != diagnosis.ConnectionRefused || f.InGracePeriod {
		return ""
	}
	service := g.ServiceAt(f.Target, f.Root.Namespace)
	hasSelector := service != nil && service.Get("spec.selector").IsObject()
	if !hasSelector || !g.Listed("Pod", service.Namespace) || len(g.backends(service)) > 0 {
		return ""
	}
	return service.String()
}

func serviceRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	return g.ServiceAt(group[0].Target, group[0].Root.Namespace).Ref()
}

func getsNoAnswer(f *finding.Finding) bool {
	return f.Is(diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable) &&
		!f.InGracePeriod && !f.Target.Local() && f.Policy.Name == ""
}

// egressOnset is how close to now calls to different hosts must have begun to fail, to be taken for one fault.
const egressOnset = 6 * time.Hour

// egressKey is equal for the calls to public addresses that get no answer.
func egressKey(g *Graph, f *finding.Finding) string {
	isRecent := g.Now.Sub(f.Since) <= egressOnset
	return keyIf(getsNoAnswer(f) && isRecent && g.IsOutside(signature.Target{IP: f.Target.IP}, ""))
}
