// Package slowpods notes the workloads whose probes time out, or for which the
// kubelet's own calls do. One such workload means little. Many on one node show that the
// node is starved, which blame works out.
package slowpods

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/probe"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	lately = 2 * time.Minute
	// After so many of a pod's events, the kubelet sends one in five minutes.
	throttledFrom, throttledLately = 20, 6 * time.Minute
)

// Detector marks findings as slow, and notes ready pods that are.
var Detector = &detect.Detector{ID: "slow-pods", Run: run}

func run(p *detect.Pass) {
	var slow []*store.Entry
	for pod := range p.Subject.NotablePods {
		if pod.Deleting().IsZero() && timeout(p, pod) != nil {
			slow = append(slow, pod)
		}
	}
	if len(slow) == 0 {
		return
	}
	slices.SortFunc(slow, store.Compare)
	explained := false
	for _, f := range p.Findings {
		if len(f.Pods) > 0 && slices.Contains(slow, f.Pod()) {
			f.Slow, explained = true, true
		}
	}
	if explained {
		return
	}
	event := timeout(p, slow[0])
	if event.Count < 2 && len(slow) == 1 {
		return // any probe is late once
	}
	f := finding.New(diagnosis.Timeout, "answers its probes too late", event.First)
	f.Because(diagnosis.ReadinessProbe, finding.Stated, "")
	f.Stage, f.Pods, f.Slow, f.OnlySymptom = finding.Running, slow, true, true
	f.InGracePeriod = p.Waits(event.First, detect.Patience{Paging: 3 * time.Minute, Asked: detect.AtOnce})
	f.AddEvent(event)
	p.Report(f)
}

func timeout(p *detect.Pass, pod *store.Entry) *store.Event {
	for _, event := range pod.History().Events {
		ofKubelet := event.Reason == "Unhealthy" || event.Reason == "FailedCreatePodSandBox" ||
			event.Reason == "Failed" && !strings.Contains(event.Message, "pull")
		if !ofKubelet || !probe.TimedOut(event.Message) {
			continue
		}
		if p.Within(event.Last, lately) || event.Count >= throttledFrom && p.Within(event.Last, throttledLately) {
			return event
		}
	}
	return nil
}
