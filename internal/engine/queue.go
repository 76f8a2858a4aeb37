package engine

import (
	"cmp"
	"container/heap"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
)

// queued is a subject that waits to be judged.
type queued struct {
	place   uint64
	subject *store.Entry
}

// enqueue orders subjects by a hash of their names, which no order of arrival changes and which is quick to sort.
// Those of a namespace stay together, since they look up the same indexes.
func enqueue(queue []queued, subjects iter.Seq[*store.Entry]) []queued {
	for e := range subjects {
		own := xxhash.Sum64String(e.Name()) ^ xxhash.Sum64String(e.Kind)
		queue = append(queue, queued{xxhash.Sum64String(e.Namespace)<<32 | own>>32, e})
	}
	slices.SortFunc(queue, func(a, b queued) int {
		if a.place != b.place {
			return cmp.Compare(a.place, b.place)
		}
		return store.Compare(a.subject, b.subject)
	})
	return queue
}

// takeDue queues the subjects that changed or fell due.
func (j *judge) takeDue() {
	now := j.store.Now
	j.assessTraffic()
	subjects := j.store.TakeDirty()
	if taken := j.store.TakeOutdated(); len(taken) > 0 {
		j.delayOutdated(taken)
	}
	for e := range subjects {
		delete(j.outdated, e)
	}
	for len(j.timers) > 0 && (j.final || !j.timers[0].at.After(now)) {
		if t, _ := heap.Pop(&j.timers).(timer); j.due[t.subject].Equal(t.at) {
			delete(j.due, t.subject)
			subjects[t.subject] = struct{}{}
		}
	}
	j.queue, j.next = enqueue(slices.Grow(j.queue[:0], len(subjects)), maps.Keys(subjects)), 0
	j.again = now.Add(max(recheck, time.Duration(j.count)*recheckCost))
}

// delayOutdated spreads out the subjects whose neighbours have changed.
func (j *judge) delayOutdated(subjects []*store.Entry) {
	for _, q := range enqueue(nil, slices.Values(subjects)) {
		j.outdated[q.subject] = true
		j.wake(q.subject, j.store.Now.Add(max(outdatedDelay, time.Duration(len(j.outdated))*recheckCost)))
	}
}

// wake has a subject judged no later than at. A zero time does nothing.
func (j *judge) wake(e *store.Entry, at time.Time) {
	if due, set := j.due[e]; !at.IsZero() && (!set || at.Before(due)) {
		j.due[e] = at
		heap.Push(&j.timers, timer{at, e})
	}
}

type timer struct {
	at      time.Time
	subject *store.Entry
}

// timers is a heap, the earliest on top.
type timers []timer

func (t *timers) Len() int           { return len(*t) }
func (t *timers) Less(i, j int) bool { return (*t)[i].at.Before((*t)[j].at) }
func (t *timers) Swap(i, j int)      { (*t)[i], (*t)[j] = (*t)[j], (*t)[i] }

func (t *timers) Push(item any) {
	added, _ := item.(timer)
	*t = append(*t, added)
}

func (t *timers) Pop() any {
	last := (*t)[len(*t)-1]
	(*t)[len(*t)-1] = timer{}
	*t = (*t)[:len(*t)-1]
	return last
}
