// Package change says what has changed, from the best trace that each write has left: the write
// itself where it was watched, a workload's last two revisions, or else a time in managedFields.
//
// A snapshot keeps only each manager's last write and no deletion, so it shows less than a recording does.
package change

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// derived are the kinds that Kubernetes keeps in step with others.
var derived = []string{"Pod", "ReplicaSet", "ControllerRevision", "Endpoints", "EndpointSlice", "Lease", "Event", "PersistentVolume", "VolumeAttachment", "CSINode"}

var workloadKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "CronJob"}

// sameWrite is how far apart two traces of one write may be.
const sameWrite = 5 * time.Second

// Reader lists the changes in a store from some time on.
type Reader struct {
	*store.Store
	Rules *rules.Set
	Since time.Time
}

// All returns the changes to the objects that pass a test, the latest first. A ConfigMap or a Secret that no workload reads is left out.
func (r Reader) All(wanted func(*store.Entry) bool) (all []diagnosis.Change) {
	readers := map[*store.Entry][]diagnosis.Ref{}
	for _, kind := range workloadKinds {
		for _, workload := range r.InOrder(kind, "") {
			for _, source := range writer.Configuration(r.Store, workload) {
				readers[source] = slices.Compact(append(readers[source], workload.Ref))
			}
		}
	}
	for _, kind := range slices.DeleteFunc(r.Kinds(), func(kind string) bool { return slices.Contains(derived, kind) }) {
		for _, e := range r.InOrder(kind, "") {
			unread := (e.Is("ConfigMap") || e.Is("Secret")) && readers[e] == nil
			if unread || e.Is("Job") && len(e.Owners) > 0 || !wanted(e) {
				continue
			}
			for _, c := range r.of(e) {
				c.Object, c.UsedBy = e.Ref, readers[e]
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b diagnosis.Change) int { return b.Time.Compare(a.Time) })
	return all
}

// Around returns a test for an object and what it stands on: its configuration, its Services, its autoscalers and its policies.
func (r Reader) Around(e *store.Entry) func(*store.Entry) bool {
	e = e.Subject()
	near := slices.Concat([]*store.Entry{e}, r.Owners(e), writer.Configuration(r.Store, e), writer.Autoscalers(r.Store, e))
	return func(other *store.Entry) bool {
		switch {
		case other.Namespace != e.Namespace || e.Template == nil:
		case other.Is("Service"):
			return other.Serves(e)
		case other.Is("NetworkPolicy"):
			return store.SelectorOf(other.Get("spec.podSelector")).Matches(e.Template.Labels)
		}
		return slices.Contains(near, other)
	}
}

func (r Reader) of(e *store.Entry) []diagnosis.Change {
	found := r.watched(e)
	add := func(at time.Time, by, text string) {
		if !at.Before(r.Since) && !slices.ContainsFunc(found, func(c diagnosis.Change) bool { return c.Time.Sub(at).Abs() < sameWrite }) {
			found = append(found, diagnosis.Change{Time: at, Writer: by, Text: text})
		}
	}
	add(e.Created, r.nameAt(e, e.Created), "created")
	// With the strategy Recreate, a revision comes only once the old pods are gone.
	if revisions := e.Revisions(); len(revisions) > 1 && !wasWatched(e, "spec.template", revisions[0].Created.Add(-time.Minute)) {
		differences := phrase.List(writer.Differences(revisions[1].Template.Spec, revisions[0].Template.Spec, ""))
		add(revisions[0].Created, r.nameAt(e, revisions[0].Created), strings.TrimSuffix("rolled out: "+differences, ": "))
	}
	for _, m := range e.Managers {
		if m.Subresource != "status" && m.Name != "kube-controller-manager" && m.Name != "kubelet" {
			add(m.Time, r.nameAt(e, m.Time), "written; the cluster does not keep what changed")
		}
	}
	return found
}

func wasWatched(e *store.Entry, path string, since time.Time) bool {
	return slices.ContainsFunc(e.History().Fields, func(f *store.Field) bool { return strings.HasPrefix(f.Path, path) && f.Last().Time.After(since) })
}

func (r Reader) nameAt(e *store.Entry, at time.Time) string {
	for _, m := range e.Managers {
		if m.Subresource != "status" && m.Name != "kube-controller-manager" && m.Time.Sub(at).Abs() < sameWrite {
			return writer.Name(r.Store, r.Rules, e, store.Write{Writer: m.Name})
		}
	}
	return ""
}

// watched makes one change of the fields of each write.
func (r Reader) watched(e *store.Entry) (found []diagnosis.Change) {
	fields := map[int][]string{}
	for _, field := range e.History().Fields {
		if field.InStatus() || strings.HasPrefix(field.Path, "metadata.annotations") || writer.FollowsStatus(e, field) || r.Rules.For(e.Ref).IsBusy(field.Path) {
			continue
		}
		for _, write := range field.Writes {
			if write.Time.Before(r.Since) || write.Writer == "kubelet" {
				continue
			}
			i := slices.IndexFunc(found, func(c diagnosis.Change) bool { return c.Time.Equal(write.Time) })
			if i < 0 {
				i, found = len(found), append(found, diagnosis.Change{Time: write.Time})
			}
			if write.Writer != "" {
				found[i].Writer = writer.Name(r.Store, r.Rules, e, write)
			}
			fields[i] = append(fields[i], fmt.Sprintf("%s from %s to %s", field.Path, writer.Shown(write.From), writer.Shown(write.To)))
		}
	}
	for i := range found {
		found[i].Text = phrase.List(fields[i])
	}
	return found
}
