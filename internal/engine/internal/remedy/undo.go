package remedy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// withRollout is how soon after a rollout a fault must begin for the rollout to be taken as its cause.
const withRollout = 3 * time.Minute

// rolledOut returns the finding whose rollout may be behind a root: its own, or that of the one workload which asks for
// a claim.
func rolledOut(root *finding.Finding, symptoms []*finding.Finding) *finding.Finding {
	isClaim := root.Root.Is("PersistentVolumeClaim") && root.Subject != nil
	if isClaim && len(symptoms) > 0 && symptoms[0].Stage == finding.Scheduling {
		root = symptoms[0]
	}
	s := root.Subject
	if s == nil || s.Template() == nil || !s.BuiltIn() || s.IsBatch() || root.IsLoop() {
		return nil
	}
	return root
}

// undo offers an earlier revision, where that worked and differs in something that can cause this fault.
func undo(root, f *finding.Finding) {
	revisions := f.Subject.Revisions()
	if len(revisions) < 2 || f.Subject.Get("spec.paused").Bool() || f.WrongSetting.Is("ConfigMap") {
		return
	}
	now, before := revisions[0], revisions[1]
	serving := slices.IndexFunc(revisions[1:], func(revision *store.Entry) bool { return stillServes(f, revision) })
	if serving >= 0 {
		before = revisions[1+serving]
	}
	changed := differences(f, before.Template().Spec, now.Template().Spec)
	oldPodFails := slices.ContainsFunc(f.Pods, func(pod *store.Entry) bool { return isOf(pod, before) })
	if len(changed) == 0 || oldPodFails || serving < 0 && !cameWithRollout(f, now, before) {
		return
	}
	command := phrase.Kubectl(f.Root.Namespace, "rollout", "undo", phrase.Resource(f.Root)+"/"+f.Root.Name)
	if before.Revision() > 0 {
		command = append(command, fmt.Sprintf("--to-revision=%d", before.Revision()))
	}
	command = patch.Replacing(f.Subject, command)
	sentence := fmt.Sprintf("Undo the last rollout of %s, which changed its %s", f.Root.Name, phrase.List(changed))
	if serving > 0 {
		sentence = fmt.Sprintf("Take %s back to the revision that still serves, since which its %s changed",
			f.Root.Name, phrase.List(changed))
	}
	if root != f && root.Subject.Get("status.phase").Str == "Pending" {
		sentence += ", and delete the claim, which has never had a volume"
		command = phrase.Chain(command, phrase.KubectlOn(root.Root, "delete", "--wait=false"))
	}
	root.AddFirstFix(sentence, command)
}

// stillServes reports whether a revision has a ready pod. It is false where the fault is one that ready pods have.
func stillServes(f *finding.Finding, revision *store.Entry) bool {
	for pod := range f.Subject.Pods {
		if isOf(pod, revision) && store.IsReady(pod) && pod.Deleting().IsZero() {
			return !f.FailsWork && !f.CalledAt.Known()
		}
	}
	return false
}

// cameWithRollout reports whether the fault began as one revision took over from another that showed no trouble.
func cameWithRollout(f *finding.Finding, now, before *store.Entry) bool {
	began := f.Subject.LastRollout()
	for _, event := range f.Subject.Events() {
		if strings.HasPrefix(event.Message, "Scaled up replica set "+now.Name()+" ") && event.Last.After(began) {
			began = event.Last
		}
	}
	allNew := !slices.ContainsFunc(f.Pods, func(pod *store.Entry) bool { return !isOf(pod, now) })
	soon := withRollout
	if f.Is(diagnosis.Evicted) {
		soon = 5 * withRollout // a pod takes a while to fill its room, and the kubelet to see that
	}
	return allNew && !began.IsZero() && f.Since.Sub(began).Abs() < soon && !wasTroubled(f, before, began)
}

// wasTroubled reports whether a workload was unwell before a rollout began.
func wasTroubled(f *finding.Finding, before *store.Entry, began time.Time) bool {
	// The strategy Recreate stops the old pods before the new revision exists.
	const stopping, sameMoment = time.Minute, 2 * time.Second
	if available := f.Subject.Condition("Available"); available.Status == "False" && !available.Since.IsZero() {
		neverServed := available.Since.Sub(before.Created()) < sameMoment
		return neverServed || began.Sub(available.Since) > stopping
	}
	// A StatefulSet's pods keep their names, so they also have the events of the pods that they replaced.
	return slices.ContainsFunc(f.Pods, func(pod *store.Entry) bool {
		return slices.ContainsFunc(pod.History().Events, func(event *store.Event) bool {
			justBefore := event.Last.Before(began) && began.Sub(event.Last) < withRollout
			return event.Warning && event.Reason != "Unhealthy" && justBefore
		})
	})
}

func isOf(pod, revision *store.Entry) bool {
	hash := pod.Labels().Get("controller-revision-hash")
	return pod.Parent() == revision || hash != "" && strings.HasSuffix(revision.Name(), hash)
}
