// Package workload reports what is wrong with a workload beyond its pods: it
// cannot create them, its rollout has passed its deadline, or it is short of
// replicas for a reason that was not seen.
package workload

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// createPatience rides out a webhook's restart, and quotaPatience a quota that old pods are about to free.
	createPatience = time.Minute
	quotaPatience  = 3 * time.Minute
	shortPatience  = 10 * time.Minute
)

// Detector reports workloads that cannot make or roll out their pods.
var Detector = &detect.Detector{ID: "workload", Run: run}

func run(p *detect.Pass) {
	s := p.Subject
	if !s.Deleting().IsZero() || s.Gone {
		return
	}
	cannotCreate(p)
	if !s.Known || !s.BuiltIn() || !store.IsWorkload(s.Ref()) {
		return
	}
	if verdict, _ := p.Health(); verdict.State == health.Paused {
		return
	}
	if c := s.Condition("Progressing"); c.False() && c.Reason == "ProgressDeadlineExceeded" {
		pastDeadline(p, c)
	} else if len(p.Findings) == 0 {
		short(p)
	}
}

// makers returns the objects that create the subject's pods, and may have been refused.
func makers(s *store.Entry) []*store.Entry {
	all := s.ChildrenThat(func(child *store.Entry) bool {
		makes := child.Kind == "ReplicaSet" || child.Kind == "Job" || child.Kind == "ReplicationController"
		return makes && (len(child.Conditions()) > 0 || len(child.History().Events) > 0)
	})
	if store.IsWorkload(s.Ref()) {
		all = append(all, s)
	}
	return all
}

func cannotCreate(p *detect.Pass) {
	for _, maker := range makers(p.Subject) {
		condition, event := maker.Condition("ReplicaFailure"), maker.Event("FailedCreate")
		refused := condition.True() ||
			event != nil && p.Within(event.Last, detect.EventLife) && lacksPods(p, maker, event)
		if !refused {
			continue
		}
		f := finding.New(diagnosis.Stuck, "cannot create pods", condition.Since)
		f.Stage, f.Severity = finding.Creating, diagnosis.Critical
		message := condition.Message
		if event != nil {
			message, f.Since = event.Message, detect.Earlier(f.Since, event.First)
			f.AddEvent(event)
		} else {
			f.AddEvidence(diagnosis.FromStatus, maker.Ref(), condition.Since, "ReplicaFailure: %s", message)
		}
		if !p.Read(f, "The API server refuses them:", message) {
			f.Why = phrase.Clip(message, 120)
		}
		if _, ready := p.Subject.CountPods(); ready > 0 {
			f.Severity = diagnosis.Warning
			f.Explain("It is still served by %s from before", phrase.Count(ready, "pod"))
		}
		f.InGracePeriod = (f.Match == nil || !f.Match.Permanent) && p.Waits(f.Since, patienceFor(p, f))
		p.Report(f)
		return
	}
}

func patienceFor(p *detect.Pass, f *finding.Finding) detect.Patience {
	switch {
	case f.Cause == diagnosis.QuotaExceeded && p.Asked && quotaMayFree(p):
		return detect.Always(quotaPatience)
	case f.Cause == diagnosis.QuotaExceeded:
		return detect.Patience{Paging: quotaPatience, Asked: detect.AtOnce}
	case f.Is(diagnosis.MissingReference, diagnosis.Forbidden):
		return detect.Patience{Paging: createPatience, Asked: detect.AtOnce}
	}
	return detect.Patience{Paging: createPatience, Asked: detect.Retried}
}

// quotaMayFree is true while pods of the namespace are ending, while Jobs take turns,
// and while a rollout is about to retire an old pod.
func quotaMayFree(p *detect.Pass) bool {
	type turnover struct {
		lastDeleted time.Time
		jobsRun     bool
	}
	all := store.Derive(p.Store, "turnover of pods", p.Subject.Namespace, []string{"Pod"}, func() (t turnover) {
		for _, pod := range p.InOrder("Pod", p.Subject.Namespace) {
			t.lastDeleted = detect.Later(t.lastDeleted, pod.Deleting())
			t.jobsRun = t.jobsRun || pod.Subject().IsBatch() && pod.Phase() == "Running"
		}
		return t
	})
	for pod := range p.Subject.NotablePods {
		if !store.IsReady(pod) && hasOlderPods(p.Subject, pod) {
			return true
		}
	}
	return !all.lastDeleted.IsZero() && p.Within(all.lastDeleted, createPatience) || p.Subject.IsBatch() && all.jobsRun
}

func hasOlderPods(workload, pod *store.Entry) bool {
	for other := range workload.Pods {
		if other.Parent() != pod.Parent() && other.Created().Before(pod.Created()) {
			return true
		}
	}
	return false
}

// lacksPods tells a refusal that still holds from one that was overcome.
func lacksPods(p *detect.Pass, maker *store.Entry, refusal *store.Event) bool {
	if !maker.Known {
		return !maker.Gone && p.MayBeUnseen(maker.Ref())
	}
	switch status := maker.Get("status"); maker.Kind {
	case "CronJob":
		madeSince := func(job *store.Entry) bool { return job.Created().After(refusal.Last) }
		return !slices.ContainsFunc(maker.Children("Job"), madeSince)
	case "Job":
		return health.Read(maker.Object()).State == health.Unknown && status.Get("active").Int() == 0
	case "DaemonSet":
		return status.Get("currentNumberScheduled").Int() < status.Get("desiredNumberScheduled").Int() ||
			status.Get("observedGeneration").Int() < maker.Generation()
	default:
		return status.Get("replicas").Int() < maker.Get("spec.replicas").Int()
	}
}

func pastDeadline(p *detect.Pass, c observation.Condition) {
	s := p.Subject
	deadline := time.Duration(cmp.Or(s.Get("spec.progressDeadlineSeconds").Int(), 600)) * time.Second
	f := finding.New(diagnosis.Timeout, "has passed its progress deadline", c.Since)
	f.Relayed, f.Overdue = true, true
	f.Because(diagnosis.DeadlineExceeded, finding.Inferred,
		"its rollout made no progress for %s", phrase.Duration(deadline))
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), c.Since, "Progressing=False (ProgressDeadlineExceeded): %s", c.Message)
	f.Facts["progress_deadline_seconds"] = int(deadline.Seconds())
	wanted, ready, _ := health.Replicas(s.Object())
	f.Explain("It has %d of %d replicas ready, and %d up to date", ready, wanted, s.Get("status.updatedReplicas").Int())
	if ready == 0 {
		f.Severity = diagnosis.Critical
	}
	f.AddFix("See what its new pods wait for, or raise progressDeadlineSeconds if they are only slow",
		phrase.KubectlOn(s.Ref(), "describe"))
	f.AddInspection("To go back to the last revision",
		phrase.Kubectl(s.Namespace, "rollout", "undo", phrase.Resource(s.Ref())+"/"+s.Name()))
	p.Report(f)
}

// short reports missing replicas that no pod explains.
func short(p *detect.Pass) {
	s := p.Subject
	verdict, _ := p.Health()
	if verdict.State != health.Waiting {
		return
	}
	total, _ := s.CountPods()
	wanted, _, _ := health.Replicas(s.Object())
	podsSeen := p.Listed("Pod", s.Namespace)
	if int64(total) >= wanted || total > 0 && !podsSeen {
		return
	}
	since := detect.Later(detect.Later(verdict.Since, s.Created()), s.SpecWritten())
	for _, m := range s.Managers() {
		since = detect.Later(since, m.Time)
	}
	for _, c := range s.Conditions() {
		since = detect.Later(since, c.Since)
	}
	for pod := range s.Pods {
		since = detect.Later(detect.Later(since, pod.Created()), pod.Deleting())
	}
	f := finding.New(diagnosis.Stuck, "is short of replicas", since)
	f.Relayed, f.Why, f.InGracePeriod = true, verdict.Signal, !p.Outlasted(since, shortPatience)
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), since, "%s", verdict.Signal)
	f.Explain("%s, and no pod shows why", phrase.Capital(verdict.Signal))
	if !podsSeen {
		f.NotSeen = append(f.NotSeen, "its pods and their events")
		// Without its pods, a dip in a workload that still serves cannot be told from a rollout.
		f.InGracePeriod = f.InGracePeriod || verdict.Serving && verdict.Since.IsZero()
	}
	if !verdict.Serving {
		f.Severity = diagnosis.Critical
	}
	// Even a refused or paused rollout is observed.
	observed := s.Get("status.observedGeneration").Int()
	if podsSeen && s.BuiltIn() && 0 < observed && observed < s.Generation() {
		f.Relayed = false
		f.Because("no_controller.manager", finding.Inferred,
			"its status is of generation %d, and its spec of %d", observed, s.Generation())
		f.Explain("Its spec is at generation %d, and its status at %d", s.Generation(), observed)
		f.AddFix("Check that kube-controller-manager runs and renews its lease",
			phrase.Kubectl("kube-system", "get", "lease", "kube-controller-manager", "-o", "yaml"))
	}
	f.AddFix("Its events, or those of its pods, would settle it", phrase.KubectlOn(s.Ref(), "describe"))
	p.Report(f)
}
