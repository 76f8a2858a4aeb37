package watch

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// concurrentLists bounds the lists of other kinds than the core ones.
	concurrentLists = 12
	// concurrentListsOfGroup leaves room for the rest when a whole API group hangs.
	concurrentListsOfGroup = concurrentLists / 2
)

var errQueued = errors.New("it waits behind other lists that get no answer")

// slots holds a place for each list that may be under way.
type slots struct {
	all     chan struct{}
	byGroup sync.Map // of such channels
}

func newSlots() *slots { return &slots{all: make(chan struct{}, concurrentLists)} }

func (s *slots) of(group string) chan struct{} {
	held, _ := s.byGroup.LoadOrStore(group, make(chan struct{}, concurrentListsOfGroup))
	places, _ := held.(chan struct{})
	return places
}

// takeSlot waits for the turn of a kind that is not a core one. Release may be called more than once.
func (f *follower) takeSlot(ctx context.Context) (release func(), err error) {
	if f.scope.core() {
		return func() {}, nil
	}
	group, all := f.listSlots.of(f.scope.Group), f.listSlots.all
	if err := f.queueFor(ctx, group); err != nil {
		return nil, err
	}
	if err := f.queueFor(ctx, all); err != nil {
		<-group
		return nil, err
	}
	return sync.OnceFunc(func() {
		<-all
		<-group
	}), nil
}

// queueFor waits for a place, for as long as the lists before this one make progress.
func (f *follower) queueFor(ctx context.Context, places chan<- struct{}) error {
	for {
		select {
		case places <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(f.pace.patience / 4):
		}
		if time.Since(f.heard) >= f.pace.patience && f.listsAreStuck() {
			return errQueued
		}
	}
}

// listsAreStuck reports whether the server has lately brought nothing, or only beginnings that then stalled.
func (r *reading) listsAreStuck() bool {
	lately := r.pace.patience
	onlyStalls := r.listStalled.within(lately) && !r.listFinished.within(lately)
	return r.delivering.Load() == 0 && (onlyStalls || !r.listProgress.within(lately))
}
