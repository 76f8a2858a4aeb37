// Package callee looks at the other end of a call that failed. It says which
// setting the address came from, which Service stands there, and what does not
// fit between the two. Where the fault is in another object, it makes that the
// finding's Culprit.
//
// It serves the detectors of crashes, of unready pods and of errors in logs.
// It cannot see an address that is in a Secret or in the image.
package callee

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// call is one failed call and its two ends.
type call struct {
	*detect.Pass
	f *finding.Finding
	// settings holds the caller's addresses.
	settings []wiring.Call
	// service is nil where the call went to none. The backends are its ready pods.
	service  *store.Entry
	backends []*store.Entry
}

// Examine adds to a finding what the other end of its call shows.
// It reports whether a spec confirms that the call cannot work.
func Examine(p *detect.Pass, f *finding.Finding) (contradicted bool) {
	if !f.IsCall() && !f.IsTurnedAway() {
		return false
	}
	c := &call{Pass: p, f: f}
	if pod := c.caller(); pod != nil {
		c.settings = wiring.Calls(p.Store, pod.Namespace, pod.PodSpec())
		c.aim()
	}
	if c.service = p.ServiceAt(f.Target, p.Subject.Namespace); c.service != nil {
		c.backends = wiring.Backends(p.Store, c.service)
	}
	if namespace, _ := wiring.IntoExcluded(p.Store, f.Target, p.Subject.Namespace); namespace != "" {
		f.Doubt(finding.PartlySeen)
	}
	switch f.Cause.Base() {
	case diagnosis.DNSTimeout:
		return c.resolver()
	case diagnosis.DNSNotFound:
		return c.hostName()
	case diagnosis.ConnectTimeout, diagnosis.ConnectionRefused, diagnosis.ResponseTimeout, diagnosis.NetworkUnreachable:
		return c.destination()
	default:
		c.server()
		return false
	}
}

// caller is the pod whose program made the call, or nil.
func (c *call) caller() *store.Entry {
	if c.f.Stage != finding.Running {
		return nil
	}
	return c.f.Pod()
}

// setting returns the address, among those given, that the call went to.
func (c *call) setting(among []wiring.Call, namespace string) (wiring.Call, bool) {
	target := c.f.Target
	wanted, inCluster := wiring.ServiceName(c.Store, target.Host, namespace)
	i := slices.IndexFunc(among, func(own wiring.Call) bool {
		named, _ := wiring.ServiceName(c.Store, own.Host, namespace)
		sameService := inCluster && named == wanted || c.service != nil && named.String() == c.service.String()
		sameHost := own.Host == target.Name() || sameService
		return sameHost && (own.Port == "" || target.Port == "" || own.Port == target.Port)
	})
	if i < 0 {
		return wiring.Call{}, false
	}
	return among[i], true
}

// IsConfigured reports whether a finding's target is a host in its pod's own settings.
func IsConfigured(p *detect.Pass, f *finding.Finding) bool {
	c := &call{Pass: p, f: f}
	_, found := c.setting(wiring.Calls(p.Store, p.Subject.Namespace, f.Pod().PodSpec()), p.Subject.Namespace)
	return found
}

// IsBesideItsWork reports whether a ready pod's error harms none of its own work: its telemetry goes nowhere, it
// watches something that is asleep on purpose, or it is a server that rightly refuses one client.
func IsBesideItsWork(p *detect.Pass, f *finding.Finding) bool {
	c := &call{Pass: p, f: f}
	setting, _ := c.setting(wiring.Calls(p.Store, p.Subject.Namespace, f.Pod().PodSpec()), p.Subject.Namespace)
	setting.Host, setting.Port = f.Target.Host, f.Target.Port
	service := p.ServiceAt(f.Target, p.Subject.Namespace)
	if service != nil && setting.Key == "" && wiring.Rests(p.Store, service) {
		return true
	}
	if setting.IsForTelemetry() {
		return true
	}
	refusesClient := f.Is(diagnosis.Unauthorized, "forbidden.database", "wrong_endpoint.replica",
		"missing_reference.database")
	return refusesClient && c.isTheServer()
}

// holder returns the workload that has the address among its settings.
// That may not be the caller, since a program may pass on another's error.
func (c *call) holder() (*store.Entry, wiring.Call, []wiring.Call) {
	namespace := c.Subject.Namespace
	if own, found := c.setting(c.settings, namespace); found || c.caller() == nil {
		return c.Subject, own, c.settings
	}
	for _, workload := range c.behindItsCalls() {
		calls := wiring.Calls(c.Store, workload.Namespace, workload.Template().Spec)
		if own, found := c.setting(calls, workload.Namespace); found {
			return workload, own, calls
		}
	}
	return c.Subject, wiring.Call{}, c.settings
}

// behindItsCalls returns the workloads that the caller is set up to call, directly or through others.
func (c *call) behindItsCalls() []*store.Entry {
	const most = 32
	reached := []*store.Entry{c.Subject}
	for i := 0; i < len(reached) && len(reached) < most; i++ {
		calls := c.settings
		if i > 0 {
			calls = wiring.Calls(c.Store, reached[i].Namespace, reached[i].Template().Spec)
		}
		for _, own := range calls {
			if service, _ := wiring.ServiceOf(c.Store, own, reached[i].Namespace); service != nil {
				isReached := func(e *store.Entry) bool { return slices.Contains(reached, e) }
				reached = append(reached, slices.DeleteFunc(wiring.Workloads(c.Store, service), isReached)...)
			}
		}
	}
	return reached[1:]
}

// blameSetting returns the finding that a wrong address belongs to: the caller's own, or a culprit.
func (c *call) blameSetting(holder *store.Entry) *finding.Finding {
	if holder == c.Subject {
		return c.f
	}
	culprit := c.f.Accuse(holder, "has a wrong address")
	culprit.Because(c.f.Cause, c.f.Basis, "%s", c.f.Why)
	return culprit
}

// isNew reports whether the caller has failed ever since a recent start, as it does after a change of its own.
func (c *call) isNew() bool {
	const firstCall, lately = time.Minute, 10 * time.Minute
	pod := c.caller()
	if pod == nil || pod.Created().IsZero() {
		return false
	}
	if c.f.Undated || c.f.Since.IsZero() {
		return c.Age(pod.Created()) < lately/2
	}
	return c.f.Since.Sub(pod.Created()) < firstCall
}
