package unready

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const dropsOut = "keeps dropping out of service"

// flapping reports a pod that is ready now, and has been in and out for a long time.
// A slow start or one outage fails every probe while it lasts, and a hiccup fails too few.
func flapping(p *detect.Pass, pod *store.Entry) *finding.Finding {
	failure := pod.OftenUnready()
	if failure == nil || failure.Last.Sub(failure.First) < longPatience {
		return nil
	}
	if failure.First.Before(pod.Created().Add(shortPatience)) {
		return nil
	}
	// The probes of a container that restarts fail for that reason.
	restartedSince := func(s observation.ContainerStatus) bool { return s.Running.After(failure.First) }
	if slices.ContainsFunc(pod.Statuses(), restartedSince) {
		return nil
	}
	for _, c := range pod.PodSpec().Containers {
		if c.Readiness == nil || failure.Container != "" && failure.Container != c.Name {
			continue
		}
		span := failure.Last.Sub(failure.First)
		probes := int(span / (time.Duration(max(c.Readiness.Period, 1)) * time.Second))
		if !keepsFailing(p, failure, c.Readiness) || 4*failure.Count > 3*probes {
			continue
		}
		f := finding.New(diagnosis.Stuck, dropsOut, failure.First)
		f.Stage, f.Container, f.Tally = finding.Running, c.Name, failure.Count
		f.Explain("Container %s has failed %d of about %d probes in %s. It is ready just now",
			c.Name, failure.Count, probes, phrase.Duration(span))
		f.AddEvent(failure)
		if !blameLog(p, f, pod, c.Name) {
			blameProbe(f, c, failure)
		}
		f.AddInspection("Read its log", phrase.Logs(pod.Ref()))
		return f
	}
	return nil
}
