// Package eviction reports workloads whose pods the kubelet keeps evicting or
// refusing. One eviction is routine, and dead pods stay listed for days, so it
// takes several recent ones, one that nothing will replace, or a refusal that
// the next pod will meet too.
package eviction

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/detect"
	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/health"
	"github.com/rootspan/rootspan/internal/phrase"
	"github.com/rootspan/rootspan/internal/world"
)

const window = 2 * time.Hour

// Detector reports repeated evictions.
var Detector = &detect.Detector{ID: "eviction", Run: run}

func run(p *detect.Pass) {
	var pods []*world.Entry
	for pod := range p.Subject.NotablePods {
		if Refused(pod) && !madeGood(pod) && p.Within(endOf(pod), window) {
			pods = append(pods, pod)
		}
	}
	slices.SortFunc(pods, world.Compare)
	slices.SortStableFunc(pods, func(a, b *world.Entry) int { return endOf(b).Compare(endOf(a)) })
	if len(pods) == 0 || p.Subject.Pod == nil && !repeated(p, pods) {
		return
	}
	latest := pods[0]
	f := detect.New(diagnosis.Stuck, "keeps losing pods", endOf(pods[len(pods)-1]))
	f.Stage, f.Pods, f.Tally = detect.Running, pods, len(pods)
	f.Say("The kubelet has ended %s within %s, the latest on %s", phrase.Count(len(pods), "pod"), phrase.Duration(window), latest.Pod.Node)
	Explain(p, f, latest)
	if wanted, ready, counted := health.Replicas(p.Subject.Object); p.Subject.Pod != nil {
		f.Symptom = "was ended"
	} else if _, readyPods := p.Subject.CountPods(); counted && wanted > 0 && ready == 0 && readyPods == 0 {
		f.Severity = diagnosis.Critical
	}
	p.Report(f)
}

// madeGood is true of a pod whose Job went on to complete.
func madeGood(pod *world.Entry) bool {
	return pod.Parent() != nil && pod.Parent().Kind == "Job" && pod.Parent().Condition("Complete").True()
}

// repeated is false where one bad moment took several pods and they have been replaced.
func repeated(p *detect.Pass, pods []*world.Entry) bool {
	if health.AtRest(p.Subject.Object) {
		return false
	}
	total, ready := p.Subject.CountPods()
	if len(pods) == 1 {
		// A DaemonSet or StatefulSet deletes each dead pod before it makes the next, which will fare no better.
		wanted, _, _ := health.Replicas(p.Subject.Object)
		return rejectionOf(pods[0]).lasting && int64(total) < wanted
	}
	spread := endOf(pods[0]).Sub(endOf(pods[len(pods)-1]))
	return ready < total || total == 0 || spread > 2*time.Minute && p.Within(endOf(pods[0]), 2*spread+10*time.Minute)
}

func endOf(pod *world.Entry) time.Time {
	end := pod.Created
	for _, c := range pod.Conditions {
		end = detect.Later(end, c.Since)
	}
	for _, s := range pod.Pod.Statuses {
		if s.Ended != nil {
			end = detect.Later(end, s.Ended.Finished)
		}
	}
	return end
}
