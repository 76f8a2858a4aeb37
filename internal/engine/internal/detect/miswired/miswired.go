// Package miswired reports a running workload that is set up to call what
// cannot answer, though no call was seen to fail: a near miss of a Service's
// name, a port that the Service lacks, or a workload at zero.
//
// Settings are full of addresses that are never used. So a name with no near
// miss gives nothing, and neither does a contradiction that the workload has
// long lived with, as far as its log shows.
//
// In a dump with no logs, events or managedFields, a workload that was long ago scaled to zero looks like one that
// just was.
package miswired

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/callee"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// news is how long a contradiction counts as new. An older one may be in an address that the workload never uses.
const news = time.Hour

// standing is the age from which a workload is taken to be at zero on purpose, if no event tells of its scaling.
const standing = 24 * time.Hour

// forDeploy allows for objects being applied one by one.
var forDeploy = detect.Patience{Paging: 5 * time.Minute, Asked: detect.Briefly}

// Detector reports addresses that contradict the Services.
var Detector = &detect.Detector{ID: "wiring", Run: run}

func run(p *detect.Pass) {
	s := p.Subject
	if !s.BuiltIn() || s.IsBatch() || !s.Deleting().IsZero() || !store.IsWorkload(s.Ref()) && !s.IsPod() {
		return
	}
	if slices.ContainsFunc(p.Findings, func(f *finding.Finding) bool { return !f.Advisory && !f.OnlySymptom }) {
		return
	}
	template := s.PodTemplate()
	if _, ready := s.CountPods(); ready == 0 || template == nil {
		return
	}
	calls := wiring.Calls(p.Store, s.Namespace, template.Spec)
	for _, call := range calls {
		if call.IsForTelemetry() {
			continue
		}
		if f := check(p, call, calls); f != nil && matters(p, f) {
			p.Report(f)
			return
		}
	}
}

func check(p *detect.Pass, call wiring.Call, all []wiring.Call) *finding.Finding {
	s := p.Subject
	service, absent := wiring.ServiceOf(p.Store, call, s.Namespace)
	switch {
	case absent:
		meant := wiring.Near(p.Store, s, call, all)
		if !meant.Plain {
			return nil
		}
		f := start(p, call, meant.Entry)
		f.Because("dns_not_found.no_service", finding.Inferred, "")
		callee.TellOfAbsent(p.Store, f, s, call, meant, true)
		return f
	case service == nil || service.Serves(s):
		return nil
	case call.Port != "" && wiring.Forwards(service) && !wiring.HasPort(service, call.Port):
		return wrongPort(p, call, service)
	}
	if stopped := wiring.Stopped(p.Store, service); stopped != nil {
		return atZero(p, call, service, stopped)
	}
	return nil
}

// start dates a finding by the later of the changes at its two ends.
func start(p *detect.Pass, call wiring.Call, other *store.Entry) *finding.Finding {
	since := detect.Later(p.Subject.Created(), wiring.LastWritten(other))
	since = detect.Later(since, p.Subject.LastRollout())
	if call.Source != nil {
		since = detect.Later(since, wiring.LastWritten(call.Source))
	}
	f := finding.New(diagnosis.Stuck, "is set up to call "+call.String(), since)
	f.Root, f.Target, f.Container, f.FailsWork = p.Subject.Ref(), call.Target(), call.Container, true
	f.Facts["endpoint"], f.InGracePeriod = call.String(), p.Waits(since, forDeploy)
	f.NotSeen = []string{"a call that fails"}
	return f
}

func wrongPort(p *detect.Pass, call wiring.Call, service *store.Entry) *finding.Finding {
	f := start(p, call, service)
	f.Because("connection_refused.no_port", finding.Inferred, "Service %s has no such port", service.Name())
	if wiring.PortMoved(p.Store, service, p.Subject, call, true) {
		callee.TellOfMovedPort(f.Accuse(service, "leads nowhere"), p.Subject, call.Port)
	} else {
		callee.TellOfWrongPort(f, p.Subject, call, service)
	}
	return f
}

func atZero(p *detect.Pass, call wiring.Call, service, stopped *store.Entry) *finding.Finding {
	f := start(p, call, stopped)
	scaled := stopped.Event("ScalingReplicaSet", "SuccessfulDelete")
	if scaled != nil {
		f.Since = detect.Later(f.Since, scaled.Last)
	} else if p.Outlasted(f.Since, standing) && longUnchanged(p, stopped) {
		return nil
	}
	f.Because("no_endpoints.at_zero", finding.Inferred, "Service %s has no pods", service.Name())
	culprit := f.Accuse(stopped, "is scaled to zero")
	culprit.Because(f.Cause, finding.Inferred, "%s is set up to call it, and nothing wakes it", p.Subject.Name())
	culprit.Explain("It has no replicas, so Service %s has no endpoints. %s has that address in %s",
		service.Name(), phrase.Object(f.Root), call.Place())
	culprit.AddEvidence(diagnosis.FromStatus, stopped.Ref(), time.Time{}, "spec.replicas is 0")
	culprit.AddFix("Scale it up again, or remove the address from what calls it",
		phrase.KubectlOn(stopped.Ref(), "scale", "--replicas=1"))
	culprit.NotSeen = f.NotSeen
	return f
}

// longUnchanged reports whether a Deployment has long been as it is, in an input that would show a recent change.
func longUnchanged(p *detect.Pass, workload *store.Entry) bool {
	return workload.Kind == "Deployment" && p.Outlasted(workload.Condition("Available").Since, standing) &&
		p.Events+len(workload.Managers()) > 0
}

// matters leaves out an old contradiction where a log could have shown its harm. A dump with no logs cannot.
func matters(p *detect.Pass, f *finding.Finding) bool {
	if p.Within(f.Since, news) {
		return true
	}
	for pod := range p.Subject.NotablePods {
		if len(pod.History().Logs) > 0 {
			return false
		}
	}
	return !p.Watching()
}
