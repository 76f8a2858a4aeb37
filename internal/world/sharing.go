package world

import (
	"maps"
	"reflect"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/observation"
)

// sharing lets sibling objects hold one copy of what they have in common.
type sharing struct {
	specs  observation.SharedSpecs
	maps   observation.Shared[map[string]string]
	owners observation.Shared[[]observation.Ref]
	texts  observation.Shared[string]
}

func newSharing() sharing {
	return sharing{
		specs: observation.SharedSpecs{}, maps: observation.Shared[map[string]string]{},
		owners: observation.Shared[[]observation.Ref]{}, texts: observation.Shared[string]{},
	}
}

// justReady stands for the conditions and statuses of every pod that runs well.
var justReady = []observation.Condition{{Type: "Ready", Status: "True"}}

// compact returns a copy, since an observation may have other readers. Most of it is as it was before, and is taken from there.
func (s *sharing) compact(in, before *observation.Object) *observation.Object {
	var o *observation.Object
	if in.Pod == nil {
		o = new(*in)
	} else {
		both := &struct {
			observation.Object
			pod observation.Pod
		}{*in, *in.Pod}
		o, both.Pod = &both.Object, &both.pod
	}
	o.APIVersion, o.Kind, o.Namespace = s.text(o.APIVersion), s.text(o.Kind), s.text(o.Namespace)
	if o.Labels = before.Labels; !samePairs(in.Labels, before.Labels) {
		o.Labels = s.textMap(in.Labels)
	}
	if o.Annotations = before.Annotations; !samePairs(in.Annotations, before.Annotations) {
		o.Annotations = s.textMap(in.Annotations)
	}
	if o.Kind == "Pod" && o.Pod == nil && o.BuiltIn() {
		o.Pod = &observation.Pod{}
	}
	if pod := o.Pod; pod != nil {
		pod.Spec, pod.Node, pod.Phase = s.spec(pod.Spec), s.text(pod.Node), s.text(pod.Phase)
		o.GenerateName = s.text(o.GenerateName)
		if len(o.Owners) == 1 {
			o.Owners = s.owners.Share(keyOf(o.Owners[0])*7+xxhash.Sum64String(o.Owners[0].APIVersion), o.Owners)
		}
		if settled(o) && len(o.Conditions) == 1 {
			o.Conditions, pod.Statuses = justReady, nil
		}
	}
	if o.Template != nil {
		o.Template = &observation.Template{Labels: s.textMap(o.Template.Labels), Spec: s.spec(o.Template.Spec)}
	}
	return o
}

func (s *sharing) text(text string) string { return s.texts.Share(xxhash.Sum64String(text), text) }

func (s *sharing) spec(spec *observation.PodSpec) *observation.PodSpec {
	switch {
	case spec == nil:
		return &observation.PodSpec{}
	case spec.Hash == 0:
		return spec
	}
	return s.specs.Share(spec.Hash, spec)
}

func (s *sharing) textMap(texts map[string]string) map[string]string {
	if len(texts) == 0 {
		return nil
	}
	return s.maps.Share(observation.HashPairs(texts), texts)
}

// samePairs spares the reading of a shared map, which is most often the very same one.
func samePairs(a, b map[string]string) bool {
	return reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer() || maps.Equal(a, b)
}
