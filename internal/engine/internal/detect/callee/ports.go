package callee

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// lacksPort finds a call to a port that the Service does not have, and blames the end that was changed.
func (c *call) lacksPort() bool {
	port, service := c.f.Target.Port, c.service
	if port == "" || service.Get("spec.ports.#").Int() == 0 || wiring.HasPort(service, port) {
		return false
	}
	if !wiring.Forwards(service) && !c.podsLack(port) {
		return false
	}
	holder, setting, _ := c.holder()
	if setting.Key == "" && c.mayBePodPort(port) {
		return false
	}
	setting.Port = port
	if c.caller() != nil && wiring.PortMoved(c.Store, service, holder, setting, c.mayBeNew()) {
		TellOfMovedPort(c.f.Accuse(service, "leads nowhere"), holder, port)
		return true
	}
	TellOfWrongPort(c.blameSetting(holder), holder, setting, service)
	return true
}

// mayBePodPort allows for a proxy, whose error may show the Service's name with the pod's port.
func (c *call) mayBePodPort(port string) bool {
	if c.f.Target.IP == c.service.Get("spec.clusterIP").Str || len(c.backends) == 0 {
		return false
	}
	return wiring.KnowsPort(c.backends[0].PodSpec(), port) && !logread.Names(c.f.Message, c.service.Name()+":"+port)
}

// mayBeNew reports whether the caller is new, or crashes with no date that shows otherwise.
func (c *call) mayBeNew() bool {
	return c.isNew() || c.f.Class == diagnosis.CrashLoop && c.f.Undated
}

func (c *call) podsLack(port string) bool {
	if len(c.backends) == 0 {
		return false
	}
	spec := c.backends[0].PodSpec()
	return wiring.Declared(spec) != "" && !wiring.KnowsPort(spec, port)
}

// TellOfWrongPort describes an address with a port that its Service does not have.
func TellOfWrongPort(f *finding.Finding, holder *store.Entry, setting wiring.Call, service *store.Entry) {
	offered := wiring.Offered(service)
	f.Why = fmt.Sprintf("Service %s has no port %s; it offers %s", service.Name(), setting.Port, offered)
	f.Isolated = true
	f.AddEvidence(diagnosis.FromStatus, service.Ref(), time.Time{}, "ports %s", offered)
	f.Fixes = nil
	edit := TellOfSetting(f, holder, setting)
	if ports := wiring.Ports(service); len(ports) == 1 {
		meant := address.Call{Host: setting.Host, Port: ports[0].Number}
		f.AddFix(fmt.Sprintf("Change the port in %s from %s to %s", setting.Place(), setting.Port, meant.Port),
			patch.Or(readdress(holder, setting, meant), edit))
	} else {
		f.AddFix("Call it on one of the ports that it offers", edit)
	}
}

// TellOfMovedPort describes the fault of a Service that no longer has the port which its callers use.
func TellOfMovedPort(f *finding.Finding, caller *store.Entry, port string) {
	offered := wiring.Offered(f.Subject)
	f.Because("no_endpoints.port", finding.Stated,
		"it has no port %s, which %s calls; it offers %s", port, caller.Name(), offered)
	f.Explain("The caller has not changed, so it is the Service's port that did")
	f.AddEvidence(diagnosis.FromStatus, f.Root, time.Time{}, "ports %s", offered)
	command := phrase.KubectlOn(f.Root, "edit")
	if len(wiring.Ports(f.Subject)) == 1 {
		command = phrase.PatchAt(f.Root, "/spec/ports/0/port", phrase.PortValue(port))
	}
	f.AddFix("Give it port "+port+" again in place of "+offered+", unless its callers are to move", command)
}

// leadsAstray finds a Service's port whose targetPort or protocol fits no listener.
func (c *call) leadsAstray() bool {
	port, has := wiring.PortOf(c.service, cmp.Or(c.f.Target.Port, onlyPort(c.service)))
	if !has || len(c.backends) == 0 || !wiring.Forwards(c.service) {
		return false
	}
	pod := c.backends[0]
	m, misfits := wiring.Forward(c.Store, c.service, port, pod)
	switch {
	case port.Protocol != "TCP" && !strings.Contains(strings.ToLower(c.f.Message), "udp"):
		m = wiring.NotTCP(port, pod)
	case !misfits, !m.Proven && c.f.Cause != diagnosis.ConnectionRefused, !m.Proven && !c.hasOtherPort(pod, port):
		return false
	}
	culprit := c.f.Accuse(c.service, "leads nowhere")
	TellOfMisfit(culprit, m)
	return true
}

// hasOtherPort reports whether the pod is likely to listen on another port. A pod that shows no port counts only if the
// Service was edited after the pod began, or if port and targetPort differ and the caller's work fails.
func (c *call) hasOtherPort(pod *store.Entry, port wiring.Port) bool {
	spec := pod.PodSpec()
	isListening := func(own observation.Container) bool { return len(wiring.Listeners(c.Store, pod, own.Name)) > 0 }
	heard := slices.ContainsFunc(spec.Containers, isListening)
	edited := wiring.LastWritten(c.service).After(detect.Later(c.service.Created(), pod.Created()))
	showsPort := heard || wiring.Declared(spec) != "" || len(wiring.Probed(spec)) > 0
	return showsPort || edited || port.Number != port.Target && c.f.FailsWork
}

// TellOfMisfit describes the fault of a Service whose port leads to no listener.
func TellOfMisfit(f *finding.Finding, m wiring.Misfit) {
	f.Because(m.Cause, finding.Stated, "%s", m.Why)
	f.Explain("%s", m.Seen)
	f.AddEvidence(diagnosis.FromStatus, f.Root, time.Time{}, "ports %s", f.Subject.Get("spec.ports").Raw)
	if m.Field == "" {
		f.AddFix(m.Fix, phrase.KubectlOn(f.Subject.Ref(), "edit"))
	} else {
		path := fmt.Sprintf("/spec/ports/%d/%s", slices.Index(wiring.Ports(f.Subject), m.Port), m.Field)
		f.AddFix(m.Fix, phrase.PatchAt(f.Subject.Ref(), path, m.Value))
	}
	if !m.Proven {
		f.NotSeen = append(f.NotSeen, "which ports the program really listens on")
	}
}

// listens reports whether the Service's pods are seen to take connections on a port.
func (c *call) listens(port string) bool {
	pod := c.backends[0]
	probed := wiring.Probed(pod.PodSpec())
	// An older kubectl describes ports without their names. A named port that passes a probe must be the only port.
	if slices.Contains(probed, port) {
		return true
	}
	return pod.Partial() && len(probed) > 0 && wiring.IsName(probed[0]) && wiring.Declared(pod.PodSpec()) == port
}

// listensOnLoopback finds a server that takes the port only from inside its own pod.
func (c *call) listensOnLoopback(port string) bool {
	pod := c.backends[0]
	for _, own := range pod.PodSpec().Containers {
		onOtherPort := func(l wiring.Listener) bool { return l.Port != port }
		heard := slices.DeleteFunc(wiring.Listeners(c.Store, pod, own.Name), onOtherPort)
		isReachable := func(l wiring.Listener) bool { return !l.IsLoopback() }
		if len(heard) == 0 || c.listens(port) || slices.ContainsFunc(heard, isReachable) {
			continue
		}
		culprit := c.f.Accuse(pod.Subject(), "refuses its callers")
		culprit.Because("bad_config.loopback", finding.Stated,
			"it listens on %s:%s only, which no other pod can reach", heard[0].Host, port)
		culprit.AddEvidence(diagnosis.FromLog, pod.Ref(), time.Time{}, "listens on %s:%s", heard[0].Host, port)
		culprit.AddFix("Make the program listen on 0.0.0.0", phrase.KubectlOn(culprit.Root, "edit"))
		return true
	}
	return false
}
