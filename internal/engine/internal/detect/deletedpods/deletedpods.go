// Package deletedpods gives the cause of a Job, a release or a task whose pods
// never ran and have been deleted, from the events that they left.
//
// An event names no owner, so a pod that was never seen is tied to its maker by
// its name. Events expire after an hour, and a pod's log goes with the pod.
package deletedpods

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/status"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Detector runs after those that judge an object by its own account.
var Detector = &detect.Detector{ID: "deleted-pods", Run: run}

const (
	// lead is how long before an object gave up its pods may have failed.
	lead = time.Hour
	// podsRead bounds the work for one object.
	podsRead = 32
)

// stages has the reasons of the events that keep a pod from running.
var stages = map[string]finding.Stage{
	"FailedScheduling": finding.Scheduling, "FailedMount": finding.Mounting, "FailedAttachVolume": finding.Mounting,
	"FailedCreatePodSandBox": finding.Networking, "Failed": finding.Pulling, "InspectFailed": finding.Pulling,
}

func run(p *detect.Pass) {
	if !p.Subject.Known || len(p.Findings) != 1 {
		return
	}
	f := p.Findings[0]
	if !f.Relayed || f.InGracePeriod || len(f.Pods) > 0 || f.IsLoop() || f.Stage == finding.Terminating {
		return
	}
	event := p.MostSpecific(warnings(p, f))
	if event == nil {
		return
	}
	trial := finding.New(diagnosis.Stuck, "", f.Since)
	trial.Explain("Its pod %s is gone", event.Object.Name)
	if status.ExplainPodEvent(p, trial, event); trial.IsVague() {
		return
	}
	trial.Why = "its pod could not start, as " + trial.Why
	trial.Sentences, trial.Evidence = slices.Concat(f.Sentences, trial.Sentences), slices.Concat(f.Evidence, trial.Evidence)
	trial.Root, trial.Subject, trial.Symptom, trial.Severity, trial.Tally = f.Root, f.Subject, f.Symptom, f.Severity, f.Tally
	trial.Rule, trial.Inspections = cmp.Or(trial.Rule, f.Rule), f.Inspections
	maps.Copy(trial.Facts, f.Facts)
	// A custom object may have made its pods through another, which then says the same.
	if trial.Stage, trial.Relayed = stages[event.Reason], !store.IsWorkload(f.Root); trial.Relayed {
		trial.Doubt(finding.PartlySeen)
	}
	if trial.Stage == finding.Pulling && !strings.Contains(event.Message, "image") {
		trial.Stage = finding.Mounting
	}
	*f = *trial
}

// warnings returns those of the subject's absent pods from about the time of the fault, the latest first.
func warnings(p *detect.Pass, f *finding.Finding) (events []*store.Event) {
	s := p.Subject
	namespace, name := s.Namespace, s.Name
	if topology.IsDeployer(p.Rules, s.Ref) {
		namespace, name = topology.Destination(s)
	}
	pods := p.AbsentPods(namespace, name+"-")
	for _, pod := range pods[max(0, len(pods)-podsRead):] {
		if store.IsWorkload(s.Ref) && !podSuffix.MatchString(pod.Name[len(name):]) {
			continue
		}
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

// podSuffix is what a workload adds to its name for a pod: a revision's hash, a run's number or an index, and then random letters.
var podSuffix = regexp.MustCompile(`^(?:-\d+|-[bcdfghjklmnpqrstvwxz2456789]{5,10})*$`)
