package wiring

import (
	"cmp"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Stopped returns the workload behind a Service, where that is scaled to zero and nothing is seen that would wake it.
func Stopped(w *store.Store, service *store.Entry) *store.Entry {
	if ready, _, _ := service.Endpoints(); ready > 0 {
		return nil
	}
	workloads := Workloads(w, service)
	for _, workload := range workloads {
		w.Find(workload.Ref()) // so that a change of its replicas is noticed
		if workload.Get("spec.replicas").Raw != "0" {
			return nil
		}
	}
	if len(workloads) == 0 || len(Backends(w, service)) > 0 {
		return nil
	}
	if rests(service) || slices.ContainsFunc(workloads, func(e *store.Entry) bool { return wakes(w, e) }) {
		return nil
	}
	return workloads[0]
}

// Rests reports whether a Service's workloads are at zero until a schedule or a program starts them again.
func Rests(w *store.Store, service *store.Entry) bool {
	workloads := Workloads(w, service)
	isNotResting := func(e *store.Entry) bool { return e.Get("spec.replicas").Raw != "0" || !rests(e) }
	return len(workloads) > 0 && !slices.ContainsFunc(workloads, isNotResting)
}

// ofResting are the words in the labels and annotations of tools that stop workloads and start them again.
var ofResting = regex.New(`(?i)idl(?:e|ing)|down-?scal|sleep|hibernat|wake|auto-?scal|scale-?to-?zero|` +
	`(?:original|previous)[-_]?(?:replica|scale)`)

func rests(e *store.Entry) bool {
	for _, pairs := range []observation.Pairs{e.Labels(), e.Annotations()} {
		for key := range pairs.All {
			if ofResting.MatchString(key) {
				return true
			}
		}
	}
	return false
}

// wakes reports whether a program decides on a workload's replicas, and so may raise them on demand.
func wakes(w *store.Store, workload *store.Entry) bool {
	if rests(workload) || len(workload.Owners()) > 0 {
		return true
	}
	return slices.ContainsFunc(w.Kinds(), func(kind string) bool {
		return scaledFromZero(w, kind, workload.Namespace)[workload.Name()]
	})
}

// scaledFromZero returns the names of the workloads that objects of one kind scale, from zero too.
func scaledFromZero(w *store.Store, kind, namespace string) map[string]bool {
	all := w.InOrder(kind, namespace)
	if len(all) == 0 || all[0].BuiltIn() && kind != "HorizontalPodAutoscaler" {
		return nil
	}
	return store.Derive(w, "scaled from zero by "+kind, namespace, []string{kind}, func() map[string]bool {
		names := map[string]bool{}
		for _, scaler := range all {
			// A plain autoscaler leaves a workload at zero alone.
			if !scaler.BuiltIn() || len(scaler.Owners()) > 0 || scaler.Get("spec.minReplicas").Raw == "0" {
				target := scaler.Get("spec.scaleTargetRef")
				names[cmp.Or(target.Get("name").Str, target.Get("deployment").Str)] = true
			}
		}
		return names
	})
}
