// Package eviction reports workloads whose pods the kubelet keeps evicting or
// refusing. One eviction is routine, and dead pods stay listed for days, so it
// takes several recent ones, one that nothing will replace, or a refusal that
// the next pod will meet too. A StatefulSet or DaemonSet deletes its dead pods,
// so there the events are counted, and an hour later nothing is left to see.
//
// A pod that is preempted or drained is deleted, so it is seen only through its replacement or its Job.
package eviction

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	window = 2 * time.Hour
	// measuringLag allows for the kubelet measuring disk use only now and then.
	measuringLag = 2 * time.Minute
)

// Detector reports repeated evictions.
var Detector = &detect.Detector{ID: "eviction", Run: run}

func run(p *detect.Pass) {
	all := losses(p)
	dead := deadPods(all)
	// Someone who pastes one evicted pod, and nothing of its workload, is asking about that pod.
	pasted := p.Asked && !p.Subject.Known && len(dead) > 0 && dead[0].Partial() && len(dead[0].PodSpec().Containers) > 0
	if len(all) == 0 {
		return
	}
	if !p.Subject.IsPod() && !pasted && (health.AtRest(p.Subject.Object()) || !repeated(p, dead) && !recurs(p, all)) {
		return
	}
	f := finding.New(diagnosis.Stuck, "keeps losing pods", all[len(all)-1].at)
	f.Stage, f.Pods, f.Tally = finding.Running, dead, len(all)
	if len(dead) < len(all) {
		f.Pods = append(f.Pods, successors(p.Subject, f.Since)...)
	}
	f.Explain("The kubelet has ended %s within %s", phrase.Count(len(all), "pod"), phrase.Duration(window))
	explainLosses(p, f, all)
	if wanted, ready, counted := health.Replicas(p.Subject.Object()); p.Subject.IsPod() {
		f.Symptom = "was ended"
	} else if _, readyPods := p.Subject.CountPods(); counted && wanted > 0 && ready == 0 && readyPods == 0 {
		f.Severity = diagnosis.Critical
	}
	p.Report(f)
}

// explainLosses explains the latest loss, or else one whose pod filled its node.
// The refusals that follow such a loss only repeat that the node is short.
func explainLosses(p *detect.Pass, f *finding.Finding, all []loss) {
	filler := slices.IndexFunc(all, func(l loss) bool {
		_, fills := overuse(p, nodeOf(l, f.Pods), l.message)
		return fills
	})
	l := all[max(filler, 0)]
	if l.pod != nil {
		i := slices.Index(f.Pods, l.pod)
		f.Pods[0], f.Pods[i] = f.Pods[i], f.Pods[0]
		f.Explain("One was %s on %s", l.name, l.pod.NodeName())
		Explain(p, f, l.pod)
		return
	}
	f.Message = l.message
	f.Explain("The %s deletes each and makes another. An event of %s says %s",
		p.Subject.Kind, l.name, phrase.Quote(l.message))
	f.AddEvent(l.event)
	if event := p.Subject.Event("RecreatingFailedPod", "FailedDaemonPod", "SuccessfulDelete"); event != nil {
		f.AddEvent(event)
	}
	explainUsage(p, f, nodeOf(l, f.Pods))
}

// repeated reports whether the listed dead pods show a lasting fault.
// It is false where several died at one moment and have been replaced.
func repeated(p *detect.Pass, pods []*store.Entry) bool {
	if len(pods) == 0 {
		return false
	}
	total, ready := p.Subject.CountPods()
	if len(pods) == 1 {
		// A DaemonSet or StatefulSet deletes each dead pod before it makes the next, which will fare no better.
		wanted, _, _ := health.Replicas(p.Subject.Object())
		return rejectionOf(pods[0]).lasting && int64(total) < wanted
	}
	spread := endOf(pods[0]).Sub(endOf(pods[len(pods)-1]))
	return ready < total || total == 0 || spread > 2*time.Minute && p.Within(endOf(pods[0]), 2*spread+10*time.Minute)
}

// recurs reports whether the losses are likely to go on: the present pods have not yet outlived the lost ones.
func recurs(p *detect.Pass, all []loss) bool {
	if !store.DeletesDeadPods(p.Subject.Kind) || !lostTwice(p.Subject, all) {
		all = slices.DeleteFunc(slices.Clone(all), func(l loss) bool { return !overOwnLimit(l.message) })
	}
	if len(all) < 2 {
		return false
	}
	var longest time.Duration
	for i, l := range all {
		if l.pod != nil && !l.pod.Created().IsZero() {
			longest = max(longest, l.at.Sub(l.pod.Created()))
		} else if i+1 < len(all) {
			longest = max(longest, l.at.Sub(all[i+1].at))
		}
	}
	return p.Within(all[0].at, 2*longest+measuringLag)
}

// lostTwice reports whether a replacement was lost too: a name comes twice, or there are more losses than replicas.
func lostTwice(workload *store.Entry, all []loss) bool {
	names := map[string]bool{}
	for _, l := range all {
		names[l.name] = true
	}
	wanted, _, counted := health.Replicas(workload.Object())
	return len(names) < len(all) || counted && wanted > 0 && int64(len(all)) > wanted
}
