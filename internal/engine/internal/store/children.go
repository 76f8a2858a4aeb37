package store

import (
	"slices"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// children is what one entry owns. The calm pods come first and are only counted,
// so that judging a DaemonSet costs no more on 5,000 nodes than on five.
type children struct {
	all  roster
	calm int
	// family is that of the pod which was packed last.
	family *observation.Object
}

// isCalm is true of a workload's pod that runs well, and of which nothing is remembered.
func (e *Entry) isCalm() bool {
	return e.Known && e.history == nil && e.isPod && e.isSettled() && e.Phase() == "Running" && e.partOf(e.owner)
}

// refile updates an entry's place among its siblings. Call it after anything that can change whether it is calm.
func (e *Entry) refile() {
	if e.owner != nil {
		e.owner.children.file(e, e.isCalm())
	}
}

func (c *children) file(e *Entry, calm bool) {
	switch wasCalm := int(e.ownerSlot) < c.calm; {
	case calm && !wasCalm:
		c.all.move(e, c.calm, placeInOwner)
		c.calm++
	case wasCalm && !calm:
		c.calm--
		c.all.move(e, c.calm, placeInOwner)
	}
}

func (w *Store) adopt(e, owner *Entry) {
	former := e.owner
	if former != nil {
		siblings := former.children
		siblings.file(e, false)
		siblings.all = siblings.all.without(e, placeInOwner)
		if len(siblings.all) == 0 {
			former.ownTies().children = nil
		}
	}
	e.owner = owner
	if owner != nil {
		if owner.children == nil {
			owner.ownTies().children = &children{}
		}
		owner.children.all = owner.children.all.with(e, placeInOwner)
		e.refile()
		w.touch(e)
	}
	if former != nil {
		w.release(former)
	}
}

// Children returns the Known objects of a kind that the entry owns, in order. For pods, see Pods.
func (e *Entry) Children(kind string) []*Entry {
	return e.ChildrenThat(func(child *Entry) bool { return child.Kind == kind })
}

// ChildrenThat is Children by any test.
func (e *Entry) ChildrenThat(fits func(*Entry) bool) (found []*Entry) {
	if e.children == nil {
		return nil
	}
	for _, child := range e.children.all[e.children.calm:] {
		if child.Known && fits(child) {
			found = append(found, child)
		}
	}
	slices.SortFunc(found, Compare)
	return found
}

// Pods yields a subject's pods, in no order.
func (e *Entry) Pods(yield func(*Entry) bool) { e.eachPod(yield, nil, 0) }

// NotablePods is Pods without those that run well and have no event, log or past run.
func (e *Entry) NotablePods(yield func(*Entry) bool) { e.eachPod(yield, new(int), 0) }

// eachPod counts the calm pods in place of yielding them, if it is given a counter.
func (e *Entry) eachPod(yield func(*Entry) bool, calm *int, depth int) bool {
	if e.IsPod() {
		return !e.Known || yield(e)
	}
	if e.children == nil || depth >= maxOwnerDepth {
		return true
	}
	rest := e.children.all
	if calm != nil {
		*calm, rest = *calm+e.children.calm, rest[e.children.calm:]
	}
	for _, child := range rest {
		if child.partOf(e) && !child.eachPod(yield, calm, depth+1) {
			return false
		}
	}
	return true
}

// CountPods returns how many of a subject's pods are meant to run, and how many of those are ready.
func (e *Entry) CountPods() (total, ready int) {
	calm := 0
	e.eachPod(func(pod *Entry) bool {
		if pod.Deleting().IsZero() && pod.Phase() != "Succeeded" && pod.Phase() != "Failed" {
			total++
			if IsReady(pod) {
				ready++
			}
		}
		return true
	}, &calm, 0)
	return calm + total, calm + ready
}

// PodTemplate returns the labels and spec of a subject's pods, or nil.
func (e *Entry) PodTemplate() *observation.Template {
	if e.Template() != nil {
		return e.Template()
	}
	var first *Entry
	for pod := range e.Pods {
		if first == nil || Compare(pod, first) < 0 {
			first = pod
		}
	}
	if first == nil {
		return nil
	}
	return &observation.Template{Labels: first.Labels(), Spec: first.PodSpec()}
}
