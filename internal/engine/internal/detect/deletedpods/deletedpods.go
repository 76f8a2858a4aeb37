// Package deletedpods gives the cause of a Job, a release or a task whose pods
// have failed or been deleted, from the logs and events that they left.
//
// An event names no owner, so a pod that was never seen is tied to its maker by
// its name. Events expire after an hour, and a pod's log goes with the pod.
package deletedpods

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/job"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/podstart"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/status"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Detector runs after the detectors that judge an object by its own status.
var Detector = &detect.Detector{ID: "deleted-pods", Run: run}

const (
	// lead is how much earlier than their owner the pods may have failed.
	lead = time.Hour
	// podsRead bounds the work for one object.
	podsRead = 32
	// longestPrefix is how much of an owner's name is kept in a generated name.
	longestPrefix = 58
)

// stages has the reasons of the events that keep a pod from running, or end it.
var stages = map[string]finding.Stage{
	"FailedScheduling": finding.Scheduling, "FailedMount": finding.Mounting, "FailedAttachVolume": finding.Mounting,
	"FailedCreatePodSandBox": finding.Networking, "Failed": finding.Pulling, "InspectFailed": finding.Pulling,
	"Evicted": finding.Running,
}

func run(p *detect.Pass) {
	if !p.Subject.Known || len(p.Findings) != 1 {
		return
	}
	f := p.Findings[0]
	causeIsElsewhere := f.Relayed || f.Is(diagnosis.VolumeUnbound)
	if !causeIsElsewhere || f.InGracePeriod || len(f.Pods) > 0 || f.IsLoop() || f.Stage == finding.Terminating {
		return
	}
	trial := cmp.Or(fromFailedPod(p, f), fromEvents(p, f))
	if trial == nil {
		return
	}
	trial.Sentences = slices.Concat(f.Sentences, trial.Sentences)
	trial.Evidence = slices.Concat(f.Evidence, trial.Evidence)
	trial.Root, trial.Subject = f.Root, f.Subject
	trial.Symptom, trial.Severity, trial.Tally = f.Symptom, f.Severity, f.Tally
	trial.Rule, trial.Inspections = cmp.Or(trial.Rule, f.Rule), f.Inspections
	maps.Copy(trial.Facts, f.Facts)
	*f = *trial
}

// fromFailedPod reads the pod that a custom object ran once, which is reported by no other detector.
func fromFailedPod(p *detect.Pass, f *finding.Finding) *finding.Finding {
	notFailed := func(pod *store.Entry) bool { return !pod.IsPod() || pod.Phase() != "Failed" }
	failed := slices.DeleteFunc(p.Subject.Children("Pod"), notFailed)
	if p.Subject.BuiltIn() || !f.IsVague() || len(failed) == 0 {
		return nil
	}
	trial := finding.New(diagnosis.CrashLoop, "", f.Since)
	trial.Stage = finding.Running
	if job.ExplainFailure(p, trial, failed); trial.IsVague() || trial.IsGuess() {
		return nil
	}
	return trial
}

func fromEvents(p *detect.Pass, f *finding.Finding) *finding.Finding {
	event := p.MostSpecific(warnings(p, f))
	if event == nil {
		return nil
	}
	trial := finding.New(diagnosis.Stuck, "", f.Since)
	trial.Explain("Its pod %s is gone", event.Object.Name)
	if status.ExplainPodEvent(p, trial, event); trial.IsVague() {
		return nil
	}
	if event.Reason != "Evicted" {
		trial.Why = "its pod could not start, as " + trial.Why
	}
	// A custom object may have made its pods through another, which then says the same.
	if trial.Stage, trial.Relayed = stages[event.Reason], !store.IsWorkload(f.Root); trial.Relayed {
		trial.Doubt(finding.PartlySeen)
	}
	if trial.Stage == finding.Pulling && !strings.Contains(event.Message, "image") {
		trial.Stage = finding.Mounting
	}
	if trial.Stage == finding.Pulling {
		trial.Image = podstart.ImageIn(event)
	}
	return trial
}

// absentPods returns the pods that are named after the subject.
func absentPods(p *detect.Pass) (pods []*store.Entry) {
	s := p.Subject
	namespace, name := s.Namespace, s.Name()
	if topology.IsDeployer(p.Rules, s.Ref()) {
		namespace, name = topology.Destination(s)
	}
	if provisioner := s.Provisioner(); provisioner != "" && s.UID() != "" {
		// A provisioner's helper pod runs in its namespace and has the volume's name, which holds the claim's UID.
		ofOtherClaim := func(pod *store.Entry) bool { return !strings.Contains(pod.Name(), s.UID()) }
		for _, edge := range topology.Providers(p.Store, p.Rules, topology.Request{Name: provisioner}) {
			pods = append(pods, slices.DeleteFunc(slices.Clone(p.AbsentPods(edge.To.Namespace, "")), ofOtherClaim)...)
		}
		return pods
	}
	// An operator may have scaled its Deployment away.
	for _, own := range s.Children("Deployment") {
		if !strings.HasPrefix(own.Name(), name) {
			pods = append(pods, p.AbsentPods(namespace, own.Name()+"-")...)
		}
	}
	name = name[:min(len(name), longestPrefix)]
	for _, pod := range p.AbsentPods(namespace, name) {
		rest := pod.Name()[len(name):]
		if len(name) == longestPrefix || isSuffixOf(s, rest) {
			pods = append(pods, pod)
		}
	}
	return pods
}

// warnings returns the warnings on the subject's absent pods from about the time of the fault, the latest first.
func warnings(p *detect.Pass, f *finding.Finding) (events []*store.Event) {
	pods := absentPods(p)
	for _, pod := range pods[max(0, len(pods)-podsRead):] {
		for _, event := range pod.Events() {
			if event.Warning && stages[event.Reason] != finding.NoStage && !event.Last.Before(f.Since.Add(-lead)) {
				events = append(events, event)
			}
		}
	}
	slices.SortStableFunc(events, func(a, b *store.Event) int { return b.Last.Compare(a.Last) })
	// A pod that got further has overcome what held it up before.
	return slices.DeleteFunc(events, func(event *store.Event) bool {
		return event.Count < 2 && len(events) > 1 && event.Reason == "FailedScheduling"
	})
}

const letters = `-[bcdfghjklmnpqrstvwxz2456789]`

// suffixes has what each kind adds to its name for a pod: a revision's hash, a run's number or an index,
// and then random letters.
var suffixes = map[string]*regex.Regexp{
	"Job": regex.New(`^` + letters + `{5}$`), "Indexed Job": regex.New(`^-\d+` + letters + `{5}$`),
	"CronJob":     regex.New(`^-\d{8,}(?:-\d+)?` + letters + `{5}$`),
	"Deployment":  regex.New(`^` + letters + `{6,10}` + letters + `{5}$`),
	"DaemonSet":   regex.New(`^` + letters + `{5}$`),
	"StatefulSet": regex.New(`^-\d+$`),
}

func isSuffixOf(owner *store.Entry, suffix string) bool {
	kind := owner.Kind
	if !owner.BuiltIn() {
		return suffix == "" || suffix[0] == '-'
	} else if owner.Get("spec.completionMode").Str == "Indexed" {
		kind = "Indexed Job"
	}
	return suffixes[kind] != nil && suffixes[kind].MatchString(suffix)
}
