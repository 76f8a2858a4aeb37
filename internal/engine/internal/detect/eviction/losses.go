package eviction

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
)

// eventLife is how long the API server keeps an event, so that a watch remembers no more than a listing shows.
const eventLife = time.Hour

// loss is one pod that the kubelet ended. It has the pod while that is listed, and else the event.
type loss struct {
	pod           *store.Entry
	event         *store.Event
	name, message string
	at            time.Time
}

// losses returns the recent losses of pods of the subject's present template, the latest first.
func losses(p *detect.Pass) (all []loss) {
	for pod := range p.Subject.NotablePods {
		if Refused(pod) && !madeGood(pod) && !rolledAway(pod) && p.Within(endOf(pod), window) {
			all = append(all, loss{pod: pod, name: pod.Name(), message: pod.Pod().Message, at: endOf(pod)})
		}
	}
	for _, event := range p.Evictions(p.Subject) {
		listed := slices.ContainsFunc(all, func(l loss) bool {
			if l.pod == nil || l.name != event.Object.Name {
				return false
			}
			return l.pod.UID() == event.UID || l.pod.UID() == "" || event.UID == ""
		})
		if !listed && p.Subject.Known && event.Last.After(lastChange(p.Subject)) && p.Within(event.Last, eventLife) {
			all = append(all, loss{event: event, name: event.Object.Name, message: event.Message, at: event.Last})
		}
	}
	slices.SortStableFunc(all, func(a, b loss) int { return cmp.Or(b.at.Compare(a.at), cmp.Compare(a.name, b.name)) })
	return all
}

// madeGood is true of a pod whose Job went on to complete.
func madeGood(pod *store.Entry) bool {
	return pod.Parent() != nil && pod.Parent().Kind == "Job" && pod.Parent().Condition("Complete").True()
}

// rolledAway is true of a pod of a revision that is no longer wanted.
func rolledAway(pod *store.Entry) bool {
	set := pod.Parent()
	if set == nil || set.Kind != "ReplicaSet" {
		return false
	}
	replicas := set.Get("spec.replicas")
	return replicas.Exists() && replicas.Int() == 0
}

// lastChange is when a workload was last changed. It also reads managedFields, as a rollback makes no new revision.
func lastChange(workload *store.Entry) time.Time {
	changed := workload.Created()
	for _, m := range workload.Managers() {
		if m.Subresource == "" {
			changed = detect.Later(changed, m.Time)
		}
	}
	return detect.Later(changed, workload.LastRollout())
}

func endOf(pod *store.Entry) time.Time {
	end := pod.Created()
	for _, c := range pod.Conditions() {
		end = detect.Later(end, c.Since)
	}
	for _, s := range pod.Statuses() {
		if s.Ended != nil {
			end = detect.Later(end, s.Ended.Finished)
		}
	}
	return end
}

func deadPods(all []loss) (pods []*store.Entry) {
	for _, l := range all {
		if l.pod != nil {
			pods = append(pods, l.pod)
		}
	}
	return pods
}

// successors returns the pods that were made since a time and were not evicted. They stand for those that are gone.
func successors(workload *store.Entry, since time.Time) (pods []*store.Entry) {
	for pod := range workload.Pods {
		if !pod.Created().Before(since) && !Refused(pod) {
			pods = append(pods, pod)
		}
	}
	slices.SortFunc(pods, store.Compare)
	return pods
}
