package detect

import "time"

// Patience is how long something may last before it is a fault.
type Patience struct {
	// Paging applies to a collector, which can wait and see. Asked applies to a person who is asking now.
	Paging, Asked time.Duration
}

// The waits for someone who is asking. They are for faults, not for things that are merely starting.
const (
	// AtOnce is for a definite refusal.
	AtOnce time.Duration = 0
	// Briefly is for a refusal that the next object of a deploy, or an autoscaler, could still lift.
	Briefly = 20 * time.Second
	// Retried is for an error that has to outlast a few tries.
	Retried = 45 * time.Second
)

// Always is the patience for what may only be starting, which is the same whoever asks.
func Always(d time.Duration) Patience { return Patience{Paging: d, Asked: d} }

// Waits reports whether something is still in its grace period.
func (p *Pass) Waits(since time.Time, patience Patience) bool {
	if !p.Asked {
		return !p.Outlasted(since, patience.Paging)
	}
	// The cluster's clock may be ahead of ours.
	return patience.Asked != AtOnce && !p.Outlasted(since, min(patience.Asked, patience.Paging))
}

// Outlasted reports whether something has gone on for longer than patience. If
// not, the subject is judged again when it has. An unknown start counts as long ago.
func (p *Pass) Outlasted(since time.Time, patience time.Duration) bool {
	due := since.Add(patience)
	if since.IsZero() || p.Now.IsZero() || !due.After(p.Now) {
		return true
	}
	if p.Wake.IsZero() || due.Before(p.Wake) {
		p.Wake = due
	}
	return false
}

// Within reports whether something happened no longer ago than the window, or at no known time.
func (p *Pass) Within(at time.Time, window time.Duration) bool {
	return at.IsZero() || p.Now.IsZero() || !p.Outlasted(at, window)
}

// Age is how long ago something happened, or zero where that is not known.
func (p *Pass) Age(since time.Time) time.Duration {
	if since.IsZero() || p.Now.Before(since) {
		return 0
	}
	return p.Now.Sub(since)
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Earlier returns the earlier of two times, of those that are known.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
