package engine

import "time"

const (
	// blameCost is the pause per finding between two rounds, which keeps a storm from taking the whole core.
	blameCost = time.Millisecond
	// freeFindings is the number of findings below which rounds need no pause.
	freeFindings = 20
	// lazyBlame is how long a round waits if only findings in their grace period changed, as most do.
	// With many findings it waits lazyBlameCost for each, up to recheck.
	lazyBlame, lazyBlameCost = 2 * time.Second, 100 * time.Millisecond
)

// Busy reports whether the last Advance left work, so that the next should come soon.
func (e *Engine) Busy() bool { return e.busy }

// Due is when the next Advance should come, if the last one put off a round for a fault or left observations unjudged.
// It is zero otherwise. Timers do not count, since they may fire a little late.
func (e *Engine) Due() time.Time { return e.due }

func (e *Engine) noteDue() {
	if e.unjudged {
		e.due = e.store.Now
	} else if e.unblamed == ofFaults {
		e.due = e.blamed.Add(e.leastPause())
	}
}

// leastPause is the shortest time between two rounds.
func (e *Engine) leastPause() time.Duration {
	return time.Duration(e.judge.count/freeFindings*freeFindings) * blameCost
}

func (e *Engine) blameDue(reviewDue bool) bool {
	pause := e.leastPause()
	if e.unblamed == ofGracePeriods && !reviewDue {
		pause = max(pause, lazyBlame, min(time.Duration(e.judge.count)*lazyBlameCost, recheck))
	}
	return e.unblamed != noNews && e.store.Now.Sub(e.blamed) >= pause
}
