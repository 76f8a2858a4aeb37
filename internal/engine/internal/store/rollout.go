package store

import (
	"slices"
	"strings"
	"time"
)

// LastRollout returns when a workload's newest revision took over, or zero if nothing says.
// That is the revision's creation, unless a return to an earlier template brought an old one back.
func (e *Entry) LastRollout() time.Time {
	revisions := e.Revisions()
	if len(revisions) == 0 {
		return time.Time{}
	}
	now := revisions[0]
	// No revision is made after the last rollout, so it came no earlier than this.
	earliest := now.Created()
	for _, sibling := range slices.Concat(e.Children("ReplicaSet"), e.Children("ControllerRevision")) {
		if sibling.Created().After(earliest) {
			earliest = sibling.Created()
		}
	}
	reused := earliest.After(now.Created()) || now.Annotations().Get("deployment.kubernetes.io/revision-history") != ""
	switch {
	case !reused:
		return now.Created()
	case len(revisions) == 1:
		return time.Time{}
	case !now.lastManaged().IsZero():
		return e.returnByManagers(now, revisions[1], earliest)
	}
	return e.returnByPods(now, earliest)
}

// lastManaged is the latest write outside the status that managedFields show.
func (e *Entry) lastManaged() (at time.Time) {
	for _, m := range e.Managers() {
		if m.Subresource == "" && m.Time.After(at) {
			at = m.Time
		}
	}
	return at
}

// returnByManagers finds the write to the workload that the controller answered by renumbering an old revision.
func (e *Entry) returnByManagers(now, before *Entry, earliest time.Time) time.Time {
	// Scaling writes to the revision in use again, but not to one that has been emptied.
	latest := now.lastManaged()
	emptied := before.Is("ReplicaSet") && before.Get("spec.replicas").Int() == 0
	if at := before.lastManaged(); emptied && at.After(earliest) && at.Before(latest) {
		latest = at
	}
	var written time.Time
	for _, m := range e.Managers() {
		isAuthor := m.Subresource == "" && m.Name != "kube-controller-manager"
		if isAuthor && m.Time.After(earliest) && !m.Time.After(latest) && m.Time.After(written) {
			written = m.Time
		}
	}
	if written.IsZero() {
		return latest
	}
	return written
}

// returnByPods is for a dump without managedFields, and goes by the old revision's first new pod.
// Once the rollout is over that says nothing, as the pod may have replaced another at any time.
func (e *Entry) returnByPods(now *Entry, earliest time.Time) time.Time {
	unfinished := []string{"FoundNewReplicaSet", "ReplicaSetUpdated", "ProgressDeadlineExceeded"}
	underWay := slices.Contains(unfinished, e.Condition("Progressing").Reason)
	var first time.Time
	for pod := range e.Pods {
		hash := pod.Labels().Get("controller-revision-hash")
		switch isOwn := pod.Parent() == now || hash != "" && strings.HasSuffix(now.Name(), hash); {
		case !isOwn:
			underWay = true
		case first.IsZero() || pod.Created().Before(first):
			first = pod.Created()
		}
	}
	if !underWay || !first.After(earliest) {
		return time.Time{}
	}
	return first
}
