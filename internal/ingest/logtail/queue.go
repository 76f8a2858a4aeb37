package logtail

import (
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const (
	// perWorkload bounds a workload's waiting requests: its pods fail alike.
	perWorkload = 3
	// A workload may spend allowanceBurst requests at once, then one each allowanceEvery.
	allowanceBurst = 6
	allowanceEvery = 30 * time.Second
	// maxWaiting bounds the workloads that have a request waiting.
	maxWaiting = 10_000

	// A request is repeated after repeatAfter, then twice as long each time.
	repeatAfter = 30 * time.Second
	maxRepeats  = 5
)

// reason is why a log is wanted. The more urgent comes first.
type reason int

const (
	crashed reason = iota
	controls
	unready
	suspected
	// supplied is not a reason to read. It marks a log that an agent sent.
	supplied
)

// wanted is a request that waits for its turn.
type wanted struct {
	Request
	workload *workload
	reason   reason
	// run tells the container's runs apart: the end of a dead one, the start of a live one.
	run     time.Time
	started time.Time // of that run; zero for a controller
	due     time.Time
	repeats int
	// complains is set where a ready pod's log was found to show errors that go on.
	complains bool
	// node is set if that node's agent should send the log. backlog is set if the agent may have sent it
	// to an earlier leader.
	node    string
	backlog bool
}

func (w *wanted) pod() podName { return podName{w.Namespace, w.Pod} }

// repeat reports whether w is to be made again, having ended in err, and sets when.
func (w *wanted) repeat(now time.Time, err error) bool {
	switch {
	case w.reason == suspected:
		w.due = now.Add(rereadAfter)
		return w.complains && err == nil
	case apierrors.IsForbidden(err):
		w.due = now.Add(deniedFor)
		return true
	case w.repeats >= maxRepeats, err == nil && w.reason != unready:
		return false
	}
	w.due = now.Add(repeatAfter << w.repeats)
	w.repeats++
	return true
}

// share is a workload's place in the queue.
type share struct {
	waiting   []*wanted
	allowance *rate.Limiter // made at first need, since most workloads never fail
	served    uint64        // the turn at which it was last served
}

// queue serves workloads in turn.
type queue struct {
	workloads map[*workload]struct{} // those with a request waiting
	turn      uint64
	dropped   *atomic.Int64
}

func newQueue(dropped *atomic.Int64) *queue {
	return &queue{workloads: map[*workload]struct{}{}, dropped: dropped}
}

// put queues w. It replaces a request for the same container, or if there is
// no room one that is less urgent.
func (q *queue) put(w *wanted) {
	s := &w.workload.share
	if i := slices.IndexFunc(s.waiting, w.competesWith); i >= 0 {
		old := s.waiting[i]
		if w.reason == crashed || w.reason < old.reason || w.reason == old.reason && !w.run.Equal(old.run) {
			// Each change of status would begin the wait for the agent anew.
			if w.node != "" && old.reason == crashed && old.due.Before(w.due) {
				w.due = old.due
			}
			s.waiting[i] = w
		}
		return
	}
	if len(s.waiting) == perWorkload || len(s.waiting) == 0 && len(q.workloads) == maxWaiting {
		q.dropped.Add(1)
		if i := slices.IndexFunc(s.waiting, w.displaces); i >= 0 {
			s.waiting[i] = w
		}
		return
	}
	if s.allowance == nil {
		s.allowance = rate.NewLimiter(rate.Every(allowanceEvery), allowanceBurst)
	}
	s.waiting = append(s.waiting, w)
	q.workloads[w.workload] = struct{}{}
}

// competesWith reports whether the other request is for the same container. A request for an unready run does not
// compete with one for the run that died before it.
func (w *wanted) competesWith(other *wanted) bool {
	return other.Pod == w.Pod && other.Container == w.Container && (w.reason != unready || other.reason != crashed)
}

// displaces prefers the more urgent request, and among a CronJob's many dead pods the newer one.
func (w *wanted) displaces(other *wanted) bool {
	return w.reason < other.reason || w.reason == crashed && w.run.After(other.run)
}

// cancel removes the workload's requests for which drop is true.
func (q *queue) cancel(w *workload, drop func(*wanted) bool) {
	if len(w.waiting) == 0 {
		return
	}
	if w.waiting = slices.DeleteFunc(w.waiting, drop); len(w.waiting) == 0 {
		delete(q.workloads, w)
	}
}

// take removes the most urgent due request of the workload that has waited longest.
func (q *queue) take(now time.Time, allowed func(*wanted) bool) *wanted {
	var best *wanted
	for w := range q.workloads {
		for _, candidate := range w.waiting {
			isNext := !candidate.due.After(now) && candidate.before(best) && allowed(candidate)
			if isNext && (candidate.reason == suspected || w.allowance.TokensAt(now) >= 1) {
				best = candidate
			}
		}
	}
	if best != nil {
		q.cancel(best.workload, func(w *wanted) bool { return w == best })
	}
	// A ready pod's log is not charged to its workload, which may need its allowance for a crash.
	if best != nil && best.reason != suspected {
		q.turn++
		best.workload.served = q.turn
		best.workload.allowance.AllowN(now, 1)
	}
	return best
}

func (w *wanted) before(other *wanted) bool {
	switch {
	case other == nil:
		return true
	case w.reason == suspected && other.reason == suspected:
	case w.reason == suspected || other.reason == suspected:
		return other.reason == suspected
	case w.workload.served != other.workload.served:
		return w.workload.served < other.workload.served
	case w.reason != other.reason:
		return w.reason < other.reason
	}
	return w.due.Before(other.due)
}
