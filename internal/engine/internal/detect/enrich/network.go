package enrich

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func container(f *finding.Finding) observation.Container {
	if f.Pod() == nil {
		return observation.Container{}
	}
	return f.Pod().Pod.Spec.Container(f.Container)
}

func resolver(p *detect.Pass, f *finding.Finding) {
	pod := f.Pod()
	if pod == nil || f.Stage != finding.Running {
		return
	}
	servers := topology.DNSPods(p.Store, p.Rules)
	if policy := blocking(p.Store, pod, "egress", "53", append(servers, nil)[0]); policy != nil {
		f.Explain("NetworkPolicy %s limits this pod's egress and has no rule for DNS", policy.Name)
		f.AddEvidence(diagnosis.FromStatus, policy.Ref, policy.Created, "selects the pod, and allows no egress to port 53")
		f.AddFirstFix("Allow egress to port 53, UDP and TCP, in that policy", phrase.KubectlOn(policy.Ref, "edit"))
		f.Facts["network_policy"], f.Policy = policy.Name, policy.Ref
		return
	}
	if pod.Pod.Spec.HostNetwork && pod.Pod.Spec.DNSPolicy == "ClusterFirstWithHostNet" {
		f.Explain("The pod is on the host's network and still asks the cluster's DNS (ClusterFirstWithHostNet)")
	}
	if len(servers) > 0 && !slices.ContainsFunc(servers, func(e *store.Entry) bool { return !store.IsReady(e) }) {
		f.Explain("The cluster's DNS pods all read as ready, which does not prove that they answer")
		f.AddEvidence(diagnosis.FromStatus, servers[0].Ref, time.Time{}, "%s ready", phrase.Count(len(servers), "DNS pod"))
	}
}

// clusterDomain finds the zone in the DNS server's configuration.
var clusterDomain = regexp.MustCompile(`kubernetes +([\w.-]+)`)

func hostName(p *detect.Pass, f *finding.Finding) {
	host := f.Target.Host
	if _, domain, inCluster := strings.Cut(host, ".svc."); inCluster {
		for _, config := range p.All("ConfigMap", "kube-system") {
			if found := clusterDomain.FindStringSubmatch(string(config.Body)); found != nil && strings.TrimSuffix(found[1], ".") != domain {
				f.Explain("This cluster's domain is %s, not %s", found[1], domain)
				f.AddEvidence(diagnosis.FromStatus, config.Ref, time.Time{}, "the cluster's DNS serves %s", found[1])
				f.AddFirstFix(fmt.Sprintf("Replace %s with %s in its configuration", domain, found[1]), nil)
				return
			}
		}
	}
	if host == "" || strings.Count(strings.Split(host, ".svc")[0], ".") > 1 || f.Stage == finding.Pulling || p.ServiceAt(f.Target, p.Subject.Namespace) != nil {
		return
	}
	short, _, _ := strings.Cut(host, ".")
	here := p.Names("Service", p.Subject.Namespace)
	if alike := slices.Concat(p.Names("Service", "").Named(short), here.Near(short, 2), here.Containing(short)); len(alike) > 0 {
		service := slices.MinFunc(alike, store.Compare)
		f.Explain("There is a Service %s in namespace %s", service.Name, service.Namespace)
		f.AddEvidence(diagnosis.FromStatus, service.Ref, time.Time{}, "exists")
		f.AddFirstFix(fmt.Sprintf("If that is the one meant, call it as %s.%s.svc", service.Name, service.Namespace), nil)
	}
}

// destination says what stands at the other end of a call, and what is in the way.
func destination(p *detect.Pass, f *finding.Finding) {
	if f.Target.Local() && !strings.HasPrefix(f.Target.IP, "169.254.") && f.Cause.Base() == diagnosis.ConnectionRefused && f.Stage == finding.Running {
		f.Explain("That address is the pod itself, as when a host setting is left at its default")
		return
	}
	if f.Cause == diagnosis.NetworkUnreachable && strings.Contains(f.Target.IP, ":") {
		f.Explain("The address is IPv6, for which the node or the pod network may have no route")
	}
	service := p.ServiceAt(f.Target, p.Subject.Namespace)
	var backends []*store.Entry
	port := f.Target.Port
	if service != nil {
		backends, port = describeService(p, f, service)
	}
	if f.Class == diagnosis.CrashLoop && f.Cause.Base() == diagnosis.ConnectionRefused && (justStarted(p, backends) || upSinceLastRun(p, f, service, backends)) {
		f.Retrying, f.InGracePeriod = !f.InGracePeriod, true
		f.Explain("It has only just begun to serve as it does now, so the next run may succeed")
		return
	}
	if f.Cause.Base() == diagnosis.ConnectionRefused {
		return
	}
	var policy *store.Entry
	if len(backends) > 0 {
		policy = blocking(p.Store, backends[0], "ingress", port, f.Pod())
	}
	if policy == nil && f.Pod() != nil && f.Stage == finding.Running && port != "" {
		policy = blocking(p.Store, f.Pod(), "egress", port, append(backends, nil)[0])
	}
	if policy != nil {
		f.Explain("NetworkPolicy %s has no rule that lets this call through on port %s", policy.Name, port)
		f.AddEvidence(diagnosis.FromStatus, policy.Ref, policy.Created, "%s", policy.Get("spec").Raw)
		f.AddFirstFix("Allow the caller in that policy", phrase.KubectlOn(policy.Ref, "edit"))
		f.Facts["network_policy"], f.Policy = policy.Name, policy.Ref
	} else if len(backends) > 0 && f.Pod() == nil {
		for _, policy := range p.All("NetworkPolicy", service.Namespace) {
			if applies(policy, backends[0], "ingress") {
				f.Explain("NetworkPolicy %s limits who may reach its pods", policy.Name)
				f.AddEvidence(diagnosis.FromStatus, policy.Ref, policy.Created, "%s", policy.Get("spec").Raw)
				f.AddFirstFix("Check that this policy admits the calling controller on port "+port, phrase.KubectlOn(policy.Ref, "describe"))
			}
		}
	}
}

// justStarted is true while a client may still be backing off from a server that was not up yet.
func justStarted(p *detect.Pass, ready []*store.Entry) bool {
	const startUp = 4 * time.Minute
	return len(ready) > 0 && !slices.ContainsFunc(ready, func(pod *store.Entry) bool { return p.Outlasted(pod.Created, startUp) })
}

// upSinceLastRun is true where the client has not tried since the Service was changed or its pods got ready.
func upSinceLastRun(p *detect.Pass, f *finding.Finding, service *store.Entry, ready []*store.Entry) bool {
	if len(ready) == 0 || f.Pod() == nil {
		return false
	}
	run := f.Pod().LastRun(f.Container)
	if run == nil || run.Started.IsZero() {
		return false
	}
	changed := slices.ContainsFunc(service.Managers, func(m observation.Manager) bool { return m.Subresource == "" && m.Time.After(run.Started) })
	wasUp := slices.ContainsFunc(ready, func(pod *store.Entry) bool { return pod.ReadySince().Before(run.Started) })
	return (changed || !wasUp) && p.Within(run.Finished, store.LongestBackOff)
}

func describeService(p *detect.Pass, f *finding.Finding, service *store.Entry) (ready []*store.Entry, podPort string) {
	if selector := store.SelectorOf(service.Get("spec.selector")); selector != nil {
		ready = slices.DeleteFunc(slices.Collect(p.Selected(service.Namespace, selector)), func(pod *store.Entry) bool { return !store.IsReady(pod) })
		f.Explain("That is Service %s/%s, with %s", service.Namespace, service.Name, phrase.Count(len(ready), "ready pod"))
		f.AddEvidence(diagnosis.FromStatus, service.Ref, time.Time{}, "address %s, %s", service.Get("spec.clusterIP").Str, phrase.Count(len(ready), "ready pod"))
	}
	var offered []string
	for _, port := range service.Get("spec.ports").Array() {
		if offered = append(offered, port.Get("port").String()); port.Get("port").String() == f.Target.Port {
			podPort = numberOf(cmp.Or(port.Get("targetPort").String(), f.Target.Port), ready)
		}
	}
	if podPort == "" && f.Target.Port != "" && len(offered) > 0 && service.Get("spec.clusterIP").Str != "None" {
		f.Explain("The Service has no port %s; it offers %s", f.Target.Port, phrase.List(offered))
		f.AddFirstFix("Call it on port "+offered[0], nil)
	}
	return ready, cmp.Or(podPort, f.Target.Port)
}

func numberOf(targetPort string, pods []*store.Entry) string {
	for _, pod := range pods[:min(len(pods), 1)] {
		for _, c := range pod.Pod.Spec.Containers {
			for _, port := range c.Ports {
				if port.Name == targetPort {
					return fmt.Sprint(port.Number)
				}
			}
		}
	}
	return targetPort
}

func applies(policy, pod *store.Entry, direction string) bool {
	types := strings.ToLower(policy.Get("spec.policyTypes").Raw)
	limits := strings.Contains(types, direction) || types == "" && (direction == "ingress" || policy.Get("spec.egress").Exists())
	return limits && policy.BuiltIn() && !pod.Pod.Spec.HostNetwork && store.SelectorOf(policy.Get("spec.podSelector")).Matches(pod.Labels)
}

// blocking returns a policy that isolates the pod, if none lets the port and the peer through. An unknown peer passes any rule.
func blocking(w *store.Store, pod *store.Entry, direction, port string, peer *store.Entry) *store.Entry {
	var isolating *store.Entry
	for _, policy := range w.All("NetworkPolicy", pod.Namespace) {
		if !applies(policy, pod, direction) {
			continue
		}
		for _, rule := range policy.Get("spec." + direction).Array() {
			if allowsPort(rule, port) && allowsPeer(w, rule, policy.Namespace, peer) {
				return nil
			}
		}
		isolating = policy
	}
	return isolating
}

func allowsPort(rule gjson.Result, port string) bool {
	ports := rule.Get("ports").Array()
	return len(ports) == 0 || slices.ContainsFunc(ports, func(p gjson.Result) bool {
		number := p.Get("port")
		return (number.Type != gjson.Number || number.String() == port || p.Get("endPort").Exists()) && (port != "53" || p.Get("protocol").Str == "UDP")
	})
}

func allowsPeer(w *store.Store, rule gjson.Result, namespace string, peer *store.Entry) bool {
	peers := slices.Concat(rule.Get("from").Array(), rule.Get("to").Array())
	return peer == nil || len(peers) == 0 || slices.ContainsFunc(peers, func(p gjson.Result) bool {
		inNamespace := peer.Namespace == namespace
		if selector := p.Get("namespaceSelector"); selector.Exists() {
			theirs := w.Get("Namespace", "", peer.Namespace)
			inNamespace = theirs == nil || store.SelectorOf(selector).Matches(theirs.Labels)
		}
		return p.Get("ipBlock").Exists() || inNamespace && store.SelectorOf(p.Get("podSelector")).Matches(peer.Labels)
	})
}

// webhook says why the call fails, from the error inside.
func webhook(p *detect.Pass, f *finding.Finding) {
	if f.Match == nil || f.Match.Inner == nil {
		return
	}
	inner := f.Match.Inner
	f.Explain("%s", phrase.Capital(inner.Fill(inner.Title)))
	if inner.Cause.Base() == diagnosis.TLSError && f.Class != diagnosis.Timeout {
		f.AddFix("Renew the webhook's serving certificate and its caBundle, so that they match", nil)
	}
	service := p.ServiceAt(f.Target, "")
	if service == nil {
		if inner.Cause == diagnosis.MissingReference {
			f.Explain("A webhook's configuration is often left behind when its program is uninstalled")
			f.AddFix("Install the program again, or delete the configuration that names this webhook", phrase.Kubectl("", "get", "validatingwebhookconfigurations,mutatingwebhookconfigurations"))
		}
		return
	}
	if ready, port := describeService(p, f, service); len(ready) > 0 && f.Class == diagnosis.Timeout {
		f.Explain("So the server is up, and the control plane does not get through to it in time")
		f.AddFix("Let the control plane reach the pods on port "+port+", in the nodes' firewall or security group and in network policies", nil)
	}
}
