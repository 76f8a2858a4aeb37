package change

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const maxUsers = 50

var workloadKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "CronJob"}

func isConfiguration(ref diagnosis.Ref) bool { return ref.Is("ConfigMap") || ref.Is("Secret") }

// usersOf returns the workloads that an object affects.
func usersOf(w *store.Store, o *observation.Object) (users []diagnosis.Ref) {
	switch {
	case isConfiguration(o.Ref):
		users = readers(w, o.Ref)
	case o.Is("Service"):
		users = served(w, o)
	case o.Is("NetworkPolicy"):
		selector := store.SelectorOf(o.Get("spec.podSelector"))
		users = selected(w, o.Namespace, func(e *store.Entry) bool { return selector.Matches(e.Template().Labels) })
	case o.Is("HorizontalPodAutoscaler"):
		target := o.Get("spec.scaleTargetRef")
		users = selected(w, o.Namespace, func(e *store.Entry) bool {
			return e.Kind == target.Get("kind").Str && e.Name() == target.Get("name").Str
		})
	case o.Is("RoleBinding"), o.Is("ClusterRoleBinding"):
		users = bound(w, o)
	case o.Is("Role"), o.Is("ClusterRole"):
		for _, binding := range w.InOrder(o.Kind+"Binding", o.Namespace) {
			if role := binding.Get("roleRef"); role.Get("kind").Str == o.Kind && role.Get("name").Str == o.Name {
				users = append(users, bound(w, binding.Object())...)
			}
		}
	}
	return slices.Clone(users[:min(len(users), maxUsers)]) // the copy frees the rest
}

func selected(w *store.Store, namespace string, fits func(*store.Entry) bool) (workloads []diagnosis.Ref) {
	for _, e := range workloadsIn(w, namespace) {
		if fits(e) {
			workloads = append(workloads, e.Ref())
		}
	}
	return workloads
}

// served returns the workloads that a Service selects. It visits only those with the selector's rarest label.
func served(w *store.Store, service *observation.Object) (workloads []diagnosis.Ref) {
	byLabel := index(w, "workloads by label", service.Namespace, func(e *store.Entry) (labels []string) {
		for key, value := range e.Template().Labels.All {
			labels = append(labels, key+"="+value)
		}
		return labels
	})
	var lists [][]*store.Entry
	for key, value := range service.Get("spec.selector").Map() {
		lists = append(lists, byLabel[key+"="+value.Str])
	}
	if lists == nil {
		return nil
	}
	selector := store.SelectorOf(service.Get("spec.selector"))
	for _, e := range slices.MinFunc(lists, func(a, b []*store.Entry) int { return len(a) - len(b) }) {
		if selector.Matches(e.Template().Labels) {
			workloads = append(workloads, e.Ref())
		}
	}
	return workloads
}

// bound returns the workloads whose ServiceAccounts a binding names.
func bound(w *store.Store, binding *observation.Object) (workloads []diagnosis.Ref) {
	binding.Get(`subjects.#(kind=="ServiceAccount")#`).ForEach(func(_, account gjson.Result) bool {
		namespace := cmp.Or(account.Get("namespace").Str, binding.Namespace)
		workloads = append(workloads, selected(w, namespace, func(e *store.Entry) bool {
			return cmp.Or(e.Template().Spec.ServiceAccount, "default") == account.Get("name").Str
		})...)
		return len(workloads) < maxUsers
	})
	return workloads
}

func readers(w *store.Store, source diagnosis.Ref) (workloads []diagnosis.Ref) {
	bySource := index(w, "workloads by configuration", source.Namespace, func(e *store.Entry) (sources []string) {
		for _, ref := range configurationOf(e) {
			sources = append(sources, ref.String())
		}
		return sources
	})
	for _, e := range bySource[source.String()] {
		workloads = append(workloads, e.Ref())
	}
	return workloads
}

// index lists the workloads of a namespace under the keys that their templates give.
func index(w *store.Store, name, namespace string, keysOf func(*store.Entry) []string) map[string][]*store.Entry {
	return store.Derive(w, name, namespace, []string{store.Templates, "CronJob"}, func() map[string][]*store.Entry {
		byKey := map[string][]*store.Entry{}
		for _, e := range workloadsIn(w, namespace) {
			for _, key := range keysOf(e) {
				if listed := byKey[key]; len(listed) == 0 || listed[len(listed)-1] != e {
					byKey[key] = append(listed, e)
				}
			}
		}
		return byKey
	})
}

func workloadsIn(w *store.Store, namespace string) (workloads []*store.Entry) {
	for _, kind := range workloadKinds {
		workloads = append(workloads, w.InOrder(kind, namespace)...)
	}
	return slices.DeleteFunc(workloads, func(e *store.Entry) bool { return e.Template() == nil || !e.BuiltIn() })
}

// configurationOf returns what a workload's pods read, and the Secrets with which their images are pulled.
func configurationOf(e *store.Entry) []diagnosis.Ref {
	sources := writer.Sources(e)
	for i := 0; e.Template() != nil && i < len(e.Template().Spec.PullSecrets); i++ {
		name := e.Template().Spec.PullSecrets[i]
		sources = append(sources, diagnosis.Ref{APIVersion: "v1", Kind: "Secret", Namespace: e.Namespace, Name: name})
	}
	return sources
}
