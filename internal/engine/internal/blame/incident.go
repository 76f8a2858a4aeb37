package blame

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	maxSymptoms = 60
	maxEvidence = 16
	// podsShown is how many of a workload's pods are listed, or looked for in messages.
	podsShown = 5
)

// Incident is a root cause with its symptoms. It has no identity yet.
type Incident struct {
	diagnosis.Diagnosis
	// Members holds every object that has a finding in it, in order.
	Members []diagnosis.Ref
	// Dependents are the members that fail only because the root does, and Peers those that have the same fault.
	Dependents, Peers []diagnosis.Ref
	// LastTry is when the latest failed run began, for a crash loop that another object may have caused.
	LastTry time.Time
	// InGracePeriod marks one that is still within its usual time.
	InGracePeriod bool
	// Unsettled marks one that a log, or a deeper root, may be about to change.
	Unsettled bool
	Tally     int
}

func (g *graph) incidents() []Incident {
	symptoms := map[*finding][]*finding{}
	for _, f := range g.findings {
		if e, blamed := g.edges[f]; blamed {
			symptoms[e.cause] = append(symptoms[e.cause], f)
		}
	}
	var all []Incident
	for _, root := range g.roots() {
		// Breadth first, so that each symptom comes after what caused it.
		members := []*finding{root}
		for i := 0; i < len(members); i++ {
			members = append(members, symptoms[members[i]]...)
		}
		all = append(all, g.incident(members))
	}
	slices.SortStableFunc(all, func(a, b Incident) int { return Order(a.Diagnosis, b.Diagnosis) })
	return all
}

// Order puts first the diagnosis to fix first: the most severe, then the one that takes most
// with it. A fault that is not understood and affects only its own pods comes after those that can be acted on.
func Order(a, b diagnosis.Diagnosis) int {
	return cmp.Or(compareBools(a.State == diagnosis.Resolved, b.State == diagnosis.Resolved), compareBools(!a.Pages(), !b.Pages()),
		compareBools(bystander(a), bystander(b)), b.Severity.Rank()-a.Severity.Rank(),
		compareBools(unclear(a), unclear(b)),
		b.SymptomCount-a.SymptomCount, b.Confidence.Rank()-a.Confidence.Rank(), store.CompareRefs(a.Root, b.Root), cmp.Compare(a.Class, b.Class))
}

func unclear(d diagnosis.Diagnosis) bool {
	return d.Confidence == diagnosis.Low && (d.SymptomCount <= d.PodCount || !slices.ContainsFunc(d.Symptoms, func(s diagnosis.Symptom) bool { return s.Object.Kind != "Pod" }))
}

// bystander is true of a pod that a table happens to list, beside the one that was looked into.
func bystander(d diagnosis.Diagnosis) bool {
	return d.Facts[detect.OnlyARow] != nil && d.SymptomCount <= d.PodCount
}

func (g *graph) incident(members []*finding) Incident {
	root := members[0]
	in := Incident{Diagnosis: root.Diagnosis, InGracePeriod: root.InGracePeriod, Tally: root.Tally, LastTry: lastTry(root)}
	in.Title, in.NextSteps = title(root), root.Advice()
	in.Facts, in.Evidence = maps.Clone(root.Facts), slices.Clone(root.Evidence)
	in.Unsettled = root.LogUnread || root.Relayed || root.IsCall() || is(root, diagnosis.PodNetwork, diagnosis.WebhookUnavailable, diagnosis.APIUnavailable) && root.Subject != nil
	for _, f := range members {
		switch in.Members = append(in.Members, f.Root); {
		case f.Root == root.Root:
		case g.edges[f].through == sameFault:
			in.Peers = append(in.Peers, f.Root)
		default:
			in.Dependents = append(in.Dependents, f.Root)
		}
	}
	g.weigh(&in, root, members[1:])
	slices.SortFunc(in.Members, store.CompareRefs)
	in.Members = slices.Compact(in.Members)
	if in.InGracePeriod {
		in.Severity = diagnosis.Info
		in.Explanation = phrase.Sentences(in.Explanation, "This is still within its usual time")
	} else if root.InGracePeriod {
		promoted := *root
		promoted.InGracePeriod = false
		in.NextSteps = promoted.Advice()
	}
	g.listSymptoms(&in, members)
	g.tellOfSymptoms(&in, members)
	in.Evidence = in.Evidence[:min(len(in.Evidence), maxEvidence)]
	if in.Since.IsZero() || in.Since.After(g.Now) {
		in.Since = g.Now
	}
	return in
}

func title(root *finding) string {
	if root.Headline != "" {
		return phrase.Clip(root.Headline+": "+root.Why, 300)
	}
	name := root.Root.Name
	if !store.IsWorkload(root.Root) && root.Root.Kind != diagnosis.External {
		name = root.Root.Kind + " " + name
	}
	return phrase.Clip(name+" "+root.Summary(), 300)
}

func lastTry(f *finding) (latest time.Time) {
	if f.Class != diagnosis.CrashLoop || !f.IsCall() && !f.IsVague() && !is(f, diagnosis.LivenessProbe, diagnosis.Panic) {
		return latest
	}
	for _, pod := range f.Pods {
		if run := pod.LastRun(f.Container); run != nil {
			latest = detect.Later(latest, run.Started)
		}
	}
	return latest
}

func (g *graph) listSymptoms(in *Incident, members []*finding) {
	listed := map[diagnosis.Ref]bool{in.Root: true}
	add := func(s diagnosis.Symptom, room bool) {
		if listed[s.Object] {
			return
		}
		listed[s.Object] = true
		if in.SymptomCount++; room && len(in.Symptoms) < maxSymptoms {
			s.Summary = phrase.Clip(s.Summary, 240)
			in.Symptoms = append(in.Symptoms, s)
		}
	}
	in.Symptoms = []diagnosis.Symptom{}
	for _, f := range members[1:] {
		e := g.edges[f]
		add(diagnosis.Symptom{Object: f.Root, Summary: f.Summary(), Since: f.Since, CausedBy: e.cause.Root, Through: e.through}, true)
	}
	pods := map[*store.Entry]bool{}
	for _, f := range members {
		for i, pod := range f.Pods {
			pods[pod] = true
			add(diagnosis.Symptom{Object: pod.Ref, Summary: podSummary(f, pod), Since: detect.Later(f.Since, pod.Created), CausedBy: f.Root, Through: "its workload"}, i < podsShown)
		}
	}
	in.PodCount = len(pods)
}

func podSummary(f *finding, pod *store.Entry) string {
	switch restarts := store.Restarts(pod.Object); {
	case f.Stage == detect.Terminating:
		return "does not terminate"
	case pod.Pod.Phase == "Failed":
		return "failed"
	case f.Class == diagnosis.CrashLoop:
		return "restarted " + phrase.Count(restarts, "time")
	}
	return f.Symptom
}
