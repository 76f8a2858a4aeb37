package job

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/crashloop"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	patience = 10 * time.Minute
	// minRepeats is how often a running Job must log one error before it is taken to be stuck on it.
	minRepeats = 3
)

// stillRunning reports a Job that does not end.
func stillRunning(p *detect.Pass, jobs []*store.Entry) {
	for _, job := range jobs {
		if complete(job) || failure(job).True() {
			continue
		}
		for _, pod := range oldestRunning(job) {
			explainers := []func(*detect.Pass, *store.Entry) *finding.Finding{heldBySidecar, repeatsError, overrun}
			for _, explain := range explainers {
				if f := explain(p, pod); f != nil {
					f.Stage, f.Pods = finding.Running, []*store.Entry{pod}
					if p.Subject.Get("spec.concurrencyPolicy").Str == "Forbid" {
						f.Explain("With concurrencyPolicy Forbid, no later run starts until it ends")
					}
					p.Report(f)
					return
				}
			}
		}
	}
}

// oldestRunning returns the few pods of a Job that have run longest.
func oldestRunning(job *store.Entry) []*store.Entry {
	const judged = 3
	var oldest []*store.Entry
	for pod := range job.Pods {
		if pod.Phase() == "Running" && pod.Deleting().IsZero() {
			oldest = append(oldest, pod)
			oldestFirst := func(a, b *store.Entry) int {
				return cmp.Or(a.Created().Compare(b.Created()), store.Compare(a, b))
			}
			slices.SortFunc(oldest, oldestFirst)
			oldest = oldest[:min(len(oldest), judged)]
		}
	}
	return oldest
}

// heldBySidecar finds a pod whose work has ended while a helper beside it runs on.
func heldBySidecar(p *detect.Pass, pod *store.Entry) *finding.Finding {
	var work *observation.ContainerStatus
	var helpers []string
	for i, s := range pod.Statuses() {
		switch c := pod.PodSpec().Container(s.Name); {
		case c.Init:
		case s.Ended != nil && (work == nil || s.Ended.ExitCode != 0):
			work = &pod.Statuses()[i]
		case s.Ended == nil && !p.Rules.ContainerHasRole(c, rules.Sidecar):
			return nil
		case s.Ended == nil:
			helpers = append(helpers, s.Name)
		}
	}
	if work == nil || len(helpers) == 0 || !p.Outlasted(work.Ended.Finished, patience/2) {
		return nil
	}
	f := finding.New(diagnosis.Stuck, "does not finish", work.Ended.Finished)
	f.Container = work.Name
	ending := crashloop.DescribeEnd("Container "+work.Name, *work.Ended)
	f.Explain("%s, and %s has kept the pod running%s", ending, phrase.List(helpers), p.For(f.Since))
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), f.Since, "%s; still running: %s", ending, phrase.List(helpers))
	if work.Ended.ExitCode == 0 {
		f.Because("no_progress.sidecar", finding.Stated,
			"its work is done, and the sidecar %s never exits", phrase.List(helpers))
	} else {
		f.Class, f.Symptom = diagnosis.CrashLoop, "has failed"
		crashloop.ExplainRun(p, f, pod, work, *work.Ended)
	}
	f.AddFix("Make "+phrase.List(helpers)+" an init container with restartPolicy: Always, "+
		"which is stopped when the work ends", nil)
	return f
}

func repeatsError(p *detect.Pass, pod *store.Entry) *finding.Finding {
	for _, c := range pod.PodSpec().Containers {
		log := p.LogOf(pod, c.Name, false)
		if log == nil || c.Init || p.Rules.ContainerHasRole(c, rules.Sidecar) {
			continue
		}
		r := log.RecurringError(p.Rules.Signatures)
		if r.Match == nil || r.Count < minRepeats || !r.Unbroken {
			continue
		}
		if r.Match.Rank == signature.Vague && !r.Match.Target.Known() {
			continue
		}
		f := finding.New(diagnosis.Stuck, "does not finish", pod.Created())
		f.Container, f.InGracePeriod = c.Name, !p.Outlasted(pod.Created(), patience/2)
		f.Explain("Pod %s has run%s, and its log keeps saying %s",
			pod.Name(), p.For(pod.Created()), phrase.Quote(r.Line))
		f.AddEvidence(diagnosis.FromLog, pod.Ref(), log.Time, "%s", r.Line)
		f.Adopt(r.Match, pod.Subject().Ref())
		return f
	}
	return nil
}

// overrun compares a CronJob's run with those that completed.
func overrun(p *detect.Pass, pod *store.Entry) *finding.Finding {
	var longest time.Duration
	var sample *store.Entry
	for _, job := range p.Subject.Children("Job") {
		started, _ := time.Parse(time.RFC3339, job.Get("status.startTime").Str)
		ended, err := time.Parse(time.RFC3339, job.Get("status.completionTime").Str)
		if err == nil && !started.IsZero() && ended.Sub(started) >= longest {
			longest, sample = ended.Sub(started), job
		}
	}
	if sample == nil || pod.Created().IsZero() || !p.Outlasted(pod.Created(), max(4*longest, longest+3*patience)) {
		return nil
	}
	f := finding.New(diagnosis.Stuck, "has a run that does not end", pod.Created())
	f.Because(diagnosis.NoProgress, finding.Inferred, "it has taken %s, where earlier runs took at most %s",
		phrase.Duration(p.Age(pod.Created())), phrase.Duration(longest))
	f.Explain("Pod %s has been running%s, and shows no error", pod.Name(), p.For(pod.Created()))
	f.AddEvidence(diagnosis.FromStatus, sample.Ref(), sample.Created(), "completed in %s", phrase.Duration(longest))
	f.Facts["usual_seconds"] = int(longest.Seconds())
	f.AddFix("See what it waits for, then delete the Job and give the next ones an activeDeadlineSeconds",
		phrase.KubectlOn(pod.Ref(), "logs", "--tail=50"))
	return f
}

// notScheduled reports a CronJob that its controller does not start.
func notScheduled(p *detect.Pass) {
	cron := p.Subject
	event := cron.Event("UnparseableSchedule", "UnParseableCronJobSchedule", "UnknownTimeZone", "InvalidSchedule",
		"MissSchedule", "FailedNeedsStart")
	if event == nil || !p.Within(event.Last, detect.EventLife) || len(cron.Get("status.active").Array()) > 0 {
		return
	}
	startedSince := func(job *store.Entry) bool { return job.Created().After(event.Last) }
	if slices.ContainsFunc(cron.Children("Job"), startedSince) {
		return
	}
	f := finding.New(diagnosis.Stuck, "starts no Jobs", event.First)
	f.AddEvent(event)
	f.Explain("Its controller says %s", phrase.Quote(event.Message))
	if event.Reason == "MissSchedule" || event.Reason == "FailedNeedsStart" {
		f.Class, f.InGracePeriod = diagnosis.Timeout, event.Count < minRepeats
		f.Because(diagnosis.DeadlineExceeded, finding.Inferred,
			"the time to start each run has passed before its controller gets to it")
		f.AddFix("Set startingDeadlineSeconds to a minute or more", phrase.KubectlOn(cron.Ref(), "edit"))
	} else {
		f.Because(diagnosis.InvalidSpec, finding.Stated, "its schedule or time zone cannot be read")
		f.AddFix("Correct spec.schedule or spec.timeZone", phrase.KubectlOn(cron.Ref(), "edit"))
	}
	p.Report(f)
}

// unmanaged reports a Job that is left to another controller, which has not taken it up.
func unmanaged(p *detect.Pass) {
	job := p.Subject
	manager := job.Get("spec.managedBy").Str
	if manager == "" || manager == "kubernetes.io/job-controller" {
		return
	}
	if len(job.Conditions()) > 0 || len(job.Get("status").Map()) > 0 || hasLivePod(job) {
		return
	}
	f := finding.New(diagnosis.Stuck, "is not started", job.Created())
	f.Because(diagnosis.NoController, finding.Stated,
		"it is left to the controller %s, which has written no status", manager)
	f.Explain("Kubernetes' own controller ignores a Job whose managedBy names another, and this one has waited%s",
		p.For(job.Created()))
	f.AddEvidence(diagnosis.FromStatus, job.Ref(), job.Created(), "managedBy: %s, and an empty status", manager)
	f.AddFix("Get that controller running, or create the Job again without managedBy", nil)
	f.Awaits, f.InGracePeriod = []string{manager}, !p.Outlasted(job.Created(), patience)
	p.Report(f)
}
