package trafficconnector

import "sync"

// queue passes items to one goroutine, and never makes the giver wait for it.
type queue[T any] struct {
	limit int
	// wake has a value whenever there may be items.
	wake chan struct{}

	mu     sync.Mutex
	items  []weighed[T]
	weight int
}

type weighed[T any] struct {
	item   T
	weight int
}

func newQueue[T any](limit int) *queue[T] {
	return &queue[T]{limit: limit, wake: make(chan struct{}, 1)}
}

// offer reports whether there was room. The last item may overfill the queue, so that even a very large one can pass.
func (q *queue[T]) offer(item T, weight int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.weight >= q.limit {
		return false
	}
	q.items, q.weight = append(q.items, weighed[T]{item, weight}), q.weight+weight
	select {
	case q.wake <- struct{}{}:
	default:
	}
	return true
}

// take returns the oldest items, up to the one that reaches a weight.
func (q *queue[T]) take(weight int) (items []T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.items) > 0 && weight > 0 {
		next := q.items[0]
		q.items[0], q.items = weighed[T]{}, q.items[1:]
		items, weight, q.weight = append(items, next.item), weight-next.weight, q.weight-next.weight
	}
	return items
}
