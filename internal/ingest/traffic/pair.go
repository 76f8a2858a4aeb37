package traffic

import (
	"cmp"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// wait is a time in which a request waited for a call.
type wait struct {
	request *node
	// clock is 0 for the request's own, and otherwise the party whose clock gave the times.
	clock      uint64
	start, end int64
}

// call is one that is ready to be summed up.
type call struct {
	from    *party
	span    *node
	callee  *node
	address string
	outcome outcome
	// way is the time outside the callee's span. It is negative where it is unknown.
	way time.Duration
}

// sum adds a trace to the sums. A request that is longer than seenFor may have lost calls.
func (t *tree) sum(tr *trace, seenFor time.Duration) {
	t.link(tr)
	t.arrange()
	t.counts.Invalid += int64(len(t.nodes) - len(t.order))
	t.recall(tr)

	t.waits = t.waits[:0]
	var longestUnanswered time.Duration
	for _, n := range t.order {
		t.calls(tr, n)
		if n.outerCall == n && n.callee == nil {
			longestUnanswered = max(longestUnanswered, n.duration())
		}
	}
	t.addUpWaits()
	t.findOrphans(longestUnanswered)
	for _, n := range t.order {
		if n.request == n && !n.counted {
			own := max(n.duration()-n.waited, 0)
			if n.lostCall || n.duration() > seenFor || t.mayHideCall(n, own) {
				own = -1
			}
			t.sums.request(tr.id, n, own)
		}
	}
}

// recall joins a trace with what is known of its earlier parts, and notes what later ones need.
func (t *tree) recall(tr *trace) {
	for _, n := range t.order {
		if n.counted = t.past.has(tr, n.id, pastSpan+mark(n.kind)); n.counted {
			t.counts.Duplicate++
		} else {
			t.counts.Paired++
		}
		if n.request != nil && n.outerCall == nil && t.past.has(tr, n.id, pastMissing) {
			n.request.lostCall = true
		}
	}
	for _, n := range t.order {
		t.past.add(tr, n.id, pastSpan+mark(n.kind))
		if n.kind == ptrace.SpanKindClient && n.firstChild == nil {
			t.past.add(tr, n.id, pastParent)
		}
		if n.isOrphan() && n.kind != ptrace.SpanKindConsumer {
			t.past.add(tr, n.parent, pastMissing)
		}
	}
}

// calls sums up the calls that a span stands for, and notes for how long they kept a request waiting.
func (t *tree) calls(tr *trace, n *node) {
	add := func(c call, request *node) {
		if request != nil && c.outcome >= cancelled {
			request.callFailed = true
		}
		if !c.span.counted {
			t.sums.call(tr.id, c)
		}
	}
	if n.request == n && n.isAwaited() && n.up.outerCall == nil {
		// The caller has no span of the call, so the callee's stands for it.
		add(call{from: n.up.party, span: n, callee: n, outcome: n.outcome, way: -1}, n.up.request)
		t.waitFor(n.up.request, n)
	}
	switch {
	case n.outerCall == n:
		t.waitFor(n.request, n)
		if n.allCallees <= 1 || n.callees > 0 {
			add(pair(n, n.allCallees), n.request)
		}
	case n.innerCall == n && n.outerCall.allCallees > 1 && n.callees > 0:
		add(pair(n, n.callees), n.request) // one of several attempts, or of several calls under one span
	case n.kind == ptrace.SpanKindProducer && n.outerCall == nil && (n.address != "" || n.outcome.isError()):
		add(pair(n, 0), n.request) // to the broker, and not to whoever reads the message later
	}
}

// pair compares a call's span with its callee's. Only their lengths are compared, as their clocks may differ.
func pair(n *node, callees int) call {
	c := call{from: n.party, span: n, callee: n.callee, outcome: n.outcome, way: -1}
	if n.callee == nil {
		c.address = cmp.Or(n.address, n.innerAddress)
		return c
	}
	// A server often ends its span a little after its answer has arrived.
	outlasted := n.callee.duration() > n.duration()+n.duration()/5+10*time.Millisecond
	switch {
	case outlasted && n.outcome >= cancelled:
		c.outcome = timedOut
	case !outlasted && callees == 1 && n.outcome == succeeded && n.callee.outcome.isError():
		c.outcome = failed
	}
	if !outlasted && callees == 1 && c.outcome != timedOut && c.outcome != cancelled {
		c.way = max(n.duration()-n.callee.duration(), 0)
	}
	return c
}

func (t *tree) waitFor(request, n *node) {
	switch {
	case request == nil:
	case request.party.sharesClock(n.party):
		t.waits = append(t.waits, wait{request, 0, max(n.start, request.start), min(n.end, request.end)})
	default:
		t.waits = append(t.waits, wait{request, n.party.id, n.start, n.end})
	}
}

// addUpWaits gives each request the union of its waits. Those on different clocks are taken not to overlap.
func (t *tree) addUpWaits() {
	slices.SortFunc(t.waits, func(a, b wait) int {
		if a.request != b.request {
			return cmp.Or(compareIDs(a.request.id, b.request.id), cmp.Compare(a.request.kind, b.request.kind))
		}
		return cmp.Or(cmp.Compare(a.clock, b.clock), cmp.Compare(a.start, b.start))
	})
	var last wait
	for _, w := range t.waits {
		if w.request == last.request && w.clock == last.clock {
			w.start = max(w.start, last.end)
		}
		if w.end > w.start {
			w.request.waited += min(time.Duration(w.end-w.start), w.request.duration()-w.request.waited)
			last = w
		}
	}
}

// findOrphans lists the spans that may lie under a call of which nothing else is left.
// A request that fits into an unanswered call may simply have come through a proxy that sends no spans.
func (t *tree) findOrphans(longestUnanswered time.Duration) {
	t.orphans = t.orphans[:0]
	for _, n := range t.order {
		if n.isOrphan() && n.kind != ptrace.SpanKindConsumer && (n.request != n || n.duration() > longestUnanswered) {
			t.orphans = append(t.orphans, n)
		}
	}
}

// mayHideCall reports whether an orphan may be a part of what looks like a request's own time.
func (t *tree) mayHideCall(request *node, own time.Duration) bool {
	return slices.ContainsFunc(t.orphans, func(orphan *node) bool {
		switch {
		case orphan.parent == request.top.parent:
			return false // the request lies under the orphan, or beside it
		case orphan.request == orphan:
			return orphan.duration() <= own
		}
		return orphan.party.id == request.party.id && orphan.start < request.end && orphan.end > request.start
	})
}
