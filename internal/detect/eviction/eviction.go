// Package eviction reports workloads whose pods the kubelet keeps evicting or
// refusing. One eviction is routine, and dead pods stay listed for days, so it
// takes several recent ones, or one that nothing will replace.
package eviction

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/detect"
	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/phrase"
	"github.com/rootspan/rootspan/internal/world"
)

const window = 2 * time.Hour

// Detector reports repeated evictions.
var Detector = &detect.Detector{ID: "eviction", Run: run}

// Refused reports whether the kubelet, and not its program, ended a pod.
func Refused(pod *world.Entry) bool {
	reason := pod.Pod.Reason
	return pod.Pod.Phase == "Failed" && (reason == "Evicted" || strings.HasPrefix(reason, "OutOf") || reason == "UnexpectedAdmissionError" || reason == "SysctlForbidden" || misplaced(pod))
}

func misplaced(pod *world.Entry) bool {
	return strings.Contains(pod.Pod.Message, "Predicate "+pod.Pod.Reason+" failed")
}

func run(p *detect.Pass) {
	var pods []*world.Entry
	for pod := range p.Subject.NotablePods {
		if Refused(pod) && p.Within(endOf(pod), window) {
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
	f.Stage, f.Pods, f.Tally, f.Said = detect.Running, pods, len(pods), latest.Pod.Message
	f.Say("The kubelet has ended %s within %s, the latest on %s: %s", phrase.Count(len(pods), "pod"), phrase.Duration(window), latest.Pod.Node, phrase.Quote(f.Said))
	f.Saw(diagnosis.FromStatus, latest.Ref, endOf(latest), "%s: %s", latest.Pod.Reason, f.Said)
	switch {
	case strings.HasPrefix(latest.Pod.Reason, "OutOf") || latest.Pod.Reason == "UnexpectedAdmissionError":
		f.Because(diagnosis.InsufficientResources, diagnosis.High, "node %s refuses them (%s)", latest.Pod.Node, latest.Pod.Reason)
	case misplaced(latest):
		f.Because(diagnosis.PlacementConstraints, diagnosis.High, "node %s refuses them (%s)", latest.Pod.Node, latest.Pod.Reason)
	case latest.Pod.Reason != "Evicted":
		f.Because(diagnosis.AdmissionDenied, diagnosis.High, "node %s refuses them (%s)", latest.Pod.Node, latest.Pod.Reason)
	case strings.Contains(f.Said, "exceed") && strings.Contains(f.Said, "limit"):
		f.Because("evicted.own_limit", diagnosis.High, "they are evicted for passing their own storage limit")
		f.Do("Raise the ephemeral-storage limit or the emptyDir's sizeLimit, or write to a volume", "")
	default:
		f.Because(diagnosis.Evicted, diagnosis.High, "they are evicted under pressure on node %s", latest.Pod.Node)
	}
	if p.Subject.Pod != nil {
		f.Symptom, f.Why = "was ended", strings.NewReplacer("they are", "it was", "their", "its", "them", "it").Replace(f.Why)
	}
	p.Report(f)
}

// repeated is false where one bad moment took several pods and they have been replaced.
func repeated(p *detect.Pass, pods []*world.Entry) bool {
	total, ready := p.Subject.CountPods()
	spread := endOf(pods[0]).Sub(endOf(pods[len(pods)-1]))
	return len(pods) >= 2 && (ready < total || total == 0 || spread > 2*time.Minute && p.Within(endOf(pods[0]), 2*spread+10*time.Minute))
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
