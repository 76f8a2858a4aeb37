package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func atZero(e *store.Entry) bool {
	replicas := e.Get("spec.replicas")
	return store.IsWorkload(e.Ref) && e.Known && replicas.Exists() && replicas.Int() == 0
}

// switchedOff returns the workload that an object waits for or that a failed call should have reached, where it is scaled to zero.
func (g *graph) switchedOff(f *finding) *store.Entry {
	if words, _ := silentController(f); words != nil {
		return g.allAtZero("controllers of "+strings.Join(words, " "), func() []*store.Entry { return g.Programs(words) })
	}
	if is(f, diagnosis.DNSTimeout) && f.Stage != detect.Pulling {
		return g.allAtZero("cluster DNS", func() []*store.Entry {
			return slices.DeleteFunc(g.All("Deployment", "kube-system"), func(e *store.Entry) bool { return !servesDNS(e) })
		})
	}
	if !f.IsCall() && !is(f, diagnosis.WebhookUnavailable) {
		return nil
	}
	service := g.ServiceAt(f.Target, f.Root.Namespace)
	if service == nil {
		return nil
	}
	return g.allAtZero(service, func() []*store.Entry {
		workloads := slices.Concat(g.All("Deployment", service.Namespace), g.All("StatefulSet", service.Namespace))
		return slices.DeleteFunc(workloads, func(e *store.Entry) bool { return !service.Serves(e) })
	})
}

// silentController returns the words for a controller that an object waits for, unless an error shows that one is at work.
func silentController(f *finding) (words []string, through string) {
	name, through := awaitedController(f)
	switch {
	case through == "" || f.Match != nil:
		return nil, ""
	case through == itsController:
		return store.ControllerWords(f.Subject), through
	}
	return store.DistinctiveWords(name), through
}

// allAtZero returns the first of some workloads if none has replicas. It lists them once for each key.
func (g *graph) allAtZero(key any, list func() []*store.Entry) *store.Entry {
	first, asked := g.stopped[key]
	if !asked {
		if workloads := list(); len(workloads) > 0 && !slices.ContainsFunc(workloads, func(e *store.Entry) bool { return !atZero(e) }) {
			first = workloads[0]
		}
		g.stopped[key] = first
	}
	return first
}

func switchedOffKey(g *graph, f *finding) string {
	if e := g.switchedOff(f); e != nil {
		return fmt.Sprint(e.Ref)
	}
	return ""
}

func switchedOffRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	_, through := silentController(findings[0])
	return g.switchedOff(findings[0]).Ref, cmp.Or(through, "calls to it")
}

func tellSwitchedOff(root, victim *finding) {
	root.Symptom, root.NextSteps = "is scaled to zero and "+root.Symptom, nil
	root.Evidence = slices.Clone(root.Evidence)
	scaleUp := phrase.KubectlOn(root.Root, "scale", "--replicas=1")
	if _, through := silentController(victim); through != "" {
		root.Why, root.Confidence, root.Further = "", diagnosis.Medium, nil
		root.WrongIf = "If a workload of another name does this job, read that one's log instead."
		root.AddEvidence(diagnosis.FromStatus, root.Root, time.Time{}, "spec.replicas is 0")
		root.Explain("%s has no replicas, and is taken for %s by its name alone", phrase.Object(root.Root), through)
		root.AddFix("Scale it up again", scaleUp)
		return
	}
	root.AddEvidence(diagnosis.FromStatus, root.Root, time.Time{}, "spec.replicas is 0, so it has no endpoints")
	root.Explain("%s has no replicas, so its Service has no endpoints", phrase.Object(root.Root))
	root.AddFix("Scale it up again, or stop what calls it", scaleUp)
}
