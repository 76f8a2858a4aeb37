package change

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// justMade is how old an object may be when it is first seen, for its creation to be logged.
const justMade = time.Minute

// nodeSoftware names the fields of a node's nodeInfo that an upgrade changes.
var nodeSoftware = [][2]string{
	{"kubeletVersion", "the kubelet"}, {"containerRuntimeVersion", "the container runtime"},
	{"kernelVersion", "the kernel"}, {"osImage", "the system"},
}

// Watch logs the change that an observation tells of, if any. The store must not have taken it in yet.
func (r Reader) Watch(o observation.Observation) {
	switch {
	case o.Time.IsZero(), o.State != nil && o.State.Pod != nil:
	case o.State != nil:
		r.watchState(o.Time, o.State)
	case o.Change != nil:
		if e := r.Find(o.Change.Object); e != nil && e.Known && isChosen(e.Object()) {
			r.watchWrite(o.Time, e.Object(), o.Change)
		}
	case o.Gone != nil:
		if e := r.Find(o.Gone.Ref); e != nil && e.Known && isChosen(e.Object()) && !comesWithOwner(e.Object()) {
			r.log(entry{Change: diagnosis.Change{Time: o.Time, Text: deleted}}, e.Object())
		}
	}
}

func (r Reader) log(e entry, o *observation.Object) {
	if r.complete(&e.Change, o) {
		r.Log.add(e)
	}
}

func (r Reader) watchState(at time.Time, state *observation.Object) {
	if !isChosen(state) {
		return
	}
	switch old := r.Find(state.Ref); {
	case old == nil || !old.Known || old.UID() != state.UID:
		if at.Sub(state.Created).Abs() < justMade && !comesWithOwner(state) {
			creation := diagnosis.Change{Time: state.Created, Writer: r.writerAt(state, state.Created), Text: created}
			r.log(entry{Change: creation}, state)
		}
	case state.Is("Node"):
		if text := upgrade(old.Object(), state); text != "" {
			r.log(entry{Change: diagnosis.Change{Time: at, Text: text}, upgrade: true}, state)
		}
	case old.Template() != nil && state.Template != nil && !store.SameTemplate(old.Template(), state.Template):
		text := rollout(writer.Differences(old.Template().Spec, state.Template.Spec, ""))
		r.Log.unfielded = entry{Change: diagnosis.Change{Time: at, Object: state.Ref, Text: text}, rollout: true}
	}
}

func upgrade(before, after *observation.Object) string {
	var parts []string
	was, is := before.Get("status.nodeInfo"), after.Get("status.nodeInfo")
	for _, part := range nodeSoftware {
		if from, to := was.Get(part[0]).Str, is.Get(part[0]).Str; from != to && from != "" && to != "" {
			parts = append(parts, part[1]+" from "+writer.Shown(from)+" to "+writer.Shown(to))
		}
	}
	return phrase.List(parts)
}

func (r Reader) watchWrite(at time.Time, o *observation.Object, write *observation.Change) {
	e := entry{Change: diagnosis.Change{Time: at, Writer: r.writerAt(o, at), Text: written}}
	isNoise := func(field observation.FieldChange) bool { return !r.matters(o, field) }
	fields := slices.DeleteFunc(slices.Clone(write.Fields), isNoise)
	switch shown := r.Log.unfielded; {
	case len(fields) > 0:
		e.Text, e.rollout = describe(fields, write.Omitted)
		hasWriter := func(field observation.FieldChange) bool { return field.Writer != "" }
		if i := slices.IndexFunc(fields, hasWriter); i >= 0 {
			e.Writer = r.name(o, fields[i].Writer, fields[i].Subresource)
		}
	case len(write.Fields) > 0:
		return
	case shown.Time.Equal(at) && shown.Object.Same(o.Ref):
		e.Text, e.rollout = shown.Text, true
	case e.Writer == "": // most likely a write of its status
		return
	}
	r.log(e, o)
}

// matters is false of the fields that follow from others, or that programs keep for themselves.
func (r Reader) matters(o *observation.Object, field observation.FieldChange) bool {
	top, _, _ := strings.Cut(field.Path, ".")
	byControllers := field.Writer == "" || field.Writer == "kube-controller-manager"
	switch {
	case field.Reordered, field.Writer == "kubelet", r.Rules.For(o.Ref).IsBusy(field.Path):
		return false
	case o.Is("Node") && byControllers && field.Path != "spec.unschedulable":
		return false
	case strings.HasPrefix(field.Path, "metadata.annotations"): // these kinds are configured by them
		return o.Is("Service") || o.Is("Ingress") || o.Is("ServiceAccount")
	case top == "metadata":
		return strings.HasPrefix(field.Path, "metadata.labels")
	}
	return top == "spec" || o.BuiltIn() && top != "status"
}
