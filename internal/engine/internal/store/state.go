package store

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func (w *Store) observeState(at time.Time, state *observation.Object) {
	e := w.entry(state.Ref)
	isNew := !e.Known && e.history == nil && e.children == nil && e.owner == nil
	wasSettled, inPlace := e.isSettled(), e.staysInPlace(state)
	w.prepareFor(e, state, inPlace)
	formerOwners := e.Owners()
	w.storeState(at, e, state)
	if !inPlace {
		w.index(e, +1)
	}
	if !inPlace || !slices.Equal(formerOwners, e.Owners()) || e.owner != nil && !e.owner.Known {
		w.followOwner(e, isNew)
	}
	e.refile()
	if e.IsPod() {
		w.notePod(e, state)
	} else {
		w.learn(e.Object())
		w.retireRevisions(e)
	}
	// A pod that was and is running well changes no judgement, and most updates are of that kind.
	if !inPlace || !wasSettled || !settled(e.Object()) || e.history != nil {
		w.touch(e)
	}
}

// staysInPlace is true of a pod that keeps its node and labels, and so its place in the indexes. Most updates are such.
func (e *Entry) staysInPlace(state *observation.Object) bool {
	return e.Known && e.IsPod() && state.Pod != nil &&
		e.Scheduled() == state.Pod.Scheduled && e.NodeName() == state.Pod.Node && e.Labels() == state.Labels
}

// prepareFor does the work that needs an entry's old state, before a new one is written over it.
func (w *Store) prepareFor(e *Entry, state *observation.Object, inPlace bool) {
	replaced := e.UID() != "" && state.UID != "" && e.UID() != state.UID
	if e.Known && replaced {
		w.noteDeath(e)
	}
	if !e.Known {
		w.shared.setVersion(e, state.APIVersion) // whatever named it first may have left out its group
		w.enrol(e, +1)
	} else if !inPlace {
		w.index(e, -1)
	}
	if replaced {
		w.noteRebirth(e, state)
	}
	if !e.Known || !SameTemplate(e.Template(), state.Template) {
		w.templateChanged(state)
	}
}

// storeState writes a state into its entry, which is Known from then on.
func (w *Store) storeState(at time.Time, e *Entry, state *observation.Object) {
	var specWritten time.Time
	specChanged := e.Known && !e.isPod && !at.IsZero() && 0 < e.Generation() && e.Generation() < state.Generation
	if specChanged {
		specWritten = e.SpecWritten()
	}
	w.shared.store(e, state)
	// A scale leaves no time in managedFields, so it is timed from when it was seen.
	if specChanged && !e.SpecWritten().After(specWritten) {
		e.noteSpecSeen(at)
	}
	e.Known, e.Gone, e.listing = true, false, w.listing
	w.fileAbsent(e)
	if e.watched == 0 && !at.IsZero() {
		e.watched = uint32(max(at.Unix(), 1))
	}
}

// followOwner moves an entry to its present owner, and has its former subject judged too. A new entry had no former
// subject, and marking it would queue every pod of a first list.
func (w *Store) followOwner(e *Entry, isNew bool) {
	owner := w.ownerOf(e.Object())
	if owner == e.owner {
		return
	}
	if !isNew {
		w.touch(e)
	}
	w.adopt(e, owner)
}

func (e *Entry) isSettled() bool {
	if e.trouble != nil {
		return settled(e.state())
	}
	return settled(e.common())
}

func settled(o *observation.Object) bool {
	isReady := o.Pod != nil && o.Deleting.IsZero() && o.Condition("Ready").True()
	return isReady && restarts(o.Pod.Statuses) == 0 && !anyUnready(o) &&
		(len(o.Conditions) == 1 || !slices.ContainsFunc(o.Conditions, observation.Condition.Impaired))
}

// anyUnready is true in the moment between a container's exit and its pod's Ready condition following.
func anyUnready(pod *observation.Object) bool {
	return slices.ContainsFunc(pod.Pod.Statuses, func(s observation.ContainerStatus) bool {
		return !s.Ready && (s.Ended == nil || s.Ended.ExitCode != 0)
	})
}

// entry finds or makes the entry for a reference.
func (w *Store) entry(ref observation.Ref) *Entry {
	if e := w.Find(ref); e != nil {
		return e
	}
	e := &Entry{collection: w.shared.collectionOf(ref), ties: noTies, text: ref.Name}
	w.entries.add(e)
	return e
}

// enrol adds an entry to the count and the lists of Known objects or, with a negative sign, removes it.
func (w *Store) enrol(e *Entry, sign int) {
	w.Objects += sign
	kind := KindKey(e.Ref())
	if w.byKind[kind] == nil {
		w.byKind[kind] = rosters{}
	}
	w.byKind[kind].update(e.Namespace, e, sign, placeInKind)
	if sign < 0 && e.Is("Pod") && w.byKind[kind][e.Namespace] == nil {
		delete(w.byLabel.keys, e.Namespace)
	}
	delete(w.ordered, [2]string{kind, e.Namespace})
	delete(w.ordered, [2]string{kind, ""})
}

// index enters or removes what can change from one version of an object to the next.
func (w *Store) index(e *Entry, sign int) {
	if e.Is("Pod") {
		w.byLabel.update(e, sign)
	}
	switch {
	case e.IsPod() && e.Scheduled():
		w.podsByNode.update(e.NodeName(), e, sign, placeOnNode)
	case e.Is("Node"):
		clear(w.nodeMemos)
	case e.Is("Service"):
		if ip := e.Get("spec.clusterIP").Str; sign > 0 {
			w.serviceByIP[ip] = e
		} else if w.serviceByIP[ip] == e {
			delete(w.serviceByIP, ip)
		}
		delete(w.balancers, e)
		if sign > 0 && e.Get("spec.type").Str == "LoadBalancer" {
			w.balancers[e] = struct{}{}
		}
	case !e.BuiltIn() && HasStatus(e.Object()):
		stats := w.Stats(e.Ref())
		stats.WithStatus += sign
		if stats.WithStatus == 1 {
			w.readers.changed(topic{kind: e.Kind, name: statusOfKind})
		}
	}
}

func (w *Store) remove(e *Entry) {
	if !e.Known {
		return
	}
	w.touch(e)
	w.templateChanged(e.Object())
	w.noteDeath(e)
	w.index(e, -1)
	w.enrol(e, -1)
	e.Known, e.Gone, w.sawDeletion = false, true, true
	w.adopt(e, nil)
	// The history is kept where the name may come back, which would be a recreate loop. It is also kept for a pod that
	// never ran, since only its events say why.
	neverReturns := e.GenerateName() != "" && e.Labels().Get(statefulPodLabel) == ""
	if neverReturns && (!e.IsPod() || everRan(e) || !e.hasWarnings()) {
		w.forgetHistory(e)
	} else {
		w.historyOf(e)
	}
	w.fileAbsent(e)
	w.release(e)
}

const statefulPodLabel = "statefulset.kubernetes.io/pod-name"

// release drops an entry that nothing needs any more.
func (w *Store) release(e *Entry) {
	if e.Known || e.history != nil || e.children != nil {
		return
	}
	w.touch(e)
	w.adopt(e, nil)
	w.entries.remove(e)
}
