package wiring

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// The directions of a NetworkPolicy.
const (
	Ingress = "ingress"
	Egress  = "egress"
)

// Isolates reports whether a policy limits a pod's traffic in one direction.
func Isolates(policy, pod *store.Entry, direction string) bool {
	types := strings.ToLower(policy.Get("spec.policyTypes").Raw)
	byDefault := types == "" && (direction == Ingress || policy.Get("spec.egress").Exists())
	limits := strings.Contains(types, direction) || byDefault
	return limits && !pod.PodSpec().HostNetwork && selects(policy, pod)
}

func selects(policy, pod *store.Entry) bool {
	return store.SelectorOf(policy.Get("spec.podSelector")).Matches(pod.Labels())
}

// Flow is a connection as the policies on one pod see it.
type Flow struct {
	Pod       *store.Entry
	Direction string
	// Port is that of the pod which is called. Peer is the pod at the other end and IP its address, as far as they are
	// known.
	Port string
	Peer *store.Entry
	IP   netip.Addr
}

// Blocking returns the policy to mend, where some policies isolate the pod and none lets the flow through. What is not
// known passes any rule. Of several policies it returns the one that comes closest to allowing the flow, since a policy
// that denies all is meant to stay.
func Blocking(w *store.Store, flow Flow) *store.Entry {
	var nearest *store.Entry
	best := -1
	for _, policy := range w.InOrder("NetworkPolicy", flow.Pod.Namespace) {
		// A table's row shows whom a policy selects, and none of its rules.
		if policy.Partial() && !policy.Get("spec.policyTypes").Exists() && selects(policy, flow.Pod) {
			return nil
		}
		if !policy.BuiltIn() || !Isolates(policy, flow.Pod, flow.Direction) {
			continue
		}
		closeness := 0
		for _, rule := range policy.Get("spec." + flow.Direction).Array() {
			switch port, peer := flow.fitsPort(rule), flow.fitsPeer(w, rule, policy.Namespace); {
			case port && peer:
				return nil
			case port && rule.Get("ports").Exists() || peer && flow.Peer != nil:
				closeness = 2
			default:
				closeness = max(closeness, 1)
			}
		}
		if closeness > best || closeness == best && LastWritten(policy).After(LastWritten(nearest)) {
			nearest, best = policy, closeness
		}
	}
	return nearest
}

func (f Flow) fitsPort(rule gjson.Result) bool {
	called, protocol := f.Pod, "TCP"
	if f.Direction == Egress {
		called = f.Peer
	}
	if f.Port == "53" {
		protocol = "UDP"
	}
	number, unknown := strconv.ParseInt(f.Port, 10, 32)
	ports := rule.Get("ports").Array()
	return len(ports) == 0 || unknown != nil || slices.ContainsFunc(ports, func(p gjson.Result) bool {
		switch port := p.Get("port"); {
		case cmp.Or(p.Get("protocol").Str, "TCP") != protocol:
			return false
		case IsName(port.String()):
			return called == nil || NumberOf(called.PodSpec(), port.Str) == f.Port
		default:
			return !port.Exists() || port.Int() <= number && number <= max(port.Int(), p.Get("endPort").Int())
		}
	})
}

func (f Flow) fitsPeer(w *store.Store, rule gjson.Result, namespace string) bool {
	peers := slices.Concat(rule.Get("from").Array(), rule.Get("to").Array())
	return len(peers) == 0 || f.Peer == nil && !f.IP.IsValid() || slices.ContainsFunc(peers, func(p gjson.Result) bool {
		if block := p.Get("ipBlock"); block.Exists() {
			return !f.IP.IsValid() ||
				f.isIn(block.Get("cidr")) && !slices.ContainsFunc(block.Get("except").Array(), f.isIn)
		}
		if f.Peer == nil {
			return f.IP.IsPrivate() // it may be some pod's
		}
		inNamespace := f.Peer.Namespace == namespace
		if selector := p.Get("namespaceSelector"); selector.Exists() {
			inNamespace = selectsNamespace(w, store.SelectorOf(selector), f.Peer.Namespace)
		}
		return inNamespace && store.SelectorOf(p.Get("podSelector")).Matches(f.Peer.Labels())
	})
}

func (f Flow) isIn(cidr gjson.Result) bool {
	prefix, err := netip.ParsePrefix(cidr.Str)
	return err == nil && prefix.Contains(f.IP)
}

// selectsNamespace goes by the one label that every namespace has, where the namespace itself was not seen.
func selectsNamespace(w *store.Store, selector store.Selector, name string) bool {
	const nameLabel = "kubernetes.io/metadata.name"
	labels := map[string]string{nameLabel: name}
	namespace := w.Get("Namespace", "", name)
	if namespace != nil {
		maps.Insert(labels, namespace.Labels().All)
	}
	return !slices.ContainsFunc(selector.Unmet(observation.PairsOf(labels)), func(r observation.Requirement) bool {
		return namespace != nil && !namespace.Partial() || r.Key == nameLabel
	})
}
