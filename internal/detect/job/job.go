// Package job reports Jobs and CronJobs whose tries keep failing, that do not
// end or are not started, and pods that failed with nothing to replace them.
//
// A Job's retries are a crash loop in which no container ever restarts. A
// failure that a retry or a later run has made good is not reported.
package job

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/detect"
	"github.com/rootspan/rootspan/internal/detect/crashloop"
	"github.com/rootspan/rootspan/internal/detect/eviction"
	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/health"
	"github.com/rootspan/rootspan/internal/observation"
	"github.com/rootspan/rootspan/internal/phrase"
	"github.com/rootspan/rootspan/internal/world"
)

const (
	minTries = 3
	// news is how long a one-off failure stays worth telling.
	news = 24 * time.Hour
)

// Detector reports failing Jobs.
var Detector = &detect.Detector{ID: "job", Run: run}

func run(p *detect.Pass) {
	s := p.Subject
	if s.Pod == nil && s.Kind != "Job" && s.Kind != "CronJob" {
		return
	}
	if verdict, _ := p.Health(); verdict.State == health.Paused || !s.Deleting.IsZero() || s.Gone {
		return
	}
	switch {
	case s.Pod != nil:
		lonePod(p)
	case s.Kind == "Job" && s.BuiltIn():
		judge(p, []*world.Entry{s})
	case s.Kind == "CronJob" && s.BuiltIn():
		judge(p, sinceLastSuccess(s))
	}
	if len(p.Findings) > 0 || !s.BuiltIn() {
		return
	}
	switch s.Kind {
	case "Job":
		stillRunning(p, []*world.Entry{s})
	case "CronJob":
		stillRunning(p, s.Children("Job"))
		notScheduled(p)
	}
}

// sinceLastSuccess returns a CronJob's Jobs after the last that completed, the latest first.
func sinceLastSuccess(cron *world.Entry) []*world.Entry {
	jobs := cron.Children("Job")
	slices.SortStableFunc(jobs, func(a, b *world.Entry) int { return b.Created.Compare(a.Created) })
	succeeded, _ := time.Parse(time.RFC3339, cron.Get("status.lastSuccessfulTime").Str)
	if i := slices.IndexFunc(jobs, func(j *world.Entry) bool { return complete(j) || j.Created.Before(succeeded) }); i >= 0 {
		return jobs[:i]
	}
	return jobs
}

func complete(job *world.Entry) bool {
	for pod := range job.Pods {
		if pod.Pod.Phase == "Succeeded" && len(job.Conditions) == 0 && job.Get("status.active").Int() == 0 {
			return true
		}
	}
	return job.Condition("Complete").True() || job.Condition("SuccessCriteriaMet").True()
}

func judge(p *detect.Pass, jobs []*world.Entry) {
	var gaveUp *world.Entry
	var failed []*world.Entry
	tries := 0
	for _, job := range jobs {
		own := failedPods(job)
		if complete(job) || !job.Condition("Failed").True() && (job.Get("status.succeeded").Int() > 0 || outlivedFailures(p, job, own)) {
			continue
		}
		if gaveUp == nil && job.Condition("Failed").True() {
			gaveUp = job
		}
		failed, tries = append(failed, own...), tries+max(len(own), int(job.Get("status.failed").Int()))
	}
	if tries == 0 && gaveUp == nil {
		return
	}
	f := detect.New(diagnosis.CrashLoop, "keeps failing", jobs[len(jobs)-1].Created)
	f.Stage, f.Pods, f.Tally, f.Facts["failed_tries"] = detect.Running, failed, tries, tries
	// A Job that was not seen may have no try left.
	f.Waiting = gaveUp == nil && tries < minTries && (jobs[0].Known || hasLivePod(jobs[0]) || p.Watching())
	var end observation.Condition
	if gaveUp != nil {
		end = gaveUp.Condition("Failed")
		f.Say("Job %s gave up (%s)", gaveUp.Name, cmp.Or(end.Reason, "Failed"))
		f.Saw(diagnosis.FromStatus, gaveUp.Ref, end.Since, "Failed (%s): %s", end.Reason, end.Message)
		if p.Subject.Kind == "Job" {
			if f.Symptom = "has failed"; !p.Within(end.Since, news) {
				f.Severity = diagnosis.Info
			}
		}
	}
	if tries > 0 {
		f.Say("%s failed", phrase.Count(tries, "try"))
	}
	if len(failed) > 0 {
		explainPod(p, f, failed)
	}
	if end.Reason == "DeadlineExceeded" && (f.Cause == diagnosis.Unknown || f.Confidence == diagnosis.Low) {
		f.Class, f.Derived = diagnosis.Timeout, true
		seconds := gaveUp.Get("spec.activeDeadlineSeconds").Int()
		f.Because(diagnosis.DeadlineExceeded, diagnosis.High, "it did not finish within its activeDeadlineSeconds of %d", seconds)
		f.NextSteps = nil
	} else if len(failed) == 0 {
		f.Derived, f.Why = true, "its pods were not seen"
		f.NotSeen = append(f.NotSeen, "its failed pods and their logs")
		f.Do("The log of a failed pod would settle it; restartPolicy Never keeps them", phrase.KubectlOn(cmp.Or(gaveUp, jobs[0]).Ref, "logs"))
	}
	p.Report(f)
}

// outlivedFailures is true where the current try has run clearly longer than those that failed.
func outlivedFailures(p *detect.Pass, job *world.Entry, failed []*world.Entry) bool {
	longest := time.Duration(0)
	for _, pod := range failed {
		if s := failedContainer(pod); s != nil {
			longest = max(longest, s.Ended.Length())
		}
	}
	for pod := range job.Pods {
		if pod.Pod.Phase == "Running" && len(failed) > 0 && p.Outlasted(pod.Created, 2*longest+time.Minute) {
			return true
		}
	}
	return false
}

func failedPods(job *world.Entry) []*world.Entry {
	var failed []*world.Entry
	for pod := range job.Pods {
		if pod.Pod.Phase == "Failed" && !eviction.Refused(pod) && !pod.Condition("DisruptionTarget").True() {
			failed = append(failed, pod)
		}
	}
	slices.SortFunc(failed, func(a, b *world.Entry) int { return cmp.Or(b.Created.Compare(a.Created), world.Compare(a, b)) })
	return failed
}

func failedContainer(pod *world.Entry) *observation.ContainerStatus {
	for i, s := range pod.Pod.Statuses {
		if s.Ended != nil && s.Ended.ExitCode != 0 {
			return &pod.Pod.Statuses[i]
		}
	}
	return nil
}

// explainPod explains the latest of the pods whose log was read.
func explainPod(p *detect.Pass, f *detect.Finding, pods []*world.Entry) {
	i := max(0, slices.IndexFunc(pods, func(pod *world.Entry) bool { return len(pod.History().Logs) > 0 }))
	pods[0], pods[i] = pods[i], pods[0]
	s := failedContainer(pods[0])
	if s == nil {
		f.Why = cmp.Or(pods[0].Pod.Message, "its pod failed")
		return
	}
	f.Container = s.Name
	ending := cmp.Or(crashloop.DescribeEnd("Pod "+pods[0].Name, *s.Ended), "Pod "+pods[0].Name+" ended in an error")
	f.Say("%s", ending)
	f.Saw(diagnosis.FromStatus, pods[0].Ref, s.Ended.Finished, "%s", ending)
	crashloop.ExplainRun(p, f, pods[0], s, *s.Ended)
}

// lonePod reports a failed pod with no workload. One that a pipeline owns is that pipeline's to report.
func lonePod(p *detect.Pass) {
	pod := p.Subject
	if !pod.Known || len(failedPods(pod)) == 0 || pod.Parent() != nil && pod.Parent().Known {
		return
	}
	f := detect.New(diagnosis.CrashLoop, "has failed", detect.Later(pod.Created, pod.Condition("Ready").Since))
	if !p.Within(f.Since, news) {
		return
	}
	f.Stage, f.Pods = detect.Running, []*world.Entry{pod}
	if pod.Pod.Reason == "DeadlineExceeded" {
		f.Class = diagnosis.Timeout
		f.Because(diagnosis.DeadlineExceeded, diagnosis.High, "it did not finish within its activeDeadlineSeconds")
		f.Saw(diagnosis.FromStatus, pod.Ref, f.Since, "%s", pod.Pod.Message)
	} else {
		explainPod(p, f, f.Pods)
	}
	if owner := pod.Parent(); owner != nil && !owner.BuiltIn() && !pod.Partial && f.Cause == diagnosis.Unknown {
		f.Severity = diagnosis.Info // a task whose own work failed, as tests do
	}
	p.Report(f)
}

func hasLivePod(job *world.Entry) bool {
	total, _ := job.CountPods()
	return total > 0
}
