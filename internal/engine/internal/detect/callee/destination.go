package callee

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// destination says what stands at the other end of a call that got no proper answer, and what is in the way.
func (c *call) destination() (contradicted bool) {
	f := c.f
	refused := f.Is(diagnosis.ConnectionRefused)
	if f.Target.Local() && !strings.HasPrefix(f.Target.IP, "169.254.") && refused && f.Stage == finding.Running {
		return c.ownPod()
	}
	if f.Cause == diagnosis.NetworkUnreachable && strings.Contains(f.Target.IP, ":") {
		f.Explain("The address is IPv6, for which the node or the pod network may have no route")
	}
	if _, may := wiring.IntoExcluded(c.Store, f.Target, c.Subject.Namespace); may && c.service == nil {
		return !refused && c.blockedWhateverTheEnd()
	}
	if c.service == nil {
		return !refused && c.blocked(f.Target.Port)
	}
	podPort := Describe(f, c.service, c.backends)
	switch reached := !f.WasNotReached() && !f.Is(diagnosis.ResponseTimeout); {
	case reached:
		c.passesOn()
		return false
	case c.lacksPort(), c.selectsStrangers(), c.leadsAstray():
		// The error may not say how far the call got, but the specs show that it never connected.
		if f.Is(diagnosis.ResponseTimeout) {
			f.Cause = diagnosis.ConnectTimeout
		}
		if f.Culprit != nil && f.Culprit.Is(diagnosis.ResponseTimeout) {
			f.Culprit.Cause = diagnosis.ConnectTimeout
		}
		return true
	case len(c.backends) == 0:
		knownEmpty := c.service.Get("spec.selector").IsObject() && c.Listed("Pod", c.service.Namespace)
		return knownEmpty || !refused && c.blocked(podPort)
	case f.Class == diagnosis.CrashLoop && refused && (c.justStarted() || c.upSinceLastRun()):
		f.Retrying, f.InGracePeriod = !f.InGracePeriod, true
		f.Explain("It has only just begun to serve as it does now, so the next run may succeed")
		return false
	// Some network plugins answer for a policy with a refusal.
	case (!refused || c.listens(podPort)) && c.blocked(podPort), c.listensOnLoopback(podPort):
		return true
	}
	if !c.notProgrammed(podPort) {
		c.passesOn()
	}
	return false
}

// ownPod explains a call to the pod's own address.
// It reports whether a setting asks for that, though no container has the port.
func (c *call) ownPod() (contradicted bool) {
	f, pod := c.f, c.caller()
	f.Explain("That address is the pod itself, as when a host setting is left at its default")
	if pod == nil || !f.FailsWork || f.Target.Port == "" {
		return false
	}
	if pod.PodSpec().HostNetwork || wiring.KnowsPort(pod.PodSpec(), f.Target.Port) {
		return false
	}
	callsItself := func(own wiring.Call) bool { return own.Target().Local() && own.Port == f.Target.Port }
	i := slices.IndexFunc(c.settings, callsItself)
	runsOnce := func(own observation.Container) bool { return own.Init && !own.Sidecar }
	running := slices.DeleteFunc(slices.Clone(pod.PodSpec().Containers), runsOnce)
	if i < 0 || len(running) > 1 {
		return false
	}
	f.Why = "it calls " + c.settings[i].String() + ", which is its own pod, and nothing there has that port"
	f.Isolated = true
	edit := TellOfSetting(f, c.Subject, c.settings[i])
	offering := slices.DeleteFunc(slices.Clone(c.InOrder("Service", pod.Namespace)), func(service *store.Entry) bool {
		return !wiring.HasPort(service, f.Target.Port) || service.Serves(c.Subject)
	})
	if len(offering) != 1 {
		f.AddFirstFix("Give it the name of the Service that is meant", edit)
		return true
	}
	meant := address.Call{Host: offering[0].Name(), Port: f.Target.Port}
	command := patch.Or(readdress(c.Subject, c.settings[i], meant), edit)
	f.AddFirstFix("If the one Service here with that port is meant, change the address to "+meant.String(), command)
	return true
}

// Describe adds a Service and its ready pods to a finding whose call went there.
// It returns the port on which the pods are called.
func Describe(f *finding.Finding, service *store.Entry, ready []*store.Entry) (podPort string) {
	if service.Get("spec.selector").IsObject() {
		pods := phrase.Count(len(ready), "ready pod")
		if len(ready) == wiring.EnoughBackends {
			pods = "at least " + pods
		}
		f.Explain("That is Service %s/%s, with %s", service.Namespace, service.Name(), pods)
		f.AddEvidence(diagnosis.FromStatus, service.Ref(), time.Time{},
			"address %s, %s", service.Get("spec.clusterIP").Str, pods)
		if f.Target.Host == "" {
			f.Why = strings.Replace(f.Why, f.Target.String(), "Service "+service.Name()+" ("+f.Target.String()+")", 1)
		}
	}
	port, has := wiring.PortOf(service, cmp.Or(f.Target.Port, onlyPort(service)))
	switch {
	case !has || !wiring.Forwards(service):
		return f.Target.Port
	case len(ready) == 0:
		return port.Target
	}
	return wiring.NumberOf(ready[0].PodSpec(), port.Target)
}

// justStarted is true while a client may still be backing off from a server that was not up yet.
func (c *call) justStarted() bool {
	const startUp = 4 * time.Minute
	return !slices.ContainsFunc(c.backends, func(pod *store.Entry) bool { return c.Outlasted(pod.Created(), startUp) })
}

// upSinceLastRun is true where the client has not tried since the Service was changed or its pods got ready.
func (c *call) upSinceLastRun() bool {
	if c.f.Pod() == nil {
		return false
	}
	run := c.f.Pod().LastRun(c.f.Container)
	if run == nil || run.Started.IsZero() {
		return false
	}
	wroteSinceRun := func(m observation.Manager) bool { return m.Subresource == "" && m.Time.After(run.Started) }
	changed := slices.ContainsFunc(c.service.Managers(), wroteSinceRun)
	readyBeforeRun := func(pod *store.Entry) bool { return pod.ReadySince().Before(run.Started) }
	wasUp := slices.ContainsFunc(c.backends, readyBeforeRun)
	return (changed || !wasUp) && c.Within(run.Finished, store.LongestBackOff)
}

// blocked finds the NetworkPolicy that forbids the call, at either end.
func (c *call) blocked(port string) bool {
	f, caller, callee := c.f, c.caller(), append(slices.Clip(c.backends), nil)[0]
	var policy *store.Entry
	if callee != nil {
		flow := wiring.Flow{Pod: callee, Direction: wiring.Ingress, Port: port, Peer: f.Pod(), IP: addressOf(caller)}
		policy = wiring.Blocking(c.Store, flow)
	}
	if policy == nil && caller != nil && port != "" {
		flow := wiring.Flow{Pod: caller, Direction: wiring.Egress, Port: port, Peer: callee, IP: addressOf(callee)}
		if c.service == nil {
			flow.IP, _ = netip.ParseAddr(f.Target.IP) // unknown where the error gives only a name
		}
		policy = wiring.Blocking(c.Store, flow)
	}
	if policy != nil {
		f.Explain("NetworkPolicy %s has no rule that lets this call through on port %s", policy.Name(), port)
		f.AddEvidence(diagnosis.FromStatus, policy.Ref(), policy.Created(), "%s", policy.Get("spec").Raw)
		why := fmt.Sprintf("has no rule that lets %s reach %s on port %s", c.Subject.Name(), c.calleeName(), port)
		c.blamePolicy(policy, why, "Allow the caller in that policy")
		return true
	}
	if callee != nil && f.Pod() == nil {
		c.mayBeBlocked(callee, port)
	}
	return false
}

// blockedWhateverTheEnd judges a call to what may be an unseen Service. Policies match the address and port
// of the pod behind a Service, so only a policy that lets nothing out is sure to block the call.
func (c *call) blockedWhateverTheEnd() bool {
	caller := c.caller()
	if caller == nil {
		return false
	}
	flow := wiring.Flow{Pod: caller, Direction: wiring.Egress}
	if policy := wiring.Blocking(c.Store, flow); policy != nil {
		c.f.AddEvidence(diagnosis.FromStatus, policy.Ref(), policy.Created(), "%s", policy.Get("spec").Raw)
		why := fmt.Sprintf("has no rule that lets %s reach %s", c.Subject.Name(), c.calleeName())
		c.blamePolicy(policy, why, "Allow the call in that policy")
		return true
	}
	flow.Port = c.f.Target.Port
	flow.IP, _ = netip.ParseAddr(c.f.Target.IP) // unknown where the error gives only a name
	if policy := wiring.Blocking(c.Store, flow); policy != nil {
		c.f.Explain("NetworkPolicy %s has no rule for that address and port, and may have one for a pod behind it",
			policy.Name())
		c.f.AddFirstFix("Check that this policy lets the call out", phrase.KubectlOn(policy.Ref(), "describe"))
	}
	return false
}

func (c *call) calleeName() string {
	if c.service != nil {
		return c.service.Name()
	}
	return c.f.Target.Name()
}

func addressOf(pod *store.Entry) (ip netip.Addr) {
	if pod != nil {
		ip, _ = netip.ParseAddr(pod.IP()) // zero where it is not known
	}
	return ip
}

func (c *call) blamePolicy(policy *store.Entry, why, fix string) {
	f, edit := c.f, phrase.KubectlOn(policy.Ref(), "edit")
	f.AddFirstFix(fix, edit)
	f.Facts["network_policy"], f.Policy = policy.Name(), policy.Ref()
	if c.caller() == nil {
		return
	}
	culprit := f.Accuse(policy, "blocks a call")
	culprit.Because(f.Cause, finding.Stated, "it %s", why)
	culprit.Class, culprit.Facts["network_policy"] = f.Class, policy.Name()
	culprit.Explain("This NetworkPolicy isolates the pod, and neither it nor any other allows the call")
	culprit.AddEvidence(diagnosis.FromStatus, policy.Ref(), policy.Created(), "%s", policy.Get("spec").Raw)
	culprit.AddFix(fix, edit)
	culprit.SetCheck("If the cluster's network plugin does not enforce policies, the fault is elsewhere.")
}

// mayBeBlocked names the policies that may block a controller's call. The calling pod is not known.
func (c *call) mayBeBlocked(callee *store.Entry, port string) {
	for _, policy := range c.InOrder("NetworkPolicy", callee.Namespace) {
		if wiring.Isolates(policy, callee, wiring.Ingress) {
			c.f.Explain("NetworkPolicy %s limits who may reach its pods", policy.Name())
			c.f.AddEvidence(diagnosis.FromStatus, policy.Ref(), policy.Created(), "%s", policy.Get("spec").Raw)
			c.f.AddFirstFix("Check that this policy admits the calling controller on port "+port,
				phrase.KubectlOn(policy.Ref(), "describe"))
		}
	}
}
