package callee

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// resolver explains a lookup that gets no answer.
func (c *call) resolver() (contradicted bool) {
	f, pod := c.f, c.caller()
	if pod == nil {
		return false
	}
	servers := topology.DNSPods(c.Store, c.Rules)
	lookup := wiring.Flow{Pod: pod, Direction: wiring.Egress, Port: "53", Peer: append(servers, nil)[0]}
	if policy := wiring.Blocking(c.Store, lookup); policy != nil {
		f.Explain("NetworkPolicy %s limits this pod's egress and has no rule for DNS", policy.Name())
		f.AddEvidence(diagnosis.FromStatus, policy.Ref(), policy.Created(),
			"selects the pod, and allows no egress to port 53")
		c.blamePolicy(policy, "has no rule that lets "+c.Subject.Name()+" reach DNS",
			"Allow egress to port 53, UDP and TCP, in that policy")
		return true
	}
	if pod.PodSpec().HostNetwork && pod.PodSpec().DNSPolicy == "ClusterFirstWithHostNet" {
		f.Explain("The pod is on the host's network and still asks the cluster's DNS (ClusterFirstWithHostNet)")
	}
	if len(servers) > 0 && !slices.ContainsFunc(servers, func(e *store.Entry) bool { return !store.IsReady(e) }) {
		// A name that the cluster does not know is passed on to a resolver outside, which may give any error.
		if c.absentService(true) {
			return true
		}
		f.Explain("The cluster's DNS pods all read as ready, which does not prove that they answer")
		f.AddEvidence(diagnosis.FromStatus, servers[0].Ref(), time.Time{},
			"%s ready", phrase.Count(len(servers), "DNS pod"))
	}
	return false
}

// clusterDomain finds the zone in the DNS server's configuration.
var clusterDomain = regex.New(`kubernetes +([\w.-]+)`)

// hostName explains a name that does not exist.
func (c *call) hostName() (contradicted bool) {
	f := c.f
	if _, domain, inCluster := strings.Cut(f.Target.Host, ".svc."); inCluster {
		for _, config := range c.InOrder("ConfigMap", "kube-system") {
			found := clusterDomain.FindStringSubmatch(string(config.Body()))
			if found != nil && strings.TrimSuffix(found[1], ".") != domain {
				f.Explain("This cluster's domain is %s, not %s", found[1], domain)
				f.AddEvidence(diagnosis.FromStatus, config.Ref(), time.Time{}, "the cluster's DNS serves %s", found[1])
				f.AddFirstFix(fmt.Sprintf("Replace %s with %s in its configuration", domain, found[1]), nil)
				return true
			}
		}
	}
	if c.service != nil && c.service.Get("spec.externalName").Str != "" {
		alias := c.service.Get("spec.externalName").Str
		culprit := f.Accuse(c.service, "leads nowhere")
		culprit.Because(diagnosis.DNSNotFound, finding.Stated, "it is an alias of %s, which does not resolve", alias)
		culprit.AddEvidence(diagnosis.FromStatus, c.service.Ref(), time.Time{}, "externalName %s", alias)
		culprit.AddFix("Correct its externalName, or create what that names", phrase.KubectlOn(c.service.Ref(), "edit"))
		return true
	}
	if c.service != nil {
		// A headless Service has a name only while it has pods.
		return !wiring.Forwards(c.service) && len(c.backends) == 0 && c.service.Get("spec.selector").IsObject()
	}
	return c.absentService(false)
}

// absentService says that no Service has the name, and which one was meant.
// With onlyPlain, it says nothing unless there is an obvious near miss.
func (c *call) absentService(onlyPlain bool) (contradicted bool) {
	host := c.f.Target.Host
	outside := strings.Count(strings.Split(host, ".svc")[0], ".") > 1
	if host == "" || outside || c.f.Stage == finding.Pulling || c.service != nil {
		return false
	}
	holder, setting, others := c.holder()
	setting.OwnNames = false // the lookup has failed all the same
	setting.Host, setting.Port = host, cmp.Or(c.f.Target.Port, setting.Port)
	_, absent := wiring.ServiceOf(c.Store, setting, holder.Namespace)
	meant := wiring.Near(c.Store, holder, setting, others)
	if onlyPlain && (!absent || !meant.Plain) {
		return false
	}
	if onlyPlain {
		c.f.Cause, c.f.Fixes = diagnosis.DNSNotFound, nil
	}
	f := c.f
	if absent {
		f = c.blameSetting(holder)
	}
	TellOfAbsent(c.Store, f, holder, setting, meant, absent)
	// An address that is in no setting proves little: programs look for optional neighbours under built-in names.
	return absent && (setting.Key != "" || meant.Plain)
}

// TellOfAbsent describes an address that names no Service. If the Service may exist, it only offers the near miss.
func TellOfAbsent(
	w *store.Store, f *finding.Finding, holder *store.Entry, setting wiring.Call, meant wiring.Meant, absent bool,
) {
	ref, _ := wiring.ServiceName(w, setting.Host, holder.Namespace)
	if absent {
		where := ""
		if ref.Namespace != holder.Namespace || meant.Entry != nil && meant.Namespace != ref.Namespace {
			where = " in namespace " + ref.Namespace
		}
		f.Why, f.Missing = "there is no Service "+ref.Name+where+meant.Hint(ref), ref
		f.Explain("The name %s does not resolve, since no Service has it", setting.Host)
	}
	edit := TellOfSetting(f, holder, setting)
	switch {
	case meant.Entry == nil:
	case meant.Kind == "Service":
		name := meant.Name()
		if meant.Namespace != holder.Namespace {
			name += "." + meant.Namespace + ".svc"
		}
		f.Explain("There is a Service %s in namespace %s", meant.Name(), meant.Namespace)
		f.AddEvidence(diagnosis.FromStatus, meant.Ref(), time.Time{}, "exists")
		if port := setting.Port; port == "" || wiring.HasPort(meant.Entry, port) {
			edit = patch.Or(readdress(holder, setting, address.Call{Host: name, Port: port}), edit)
		}
		f.AddFirstFix("If that is the one meant, change the host from "+setting.Host+" to "+name, edit)
	default:
		f.AddEvidence(diagnosis.FromStatus, meant.Ref(), time.Time{}, "exists, and no Service has its name")
		f.AddFirstFix("Create the Service again, best from its own manifest", expose(meant.Entry, setting.Port))
	}
}

// TellOfSetting says where an address is written, if that is known, and returns the command that opens it.
func TellOfSetting(f *finding.Finding, holder *store.Entry, setting wiring.Call) (edit []string) {
	if setting.Key == "" {
		return nil
	}
	if setting.Source != nil {
		holder = setting.Source
	}
	f.Explain("The address is in %s", setting.Place())
	f.AddEvidence(diagnosis.FromStatus, holder.Ref(), time.Time{}, "%s has the address %s", setting.Key, setting)
	f.Facts["setting"], f.WrongSetting = setting.Key, holder.Ref()
	return phrase.KubectlOn(holder.Ref(), "edit")
}
