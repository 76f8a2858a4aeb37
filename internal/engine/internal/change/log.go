package change

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	maxLogged      = 10000
	maxInNamespace = 500
	// maxByWriter keeps one busy writer of an object, such as an autoscaler, from crowding out the others.
	// It is also how many of that writer's changes TakeNews returns within an hour.
	maxByWriter = 16
	maxNews     = 2000
)

// entry is a change that was watched.
type entry struct {
	diagnosis.Change
	// rollout marks a change of the pods' template, and upgrade one of a node's software.
	rollout, upgrade bool
}

// Log holds the latest changes that were watched. The zero value is empty.
type Log struct {
	// Dropped counts the changes that were left out of TakeNews.
	Dropped int64

	byNamespace map[string][]entry // oldest first
	count       int
	news        []diagnosis.Change
	// unfielded holds a rollout that was seen in a new state, in case the write that follows comes with no fields.
	unfielded entry
}

func (l *Log) add(e entry) {
	if l.byNamespace == nil {
		l.byNamespace = map[string][]entry{}
	}
	entries := l.byNamespace[e.Object.Namespace]
	var alike []int
	for i, old := range entries {
		if old.Writer == e.Writer && old.Object.Same(e.Object) {
			if old.Time.Equal(e.Time) && old.Text == e.Text {
				return
			}
			alike = append(alike, i)
		}
	}
	busy := len(alike) >= maxByWriter && e.Time.Sub(entries[alike[0]].Time) < time.Hour
	if busy || len(l.news) >= maxNews {
		l.Dropped++
	} else {
		l.news = append(l.news, e.Change)
	}
	l.byNamespace[e.Object.Namespace] = append(entries, e)
	switch l.count++; {
	case len(alike) >= maxByWriter:
		l.remove(e.Object.Namespace, alike[0])
	case len(entries) >= maxInNamespace:
		l.remove(e.Object.Namespace, 0)
	case l.count > maxLogged:
		l.remove(l.oldestNamespace(), 0)
	}
}

func (l *Log) remove(namespace string, i int) {
	l.count--
	l.byNamespace[namespace] = slices.Delete(l.byNamespace[namespace], i, i+1)
	if len(l.byNamespace[namespace]) == 0 {
		delete(l.byNamespace, namespace)
	}
}

func (l *Log) oldestNamespace() string {
	var oldest *diagnosis.Change
	for _, entries := range l.byNamespace {
		if oldest == nil || diagnosis.LatestChangeFirst(entries[0].Change, *oldest) > 0 {
			oldest = &entries[0].Change
		}
	}
	return oldest.Object.Namespace
}

// TakeNews returns the changes that have come since the last call.
func (l *Log) TakeNews() []diagnosis.Change {
	news := l.news
	l.news = nil
	return news
}

func (l *Log) of(ref diagnosis.Ref) (changes []diagnosis.Change) {
	for _, e := range l.byNamespace[ref.Namespace] {
		if e.Object.Same(ref) {
			changes = append(changes, e.Change)
		}
	}
	return changes
}

func (l *Log) sawRollout(ref diagnosis.Ref, since time.Time) bool {
	return slices.ContainsFunc(l.byNamespace[ref.Namespace], func(e entry) bool {
		return e.rollout && e.Time.After(since) && e.Object.Same(ref)
	})
}
