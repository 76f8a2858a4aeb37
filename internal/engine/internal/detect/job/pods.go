package job

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/crashloop"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/eviction"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// failedPods returns the pods that failed by themselves, the latest first.
func failedPods(owner *store.Entry) []*store.Entry {
	var failed []*store.Entry
	for pod := range owner.NotablePods {
		if pod.Phase() == "Failed" && !eviction.Refused(pod) && !eviction.Disrupted(pod) {
			failed = append(failed, pod)
		}
	}
	slices.SortFunc(failed, latestFirst)
	return failed
}

func latestFirst(a, b *store.Entry) int {
	return cmp.Or(b.Created().Compare(a.Created()), store.Compare(a, b))
}

// stoppedPod returns the latest of a Job's pods that was refused or disrupted, or nil.
func stoppedPod(job *store.Entry) (latest *store.Entry) {
	for pod := range job.NotablePods {
		if (eviction.Refused(pod) || eviction.Disrupted(pod)) && (latest == nil || latestFirst(pod, latest) < 0) {
			latest = pod
		}
	}
	return latest
}

// failedContainer returns the container that failed first. Sidecars do not count, as they are killed with every pod.
func failedContainer(pod *store.Entry) (first *observation.ContainerStatus) {
	for i, s := range pod.Statuses() {
		if s.Ended == nil || s.Ended.ExitCode == 0 || pod.PodSpec().Container(s.Name).Sidecar {
			continue
		}
		if first == nil || !s.Ended.Finished.IsZero() && s.Ended.Finished.Before(first.Ended.Finished) {
			first = &pod.Statuses()[i]
		}
	}
	return first
}

func endOf(pod *store.Entry) time.Time {
	end := pod.Created()
	for _, s := range pod.Statuses() {
		if s.Ended != nil {
			end = detect.Later(end, s.Ended.Finished)
		}
	}
	return end
}

// ExplainFailure explains the latest of the pods whose log was read.
func ExplainFailure(p *detect.Pass, f *finding.Finding, pods []*store.Entry) {
	i := max(0, slices.IndexFunc(pods, func(pod *store.Entry) bool { return len(pod.History().Logs) > 0 }))
	pods[0], pods[i] = pods[i], pods[0]
	pod := pods[0]
	if s := failedContainer(pod); s != nil {
		explainEnd(p, f, pod, s, "Pod "+pod.Name())
	} else {
		f.Why = cmp.Or(pod.Pod().Message, "its pod failed")
	}
	if pod.PodReason() != "DeadlineExceeded" {
		return
	}
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), endOf(pod), "DeadlineExceeded: %s", pod.Pod().Message)
	// A program that is stopped often ends in a panic, which is no cause.
	if f.IsVague() || f.IsGuess() || f.Cause.Base() == diagnosis.Panic {
		pastDeadline(f, pod.PodSpec().Deadline)
	} else {
		f.Explain("The kubelet stopped it at its activeDeadlineSeconds")
	}
}

func explainEnd(p *detect.Pass, f *finding.Finding, pod *store.Entry, s *observation.ContainerStatus, who string) {
	f.Container = s.Name
	ending := cmp.Or(crashloop.DescribeEnd(who, *s.Ended), who+" ended in an error")
	f.Explain("%s", ending)
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), s.Ended.Finished, "%s", ending)
	crashloop.ExplainRun(p, f, pod, s, *s.Ended)
}

func pastDeadline(f *finding.Finding, seconds int64) {
	f.Class, f.Fixes = diagnosis.Timeout, nil
	f.Because(diagnosis.DeadlineExceeded, finding.Stated, "it did not finish within its activeDeadlineSeconds")
	if seconds > 0 {
		f.Why += fmt.Sprint(" of ", seconds)
	}
}

// lonePod reports a failed pod with no workload. One that a pipeline owns is that pipeline's to report.
func lonePod(p *detect.Pass) {
	pod := p.Subject
	if !pod.Known || len(failedPods(pod)) == 0 || pod.Parent() != nil && pod.Parent().Known {
		return
	}
	f := finding.New(diagnosis.CrashLoop, "has failed", detect.Later(pod.Created(), pod.Condition("Ready").Since))
	if !p.Within(f.Since, news) {
		return
	}
	f.Stage, f.Pods = finding.Running, []*store.Entry{pod}
	ExplainFailure(p, f, f.Pods)
	if owner := pod.Parent(); owner != nil && !owner.BuiltIn() && !pod.Partial() && f.Cause == diagnosis.Unknown {
		f.Severity = diagnosis.Info // a task whose own work failed, as tests do
	}
	p.Report(f)
}

// leftDown explains a pod that stays unready, since a container's own restartPolicy keeps it from being started again.
func leftDown(p *detect.Pass, pod *store.Entry) *finding.Finding {
	if p.Subject.IsBatch() || pod.Phase() != "Running" || store.IsReady(pod) || !pod.Deleting().IsZero() {
		return nil
	}
	for i, s := range pod.Statuses() {
		c := pod.PodSpec().Container(s.Name)
		if s.Ended == nil || c.Init || c.RestartPolicy == "" || pod.PodSpec().Restarts(c, s.Ended.ExitCode) {
			continue
		}
		if s.Ended.ExitCode == 0 && p.Subject == pod {
			continue
		}
		f := finding.New(diagnosis.CrashLoop, "has a container that stays down", s.Ended.Finished)
		f.Stage, f.InGracePeriod = finding.Running, !p.Outlasted(f.Since, time.Minute)
		explainEnd(p, f, pod, &pod.Statuses()[i], "Container "+s.Name)
		f.Explain("With its own restartPolicy %s it is not started again, so the pod stays unready", c.RestartPolicy)
		f.AddFix("Then replace the pod", phrase.Kubectl(pod.Namespace, "delete", "pod", pod.Name()))
		return f
	}
	return nil
}

// replaced reports a workload whose pods fail and are replaced,
// because a container's own restartPolicy keeps it from restarting.
func replaced(p *detect.Pass) {
	failed := slices.DeleteFunc(failedPods(p.Subject), func(pod *store.Entry) bool {
		s := failedContainer(pod)
		hasOwnPolicy := s != nil && pod.PodSpec().Container(s.Name).RestartPolicy != ""
		return !hasOwnPolicy || !pod.Deleting().IsZero() || !p.Within(endOf(pod), 3*patience)
	})
	if len(failed) < minTries {
		return
	}
	total, ready := p.Subject.CountPods()
	if ready == total && total > 0 && p.Outlasted(endOf(failed[0]), patience/2) {
		return
	}
	f := finding.New(diagnosis.CrashLoop, "keeps losing pods", endOf(failed[len(failed)-1]))
	f.Stage, f.Pods, f.Tally = finding.Running, failed, len(failed)
	if ready == 0 {
		f.Severity = diagnosis.Critical
	}
	f.Explain("%s failed, since a container's own restartPolicy keeps it from being started again",
		phrase.Count(len(failed), "pod"))
	ExplainFailure(p, f, failed)
	p.Report(f)
}
