package crashloop

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// restartingAll is the reason of a container that is stopped because a rule restarts its whole pod.
const restartingAll = "RestartingAllContainers"

// runsToEnd reports whether a container is meant to finish. A paste may show a Job's pod without its restart policy.
func runsToEnd(p *detect.Pass, pod *store.Entry, c observation.Container) bool {
	batch := p.Subject.IsBatch()
	return !pod.PodSpec().Restarts(c, 0) || batch && !c.Sidecar && c.RestartPolicy == ""
}

// restartedAfter reports whether the kubelet starts a container again for that exit, and not for another container's.
func restartedAfter(pod *store.Entry, c observation.Container, last observation.Run) bool {
	switch {
	case last.Reason == restartingAll:
		// The kubelet overwrites the exit that caused the restart, but it must be of a container with such a rule.
		return restartsAll(c) && !slices.ContainsFunc(pod.Statuses(), func(s observation.ContainerStatus) bool {
			return s.Last != nil && s.Last.Reason != restartingAll && restartsAll(pod.PodSpec().Container(s.Name))
		})
	case c.Sidecar:
		return !workEnded(pod)
	}
	return pod.PodSpec().Restarts(c, last.ExitCode)
}

func restartsAll(c observation.Container) bool {
	return slices.ContainsFunc(c.RestartRules, func(r observation.RestartRule) bool { return r.All })
}

// workEnded is true once the main containers are done for good, which is when sidecars are stopped.
func workEnded(pod *store.Entry) (ended bool) {
	for _, s := range pod.Statuses() {
		if c := pod.PodSpec().Container(s.Name); !c.Init {
			if ended = s.Ended != nil && !pod.PodSpec().Restarts(c, s.Ended.ExitCode); !ended {
				return false
			}
		}
	}
	return ended
}
