package dump

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/rootspan/rootspan/internal/ingest/dump/document"
	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/knowledge/report"
	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// viewSet holds the partial views of objects until all of them are known.
type viewSet struct {
	all []heldView
}

// heldView is a view as JSON, which takes a fraction of the room of its maps.
type heldView struct {
	ref  observation.Ref
	rank kubectl.Rank
	data []byte
	file *scroll
	// request is the listing that it is part of, if any.
	request *request
}

func (s *store) addView(file *scroll, v kubectl.View) {
	s.catchUp()
	data, err := json.Marshal(v)
	if err != nil {
		s.gaps.unreadable(file.at.name, 0, err.Error())
		return
	}
	s.views.all = append(s.views.all, heldView{
		ref: nested.Ref(v.Object), rank: v.Rank, data: data, file: file, request: file.request,
	})
	s.count()
	ref := nested.Ref(v.Object)
	// A view is pasted because something is wrong with its object.
	one := witness{id: identity(ref), file: file.at.name, name: ref.String(), sort: unwell}
	s.witnesses.add(one, timesIn(v.Object)...)
}

// subject is an object with all its views, the weakest first.
type subject struct {
	ref   observation.Ref
	views []heldView
}

func (sub *subject) rank() kubectl.Rank { return sub.views[len(sub.views)-1].rank }

// merged is the views of an input, sorted by what they are views of.
type merged struct {
	subjects []*subject
	// captured is the earliest that the text can have been printed, by its ages.
	captured time.Time
}

// anyKind is the kind of an object of which only events are shown, if their reporter does not reveal the kind.
const anyKind = report.AnyKind

func (s *store) mergeViews(known *directory) merged {
	s.placeViews(known)
	var m merged
	bySubject := map[string]*subject{}
	s.listings.namespaces, s.listings.unmatched = map[string]bool{}, map[string]bool{}
	for _, v := range s.views.all {
		if v.rank != kubectl.Implied {
			v.request.saw(v.ref)
		}
		if v.ref.Namespace != "" {
			s.listings.namespaces[v.ref.Namespace] = true
		}
		key := strings.ToLower(v.ref.Kind) + "/" + v.ref.Namespace + "/" + v.ref.Name
		if bySubject[key] == nil {
			bySubject[key] = &subject{}
			m.subjects = append(m.subjects, bySubject[key])
		}
		bySubject[key].views = append(bySubject[key].views, v)
	}
	s.views.all = nil
	for _, sub := range m.subjects {
		slices.SortStableFunc(sub.views, func(a, b heldView) int { return cmp.Compare(a.rank, b.rank) })
		sub.ref = sub.views[len(sub.views)-1].ref
		for _, v := range sub.views {
			// A manifest states its kind, which a table only implies.
			if v.rank == kubectl.Manifest || sub.ref.APIVersion == "" {
				sub.ref = v.ref
			}
		}
		if len(sub.views) > 1 || sub.rank() > kubectl.Row {
			m.captured = later(m.captured, kubectl.Captured(s.decodeViews(sub)))
		}
	}
	return m
}

func (s *store) decodeViews(sub *subject) []kubectl.View {
	views := make([]kubectl.View, len(sub.views))
	for i, held := range sub.views {
		var raw struct{ Object, Events json.RawMessage }
		var events []any
		views[i].Rank = held.rank
		err := cmp.Or(
			json.Unmarshal(held.data, &raw),
			kubejson.Unmarshal(raw.Object, &views[i].Object),
			kubejson.Unmarshal(raw.Events, &events),
		)
		if err != nil {
			s.fail(fmt.Errorf("read back a view of %s: %w", sub.ref, err))
		}
		for _, event := range events {
			if fields, ok := event.(tree); ok {
				views[i].Events = append(views[i].Events, fields)
			}
		}
	}
	return views
}

// addViews adds what the views show to the snapshot. If the input also holds an object
// in full, only the events of its views are used.
func (s *store) addViews(m merged, known *directory, now time.Time) {
	slices.SortStableFunc(m.subjects, func(a, b *subject) int { return cmp.Compare(a.turn(), b.turn()) })
	var siblings kubectl.Siblings
	selecting := map[string]bool{}
	manifests := 0
	isShownPod := func(sub *subject) bool { return sub.ref.Kind == "Pod" && sub.rank() >= kubectl.Row }
	podsShown := len(known.runners) > 0 || slices.ContainsFunc(m.subjects, isShownPod)
	for _, sub := range m.subjects {
		view := kubectl.Merge(s.decodeViews(sub))
		o := known.find(sub.ref.Kind, sub.ref.Namespace, sub.ref.Name)
		if o != nil && o.Namespace == sub.ref.Namespace && !o.partial {
			s.addViewEvents(view, o.Ref, now)
			continue
		}
		// If other pods are shown, a pod that only events name may be long gone.
		isMentionedPod := sub.rank() == kubectl.Mention && sub.ref.Kind == "Pod"
		implied := isMentionedPod && !podsShown && kubectl.PodFromEvents(view, now)
		s.addViewEvents(view, sub.ref, now)
		if _, watched := s.watched[identity(sub.ref)]; watched || sub.rank() == kubectl.Mention && !implied {
			continue
		}
		if sub.rank() == kubectl.Manifest {
			manifests++
		}
		obj := view.Object
		obj["apiVersion"], obj["kind"] = sub.ref.APIVersion, sub.ref.Kind
		meta := branch(obj, "metadata")
		meta["name"], meta["namespace"] = sub.ref.Name, sub.ref.Namespace
		siblings.Complete(obj)
		kubectl.ResolveAges(obj, now)
		s.addObject(sub.views[len(sub.views)-1].file, document.Part{Value: obj}, sub.rank() != kubectl.Complete)
		s.catchUp()
		if e := s.objects[identity(sub.ref)]; e != nil {
			e.detailed = e.detailed && (e.isPod || sub.rank() > kubectl.Row || sub.rank() == kubectl.Manifest)
			known.add(e)
		}
		if sub.ref.Kind == "Service" && has(obj, "spec", "selector") {
			selecting[sub.ref.Namespace] = true
		}
	}
	s.noteUnmatched(siblings.Unlabelled, selecting)
	if manifests > 0 && manifests == len(s.snapshot) {
		s.gaps.skipped("status", 0, "the objects are manifests, which say nothing of how they are doing; "+
			"supply `kubectl get -o yaml` of them")
	}
}

// turn orders subjects so that each comes after those that it takes fields from: Jobs after CronJobs,
// pods after Endpoints, rows of pods after workloads and described pods, and slices after pods.
func (sub *subject) turn() int {
	switch {
	case sub.ref.Kind == "CronJob" || sub.ref.Kind == "Endpoints":
		return -1
	case sub.ref.Kind == "EndpointSlice":
		return 2
	case sub.ref.Kind == "Pod" && sub.rank() == kubectl.Row:
		return 1
	}
	return 0
}

// noteUnmatched finds the namespaces that have both a pod with unknown labels and a Service that may select it.
func (s *store) noteUnmatched(unlabelled, selecting map[string]bool) {
	for _, e := range s.snapshot {
		if e.Kind == "Service" && unlabelled[e.Namespace] && (selecting[e.Namespace] || !e.partial) {
			s.listings.unmatched[e.Namespace] = true
		}
	}
}

func (s *store) addViewEvents(view kubectl.View, about observation.Ref, now time.Time) {
	for _, event := range view.Events {
		event["apiVersion"], event["kind"] = "v1", "Event"
		involved := branch(event, "involvedObject")
		involved["apiVersion"], involved["kind"] = about.APIVersion, about.Kind
		involved["namespace"], involved["name"] = about.Namespace, about.Name
		kubectl.ResolveAges(event, now)
		for _, o := range s.listing.Object(time.Time{}, event) {
			if _, seen := s.eventTexts[eventText(o.Event)]; !seen {
				o.Event.Name = fmt.Sprintf("%s.%x", about.Name, eventText(o.Event))
				s.queue(s.untimed, o)
			}
		}
	}
}
