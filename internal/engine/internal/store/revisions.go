package store

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Revisions returns a workload's latest ReplicaSets or ControllerRevisions, the newest first.
// An older one is among them only while it has pods.
func (e *Entry) Revisions() []*Entry {
	revisions := slices.Concat(e.Children("ReplicaSet"), e.Children("ControllerRevision"))
	revisions = slices.DeleteFunc(revisions, func(e *Entry) bool { return !e.hasTemplate })
	slices.SortStableFunc(revisions, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(b.Revision(), a.Revision()), b.Created().Compare(a.Created()))
	})
	return revisions
}

// Revision is the number of a ReplicaSet or a ControllerRevision, or zero. A rollback gives an old one the next number.
func (e *Entry) Revision() int64 {
	number, _ := strconv.ParseInt(e.Annotations().Get("deployment.kubernetes.io/revision"), 10, 64)
	return cmp.Or(number, e.Get("revision").Int())
}

// retireRevisions keeps little more than the names of an entry's older siblings.
// A workload keeps ten by default, which would be most of a cluster's memory.
func (w *Store) retireRevisions(e *Entry) {
	isRevision := e.hasTemplate && e.Kind != "Job" && e.owner != nil && e.partOf(e.owner)
	if !isRevision || len(e.owner.children.all)-e.owner.children.calm <= observation.KeptRevisions {
		return
	}
	revisions := e.owner.Revisions()
	for _, old := range revisions[min(len(revisions), observation.KeptRevisions):] {
		isQuiet := old.Deleting().IsZero() && len(old.Conditions()) == 0
		if isQuiet && old.Get("spec.replicas").Int() == 0 && old.Get("status.replicas").Int() == 0 {
			w.shared.store(old, observation.Retired(old.Object()))
		}
	}
}
