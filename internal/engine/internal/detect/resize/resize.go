// Package resize reports pods whose resize in place is refused, put off or fails.
//
// Such a pod runs on with its old resources and stays ready, so nothing else
// shows it. Where it is killed for memory meanwhile, package crashloop says so.
//
// Up to Kubernetes 1.32 a deferred resize has no start time, and stays at info.
package resize

import (
	"cmp"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// patience lets a vertical autoscaler fall back on replacing the pod.
	patience = 5 * time.Minute
	// roomPatience applies to a resize that the kubelet tries again whenever another pod leaves.
	roomPatience = 15 * time.Minute
)

// Detector reports resizes that do not happen.
var Detector = &detect.Detector{ID: "resize", Run: run}

func run(p *detect.Pass) {
	pods := p.Unexplained(func(pod *store.Entry) bool { return obstacle(pod).Impaired() })
	if len(pods) == 0 {
		return
	}
	pod, wait := pods[0], patience
	c := obstacle(pod)
	f := finding.New(diagnosis.Stuck, "is not resized", c.Since)
	f.Stage, f.Pods, f.Message = finding.Running, pods, c.Message
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), c.Since, "%s (%s): %s", c.Type, c.Reason, c.Message)
	state := cmp.Or(strings.Replace(c.Reason, "Error", "failing", 1), "pending")
	f.Explain("The resize of pod %s has been %s%s", pod.Name(), state, p.For(c.Since))
	if c.Message != "" {
		f.Explain("The kubelet says %s", phrase.Quote(c.Message))
	}
	describe(f, pod)
	switch {
	case c.Reason == "":
		f.Why = "the kubelet's reason was not seen"
		f.AddFix("The condition "+c.Type+" says why", phrase.KubectlOn(pod.Ref(), "get", "-o", "yaml"))
	case c.Reason == "Deferred":
		wait = roomPatience
		f.Because("insufficient_resources.resize", finding.Stated,
			"node %s has no room for the new size just now", pod.NodeName())
		f.AddFix("Make room on that node, or make the pod anew at that size so that it is scheduled where it fits", nil)
	case c.Reason == "Infeasible" && (c.Message == "" || strings.Contains(c.Message, "enough")):
		f.Because("insufficient_resources.resize", finding.Stated,
			"node %s is too small for the new size", pod.NodeName())
		f.AddFix("Ask for less, or make the pod anew at that size so that it is scheduled on a larger node", nil)
	default:
		f.Because("invalid_spec.resize", finding.Stated, "the kubelet cannot make that change in place")
		f.AddFix("Put the old size back, or make the pod anew at the new one", nil)
	}
	f.OwnCheck = true
	// Up to Kubernetes 1.32 nothing says since when, and a deferral may be seconds old.
	f.InGracePeriod = !p.Outlasted(c.Since, wait) || c.Since.IsZero() && (c.Reason == "Deferred" || c.Reason == "")
	p.Report(f)
}

func obstacle(pod *store.Entry) observation.Condition {
	pending := pod.Condition(observation.ResizePending)
	if !pending.True() {
		return pod.Condition(observation.ResizeInProgress)
	}
	// A description shows the condition without its reason.
	if event := pod.Event("ResizeInfeasible", "ResizeDeferred"); pending.Reason == "" && event != nil {
		pending.Reason = strings.TrimPrefix(event.Reason, "Resize")
		pending.Message, pending.Since = event.Message, event.First
	}
	return pending
}

// describe says what is asked for and what is in force.
func describe(f *finding.Finding, pod *store.Entry) {
	var changes []string
	for _, c := range pod.PodSpec().Containers {
		has := pod.Pod().InForce(c)
		note := func(what, from, to string) {
			if from != to && from != "" && to != "" {
				changes = append(changes, "the "+what+" of "+c.Name+" from "+from+" to "+to)
			}
		}
		for _, name := range []string{"cpu", "memory"} {
			note(name+" request", has.Requests[name], c.Requests[name])
			note(name+" limit", has.Limits[name], c.Limits[name])
		}
	}
	if len(changes) > 0 {
		f.Explain("It would change %s", phrase.List(changes))
	}
}
