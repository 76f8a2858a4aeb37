package engine

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// endGrace is for a dump that does not say when it was taken. Its latest time
// is often the start of the fault itself, which would then be young for ever.
// So an error is a warning at once, and a wait with no error keeps its grace
// period. The gap that it returns says so, where that made a difference.
func (e *Engine) endGrace() []diagnosis.Gap {
	gaps := []diagnosis.Gap{}
	if e.store.NowAssumed == "" {
		return gaps
	}
	for _, f := range e.judge.all() {
		if !f.InGracePeriod || f.Advisory || f.OnlySymptom || f.Retrying {
			continue
		}
		gaps = []diagnosis.Gap{{Reason: string(observation.Assumed), Subject: "now", Text: e.store.NowAssumed}}
		if e.showsError(f) {
			f.InGracePeriod = false
			if f.Severity == diagnosis.Critical {
				f.Severity = diagnosis.Warning
			}
			f.Explain("The input does not show how long this has lasted")
		}
	}
	return gaps
}

// passingCauses are what a healthy start or stop looks like while it lasts.
var passingCauses = []diagnosis.Cause{
	diagnosis.Unknown, diagnosis.NoProgress, diagnosis.NoController,
	diagnosis.ReadinessProbe, diagnosis.VolumeUnbound, diagnosis.DeadlineExceeded,
}

func (e *Engine) showsError(f *finding.Finding) bool {
	switch {
	case f.Subject == nil || f.Class == diagnosis.CrashLoop: // exits are counted, not timed
		return false
	case f.Relayed:
		// Its cause may lie elsewhere, but a status that says it has failed is an error all the same.
		// Kubernetes' own kinds are left to their pods, unless a rule has a test for them.
		verdict, rule := e.judge.rules.For(f.Root).Health(f.Subject.Object())
		return verdict.State == health.Failed && (!f.Subject.BuiltIn() || rule != nil && rule.Failed != "")
	case f.Match != nil, !slices.Contains(passingCauses, f.Cause.Base()):
		return true
	}
	if slices.ContainsFunc(f.Pods, refused) {
		return true
	}
	verdict, _ := e.judge.rules.For(f.Root).Health(f.Subject.Object())
	return verdict.State == health.Failed
}

// refused reports whether the scheduler or the kubelet has tried a pod and failed.
func refused(pod *store.Entry) bool {
	cannotStart := func(s observation.ContainerStatus) bool {
		return strings.Contains(s.Waiting, "Err") || s.Waiting == "ImagePullBackOff"
	}
	return pod.Condition("PodScheduled").Reason == "Unschedulable" || slices.ContainsFunc(pod.Statuses(), cannotStart)
}
