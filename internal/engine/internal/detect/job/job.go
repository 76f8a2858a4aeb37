// Package job reports Jobs and CronJobs whose tries keep failing, that do not
// end or are not started, and pods that failed with nothing to replace them.
//
// A Job's retries are a crash loop in which no container ever restarts. A
// failure that a retry or a later run has made good is not reported. In a Job
// of many tasks, one task's success does not make good another's failures.
package job

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/eviction"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	minTries = 3
	// news is how long a one-off failure stays worth reporting.
	news = 24 * time.Hour
)

// Detector reports failing Jobs.
var Detector = &detect.Detector{ID: "job", Run: run, Pod: leftDown}

func run(p *detect.Pass) {
	s := p.Subject
	if !s.IsPod() && !s.IsBatch() {
		replaced(p)
		return
	}
	if verdict, _ := p.Health(); verdict.State == health.Paused || !s.Deleting().IsZero() || s.Gone {
		return
	}
	switch {
	case s.IsPod():
		lonePod(p)
	case s.Kind == "Job" && s.BuiltIn():
		judge(p, []*store.Entry{s})
	case s.Kind == "CronJob" && s.BuiltIn():
		judge(p, sinceLastSuccess(s))
	}
	if len(p.Findings) > 0 || !s.BuiltIn() {
		return
	}
	switch s.Kind {
	case "Job":
		stillRunning(p, []*store.Entry{s})
		unmanaged(p)
	case "CronJob":
		stillRunning(p, s.Children("Job"))
		notScheduled(p)
	}
}

// sinceLastSuccess returns a CronJob's Jobs after the last that completed, the latest first.
func sinceLastSuccess(cron *store.Entry) []*store.Entry {
	jobs := cron.Children("Job")
	slices.SortStableFunc(jobs, func(a, b *store.Entry) int { return b.Created().Compare(a.Created()) })
	succeeded, _ := time.Parse(time.RFC3339, cron.Get("status.lastSuccessfulTime").Str)
	isDone := func(j *store.Entry) bool { return complete(j) || j.Created().Before(succeeded) }
	if i := slices.IndexFunc(jobs, isDone); i >= 0 {
		return jobs[:i]
	}
	return jobs
}

func complete(job *store.Entry) bool {
	if len(job.Conditions()) > 0 {
		return job.Condition("Complete").True() || job.Condition("SuccessCriteriaMet").True()
	}
	// The pods of a paste may be newer than the Job's status, or all that there is.
	succeeded := int64(0)
	for pod := range job.Pods {
		if pod.Phase() == "Succeeded" {
			succeeded++
		}
	}
	return job.Get("status.active").Int() == 0 && succeeded >= max(job.Get("spec.completions").Int(), 1)
}

// failure returns the condition with which a Job has given up.
// Failed follows FailureTarget only once its pods have ended.
func failure(job *store.Entry) observation.Condition {
	if failed := job.Condition("Failed"); failed.True() {
		return failed
	}
	return job.Condition("FailureTarget")
}

func judge(p *detect.Pass, jobs []*store.Entry) {
	var gaveUp *store.Entry
	var failed []*store.Entry
	var lostIndexes string
	tries := 0
	for _, job := range jobs {
		if complete(job) {
			continue
		}
		if gaveUp == nil && failure(job).True() {
			gaveUp = job
		}
		own, count := openFailures(p, job)
		failed, tries, lostIndexes = append(failed, own...), tries+count, cmp.Or(lostIndexes, failedIndexes(job))
	}
	if tries == 0 && gaveUp == nil {
		return
	}
	f := finding.New(diagnosis.CrashLoop, "keeps failing", jobs[len(jobs)-1].Created())
	f.Stage, f.Pods, f.Tally, f.Facts["failed_tries"] = finding.Running, failed, tries, tries
	// A Job that was not seen may have no try left.
	f.InGracePeriod = gaveUp == nil && lostIndexes == "" && tries < minTries &&
		(jobs[0].Known || hasLivePod(jobs[0]) || p.Watching())
	if gaveUp != nil {
		describeEnd(p, f, gaveUp)
	}
	if tries > 0 {
		f.Explain("%s failed", phrase.Count(tries, "try"))
	}
	if done, wanted := jobs[0].Get("status.succeeded").Int(), jobs[0].Get("spec.completions").Int(); wanted > 1 {
		f.Explain("It has %d of its %d completions", done, wanted)
	}
	if lostIndexes != "" {
		f.Explain("These indexes have no try left: %s", phrase.Clip(lostIndexes, 80))
		f.AddEvidence(diagnosis.FromStatus, cmp.Or(gaveUp, jobs[0]).Ref(), time.Time{},
			"failedIndexes: %s", lostIndexes)
	}
	explainJob(p, f, cmp.Or(gaveUp, jobs[0]))
	p.Report(f)
}

func describeEnd(p *detect.Pass, f *finding.Finding, job *store.Entry) {
	end := failure(job)
	f.Explain("Job %s gave up (%s)", job.Name(), cmp.Or(end.Reason, "Failed"))
	if end.Reason == "PodFailurePolicy" {
		f.Explain("Its podFailurePolicy allows no retry: %s", phrase.Quote(end.Message))
	}
	f.AddEvidence(diagnosis.FromStatus, job.Ref(), end.Since, "%s (%s): %s", end.Type, end.Reason, end.Message)
	if p.Subject.Kind == "Job" {
		if f.Symptom = "has failed"; !p.Within(end.Since, news) {
			f.Severity = diagnosis.Info
		}
	}
}

func explainJob(p *detect.Pass, f *finding.Finding, job *store.Entry) {
	if len(f.Pods) > 0 {
		ExplainFailure(p, f, f.Pods)
		if ignores, _ := ignored(job, f.Pods[0]); ignores {
			f.Explain("Its podFailurePolicy ignores that exit code, so such tries never use up its backoffLimit")
		}
	}
	switch stopped := stoppedPod(job); {
	case failure(job).Reason == "DeadlineExceeded" && (f.Cause == diagnosis.Unknown || f.IsGuess()):
		f.Relayed = true
		pastDeadline(f, job.Get("spec.activeDeadlineSeconds").Int())
	case len(f.Pods) > 0:
	case stopped != nil:
		f.Class, f.Relayed, f.Pods = diagnosis.Stuck, true, []*store.Entry{stopped}
		eviction.Explain(p, f, stopped)
	default:
		f.Relayed, f.Why = true, "its pods were not seen"
		f.NotSeen = append(f.NotSeen, "its failed pods and their logs")
		f.AddFix("The log of a failed pod would settle it; restartPolicy Never keeps them",
			phrase.KubectlOn(job.Ref(), "logs"))
		explainByPolicy(f, failure(job))
	}
}

func hasLivePod(job *store.Entry) bool {
	total, _ := job.CountPods()
	return total > 0
}
