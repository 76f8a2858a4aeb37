// Package writer knows field managers by their names: which are people, which
// deploy from Git, and which GitOps object an object belongs to.
package writer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
)

// Tool is a family of field managers.
type Tool int

// The tools.
const (
	Controller Tool = iota
	Person
	ArgoCD
	Flux
	FluxHelm
)

// ToolOf classifies a field manager.
func ToolOf(manager string) Tool {
	lower := strings.ToLower(manager)
	switch {
	case lower == "argocd-controller" || lower == "argocd-application-controller":
		return ArgoCD
	case lower == "kustomize-controller":
		return Flux
	case lower == "helm-controller":
		return FluxHelm
	case strings.HasPrefix(lower, "kubectl") || strings.HasPrefix(lower, "terraform") || strings.HasPrefix(lower, "pulumi") ||
		slices.Contains([]string{"helm", "oc", "k9s", "mozilla", "node-fetch", "skaffold", "tilt", "hashicorp", "argocd-server"}, lower):
		return Person
	}
	return Controller
}

// GitOps reports whether the tool restores what a repository says.
func (t Tool) GitOps() bool { return t >= ArgoCD }

// Name is how a diagnosis calls the writer of a field of an object.
func Name(w *store.Store, e *store.Entry, write store.Write) string {
	if autoscaler := Autoscaler(w, e); autoscaler != nil && write.Writer == "kube-controller-manager" && write.Subresource != "status" {
		return "HorizontalPodAutoscaler " + autoscaler.Name
	}
	switch ToolOf(write.Writer) {
	case ArgoCD:
		return "Argo CD (" + write.Writer + ")"
	case Flux, FluxHelm:
		return "Flux (" + write.Writer + ")"
	default:
		return cmp.Or(write.Writer, "an unnamed writer")
	}
}

// Autoscaler returns the HorizontalPodAutoscaler of an object, or nil.
func Autoscaler(w *store.Store, e *store.Entry) *store.Entry {
	return append(Autoscalers(w, e), nil)[0]
}

// Autoscalers returns all that name the object, which should be one at most.
func Autoscalers(w *store.Store, e *store.Entry) []*store.Entry {
	var found []*store.Entry
	for _, hpa := range w.All("HorizontalPodAutoscaler", e.Namespace) {
		if target := hpa.Get("spec.scaleTargetRef"); target.Get("kind").Str == e.Kind && target.Get("name").Str == e.Name {
			found = append(found, hpa)
		}
	}
	return found
}

// Period is the mean time between writes.
func Period(writes []store.Write) time.Duration {
	if len(writes) < 2 {
		return 0
	}
	return writes[len(writes)-1].Time.Sub(writes[0].Time) / time.Duration(len(writes)-1)
}

// Ongoing reports whether a series of times has not stopped: a writer may back off, so it gets three of its longest recent pauses.
func Ongoing(p *detect.Pass, times []time.Time) bool {
	pause := time.Second
	for i := max(1, len(times)-4); i < len(times); i++ {
		pause = max(pause, times[i].Sub(times[i-1]))
	}
	return p.Within(times[len(times)-1], 3*pause)
}

// Times returns when each write was made.
func Times(writes []store.Write) []time.Time {
	times := make([]time.Time, len(writes))
	for i, w := range writes {
		times[i] = w.Time
	}
	return times
}

// Fields returns the subject's rewritten fields that are not meant to be busy.
func Fields(p *detect.Pass, atLeast int) []*store.Field {
	var fields []*store.Field
	for _, field := range p.Subject.History().Fields {
		if len(field.Writes) >= atLeast && !p.Rules.For(p.Subject.Ref).IsBusy(field.Path) && Ongoing(p, Times(field.Writes)) {
			fields = append(fields, field)
		}
	}
	slices.SortFunc(fields, func(a, b *store.Field) int { return cmp.Or(weight(b)-weight(a), cmp.Compare(a.Path, b.Path)) })
	return fields
}

// weight puts first the field that a person would call the cause: a hash in an annotation only follows it.
func weight(field *store.Field) int {
	switch {
	case field.InStatus():
		return 0
	case strings.HasPrefix(field.Path, "metadata"):
		return 1
	case strings.Contains(field.Path, "metadata"):
		return 2
	}
	return 3
}

// Configuration returns the ConfigMaps and Secrets that a workload's pods read.
func Configuration(w *store.Store, e *store.Entry) []*store.Entry {
	if e.Template == nil {
		return nil
	}
	var found []*store.Entry
	add := func(kind, name string) {
		if source := w.Get(kind, e.Namespace, name); source != nil && (kind == "ConfigMap" || kind == "Secret") {
			found = append(found, source)
		}
	}
	for _, v := range e.Template.Spec.Volumes {
		add(v.Kind, v.Source)
	}
	for _, c := range e.Template.Spec.Containers {
		for _, env := range c.Env {
			add(env.Source().Kind, env.Source().Name)
		}
	}
	return found
}
