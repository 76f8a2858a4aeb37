package store

import (
	"cmp"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// sharing lets sibling objects hold one copy of what they have in common.
type sharing struct {
	specs    observation.SharedSpecs
	pairSets observation.Shared[observation.Pairs]
	owners   observation.Shared[[]observation.Ref]
	texts    observation.Shared[string]
	sweeps   observation.SweepTimer

	collections observation.Shared[*collection]
	packer      *packer
}

func newSharing() sharing {
	return sharing{
		specs: observation.SharedSpecs{}, pairSets: observation.Shared[observation.Pairs]{},
		owners: observation.Shared[[]observation.Ref]{}, texts: observation.Shared[string]{},
		collections: observation.Shared[*collection]{}, packer: newPacker(cachedObjects),
	}
}

func (s *sharing) sweep(now time.Time) {
	if !s.sweeps.Due(now) {
		return
	}
	clear(s.pairSets)
	clear(s.owners)
	clear(s.texts)
	clear(s.collections)
	s.specs.Sweep()
}

// justReady stands for the conditions and statuses of every pod that runs well.
var justReady = []observation.Condition{{Type: "Ready", Status: "True"}}

// store copies a state into an entry, since an observation may have other readers.
// It writes over the last, and keeps what is unchanged, so that an update leaves little garbage.
func (s *sharing) store(e *Entry, in *observation.Object) {
	was := *e.state()
	e.text, e.packedLength, e.family = e.Name(), 0, nil
	if e.ties != noTies {
		e.template, e.trouble = nil, nil
	}
	e.isPod = in.Pod != nil || in.Kind == "Pod" && in.BuiltIn()
	e.hasTemplate = in.Template != nil
	e.hasConditions = len(in.Conditions) > 0
	if e.isPod && was.Pod == nil {
		e.object = copyOfPod(unseen)
		was.Pod = e.object.Pod
	} else if e.object == nil {
		e.object = &observation.Object{}
	}
	defer s.packer.admit(e)
	o := e.object
	*o = *in
	s.setVersion(e, in.APIVersion)
	o.Ref, o.UID = e.Ref(), keep(was.UID, cmp.Or(in.UID, was.UID))
	if in.Template != nil {
		o.Template = &observation.Template{Labels: in.Template.Labels, Spec: s.spec(nil, in.Template.Spec)}
	}
	// These templates stay unpacked, since all are read to find who calls whom. Those of revisions and Jobs are read
	// only after a fault.
	if e.hasTemplate && isLongRunning(e.Kind) {
		e.ownTies().template = o.Template
	}
	if !e.isPod {
		return
	}
	o.Labels, o.Annotations = s.pairs(was.Labels, in.Labels), s.pairs(was.Annotations, in.Annotations)
	if len(in.Owners) == 1 && len(was.Owners) == 1 && in.Owners[0] == was.Owners[0] {
		o.Owners = was.Owners
	} else if len(in.Owners) == 1 {
		o.Owners = s.owners.Share(keyOf(in.Owners[0])*7+xxhash.Sum64String(in.Owners[0].APIVersion), in.Owners)
	}
	o.Pod, o.GenerateName = was.Pod, s.text(was.GenerateName, in.GenerateName)
	s.storePod(o.Pod, in.Pod)
	if settled(o) && len(o.Conditions) == 1 {
		o.Conditions, o.Pod.Statuses = justReady, nil
	}
}

func (s *sharing) storePod(pod, in *observation.Pod) {
	was := *pod
	*pod = observation.Pod{}
	if in != nil {
		*pod = *in
	}
	pod.Spec, pod.IP = s.spec(was.Spec, pod.Spec), keep(was.IP, pod.IP)
	pod.Node, pod.Phase = s.text(was.Node, pod.Node), s.text(was.Phase, pod.Phase)
}

// collectionOf shares the parts of an entry's name that others have too.
func (s *sharing) collectionOf(ref observation.Ref) *collection {
	ref.Name = ref.APIVersion // keyOf leaves out the version, and a collection has no name
	key := keyOf(ref)
	if known := s.collections[key]; known != nil {
		return known
	}
	added := &collection{s.text("", ref.APIVersion), s.text("", ref.Kind), s.text("", ref.Namespace), s.packer}
	return s.collections.Share(key, added)
}

func (s *sharing) setVersion(e *Entry, apiVersion string) {
	if e.APIVersion != apiVersion {
		e.collection = s.collectionOf(observation.Ref{APIVersion: apiVersion, Kind: e.Kind, Namespace: e.Namespace})
	}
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
	hash := xxhash.Sum64String(text)
	if known, found := s.texts[hash]; found {
		return known
	}
	return s.texts.Share(hash, strings.Clone(text)) // it may be a part of something larger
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

func (s *sharing) pairs(was, pairs observation.Pairs) observation.Pairs {
	if pairs == was {
		return was
	}
	return s.pairSets.Share(pairs.Hash(), pairs)
}
