package incident

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/blame"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Incident is a root cause with its symptoms. It has no identity yet.
type Incident struct {
	diagnosis.Diagnosis
	// Finding is that of the root, and Via has the objects with no fault through which its symptoms follow from it.
	Finding *finding.Finding
	Via     []diagnosis.Ref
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
	Target    signature.Target
}

// From makes an incident of a verdict. Its Diagnosis is for package explain to write.
func From(v blame.Verdict) Incident {
	root := v.Members[0]
	in := Incident{
		Finding: root, Via: via(v), InGracePeriod: v.InGracePeriod,
		Tally: root.Tally, Target: root.Target, LastTry: lastTry(root),
	}
	in.Unsettled = root.LogUnread || root.Relayed || root.IsCall() && (!root.Traced || !root.Isolated) ||
		root.Is(diagnosis.PodNetwork, diagnosis.WebhookUnavailable, diagnosis.APIUnavailable) && root.Subject != nil
	members := finding.SortedByRoot(v.Members)
	in.Members = rootsOf(slices.CompactFunc(members, func(a, b *finding.Finding) bool { return a.Root == b.Root }))
	var peers, dependents []*finding.Finding
	for _, f := range v.Members {
		switch {
		case f.Root == root.Root:
		case v.Cases[f].Chosen.Group == blame.SameFault:
			peers = append(peers, f)
		default:
			dependents = append(dependents, f)
		}
	}
	in.Peers, in.Dependents = rootsOf(peers), rootsOf(dependents)
	return in
}

func rootsOf(findings []*finding.Finding) []diagnosis.Ref {
	refs := make([]diagnosis.Ref, len(findings))
	for i, f := range findings {
		refs[i] = f.Root
	}
	return refs
}

// maxVia bounds the objects whose changes are looked up for one incident.
const maxVia = 32

func via(v blame.Verdict) (refs []diagnosis.Ref) {
	add := func(ref diagnosis.Ref) {
		if ref.Name != "" && len(refs) < maxVia && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	for _, f := range v.Members[1:] {
		path := v.Cases[f].Chosen.Path
		for i, edge := range path {
			add(edge.Via)
			if i < len(path)-1 && edge.To != nil {
				add(edge.To.Ref())
			}
		}
	}
	return refs
}

func lastTry(f *finding.Finding) (latest time.Time) {
	mayBeSymptom := f.IsCall() || f.IsVague() || f.Is(diagnosis.LivenessProbe, diagnosis.Panic)
	if f.Class != diagnosis.CrashLoop || !mayBeSymptom {
		return latest
	}
	for _, pod := range f.Pods {
		if run := pod.LastRun(f.Container); run != nil && run.Started.After(latest) {
			latest = run.Started
		}
	}
	return latest
}

// Order sorts diagnoses by which to fix first: the most severe, then the one with most symptoms, then the oldest. One
// that only waits comes after those with a cause of their own, and so does one that is not understood and affects only
// its own pods.
func Order(a, b diagnosis.Diagnosis) int {
	falseFirst := finding.FalseFirst
	return cmp.Or(
		falseFirst(a.State == diagnosis.Resolved, b.State == diagnosis.Resolved),
		falseFirst(!a.Pages(), !b.Pages()),
		falseFirst(bystander(a), bystander(b)),
		falseFirst(onlyWaits(a), onlyWaits(b)),
		b.Severity.Rank()-a.Severity.Rank(),
		falseFirst(unclear(a), unclear(b)),
		b.DelayMS-a.DelayMS,
		(b.SymptomCount-b.PodCount)-(a.SymptomCount-a.PodCount),
		b.PodCount-a.PodCount,
		b.Confidence.Rank()-a.Confidence.Rank(),
		a.Since.Compare(b.Since), store.CompareRefs(a.Root, b.Root), cmp.Compare(a.Class, b.Class))
}

func onlyWaits(d diagnosis.Diagnosis) bool {
	return d.Cause.Base() == diagnosis.DeadlineExceeded || d.Cause.Base() == diagnosis.NoProgress
}

func unclear(d diagnosis.Diagnosis) bool {
	isNoPod := func(s diagnosis.Symptom) bool { return !s.Object.Is("Pod") }
	onlyPods := d.SymptomCount <= d.PodCount || !slices.ContainsFunc(d.Symptoms, isNoPod)
	return d.Confidence == diagnosis.Low && onlyPods
}

// bystander is true of a pod that a table happens to list, beside the one that was looked into.
func bystander(d diagnosis.Diagnosis) bool { return d.RowOnly && d.SymptomCount <= d.PodCount }
