package blame

import (
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// maxStartupGrace is how long symptoms may be put down to a root that is only starting.
const maxStartupGrace = 15 * time.Minute

// weigh makes an incident as severe as its worst symptom. Symptoms share
// their root's waiting time only where the root is on its way up.
func (g *graph) weigh(in *Incident, root *finding, symptoms []*finding) {
	for _, f := range symptoms {
		// A fault that was found in what it calls leaves no hope for the next run.
		waits := f.InGracePeriod && (!f.Retrying || root.InGracePeriod)
		if waits || f.Severity == diagnosis.Info {
			continue
		}
		if f.Overdue || !f.Since.IsZero() && g.Now.Sub(f.Since) > maxStartupGrace || !comingUp(root) {
			in.InGracePeriod = false
		}
		if f.Severity.Rank() > in.Severity.Rank() {
			in.Severity = f.Severity
		}
	}
}

// comingUp is false of a root that nothing is about to mend: one that runs and
// logs errors, a Service that leads nowhere, a node that evicts, or a container that was ready and no longer is.
func comingUp(root *finding) bool {
	if root.Advisory || is(root, diagnosis.NoEndpoints, diagnosis.Evicted) {
		return false
	}
	pod := root.Pod()
	return pod == nil || root.Stage != detect.Running || root.Class == diagnosis.CrashLoop || !fellOut(pod, root.Container)
}

// fellOut reports whether a pod lost its readiness well into the present run of a container.
func fellOut(pod *store.Entry, container string) bool {
	const statusLag = 30 * time.Second
	for _, s := range pod.Pod.Statuses {
		if ready := pod.Condition("Ready"); s.Name == container && !s.Running.IsZero() && ready.False() {
			return ready.Since.Sub(s.Running) > statusLag
		}
	}
	return false
}
