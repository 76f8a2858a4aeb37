package engine

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/incident"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// Kinds returns, in order, the kinds for which Refs returns any object.
func (e *Engine) Kinds() []string {
	var kinds []string
	for _, key := range e.store.Kinds() {
		kind, _, _ := strings.Cut(key, ".")
		kinds = append(kinds, kind)
	}
	for subject := range e.judge.findings {
		kinds = append(kinds, subject.Kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Refs returns the objects of a kind in order: those that were seen, and those in trouble that only their pods or
// events name.
func (e *Engine) Refs(kind string) []diagnosis.Ref {
	var refs []diagnosis.Ref
	for _, key := range e.store.Kinds() {
		if key == kind || strings.HasPrefix(key, kind+".") {
			for _, entry := range e.store.InOrder(key, "") {
				refs = append(refs, entry.Ref())
			}
		}
	}
	for subject := range e.judge.findings {
		if subject.Kind == kind && !subject.Known {
			refs = append(refs, subject.Ref())
		}
	}
	slices.SortFunc(refs, store.CompareRefs)
	return refs
}

// Excludes reports whether a namespace is left out on purpose.
func (e *Engine) Excludes(namespace string) bool { return e.store.Excludes(namespace) }

// Definitions returns the CustomResourceDefinitions that were seen.
func (e *Engine) Definitions() []*observation.Object {
	var all []*observation.Object
	for _, crd := range e.store.All("CustomResourceDefinition", "") {
		all = append(all, crd.Object())
	}
	return all
}

// Narrow returns a report that Report made, with only what concerns these objects:
// the diagnoses that they, or what they run, are the root or a symptom of.
// Mutes do not apply, since the objects were asked about by name.
func (e *Engine) Narrow(report diagnosis.Report, refs []diagnosis.Ref) diagnosis.Report {
	resolved := slices.DeleteFunc(slices.Clone(report.Diagnoses), func(d diagnosis.Diagnosis) bool {
		return d.State == diagnosis.Open || !slices.Contains(refs, d.Root) &&
			!slices.ContainsFunc(d.Symptoms, func(s diagnosis.Symptom) bool { return slices.Contains(refs, s.Object) })
	})
	incidents, _ := e.concerning(e.unmuted(), refs)
	report.Diagnoses, report.Muted = append(e.publish(incidents), resolved...), 0
	return report
}

// NarrowToNamespace keeps the diagnoses that have their root or a symptom in a namespace.
func (e *Engine) NarrowToNamespace(report diagnosis.Report, namespace string) diagnosis.Report {
	report.Muted = 0 // The count is the whole cluster's.
	reaches := map[string]bool{}
	for _, in := range e.incidents {
		if slices.ContainsFunc(in.Members, func(member diagnosis.Ref) bool { return member.Namespace == namespace }) {
			reaches[e.tracker.Fingerprint(in.Diagnosis)] = true
		}
	}
	report.Diagnoses = slices.DeleteFunc(slices.Clone(report.Diagnoses), func(d diagnosis.Diagnosis) bool {
		return d.Root.Namespace != namespace && !reaches[d.Fingerprint]
	})
	return report
}

// Holds reports whether a namespace, or anything in it, was seen.
func (e *Engine) Holds(namespace string) bool {
	for subject := range e.judge.findings {
		if subject.Namespace == namespace {
			return true
		}
	}
	return e.store.Get("Namespace", "", namespace) != nil ||
		slices.ContainsFunc(e.store.Kinds(), func(kind string) bool { return len(e.store.All(kind, namespace)) > 0 })
}

func (e *Engine) unmuted() []incident.Incident {
	return e.incidentsOf(e.judge.all())
}

// publish gives incidents the identities that they have in the engine, or would get, and changes nothing.
func (e *Engine) publish(incidents []incident.Incident) []diagnosis.Diagnosis {
	tracker := &incident.Tracker{
		Cluster: e.tracker.Cluster, Scope: e.tracker.Scope, Rules: e.judge.rules,
		Changes: e.changesBefore, Unseen: e.lacksSpans, Past: e.tracker.Past,
	}
	due := map[string]bool{}
	for _, in := range incidents {
		due[e.tracker.Fingerprint(in.Diagnosis)] = !in.InGracePeriod
	}
	for _, episode := range e.tracker.Episodes() {
		if due[episode.Published.Fingerprint] {
			own := *episode
			own.Published.Revision--
			tracker.Adopt([]*incident.Episode{&own})
		}
	}
	tracker.Update(e.store, incidents, nil, true)
	published := []diagnosis.Diagnosis{}
	for _, episode := range tracker.Episodes() {
		published = append(published, episode.Published)
	}
	return published
}

// concerning returns the incidents that concern any of the objects, and which of the objects those are.
func (e *Engine) concerning(
	incidents []incident.Incident, refs []diagnosis.Ref,
) (kept []incident.Incident, concerned map[diagnosis.Ref]bool) {
	asked := e.ask(refs)
	concerned = map[diagnosis.Ref]bool{}
	for _, in := range incidents {
		found := false
		for _, member := range in.Members {
			for _, ref := range asked.reachedBy(member) {
				concerned[ref], found = true, true
			}
		}
		if found {
			kept = append(kept, in)
		}
	}
	return kept, concerned
}

// question holds the objects that were asked about, indexed so that each finding need not be compared with each.
type question struct {
	*store.Store
	rules *rules.Set
	// bySubject lists the objects by what is judged for them, which for a pod is its workload.
	bySubject map[diagnosis.Ref][]diagnosis.Ref
	// holders are the namespaces, Services and deployers among them, which depend on objects that they do not own.
	holders []*store.Entry
}

func (e *Engine) ask(refs []diagnosis.Ref) question {
	q := question{Store: e.store, rules: e.judge.rules, bySubject: map[diagnosis.Ref][]diagnosis.Ref{}}
	for _, ref := range refs {
		subject := ref
		if entry := q.Find(ref); entry != nil {
			subject = entry.Subject().Ref()
			if entry.Is("Namespace") || entry.Is("Service") || topology.IsDeployer(q.rules, entry.Ref()) {
				q.holders = append(q.holders, entry)
			}
		}
		q.bySubject[subject] = append(q.bySubject[subject], ref)
	}
	return q
}

// reachedBy returns the asked objects that a troubled object affects: itself, and what owns, serves, deploys or
// contains it.
func (q question) reachedBy(troubled diagnosis.Ref) []diagnosis.Ref {
	reached := slices.Clone(q.bySubject[troubled])
	member := q.Find(troubled)
	if member == nil {
		return reached
	}
	owners := q.Owners(member)
	for _, owner := range owners {
		reached = append(reached, q.bySubject[owner.Ref()]...)
	}
	for _, holder := range q.holders {
		contains := holder.Is("Namespace") && holder.Name() == member.Namespace
		holds := holder.BuiltIn() && (contains || holder.Is("Service") && holder.Serves(member))
		deploys := func(part *store.Entry) bool { return topology.IsDeployedBy(q.rules, part, holder) }
		if holds || slices.ContainsFunc(append(owners, member), deploys) {
			reached = append(reached, holder.Ref())
		}
	}
	return reached
}
