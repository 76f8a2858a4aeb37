package traced

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rootspan/rootspan/internal/engine/internal/change"
	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/traffic"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	// A CPU limit holds a container back from this share of throttled periods, or this share of the limit in use.
	oftenThrottled, nearCPULimit = 0.25, 0.85
	// Below this share, it is not.
	hardlyThrottled = 0.02
	nearMemoryLimit = 0.9
	highLoad        = 2
	// justAfter is how soon after a rollout a slowdown is put in its title.
	justAfter = 5 * time.Minute
)

func amount(quantity string) float64 {
	parsed, _ := resource.ParseQuantity(quantity) // an absent limit is 0
	return parsed.AsApproximateFloat64()
}

func clock(at time.Time) string { return at.UTC().Format("15:04 MST") }

// limitIn returns a container's limit. Usage that names no container is taken to be that of the pod's only one.
func limitIn(spec *observation.PodSpec, container, name string) string {
	runsOnce := func(c observation.Container) bool { return c.Init && !c.Sidecar }
	containers := slices.DeleteFunc(slices.Clone(spec.Containers), runsOnce)
	if container == "" && len(containers) == 1 {
		container = containers[0].Name
	}
	return spec.Container(container).Limits[name]
}

// strain is a container that runs into its CPU limit.
type strain struct {
	pod                    *store.Entry
	container, limit, text string
	at                     time.Time
}

// strained returns the container that has begun to run into its CPU limit, or nil. It also says whether usage was
// measured at all, and whether throttling was found to be slight.
func strained(p *detect.Pass, f *finding.Finding) (_ *strain, measured, free bool) {
	var chronic *strain
	for _, pod := range f.Pods {
		for _, u := range p.Traffic.UsageOf(pod.Ref()) {
			s := &strain{pod: pod, container: u.Container, limit: limitIn(pod.PodSpec(), u.Container, "cpu"), at: u.At}
			share, known := u.Throttled()
			switch measured = true; {
			case s.limit == "":
				continue
			case share >= oftenThrottled:
				s.text = "is throttled in " + percent(share) + " of its periods"
			case u.CPU >= nearCPULimit*amount(s.limit):
				s.text = fmt.Sprintf("uses %.0fm", 1000*u.CPU)
			default:
				free = free || known && share < hardlyThrottled
				continue
			}
			if u.Rose.After(f.Since.Add(-justAfter)) {
				return s, true, false
			}
			chronic = s
		}
	}
	if chronic != nil {
		f.Explain("Pod %s %s, which is no more than before this began", chronic.pod.Name(), chronic.text)
	}
	return nil, measured, free
}

// lastRollout returns the revision that came just before the onset, and the one that it replaced.
func lastRollout(p *detect.Pass, f *finding.Finding, within time.Duration) (now, before *store.Entry) {
	revisions := p.Subject.Revisions()
	if len(revisions) < 2 {
		return nil, nil
	}
	rolledOut := p.Subject.LastRollout()
	if rolledOut.Before(f.Since.Add(-within)) || rolledOut.After(change.Until(p.Store, p.Subject, f.Since)) {
		return nil, nil
	}
	return revisions[0], revisions[1]
}

// cutLimit returns the container whose CPU limit the last rollout lowered or brought in.
func cutLimit(now, before *store.Entry) (cut observation.Container, was string) {
	for _, c := range now.Template().Spec.Containers {
		old := before.Template().Spec.Container(c.Name)
		was = old.Limits["cpu"]
		isCut := c.Limits["cpu"] != "" && (was == "" || amount(c.Limits["cpu"]) < amount(was))
		if old.Name != "" && (!c.Init || c.Sidecar) && isCut {
			return c, was
		}
	}
	return observation.Container{}, ""
}

// byLimit reports whether a CPU limit explains the slowness.
func byLimit(p *detect.Pass, f *finding.Finding) bool {
	s, measured, free := strained(p, f)
	var cut observation.Container
	var was string
	now, before := lastRollout(p, f, change.JustBefore)
	if now != nil && !free {
		cut, was = cutLimit(now, before)
	}
	if !measured && len(f.Pods) > 0 {
		f.NotSeen = append(f.NotSeen, "its CPU usage and throttling; send the kubelet's or cAdvisor's metrics")
	}
	switch {
	case cut.Name != "":
		f.Because(throttled, finding.Inferred,
			"its CPU limit was cut to %s at %s", cut.Limits["cpu"], clock(now.Created()))
		if f.Container, f.Facts["cpu_limit"], f.Joined = cut.Name, cut.Limits["cpu"], "since"; was != "" {
			raise(p, f, cut.Name, was)
		}
	case s != nil:
		f.Because(throttled, finding.Inferred, "it runs into its CPU limit of %s", s.limit)
		f.Container, f.Facts["cpu_limit"], f.Joined = s.container, s.limit, "because"
		relieve(p, f, s)
	default:
		return false
	}
	if f.Isolated = true; s != nil {
		f.Basis = finding.Measured
		f.Explain("Pod %s %s, at a CPU limit of %s", s.pod.Name(), s.text, s.limit)
		f.AddEvidence(diagnosis.FromMetric, s.pod.Ref(), s.at, "it %s, at a CPU limit of %s", s.text, s.limit)
	}
	return true
}

// circumstances adds what else may be behind a slowdown. The first is put in the title.
func circumstances(p *detect.Pass, f *finding.Finding, t *traffic.Trouble) {
	note := func(joined, format string, args ...any) {
		if text := fmt.Sprintf(format, args...); f.Why == "" {
			f.Joined, f.Why = joined, text
		} else {
			f.Explain("Also, %s", text)
		}
	}
	if now, _ := lastRollout(p, f, justAfter); now != nil {
		note("since", "it was rolled out at %s", clock(now.Created()))
	}
	for _, pod := range f.Pods[:min(len(f.Pods), 3)] {
		podCircumstances(p, f, pod, note)
	}
	if t.Load >= highLoad {
		note("while", "it gets %.0f times as many requests as before", t.Load)
	}
}

func podCircumstances(
	p *detect.Pass, f *finding.Finding, pod *store.Entry, note func(joined, format string, args ...any),
) {
	for _, u := range p.Traffic.UsageOf(pod.Ref()) {
		limit := limitIn(pod.PodSpec(), u.Container, "memory")
		if limit != "" && float64(u.Memory) >= nearMemoryLimit*amount(limit) {
			note("while", "pod %s uses %s of its memory limit", pod.Name(), percent(float64(u.Memory)/amount(limit)))
			f.AddEvidence(diagnosis.FromMetric, pod.Ref(), u.At,
				"its working set is %d MiB, at a limit of %s", u.Memory>>20, limit)
			break
		}
	}
	for _, status := range pod.Statuses() {
		if run := status.Last; run != nil && run.Finished.After(f.Since.Add(-justAfter)) {
			note("since", "pod %s restarted at %s", pod.Name(), clock(run.Finished))
			f.AddEvidence(diagnosis.FromStatus, pod.Ref(), run.Finished,
				"container %s ended with code %d (%s)", status.Name, run.ExitCode, run.Reason)
		}
	}
	node := p.Get("Node", "", pod.NodeName())
	ofNode := func(e diagnosis.Evidence) bool { return e.Object == node.Ref() }
	for _, pressure := range []string{"MemoryPressure", "DiskPressure", "PIDPressure"} {
		if node != nil && node.Condition(pressure).True() && !slices.ContainsFunc(f.Evidence, ofNode) {
			note("while", "its node %s has %s", node.Name(), pressure)
			f.AddEvidence(diagnosis.FromStatus, node.Ref(), node.Condition(pressure).Since, "%s is True", pressure)
		}
	}
}
