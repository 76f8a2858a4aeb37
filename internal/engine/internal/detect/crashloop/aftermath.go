package crashloop

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// exitsRead bounds the work for a workload whose pods have all restarted.
const exitsRead = 3

// Aftermath notes a container that exited on a failed call and runs again.
// That is no loop yet, but it shows how far a fault in the callee reaches.
var Aftermath = &detect.Detector{ID: "crashloop", Run: aftermath}

func aftermath(p *detect.Pass) {
	if slices.ContainsFunc(p.Findings, func(f *finding.Finding) bool { return f.Class == diagnosis.CrashLoop }) {
		return
	}
	runsAgain := func(s observation.ContainerStatus) bool {
		return !s.Running.IsZero() && s.Last != nil && s.Last.ExitCode != 0 && p.Within(s.Last.Finished, longRun)
	}
	var pods []*store.Entry
	for pod := range p.Subject.NotablePods {
		if len(pod.History().Logs) > 0 && pod.Deleting().IsZero() && slices.ContainsFunc(pod.Statuses(), runsAgain) {
			pods = append(pods, pod)
		}
	}
	slices.SortFunc(pods, store.Compare)
	for _, pod := range pods[:min(len(pods), exitsRead)] {
		s := &pod.Statuses()[slices.IndexFunc(pod.Statuses(), runsAgain)]
		f := finding.New(diagnosis.CrashLoop, "has exited and runs again", s.Last.Finished)
		f.Stage, f.Pods, f.Container = finding.Running, []*store.Entry{pod}, s.Name
		f.InGracePeriod, f.OnlySymptom = true, true
		describeRuns(f, pod, s, pod.PodSpec().Container(s.Name), *s.Last)
		if ExplainRun(p, f, pod, s, *s.Last); f.IsCall() {
			p.Report(f)
			return
		}
	}
}
