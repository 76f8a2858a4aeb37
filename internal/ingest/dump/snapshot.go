package dump

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/ingest/dump/document"
	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

// projected is the slim form of an object. It needs no other object, so any goroutine can make it.
type projected struct {
	ref     observation.Ref
	version uint64
	times   []time.Time
	usage   []observation.Observation
	slim.Projection
}

func (s *store) project(obj tree, slimmed func(tree) slim.Projection) *projected {
	ref := nested.Ref(obj)
	p := &projected{ref: ref, version: versionOf(obj), times: timesIn(obj), usage: usageIn(ref, obj)}
	if (ref.Kind == "Pod" || ref.Kind == "Event") && ref.BuiltIn() {
		delete(branch(obj, "metadata"), "managedFields") // half of a pod's text, and never read
	}
	p.Projection = slimmed(obj)
	return p
}

// standsByItself reports whether an object can be read without the text around it.
func standsByItself(obj tree) bool {
	ref := nested.Ref(obj)
	return ref.APIVersion != "" && ref.Kind != "" && ref.Name != "" && !neverApplied(obj)
}

// prepare projects an item while it is still in the cache of the core that decoded it.
func (s *store) prepare(item *document.Part) {
	if !standsByItself(item.Value) {
		return
	}
	normalise(item.Value)
	p := s.project(item.Value, s.listing.Project)
	if item.Prepared = p; item.SpecKey != 0 && p.State != nil && p.State.Pod != nil {
		s.specsMu.Lock()
		defer s.specsMu.Unlock()
		s.specs.Share(item.SpecKey, p.State.Pod.Spec)
	}
}

// sibling is like prepare, for a pod whose spec is already known from a sibling.
func (s *store) sibling(specKey uint64) func(*document.Part) bool {
	s.specsMu.Lock()
	defer s.specsMu.Unlock()
	spec := s.specs.Get(specKey)
	if spec == nil {
		return nil
	}
	return func(pod *document.Part) bool {
		// A pod with no node may be pinned to one by its affinity.
		if node, _ := nested.Child(pod.Value, "spec", "nodeName").(string); node == "" || !standsByItself(pod.Value) {
			return false
		}
		normalise(pod.Value)
		withSpec := func(obj tree) slim.Projection { return s.listing.ProjectSibling(obj, spec) }
		pod.Prepared = s.project(pod.Value, withSpec)
		return true
	}
}

// addObject takes an object of the snapshot. The caller must not use the object afterwards.
func (s *store) addObject(file *scroll, object document.Part, partial bool) {
	s.understood++
	obj := object.Value
	p, prepared := object.Prepared.(*projected)
	if prepared {
		obj = nil
	}
	s.jobs.Add(object.Size, func() func() {
		if !prepared {
			p = s.project(obj, s.listing.Project)
		}
		return func() { s.addProjected(file, p, partial) }
	})
}

// addProjected puts it into the snapshot. Where one file holds several versions
// of an object, as `kubectl get -w` prints them, they are a history too.
func (s *store) addProjected(file *scroll, p *projected, partial bool) {
	s.checkCount()
	for _, o := range p.usage {
		s.queue(s.usage, o)
	}
	id, next := identity(p.ref), entry{version: p.version, at: slices.MaxFunc(p.times, time.Time.Compare), file: file}
	file.latest = later(file.latest, next.at)
	before := s.objects[id]
	older := before != nil && next.version != 0 && next.version < before.version
	if older || before != nil && partial && !before.gone && !before.partial {
		return
	}
	next.streamed = before != nil && before.file == file && next.version > before.version
	if next.streamed && !before.streamed && !before.gone && before.state != nil {
		s.timed(file, observation.Observation{Time: before.at, State: before.state})
	}
	for _, o := range s.listing.ListProjected(p.Projection) {
		s.sawObject(file, o, next.at, p.times)
		switch {
		case o.Event != nil:
			s.queue(s.untimed, o)
			return
		case o.State != nil:
			o.State.Partial = partial
			next.summarise(o.State)
			next.serial, s.serials = s.serials, s.serials+1
			s.queue(s.states, o)
			if len(s.snapshot) < maxKeptStates {
				next.state = o.State
			}
		}
		if o.Time = next.at; next.streamed {
			s.timed(file, o)
		}
	}
	if before == nil {
		before = &entry{}
		s.objects[id], s.snapshot = before, append(s.snapshot, before)
	}
	*before = next
}

// removeObject takes a deletion that has no time.
func (s *store) removeObject(file *scroll, obj tree) {
	s.addObject(file, document.Part{Value: obj}, false)
	s.catchUp()
	ref := nested.Ref(obj)
	gone := s.objects[identity(ref)]
	if gone == nil || gone.version > versionOf(obj) {
		return
	}
	for _, o := range s.listing.Deleted(gone.at, ref, nested.Text(obj, "metadata", "uid")) {
		s.timed(file, o)
	}
	gone.gone = true
}

// outdated reports whether a watch saw this version of the object or a newer one.
func (s *store) outdated(e *entry) bool {
	watched, seen := s.watched[identity(e.Ref)]
	return seen && e.version != 0 && e.version <= watched
}
