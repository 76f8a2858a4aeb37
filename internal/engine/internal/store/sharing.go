package store

import (
	"cmp"
	"maps"
	"reflect"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// sharing lets sibling objects hold one copy of what they have in common.
type sharing struct {
	specs  observation.SharedSpecs
	maps   observation.Shared[map[string]string]
	owners observation.Shared[[]observation.Ref]
	texts  observation.Shared[string]
	sweeps observation.SweepTimer
}

func newSharing() sharing {
	return sharing{
		specs: observation.SharedSpecs{}, maps: observation.Shared[map[string]string]{},
		owners: observation.Shared[[]observation.Ref]{}, texts: observation.Shared[string]{},
	}
}

func (s *sharing) sweep(now time.Time) {
	if !s.sweeps.Due(now) {
		return
	}
	clear(s.maps)
	clear(s.owners)
	clear(s.texts)
	s.specs.Sweep()
}

// justReady stands for the conditions and statuses of every pod that runs well.
var justReady = []observation.Condition{{Type: "Ready", Status: "True"}}

// store copies a state into an entry, since an observation may have other readers.
// It writes over the last, and keeps what is unchanged, so that an update leaves little garbage.
func (s *sharing) store(e *Entry, in *observation.Object) {
	was := *e.Object
	isPod := in.Pod != nil || in.Kind == "Pod" && in.BuiltIn()
	if isPod && was.Pod == nil {
		both := &struct {
			observation.Object
			pod observation.Pod
		}{}
		e.Object, was.Pod = &both.Object, &both.pod
	}
	o := e.Object
	*o = *in
	// The watcher holds on to the first copy of the name.
	o.Name, o.UID = was.Name, keep(was.UID, cmp.Or(in.UID, was.UID))
	o.APIVersion, o.Kind, o.Namespace = s.text(was.APIVersion, in.APIVersion), was.Kind, was.Namespace
	o.Labels, o.Annotations = s.pairs(was.Labels, in.Labels), s.pairs(was.Annotations, in.Annotations)
	if in.Template != nil {
		o.Template = &observation.Template{Labels: s.pairs(nil, in.Template.Labels), Spec: s.spec(nil, in.Template.Spec)}
	}
	if len(in.Owners) == 1 && len(was.Owners) == 1 && in.Owners[0] == was.Owners[0] {
		o.Owners = was.Owners
	} else if len(in.Owners) == 1 {
		o.Owners = s.owners.Share(keyOf(in.Owners[0])*7+xxhash.Sum64String(in.Owners[0].APIVersion), in.Owners)
	}
	if !isPod {
		return
	}
	o.Pod, o.GenerateName = was.Pod, s.text(was.GenerateName, in.GenerateName)
	s.storePod(o.Pod, in.Pod)
	if settled(o) && len(o.Conditions) == 1 {
		o.Conditions, o.Pod.Statuses = justReady, nil
	}
}

func (s *sharing) storePod(pod, in *observation.Pod) {
	was := *pod
	if *pod = (observation.Pod{}); in != nil {
		*pod = *in
	}
	pod.Spec, pod.IP = s.spec(was.Spec, pod.Spec), keep(was.IP, pod.IP)
	pod.Node, pod.Phase = s.text(was.Node, pod.Node), s.text(was.Phase, pod.Phase)
}

// ref shares the parts of a new entry's name that others have too.
func (s *sharing) ref(ref observation.Ref) observation.Ref {
	ref.APIVersion, ref.Kind, ref.Namespace = s.text("", ref.APIVersion), s.text("", ref.Kind), s.text("", ref.Namespace)
	return ref
}

func keep(was, text string) string {
	if text == was {
		return was
	}
	return text
}

func (s *sharing) text(was, text string) string {
	if text == was {
		return was
	}
	return s.texts.Share(xxhash.Sum64String(text), text)
}

func (s *sharing) spec(was, spec *observation.PodSpec) *observation.PodSpec {
	switch {
	case spec == nil:
		return &observation.PodSpec{}
	case spec == was || spec.Hash == 0:
		return spec
	}
	return s.specs.Share(spec.Hash, spec)
}

func (s *sharing) pairs(was, pairs map[string]string) map[string]string {
	switch {
	case len(pairs) == 0:
		return nil
	case samePairs(was, pairs):
		return was
	}
	return s.maps.Share(observation.HashPairs(pairs), pairs)
}

// samePairs spares the reading of a shared map, which is most often the very same one.
func samePairs(a, b map[string]string) bool {
	return reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer() || maps.Equal(a, b)
}
