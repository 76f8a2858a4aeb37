package remedy

import (
	"reflect"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// part is something in a pod's spec, with the stages at which it can hold the pod up.
type part struct {
	name   string
	stages []finding.Stage
	of     func(*observation.PodSpec) any
}

func ofContainers(field func(observation.Container) any) func(*observation.PodSpec) any {
	return func(spec *observation.PodSpec) any {
		all := map[string]any{}
		for _, c := range spec.Containers {
			if value := field(c); !reflect.ValueOf(value).IsZero() {
				all[c.Name] = value
			}
		}
		return all
	}
}

const (
	creating, scheduling, mounting = finding.Creating, finding.Scheduling, finding.Mounting
	pulling, running               = finding.Pulling, finding.Running

	probes, resources = "probes", "resources"
)

var parts = []part{
	{"image", []finding.Stage{creating, pulling, mounting, running},
		ofContainers(func(c observation.Container) any { return c.Image })},
	{"pull secrets", []finding.Stage{pulling}, func(s *observation.PodSpec) any { return s.PullSecrets }},
	{"command", []finding.Stage{mounting, running},
		ofContainers(func(c observation.Container) any { return c.Command })},
	{"variables", []finding.Stage{mounting, running}, ofContainers(func(c observation.Container) any { return c.Env })},
	{"mounts", []finding.Stage{mounting, running}, ofContainers(func(c observation.Container) any { return c.Mounts })},
	{"volumes", []finding.Stage{creating, scheduling, mounting, running},
		func(s *observation.PodSpec) any { return s.Volumes }},
	{"ports", []finding.Stage{scheduling, running}, ofContainers(func(c observation.Container) any { return c.Ports })},
	{probes, []finding.Stage{running}, ofContainers(func(c observation.Container) any {
		return [...]*observation.Probe{c.Startup, c.Readiness, c.Liveness}
	})},
	{resources, []finding.Stage{creating, scheduling, mounting, running},
		ofContainers(func(c observation.Container) any { return [...]map[string]string{c.Requests, c.Limits} })},
	{"security context", []finding.Stage{creating, mounting, running},
		ofContainers(func(c observation.Container) any { return c.Security })},
	{"service account", []finding.Stage{creating, running},
		func(s *observation.PodSpec) any { return s.ServiceAccount }},
	{"priority or runtime class", []finding.Stage{creating, scheduling, mounting},
		func(s *observation.PodSpec) any { return []string{s.PriorityClass, s.RuntimeClass} }},
	{"network settings", []finding.Stage{creating, running},
		func(s *observation.PodSpec) any { return []any{s.HostNetwork, s.DNSPolicy, s.OwnNames} }},
	{"placement", []finding.Stage{scheduling}, func(s *observation.PodSpec) any {
		return []any{s.NodeSelector, s.NodeAffinity, s.Tolerations, s.Spread, s.Scheduler, s.Gates}
	}},
}

// differences names the parts in which two specs differ, of those that can cause the fault.
func differences(f *finding.Finding, before, after *observation.PodSpec) (names []string) {
	stage := f.Stage
	if f.FailsWork || f.CalledAt.Known() || f.Is(diagnosis.Evicted) {
		stage = running
	}
	for _, p := range parts {
		if slices.Contains(p.stages, stage) && canCause(p.name, f) && !reflect.DeepEqual(p.of(before), p.of(after)) {
			names = append(names, p.name)
		}
	}
	return names
}

func canCause(part string, f *finding.Finding) bool {
	switch {
	case f.Is(diagnosis.QuotaExceeded, diagnosis.InsufficientResources):
		return part == resources
	case f.Is(diagnosis.Evicted) && !f.Is("evicted.own_limit", finding.FillsNode):
		return false
	case f.Is(diagnosis.MissingReference) && part == "image":
		return false
	case part == probes:
		return f.Is(diagnosis.LivenessProbe, diagnosis.ReadinessProbe)
	case part == resources && f.Stage == running:
		return f.Is(diagnosis.OutOfMemory, diagnosis.Evicted,
			diagnosis.LivenessProbe, diagnosis.ReadinessProbe, diagnosis.ResponseTimeout)
	}
	return true
}
