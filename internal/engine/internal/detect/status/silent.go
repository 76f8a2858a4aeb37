package status

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	silencePatience = 10 * time.Minute
	// minWarnings and warningLife tell a warning that keeps coming from one that passed.
	minWarnings = 5
	warningLife = 20 * time.Minute
)

// unreconciled reports an object that no controller has looked at, or not since its spec changed.
func unreconciled(p *detect.Pass) bool {
	s := p.Subject
	if s.Partial() || s.Created().IsZero() || s.IsPod() {
		return false
	}
	// A rule may know that an object is sound with no status at all.
	verdict, rule := p.Health()
	needsNoStatus := verdict.State == health.Healthy && rule != nil && !store.HasStatus(s.Object())
	if verdict.State == health.Paused || needsNoStatus {
		return false
	}
	observed := s.Get("status.observedGeneration")
	behind := observed.Int() > 0 && observed.Int() < s.Generation()
	untouched := !store.HasStatus(s.Object()) && len(s.Events()) == 0
	if !behind && !untouched {
		return false
	}
	ofManager := s.Kind == "Deployment" || s.Kind == "StatefulSet" || s.Kind == "ReplicaSet"
	f := finding.New(diagnosis.Stuck, "is not reconciled", s.Created())
	switch {
	case untouched && s.BuiltIn() && s.Get("status").Exists() && ofManager:
		f.Because("no_controller.manager", finding.Inferred, "kube-controller-manager has never written its status")
	case untouched && !s.BuiltIn() && Expected(p.Store, s):
		f.Because(diagnosis.NoController, finding.Inferred, "no controller has ever written its status")
		if others := p.Stats(s.Ref()).WithStatus; others > 0 {
			f.Explain("A controller wrote one for %s of this kind, "+
				"so it does not watch this namespace or class, or has stopped since",
				phrase.Count(others, "other object"))
		}
	case behind && !lastSpecWrite(s).IsZero() && statusIsOlder(s):
		f.Since = lastSpecWrite(s)
		f.Because(diagnosis.NoController, finding.Inferred,
			"its status is of generation %d, and its spec of %d", observed.Int(), s.Generation())
		if s.BuiltIn() {
			f.Cause = "no_controller.manager"
		}
	default:
		return false
	}
	f.Explain("It has waited%s with no event", p.For(f.Since))
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), f.Since,
		"generation %d, observed generation %d", s.Generation(), observed.Int())
	if s.BuiltIn() || !p.AskController(f) {
		nameController(p, f)
	}
	wait := detect.Always(silencePatience)
	if s.BuiltIn() { // the controller manager answers within seconds
		wait.Asked = detect.Retried
	}
	f.InGracePeriod = p.Waits(f.Since, wait)
	p.Report(f)
	return true
}

// Expected reports whether a custom object should get a status: others of its kind have one, it
// has a placeholder, or its CRD prints a Ready or Phase column, which nothing but a controller fills.
func Expected(w *store.Store, e *store.Entry) bool {
	return w.Stats(e.Ref()).WithStatus > 0 || e.Get("status.observedGeneration").Int() < 0 ||
		printingStatus(w)[[2]string{e.Group(), e.Kind}]
}

// printingStatus returns the groups and kinds whose CRDs print such a column.
func printingStatus(w *store.Store) map[[2]string]bool {
	const definition = "CustomResourceDefinition"
	return store.Derive(w, "kinds that print a status", "", []string{definition}, func() map[[2]string]bool {
		kinds := map[[2]string]bool{}
		for _, crd := range w.InOrder(definition, "") {
			if crd.Get("printsStatus").Bool() {
				kinds[[2]string{crd.Get("spec.group").Str, crd.Get("spec.names.kind").Str}] = true
			}
		}
		return kinds
	})
}

func lastSpecWrite(e *store.Entry) time.Time {
	at := e.SpecWritten()
	for _, field := range e.History().Fields {
		if !field.InStatus() {
			at = detect.Later(at, field.Last().Time)
		}
	}
	return at
}

// statusIsOlder keeps out controllers that write a status and forget its observedGeneration.
func statusIsOlder(e *store.Entry) bool {
	wroteStatusSince := func(m observation.Manager) bool {
		return m.Subresource == "status" && !m.Time.Before(lastSpecWrite(e))
	}
	return !slices.ContainsFunc(e.Managers(), wroteStatusSince)
}

func nameController(p *detect.Pass, f *finding.Finding) {
	if p.Subject.BuiltIn() {
		f.AddFix("Check that kube-controller-manager runs and renews its lease",
			phrase.Kubectl("kube-system", "get", "lease", "kube-controller-manager", "-o", "yaml"))
		return
	}
	programs, goingBy := p.Providers(topology.ControllerOf(p.Subject))
	if len(programs) == 0 {
		return
	}
	controller := programs[0]
	_, ready := controller.CountPods()
	f.Explain("%s, the controller is %s, with %s",
		goingBy, phrase.Object(controller.Ref()), phrase.Count(ready, "ready pod"))
	for _, c := range controller.PodTemplate().Spec.Containers {
		settings := slices.Clone(c.Command)
		for env := range c.Env.All {
			if env.Value != "" && strings.Contains(env.Name, "WATCH") {
				settings = append(settings, env.Name+"="+env.Value)
			}
		}
		for _, setting := range settings {
			lower := strings.ToLower(setting)
			limitsNamespaces := strings.Contains(lower, "namespace") && !strings.Contains(lower, "leader")
			if limitsNamespaces && !strings.Contains(setting, p.Subject.Namespace) {
				f.Explain("It runs with %s, which may keep it out of %s", setting, p.Subject.Namespace)
				f.AddEvidence(diagnosis.FromStatus, controller.Ref(), time.Time{},
					"container %s has %s", c.Name, setting)
				break
			}
		}
	}
	f.AddFix("Make that controller run and watch this object, or move the object to where it does",
		phrase.KubectlOn(controller.Ref(), "describe"))
}

// repeatedWarning reports an object whose status is silent or green while its controller keeps warning.
func repeatedWarning(p *detect.Pass, v health.Verdict) {
	events := slices.DeleteFunc(p.Warnings(p.Subject), func(e *store.Event) bool {
		if e.Count < minWarnings || e.Last.Sub(e.First) < errorPatience || !p.Within(e.Last, warningLife) {
			return true
		}
		return e.Last.Before(v.Since) || p.Subject.Kind == "HorizontalPodAutoscaler" && v.State == health.Healthy
	})
	if event := p.MostSpecific(events); event != nil {
		f := fromEvent(p, event)
		if sure(f.Match) || v.State == health.Unknown && health.SoundsBad(event.Reason) {
			p.Report(f)
		}
		return
	}
	if v.State != health.Unknown || p.Subject.BuiltIn() {
		return
	}
	f := finding.New(diagnosis.Stuck, "fails", p.Subject.Created())
	if p.ControllerComplains(f) && f.Match != nil && f.Match.Rank > signature.Vague {
		f.Doubt(finding.AssumedLog)
		f.InGracePeriod = !p.Outlasted(f.Since, errorPatience)
		p.Report(f)
	}
}

func fromEvent(p *detect.Pass, event *store.Event) *finding.Finding {
	f := finding.New(diagnosis.Stuck, "fails", event.First)
	readEvent(p, f, event)
	f.Relayed = f.IsVague()
	f.AddInspection("See its status and events", phrase.KubectlOn(event.Object, "describe"))
	return f
}
