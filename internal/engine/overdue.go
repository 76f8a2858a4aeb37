package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/incident"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// justMade is how long before a wait a pod may have been made by the change that is waited for.
	justMade = 30 * time.Second
)

// lastingCauses cannot heal by themselves, whichever detector found them.
var lastingCauses = []diagnosis.Cause{
	diagnosis.OutOfMemory, diagnosis.ExitsCleanly, diagnosis.BadCommand, diagnosis.WrongArchitecture,
	diagnosis.ImageNotFound, diagnosis.ImmutableField, diagnosis.AdmissionDenied,
}

// Hopeless reports whether one of the objects is held up by a fault that cannot
// heal by itself. A fault from before since counts only once it has shown again,
// as the change that is waited for may be its fix.
func (e *Engine) Hopeless(refs []diagnosis.Ref, since time.Time) bool {
	if e.judge.count == 0 {
		return false
	}
	incidents, _ := e.concerning(e.unmuted(), refs)
	return slices.ContainsFunc(incidents, func(in incident.Incident) bool {
		isHopeless := func(f *finding.Finding) bool {
			return f.Cause == in.Cause && f.Severity != diagnosis.Info && e.lasting(f) && e.current(f, since)
		}
		return !in.InGracePeriod && slices.ContainsFunc(e.judge.findings[e.store.Find(in.Root)], isHopeless)
	})
}

func (e *Engine) lasting(f *finding.Finding) bool {
	switch {
	case f.InGracePeriod:
		return false
	case f.Cause.Base() == diagnosis.Unauthorized && f.Class == diagnosis.CrashLoop:
		// A database refuses its users while it sets itself up.
		return false
	case f.Match != nil && f.Match.Permanent, f.IsSure() && slices.Contains(lastingCauses, f.Cause.Base()):
		return true
	}
	v, _ := e.judge.rules.For(f.Root).Health(f.Subject.Object())
	return !f.Subject.BuiltIn() && e.gaveUp(f.Subject, v)
}

// current reports whether a finding is about the latest spec.
func (e *Engine) current(f *finding.Finding, since time.Time) bool {
	s := f.Subject
	if health.Stale(s.Object()) || !s.BuiltIn() && e.awaitsAnswer(s) {
		return false
	}
	longAgo := e.store.Now.Sub(since) > store.LongestBackOff
	if len(f.Pods) == 0 {
		isNew := func(seen diagnosis.Evidence) bool { return seen.Time.After(since) }
		return longAgo || !f.Since.Before(since.Add(-justMade)) || slices.ContainsFunc(f.Evidence, isNew)
	}
	return slices.ContainsFunc(f.Pods, func(pod *store.Entry) bool {
		return ofLatestTemplate(s, pod) && (longAgo || failedAfter(pod, since))
	})
}

func ofLatestTemplate(workload, pod *store.Entry) bool {
	const revision = "deployment.kubernetes.io/revision"
	switch workload.Kind {
	case "Deployment":
		return pod.Parent() != nil && pod.Parent().Annotations().Get(revision) == workload.Annotations().Get(revision)
	case "StatefulSet":
		return pod.Labels().Get("controller-revision-hash") == workload.Get("status.updateRevision").Str
	case "DaemonSet":
		const generation = "deprecated.daemonset.template.generation"
		return pod.Labels().Get("pod-template-generation") == workload.Annotations().Get(generation)
	}
	return true
}

func failedAfter(pod *store.Entry, since time.Time) bool {
	for _, s := range pod.Statuses() {
		if s.Ended != nil && s.Ended.Started.After(since) || s.Last != nil && s.Last.Started.After(since) {
			return true
		}
	}
	pullFailed := func(event *store.Event) bool {
		return event.Last.After(since) && strings.HasPrefix(event.Message, "Failed to pull")
	}
	return pod.Created().After(since.Add(-justMade)) || slices.ContainsFunc(pod.Events(), pullFailed)
}

// ReportOverdue reports on a wait that failed. The engine must not be used afterwards. Whatever holds the objects up is
// now a fault, even in its grace period, and each object that nothing explains gets a diagnosis that says how far it
// got.
func (e *Engine) ReportOverdue(now time.Time, pending []Progress, waited time.Duration) diagnosis.Report {
	report, _ := e.Report(now) // if too little was seen, the diagnoses below say so
	findings := slices.DeleteFunc(e.judge.all(), superseded)
	report.Muted = 0 // A wait ignores mutes.
	var refs []diagnosis.Ref
	for _, p := range pending {
		if !p.Unseen {
			refs = append(refs, p.Ref)
		}
	}
	incidents, explained := e.concerning(e.incidentsOf(findings), refs)
	for _, in := range incidents {
		e.promote(in)
	}
	incidents, _ = e.concerning(e.incidentsOf(findings), refs)
	var unexplained []*finding.Finding
	for _, p := range pending {
		if !explained[p.Ref] {
			unexplained = append(unexplained, e.overdue(p, waited))
		}
	}
	report.Diagnoses = e.publish(append(incidents, e.incidentsOf(unexplained)...))
	return report
}

// superseded is true for a fault of a Deployment's old pods, which do not hold up the new ones.
func superseded(f *finding.Finding) bool {
	return f.Subject != nil && f.Subject.Kind == "Deployment" && f.Stage != finding.Terminating && len(f.Pods) > 0 &&
		!slices.ContainsFunc(f.Pods, func(pod *store.Entry) bool { return ofLatestTemplate(f.Subject, pod) })
}

func (e *Engine) promote(in incident.Incident) {
	for _, member := range in.Members {
		for _, f := range e.judge.findings[e.store.Find(member)] {
			f.InGracePeriod = false
			if f.Severity == diagnosis.Info {
				f.Severity = diagnosis.Warning
			}
		}
	}
}

func (e *Engine) overdue(p Progress, waited time.Duration) *finding.Finding {
	f := finding.New(diagnosis.Timeout, "is not ready", e.store.Now.Add(-waited))
	f.Root, f.Rule = p.Ref, "wait"
	f.Because(diagnosis.DeadlineExceeded, finding.Inferred, "%s", p.Text)
	f.AddEvidence(diagnosis.FromStatus, p.Ref, e.store.Now, "%s", p.Text)
	f.Explain("The wait ended after %s", phrase.Duration(waited))
	switch {
	case p.Absent:
		f.Cause = diagnosis.MissingReference
		f.AddFix("Check its name and namespace, and that it was applied",
			phrase.Kubectl(p.Ref.Namespace, "get", phrase.Resource(p.Ref)))
		f.SetCheck("If the name is right and something is still to create it, raise --timeout")
	case p.Unseen && p.Ref.Kind == "Namespace":
		f.Cause, f.Basis = diagnosis.Unknown, finding.Guessed
		f.AddFix("Check the name and the selector, and that the objects were applied",
			phrase.Kubectl(p.Ref.Name, "get", "all", "--show-labels"))
	case p.Unseen:
		f.Cause, f.Basis = diagnosis.Unknown, finding.Guessed
		f.AddFix("Check that it can be read", phrase.KubectlOn(p.Ref, "get"))
	default:
		f.Explain("Nothing that it runs or names shows an error")
		f.AddFix("If it is only slow, raise --timeout; its status and events show how far it got",
			phrase.KubectlOn(p.Ref, "describe"))
	}
	if subject := e.store.Find(p.Ref); subject != nil {
		(&detect.Pass{Store: e.store, Rules: e.judge.rules, Subject: subject}).Route(f)
	}
	return f
}
