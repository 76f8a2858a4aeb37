// Package traffic learns what is usual in an application's requests, and says where extra time or errors begin.
//
// Each duration is compared with the median of its own operation as it arrives, so only counts are kept: how many
// there were in an interval, and how many were slow or failed. A fault is a rise in that share which chance would not
// explain.
//
// It cannot see what was already slow when the first spans came, or what gets slower over many minutes.
package traffic

import (
	"cmp"
	"maps"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	// maxWindows and maxOperations together hold under 100 MiB.
	maxWindows    = 50000
	maxOperations = 50000
	maxPods       = 50000
	// Learning is how long a new stream is taken to be normal, and how long a new pod may take to warm up.
	Learning = 30 * time.Second
	// forgetAfter is how long something may be idle before it is dropped.
	forgetAfter = time.Hour
)

// tick numbers an interval.
type tick int32

func tickAt(t time.Time) tick    { return tick(t.Unix() / int64(observation.Interval/time.Second)) }
func ticks(d time.Duration) tick { return tick(d / observation.Interval) }
func (t tick) time() time.Time {
	return time.Unix(0, 0).Add(time.Duration(t) * observation.Interval).UTC()
}

// name is what the pods of one program have in common. One that sends no spans has only an Address.
type name struct {
	Namespace, Kind, Workload, Service, Address string `json:",omitempty"`
}

func nameOf(p observation.Party) name {
	n := name{Namespace: p.Namespace, Kind: p.Kind, Workload: p.Workload, Service: p.Service}
	if n.Workload == "" {
		n.Service = cmp.Or(p.Service, p.Pod, p.IP)
	}
	return n
}

// instance is one pod of a program.
type instance struct {
	of  name
	pod string
}

type span struct{ first, last tick }

// Table is the memory of one cluster's traffic. The zero value is empty.
type Table struct {
	// Requests counts those that were seen, and Dropped what there was no room for.
	Requests int
	Dropped  int64

	tracks              map[key]*track
	programs            map[name]*program
	pods                map[instance]span
	usage               map[observation.Ref][]Usage
	windows, operations int
	seen                span
	// heard is when anything last arrived, by the engine's clock.
	heard time.Time
}

// program is one that sends spans, or that is called.
type program struct {
	span
	// spoke is when it last sent spans or, if it sends none, was last called. newest is when its latest pod came.
	spoke, newest tick
	// latest is the party that spoke last, and object what it was found to be.
	latest  observation.Party
	object  observation.Ref
	located time.Time
	// answeredBy is, for an address, the program there that sends spans.
	answeredBy name
}

// Empty reports whether there is nothing to judge.
func (t *Table) Empty() bool { return len(t.tracks) == 0 }

// Full reports whether there is no room to follow another service or operation.
func (t *Table) Full() bool { return t.windows >= maxWindows || t.operations >= maxOperations }

// Covered returns the time that the spans cover.
func (t *Table) Covered() (from, to time.Time) { return t.seen.first.time(), (t.seen.last + 1).time() }

// Silent reports whether no spans come any more, or none of one object that used to send them.
func (t *Table) Silent(now time.Time, of observation.Ref) bool {
	if t.Empty() || t.Requests == 0 || now.Sub(t.heard) > lately {
		return !t.Empty()
	}
	var spoke tick
	for _, p := range t.programs {
		if p.object == of && of.Name != "" {
			spoke = max(spoke, p.spoke)
		}
	}
	return spoke > 0 && t.seen.last-spoke > ticks(lately)
}

// Observe takes in one pod's interval, which was sent at a time.
func (t *Table) Observe(now time.Time, in *observation.Traffic) {
	at := tickAt(in.Start)
	if !now.IsZero() {
		// The time is clamped: a clock that is ahead would make all other traffic look old, and one that is behind
		// would make its own look old.
		at = max(min(at, tickAt(now)), tickAt(now)-ticks(time.Minute))
	}
	if t.seen == (span{}) {
		t.seen.first = at
	}
	t.seen.last = max(t.seen.last, at)
	if now.After(t.heard) {
		t.heard = now
	}
	self, warm := t.meet(in.Party, at)
	t.program(self.of, at).spoke = at
	for i := range in.Requests {
		r := &in.Requests[i]
		whole := sample{
			operation: r.Operation, times: r.Total, count: r.Total.Count(), failed: r.Errors, spoilt: r.Errors,
		}
		own := whole
		own.times, own.failed, own.Examples = r.Own, r.OwnErrors, r.Examples
		t.Requests += r.Total.Count()
		if warm {
			t.count(key{Part: ownTime, From: self.of}, at, own, self)
			t.count(key{Part: wholeRequest, From: self.of}, at, whole)
		}
	}
	for i := range in.Calls {
		t.observeCalls(self, warm, at, &in.Calls[i])
	}
}

func (t *Table) observeCalls(caller instance, warm bool, at tick, c *observation.Calls) {
	// Callees that were merged into one are no single program, so a fault among them shows only in their caller.
	isMerged := c.Operation == observation.Folded && (c.Address == "" || c.Address == c.Operation)
	if c.Callee == (observation.Party{}) && isMerged {
		return
	}
	whole := sample{
		operation: c.Operation, times: c.Total, count: c.Total.Count(),
		failed: c.Errors, timeouts: c.Timeouts, spoilt: c.Errors, Examples: c.Examples,
	}
	// With no span at the other end, nothing tells the callee from the way to it.
	callee := instance{of: name{Namespace: caller.of.Namespace, Address: cmp.Or(c.Address, c.Operation)}}
	outside := whole
	called := callee.of
	if c.Callee == (observation.Party{}) {
		p := t.program(callee.of, at)
		p.spoke = at
		if t.tracks[key{wholeCall, caller.of, p.answeredBy}] != nil {
			called, whole.operation, whole.unpaired = p.answeredBy, anyOperation, whole.count
		}
	} else {
		var calleeWarm bool
		callee, calleeWarm = t.meet(c.Callee, at)
		called, warm = callee.of, warm && calleeWarm
		outside.times, outside.failed, outside.timeouts = c.Way, 0, 0
	}
	if warm {
		t.count(key{wholeCall, caller.of, called}, at, whole)
		t.count(key{way, caller.of, callee.of}, at, outside, caller, callee)
	}
}

// meet notes a pod, and says whether it has had time to warm up. Those that were there from the start have.
func (t *Table) meet(party observation.Party, at tick) (_ instance, warm bool) {
	self := instance{nameOf(party), cmp.Or(party.Pod, party.IP)}
	p := t.program(self.of, at)
	p.latest = party
	life, known := t.pods[self]
	if !known && len(t.pods) >= maxPods {
		t.Dropped++
		return instance{of: self.of}, true
	}
	if !known {
		life.first = at
		if at-p.first >= ticks(Learning) {
			p.newest = at
		}
	}
	life.last = max(life.last, at)
	put(&t.pods, self, life)
	return self, life.first-p.first < ticks(Learning) || at-life.first >= ticks(Learning)
}

func (t *Table) program(n name, at tick) *program {
	p := t.programs[n]
	if p == nil {
		p = &program{span: span{first: at}}
		if len(t.programs) < maxWindows {
			put(&t.programs, n, p)
		}
	}
	p.last = max(p.last, at)
	return p
}

func put[K comparable, V any](m *map[K]V, k K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[k] = v
}

// Expire drops what has been idle, and everything once no spans come at all.
func (t *Table) Expire(now time.Time) {
	if t.heard.IsZero() {
		t.heard = now
	}
	oldest := t.seen.last - ticks(forgetAfter)
	if now.Sub(t.heard) > forgetAfter {
		oldest = t.seen.last + 1
	}
	maps.DeleteFunc(t.programs, func(_ name, p *program) bool { return p.last < oldest })
	maps.DeleteFunc(t.pods, func(_ instance, life span) bool { return life.last < oldest })
	maps.DeleteFunc(t.usage, func(_ observation.Ref, all []Usage) bool { return now.Sub(all[0].At) > usageLasts })
	maps.DeleteFunc(t.tracks, func(_ key, tr *track) bool { return tr.last < oldest || tr.isNewNormal() })
	t.windows, t.operations = 0, 0
	for _, tr := range t.tracks {
		maps.DeleteFunc(tr.pods, func(_ instance, w *window) bool { return w.last() < t.seen.last-ticks(windowLength) })
		maps.DeleteFunc(tr.Operations, func(_ string, o *operation) bool { return o.Last < oldest })
		t.windows += 1 + len(tr.pods)
		t.operations += len(tr.Operations)
		for _, o := range tr.Operations {
			if o.window != nil {
				t.windows++
			}
		}
	}
}
