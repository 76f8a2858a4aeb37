package logread

import (
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// MinRepeats is how often an error must come to be a complaint.
const MinRepeats = 3

const (
	// complaintsWithin is how many of the last records are searched. Most of a busy server's are about requests that
	// went well.
	complaintsWithin = 150
	// glanceBytes is how much of a log's end MayComplain looks at.
	glanceBytes = 16 << 10
)

// Complaint is one error that a running program logs again and again.
type Complaint struct {
	Reading
	// First and Last are the times of its latest spell, and Pause its mean interval. They are zero where the log has no
	// times.
	First, Last time.Time
	Pause       time.Duration
	// Over marks one that has been absent for longer than its usual interval, while the program kept logging.
	Over bool
	// Amid marks one in a log that also tells of the work that goes well, so that a recovery would show.
	Amid bool
	// Cut marks one that fills the tail from its start, so that it may be much older than First.
	Cut bool
	// Shrugged marks one of which the program says that it can do without the failed call.
	Shrugged bool
}

var (
	errorWords = []string{
		"err", "fail", "unable", "cannot", "can't", "could not", "denied", "refused", "exception",
		"timeout", "timed out", "fatal",
	}
	doesWithout = regex.New(`(?i)\b(?:ignor(?:ing|ed)|continuing|skipping|falling back|optional|non-fatal|` +
		`best.effort|will be disabled|disabling)\b`)
)

// MayComplain is a quick look at whether a log could hold a complaint, since most logs are healthy.
func MayComplain(text string) bool {
	end, count := strings.ToLower(text[max(0, len(text)-glanceBytes):]), 0
	for _, word := range errorWords {
		count += strings.Count(end, word)
	}
	return count >= MinRepeats
}

// Complaints returns the errors that keep coming and have a signature or are about a call, each with its target, the
// commonest first.
func (l Log) Complaints(rules signature.Catalogue, now time.Time) []Complaint {
	latest := l.entries[max(0, len(l.entries)-complaintsWithin):]
	places, readings, order := map[string][]int{}, map[string]Reading{}, []string{}
	quiet := 0
	for i, e := range latest {
		r := Reading{}
		if e.mayBeTrouble() {
			r = e.read(rules)
		}
		if r.Match == nil && r.Failed && e.level >= warning {
			r.Match = signature.UnreadCall(e.text())
		}
		if r.Match == nil {
			if e.level < warning {
				quiet++
			}
			continue
		}
		key := r.Key()
		if places[key] == nil {
			order = append(order, key)
		}
		r.Around = e.text()
		places[key] = append(places[key], i)
		if r.sure() || !readings[key].sure() {
			readings[key] = r
		}
	}
	var all []Complaint
	times := sync.OnceValue(func() []time.Time { return timesOf(latest, now) })
	for _, key := range order {
		if len(places[key]) >= MinRepeats {
			c := Complaint{
				Reading: readings[key], Amid: quiet > 2*workAfterError,
				Shrugged: doesWithout.MatchString(readings[key].Around),
			}
			c.measure(places[key], times())
			if c.Count >= MinRepeats {
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Complaint) int { return b.Count - a.Count })
	return all
}

// measure works out a complaint's spell. It takes the indexes of its records, and the times of all records.
func (c *Complaint) measure(places []int, times []time.Time) {
	end, last := len(times)-1, places[len(places)-1]
	if dated := !times[places[0]].IsZero(); dated {
		places = latestSpell(places, func(i int) int64 { return times[i].UnixMilli() }, shortestGap.Milliseconds())
		c.First, c.Last = times[places[0]], times[last]
		c.Pause = c.Last.Sub(c.First) / time.Duration(max(1, len(places)-1))
		c.Over = times[end].Sub(c.Last) > c.Overdue()
	} else {
		places = latestSpell(places, func(i int) int64 { return int64(i) }, shortestRun)
		c.Over = end-last >= max(2*workAfterError, 3*(last-places[0])/max(1, len(places)-1))
	}
	const fullTail = 50
	c.Count, c.Cut = len(places), len(times) >= fullTail && places[0] <= 2*(last-places[0])/len(places)+1
	c.Unbroken = 3*c.Count >= min(end+1-places[0], recent/2)
}

// unanswered are the ways in which one dead address fails from one try to the next.
var unanswered = []diagnosis.Cause{
	diagnosis.ConnectionRefused, diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable, diagnosis.ResponseTimeout,
}

// Key is equal for the same error against the same target.
func (r Reading) Key() string {
	if m := r.Match; m.Target.Known() && slices.Contains(unanswered, m.Cause) {
		return net.JoinHostPort(m.Target.Name(), m.Target.Port)
	}
	return r.Match.ID + string(r.Match.Cause) + " " + r.Match.Target.String()
}

// Overdue is the silence after which it can be taken to have stopped.
func (c *Complaint) Overdue() time.Duration { return max(15*time.Second, 3*c.Pause) }

// An earlier outage is at least shortestGap before the next or, in a log with no times, shortestRun records.
const shortestGap, shortestRun = 45 * time.Second, 15

// latestSpell leaves out the records of an earlier outage. Errors come in bursts, so it goes by the upper quartile of
// their intervals.
func latestSpell(places []int, clock func(place int) int64, least int64) []int {
	pauses := []int64{0}
	for i := 1; i < len(places); i++ {
		pauses = append(pauses, clock(places[i])-clock(places[i-1]))
	}
	longest := max(least, 5*slices.Sorted(slices.Values(pauses))[(len(pauses)-1)*3/4])
	for i := len(places) - 1; i > 0; i-- {
		if pauses[i] > longest {
			return places[i:]
		}
	}
	return places
}
