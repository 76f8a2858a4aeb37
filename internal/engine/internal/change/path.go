package change

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// JustBefore is how long before an onset a change is still worth showing.
	JustBefore = 30 * time.Minute
	// onsetError is how much earlier than the change that caused it an onset may be dated.
	onsetError = time.Minute
	// onsetRounding allows for the times in a status, which are cut to the second.
	onsetRounding = 2 * time.Second
	// longestDormant is how old an edit may be and still be shown, where only a later restart made it take effect.
	longestDormant = 7 * 24 * time.Hour
	maxShown       = 6
)

// Before returns the changes on a root's path just before an onset, oldest first.
// Via has the objects through which its symptoms follow from it.
func (r Reader) Before(root *finding.Finding, via []diagnosis.Ref, onset time.Time) []diagnosis.Change {
	from, to := onset.Add(-JustBefore), Until(r.Store, root.Subject, onset)
	if root.IsLoop() { // the loop's own writes begin at its onset
		to = onset.Add(-time.Second)
	}
	var found []diagnosis.Change
	for _, ref := range slices.Concat(r.pathOf(root), via) {
		since := from
		if isConfiguration(ref) {
			since = dormantSince(root.Subject, from)
		}
		changes := r.Log.of(ref)
		if e := r.Find(ref); e != nil && e.Known {
			changes = append(changes, r.traces(e, since)...)
		}
		tooOld := func(c diagnosis.Change) bool { return c.Time.Before(since) }
		found = append(found, slices.DeleteFunc(changes, tooOld)...)
	}
	for _, namespace := range slices.Compact([]string{root.Root.Namespace, ""}) {
		for _, e := range r.Log.byNamespace[namespace] {
			if !e.Time.Before(from) && bearsOn(e, root) {
				found = append(found, e.Change)
			}
		}
	}
	irrelevant := func(c diagnosis.Change) bool { return c.Time.After(to) || cameWithRoot(c, root) }
	return latest(slices.DeleteFunc(found, irrelevant))
}

// Until returns the last moment at which a change may have caused an onset, which is before any attempt at a repair.
func Until(w *store.Store, subject *store.Entry, onset time.Time) time.Time {
	until := onset.Add(onsetError)
	if subject == nil {
		return until
	}
	for _, e := range append(writer.Configuration(w, subject), subject) {
		for _, field := range e.History().Fields {
			for i := 1; i < len(field.Writes) && !field.InStatus(); i++ {
				if write := field.Writes[i]; write.Time.Before(until) && repairs(write, field.Writes[i-1], onset) {
					until = write.Time.Add(-time.Second)
				}
			}
		}
	}
	return until
}

// repairs reports whether a write after an onset takes back the one before it, or follows one that fits the onset
// better.
func repairs(write, before store.Write, onset time.Time) bool {
	after := write.Time.Sub(onset)
	return after > onsetRounding && (write.To == before.From || before.Time.Sub(onset).Abs() < after)
}

// pathOf returns the root, what makes it, what it reads, and what its fault names.
func (r Reader) pathOf(root *finding.Finding) []diagnosis.Ref {
	path := append([]diagnosis.Ref{root.Root, root.Missing, root.Policy, root.WrongSetting}, root.Needs...)
	if e := root.Subject; e != nil {
		path = append(path, configurationOf(e)...)
		for _, owner := range r.Owners(e) {
			path = append(path, owner.Ref())
		}
	}
	if !root.Root.BuiltIn() && root.Root.Kind != diagnosis.External {
		name := phrase.Plural(strings.ToLower(root.Root.Kind)) + "." + root.Root.Group()
		path = append(path, diagnosis.Ref{
			APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: name,
		})
	}
	return slices.DeleteFunc(path, func(ref diagnosis.Ref) bool { return ref.Name == "" })
}

// dormantSince returns how far back to look for edits of configuration. Pods read it as they start, so a bad edit does
// no harm until the next rollout. If that came just before the onset, the search goes back to the one before.
func dormantSince(workload *store.Entry, from time.Time) time.Time {
	if workload == nil {
		return from
	}
	revisions := workload.Revisions()
	if len(revisions) < 2 || workload.LastRollout().Before(from) || revisions[1].Created().After(from) {
		return from
	}
	return slices.MaxFunc([]time.Time{revisions[1].Created(), from.Add(-longestDormant)}, time.Time.Compare)
}

// bearsOn reports whether a change beside the root is of a kind that can cause its fault.
func bearsOn(e entry, root *finding.Finding) bool {
	used := slices.ContainsFunc(e.UsedBy, root.Root.Same)
	switch e.Object.Kind {
	case "Node":
		return e.upgrade && slices.Equal(root.Nodes(), []string{e.Object.Name})
	case "NetworkPolicy":
		return used && root.IsCall()
	case "HorizontalPodAutoscaler":
		return used && (root.IsLoop() || root.Is(diagnosis.InsufficientResources, diagnosis.QuotaExceeded))
	case "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding":
		return used && root.Is(diagnosis.Forbidden)
	case "ResourceQuota", "LimitRange":
		return root.Is(diagnosis.QuotaExceeded)
	case "Namespace":
		return e.Object.Name == root.Root.Namespace && root.Is(diagnosis.AdmissionDenied)
	}
	return false
}

// cameWithRoot is true of the creation of an object that was installed together with the root, or before it.
func cameWithRoot(c diagnosis.Change, root *finding.Finding) bool {
	return c.Text == created && !c.Object.Same(root.Root) &&
		root.Subject != nil && c.Time.Before(root.Subject.Created().Add(justMade))
}

// latest keeps at most maxShown changes. It prefers each writer's last change to an object, so that an autoscaler's
// many writes do not hide an edit.
func latest(changes []diagnosis.Change) []diagnosis.Change {
	slices.SortFunc(changes, diagnosis.LatestChangeFirst)
	isSame := func(a, b diagnosis.Change) bool { return diagnosis.LatestChangeFirst(a, b) == 0 }
	changes = slices.CompactFunc(changes, isSame)
	var last, earlier []diagnosis.Change
	for _, c := range changes {
		follows := func(next diagnosis.Change) bool { return next.Object.Same(c.Object) && next.Writer == c.Writer }
		if slices.ContainsFunc(last, follows) {
			earlier = append(earlier, c)
		} else {
			last = append(last, c)
		}
	}
	kept := append(last, earlier...)[:min(len(changes), maxShown)]
	slices.SortFunc(kept, func(a, b diagnosis.Change) int { return diagnosis.LatestChangeFirst(b, a) })
	return kept
}
