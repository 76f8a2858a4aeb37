// Package change says what has changed, from the best trace that each write has left: the write
// itself where it was watched, a workload's last two revisions, or else a time in managedFields.
//
// A snapshot keeps only each manager's last write and no deletion, so it shows less than a watch does.
package change

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// sameWrite is how far apart two traces of one write may be.
const sameWrite = 5 * time.Second

// These are the texts of a change that has no fields to list.
const (
	created = "created"
	deleted = "deleted"
	written = "written; the cluster does not keep what changed"
)

// derived are the kinds that Kubernetes keeps in step with others.
var derived = []string{
	"Pod", "ReplicaSet", "ControllerRevision", "Endpoints", "EndpointSlice", "Lease", "Event",
	"PersistentVolume", "VolumeAttachment", "CSINode", "CSIStorageCapacity", "IPAddress", "ResourceSlice",
	"CertificateSigningRequest",
}

// Reader finds changes in a log and in the objects as they are.
type Reader struct {
	*store.Store
	Rules *rules.Set
	Log   *Log
}

// Since returns all changes from some time on, the latest first.
func (r Reader) Since(from time.Time) (all []diagnosis.Change) {
	for _, entries := range r.Log.byNamespace {
		for _, e := range entries {
			all = append(all, e.Change)
		}
	}
	for _, kind := range r.Kinds() {
		for _, e := range r.InOrder(kind, "") {
			all = append(all, r.traces(e, from)...)
		}
	}
	all = slices.DeleteFunc(all, func(c diagnosis.Change) bool { return c.Time.Before(from) })
	slices.SortFunc(all, diagnosis.LatestChangeFirst)
	return all
}

// isChosen is true of an object that someone chose to make. It is false of one that a program makes routinely, such as
// a pod, a run or a report.
func isChosen(o *observation.Object) bool {
	if !o.BuiltIn() {
		return o.GenerateName == "" && o.Get("spec").Exists()
	}
	return !slices.Contains(derived, o.Kind) && o.GenerateName == "" && (o.Kind != "Job" || len(o.Owners) == 0)
}

// comesWithOwner is true of an object whose creation and deletion say no more than its owner's do.
func comesWithOwner(o *observation.Object) bool {
	return len(o.Owners) > 0 && o.Template == nil && !isConfiguration(o.Ref)
}

// complete fills in a change's object and its users. It returns false for a ConfigMap or a Secret that no workload
// reads.
func (r Reader) complete(c *diagnosis.Change, o *observation.Object) bool {
	c.Time, c.Object, c.UsedBy = c.Time.UTC(), o.Ref, usersOf(r.Store, o)
	return len(c.UsedBy) > 0 || !isConfiguration(o.Ref)
}

// traces returns the changes that an object still shows, and that were not watched.
func (r Reader) traces(e *store.Entry, from time.Time) (found []diagnosis.Change) {
	if !isChosen(e.Object()) {
		return nil
	}
	add := func(at time.Time, text string) {
		near := func(c diagnosis.Change) bool { return c.Time.Sub(at).Abs() < sameWrite }
		if at.IsZero() || at.Before(from) || slices.ContainsFunc(found, near) {
			return
		}
		c := diagnosis.Change{Time: at, Writer: r.writerAt(e.Object(), at), Text: text}
		if !slices.ContainsFunc(r.Log.of(e.Ref()), near) && r.complete(&c, e.Object()) {
			found = append(found, c)
		}
	}
	if !comesWithOwner(e.Object()) {
		add(e.Created(), created)
	}
	// With the strategy Recreate, a revision comes only once the old pods are gone.
	revisions, rolledOut := e.Revisions(), e.LastRollout()
	if len(revisions) > 1 && !r.Log.sawRollout(e.Ref(), rolledOut.Add(-time.Minute)) {
		differences := writer.Differences(revisions[1].Template().Spec, revisions[0].Template().Spec, "")
		add(rolledOut, rollout(differences))
	}
	// Writes since the watch began are left out, as the log already holds those that matter.
	watched := e.WatchedSince()
	for _, m := range e.Managers() {
		if isAuthor(m) && m.Time.Sub(e.Created()) >= sameWrite && (watched.IsZero() || m.Time.Before(watched)) {
			add(m.Time, written)
		}
	}
	return found
}

// isAuthor is false of the managers that only do bookkeeping, such as writers of the status.
func isAuthor(m observation.Manager) bool {
	return m.Subresource != "status" && !strings.HasPrefix(m.Name, "kube-") && m.Name != "kubelet"
}

// writerAt names the manager that wrote an object at that time, if one did.
func (r Reader) writerAt(o *observation.Object, at time.Time) string {
	for _, m := range o.Managers {
		if isAuthor(m) && m.Time.Sub(at).Abs() < sameWrite {
			return r.name(o, m.Name, m.Subresource)
		}
	}
	return ""
}

func (r Reader) name(o *observation.Object, manager, subresource string) string {
	return writer.Name(r.Store, r.Rules, store.Detached(o), store.Write{Writer: manager, Subresource: subresource})
}
