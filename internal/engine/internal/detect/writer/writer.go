// Package writer is what the detectors of loops share: who wrote a field, at
// what pace, and whether a new revision explains it.
package writer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Is reports whether the rules give a field manager that type.
func Is(p *detect.Pass, manager string, t rules.ManagerType) bool {
	return p.Rules.Manager(manager).Type == t
}

// Name is how a diagnosis calls the writer of a field of an object.
func Name(w *store.Store, known *rules.Set, e *store.Entry, write store.Write) string {
	autoscalers := Autoscalers(w, e)
	if len(autoscalers) > 0 && write.Writer == "kube-controller-manager" && write.Subresource != "status" {
		return "HorizontalPodAutoscaler " + autoscalers[0].Name()
	}
	if title := known.Manager(write.Writer).Title; title != "" {
		return title + " (" + write.Writer + ")"
	}
	return cmp.Or(write.Writer, "an unnamed writer")
}

// IsAutoscaled reports whether a HorizontalPodAutoscaler names the subject.
func IsAutoscaled(p *detect.Pass) bool { return len(Autoscalers(p.Store, p.Subject)) > 0 }

// Autoscalers returns the HorizontalPodAutoscalers that name an object, which should be one at most.
func Autoscalers(w *store.Store, e *store.Entry) []*store.Entry {
	const kind = "HorizontalPodAutoscaler"
	build := func() map[[2]string][]*store.Entry {
		byTarget := map[[2]string][]*store.Entry{}
		for _, hpa := range w.InOrder(kind, e.Namespace) {
			target := [2]string{hpa.Get("spec.scaleTargetRef.kind").Str, hpa.Get("spec.scaleTargetRef.name").Str}
			byTarget[target] = append(byTarget[target], hpa)
		}
		return byTarget
	}
	byTarget := store.Derive(w, "autoscalers by target", e.Namespace, []string{kind}, build)
	return slices.Clone(byTarget[[2]string{e.Kind, e.Name()}])
}

// Period is the mean time between writes.
func Period(writes []store.Write) time.Duration {
	if len(writes) < 2 {
		return 0
	}
	return writes[len(writes)-1].Time.Sub(writes[0].Time) / time.Duration(len(writes)-1)
}

// Every is the mean time between the repeats of an event.
func Every(event *store.Event) time.Duration {
	return event.Last.Sub(event.First) / time.Duration(max(event.Count-1, 1))
}

// PollsEvery is true where the spec asks for a refresh about that often.
func PollsEvery(e *store.Entry, every time.Duration) bool {
	isPace := func(word string) bool { return word == "interval" || word == "refresh" || word == "period" }
	for field, value := range e.Get("spec").Map() {
		asked, err := time.ParseDuration(value.Str)
		if err == nil && asked > 0 && every >= asked/2 && slices.ContainsFunc(phrase.Words(field), isPace) {
			return true
		}
	}
	return false
}

// Ongoing reports whether a series of times has not stopped.
// A writer may back off, so it gets three times its longest recent pause.
func Ongoing(p *detect.Pass, times []time.Time) bool {
	pause := time.Second
	for i := max(1, len(times)-4); i < len(times); i++ {
		pause = max(pause, times[i].Sub(times[i-1]))
	}
	return p.Within(times[len(times)-1], 3*pause)
}

// Times returns when each write was made.
func Times(writes []store.Write) (all []time.Time) {
	for _, w := range writes {
		all = append(all, w.Time)
	}
	return all
}

// Fields returns the subject's rewritten fields that are not meant to be busy.
func Fields(p *detect.Pass, atLeast int) []*store.Field {
	var fields []*store.Field
	for _, field := range p.Subject.History().Fields {
		if len(field.Writes) < atLeast || p.Rules.For(p.Subject.Ref()).IsBusy(field.Path) {
			continue
		}
		if !routineFinalizers(field) && Ongoing(p, Times(field.Writes)) {
			fields = append(fields, field)
		}
	}
	slices.SortFunc(fields, func(a, b *store.Field) int {
		return cmp.Or(weight(b)-weight(a), cmp.Compare(a.Path, b.Path))
	})
	return fields
}

// routineFinalizers is true of finalizers that come and go with the work that they guard.
// In a fight, each of the last few rounds has one writer undo at once what another did.
func routineFinalizers(field *store.Field) bool {
	const rounds, atOnce = 3, 3 * time.Second
	if field.Path != "metadata.finalizers" {
		return false
	}
	undone := 0
	for i := max(1, len(field.Writes)-2*rounds); i < len(field.Writes); i++ {
		// A removal often names no writer, and may be by the one that added it.
		before, w := field.Writes[i-1], field.Writes[i]
		if w.To == before.From && w.Writer != "" && w.Writer != before.Writer && w.Time.Sub(before.Time) <= atOnce {
			undone++
		}
	}
	return undone < rounds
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

// Configuration returns those of a workload's Sources that exist.
func Configuration(w *store.Store, e *store.Entry) (found []*store.Entry) {
	for _, ref := range Sources(e) {
		if source := w.Get(ref.Kind, ref.Namespace, ref.Name); source != nil {
			found = append(found, source)
		}
	}
	return found
}

// Sources returns the ConfigMaps and Secrets that a workload's pods read.
func Sources(e *store.Entry) (found []observation.Ref) {
	if e.Template() == nil {
		return nil
	}
	add := func(kind, name string) {
		if kind == "ConfigMap" || kind == "Secret" {
			found = append(found, observation.Ref{APIVersion: "v1", Kind: kind, Namespace: e.Namespace, Name: name})
		}
	}
	for _, v := range e.Template().Spec.Volumes {
		add(v.Kind, v.Source)
	}
	for _, c := range e.Template().Spec.Containers {
		for env := range c.Env.All {
			add(env.From.Kind, env.From.Name)
		}
	}
	return found
}

// FollowsStatus is true of the taints that Kubernetes sets from a node's conditions.
// They follow from a fault, and cause none.
func FollowsStatus(e *store.Entry, field *store.Field) bool {
	isTaint := e.Is("Node") && strings.HasPrefix(field.Path, "spec.taints")
	return isTaint && field.Last().Writer == "kube-controller-manager"
}
