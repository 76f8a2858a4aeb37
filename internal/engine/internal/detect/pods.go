package detect

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// explainedPerShape bounds the work in a storm: of pods that look alike only a few are explained.
const explainedPerShape = 3

func (p *Pass) judgePods(detectors []*Detector) {
	groups := p.troubledByShape()
	if len(groups) == 0 {
		return
	}
	for _, pods := range groups {
		mostTellingFirst(pods)
		var first *finding.Finding
		for i := range pods {
			if i < explainedPerShape {
				first = cmp.Or(first, p.explainPod(detectors, pods[i].pod))
			} else if first != nil {
				first.Pods = append(first.Pods, pods[i].pod)
			}
		}
	}
	p.absorbUnread()
	p.rate()
}

func troubled(pod *store.Entry) bool {
	if pod.Phase() == "Succeeded" {
		return !pod.Deleting().IsZero()
	}
	// The kubelet may have forgotten the runs that it killed.
	restarted := len(pod.History().Runs) > 0 || pod.Restarts() > 0 && pod.Event("Killing") != nil
	return !store.IsReady(pod) || !pod.Deleting().IsZero() || restarted || pod.OftenUnready() != nil
}

// Unexplained returns, in order, the subject's live pods that pass a test and are in no finding so far.
func (p *Pass) Unexplained(fits func(*store.Entry) bool) (pods []*store.Entry) {
	for pod := range p.Subject.NotablePods {
		if pod.Phase() == "Running" && pod.Deleting().IsZero() && fits(pod) {
			pods = append(pods, pod)
		}
	}
	if len(pods) == 0 {
		return nil
	}
	explained := map[*store.Entry]bool{}
	for _, f := range p.Findings {
		for _, pod := range f.Pods {
			explained[pod] = true
		}
	}
	pods = slices.DeleteFunc(pods, func(pod *store.Entry) bool { return explained[pod] })
	slices.SortFunc(pods, store.Compare)
	return pods
}

// troubledByShape groups the pods that most likely fail alike. It visits each once, since there can be thousands.
func (p *Pass) troubledByShape() (groups [][]ranked) {
	shapes := map[string]*[]ranked{}
	var buffer [128]byte
	for pod := range p.Subject.NotablePods {
		if !troubled(pod) {
			continue
		}
		shape := p.appendShape(buffer[:0], pod)
		alike := shapes[string(shape)]
		if alike == nil {
			alike = new([]ranked)
			shapes[string(shape)] = alike
		}
		*alike = append(*alike, rank(pod))
	}
	if len(shapes) == 0 {
		return nil
	}
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		groups = append(groups, *shapes[shape])
	}
	return groups
}

// appendShape does without fmt, since a storm calls it for every pod.
func (p *Pass) appendShape(shape []byte, pod *store.Entry) []byte {
	shape = append(append(shape, pod.Phase()...), pod.PodReason()...)
	for _, flag := range []bool{pod.Scheduled(), pod.Deleting().IsZero(), p.OnLostNode(pod)} {
		shape = strconv.AppendBool(shape, flag)
	}
	shape = strconv.AppendUint(shape, pod.PodSpec().Hash, 10)
	for _, s := range pod.Statuses() {
		shape = strconv.AppendBool(append(shape, s.Waiting...), s.Ready)
		if run := cmp.Or(s.Ended, s.Last); run != nil {
			shape = append(strconv.AppendInt(shape, int64(run.ExitCode), 10), run.Reason...)
		}
	}
	return shape
}

// OnLostNode reports whether a pod is bound to a node that does not report or is not ready.
func (p *Pass) OnLostNode(pod *store.Entry) bool {
	node := p.Get("Node", "", pod.NodeName())
	return pod.Scheduled() && node != nil && node.Condition("Ready").Status != "" && !node.Condition("Ready").True()
}

// explainPod returns the finding that the pod now belongs to, if any.
func (p *Pass) explainPod(detectors []*Detector, pod *store.Entry) *finding.Finding {
	for _, d := range detectors {
		if d.Pod == nil {
			continue
		}
		f := d.Pod(p, pod)
		if f == nil {
			continue
		}
		f.Pods, p.detector = []*store.Entry{pod}, d.ID
		for _, other := range p.Findings {
			if other.Stage == f.Stage && other.Cause == f.Cause && other.Container == f.Container {
				merge(other, f)
				return other
			}
		}
		p.Report(f)
		return f
	}
	return nil
}

// merge adds a sibling's finding to f, and takes over the sibling's wording where that has more to say.
func merge(f, other *finding.Finding) {
	since, pods := Earlier(f.Since, other.Since), slices.Concat(f.Pods, other.Pods)
	knowsMore := f.InGracePeriod == other.InGracePeriod && f.LogUnread && !other.LogUnread
	if f.InGracePeriod && !other.InGracePeriod || knowsMore {
		pods = slices.Concat(other.Pods, f.Pods)
		other.Subject, other.Root, other.Rule = f.Subject, f.Root, cmp.Or(other.Rule, f.Rule)
		*f = *other
	}
	f.Since, f.Pods = since, pods
}

// absorbUnread lets a pod whose log was not read, or that was only just made, share its siblings' cause.
func (p *Pass) absorbUnread() {
	p.Findings = slices.DeleteFunc(slices.Clone(p.Findings), func(f *finding.Finding) bool {
		i := slices.IndexFunc(p.Findings, func(other *finding.Finding) bool {
			explained := !other.LogUnread && other.Cause != diagnosis.Unknown
			return other != f && explained && other.Stage == f.Stage && other.Container == f.Container
		})
		if i < 0 || !f.LogUnread || f.Cause != diagnosis.Unknown {
			return false
		}
		sibling := p.Findings[i]
		sibling.Pods, sibling.Since = append(sibling.Pods, f.Pods...), Earlier(sibling.Since, f.Since)
		sibling.InGracePeriod = sibling.InGracePeriod && f.InGracePeriod
		return true
	})
}

// rate makes the pods' findings critical where the workload serves nobody.
func (p *Pass) rate() {
	if len(p.Findings) == 0 {
		return
	}
	total, serving := p.Subject.CountPods()
	for _, f := range p.Findings {
		// A crashing pod is ready for a moment in each run, which serves nobody.
		for _, pod := range f.Pods {
			if serving > 0 && f.Severity == diagnosis.Critical && store.IsReady(pod) && pod.Deleting().IsZero() {
				serving--
			}
		}
	}
	batch := p.Subject.IsBatch()
	for _, f := range p.Findings {
		if f.Severity = diagnosis.Warning; serving <= 0 && !batch && f.Stage != finding.Terminating {
			f.Severity = diagnosis.Critical
		}
		if total > 1 && len(f.Pods) <= total && f.Stage != finding.Terminating {
			f.Explain("This affects %d of its %d pods", len(f.Pods), total)
		}
	}
}

// ContainerName is how a sentence calls a container, whose name a table does not show.
func ContainerName(c observation.Container) string {
	switch {
	case c.Name == "":
		return "its container"
	case c.Sidecar:
		return "sidecar " + c.Name
	case c.Init:
		return "init container " + c.Name
	}
	return "container " + c.Name
}
