package traffic

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// node is a span in its place in the trace.
type node struct {
	span
	up, firstChild, nextSibling *node
	// top is its highest ancestor that arrived.
	top *node
	// request is the one that it is a part of, which may be itself.
	request *node
	// outerCall and innerCall are the outermost and the nearest call around it, within its request.
	outerCall, innerCall *node

	// On a call, callees counts the requests directly under it, and allCallees those under its nested calls too.
	// callee is the longest of them.
	callees, allCallees int
	callee              *node
	// innerAddress is that of a nested call.
	innerAddress string

	// On a request, waited is the time in its calls, and lostCall says that some of them were summed up without it.
	waited               time.Duration
	callFailed, lostCall bool
	// counted says that it was summed up before, with an earlier part of the trace.
	counted bool
}

func (n *node) isOrphan() bool { return n.up == nil && !n.parent.IsEmpty() }

// tree works out one trace at a time, and uses its memory again for the next.
type tree struct {
	nodes []node
	// order has parents before their children. Spans whose parents form a ring are not in it.
	order   []*node
	waits   []wait
	orphans []*node
	past    past
	sums    *sums
	counts  *Counts
}

// wait says how long to keep a trace after its last span came.
func (t *tree) wait(tr *trace) time.Duration {
	t.link(tr)
	wait := idleWait
	for i := range t.nodes {
		switch n := &t.nodes[i]; {
		case n.isOrphan() && n.kind != ptrace.SpanKindConsumer && !t.past.has(tr, n.parent, pastParent):
			return maxWait
		case n.kind == ptrace.SpanKindClient && n.outcome >= cancelled && n.firstChild == nil:
			wait = calleeWait
		}
	}
	return wait
}

// link drops a trace's duplicates, and ties each span to its parent.
func (t *tree) link(tr *trace) {
	slices.SortFunc(tr.spans, func(a, b span) int {
		if order := compareIDs(a.id, b.id); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(b.end, a.end), cmp.Compare(a.party.id, b.party.id))
	})
	before := len(tr.spans)
	tr.spans = slices.CompactFunc(tr.spans, func(a, b span) bool { return a.id == b.id && a.kind == b.kind })
	t.counts.Duplicate += int64(before - len(tr.spans))

	t.nodes = t.nodes[:0]
	for _, s := range tr.spans {
		t.nodes = append(t.nodes, node{span: s})
	}
	for i := range t.nodes {
		n := &t.nodes[i]
		if n.up = t.parentOf(i, tr.spans); n.up != nil {
			n.nextSibling, n.up.firstChild = n.up.firstChild, n
		}
	}
}

func compareIDs(a, b pcommon.SpanID) int { return bytes.Compare(a[:], b[:]) }

func (t *tree) parentOf(i int, spans []span) *node {
	// Zipkin gives both ends of a call one id. The server's end sorts first.
	isServerEnd := func(i int) bool {
		return i+1 < len(spans) && spans[i].id == spans[i+1].id && spans[i].kind == ptrace.SpanKindServer
	}
	if isServerEnd(i) {
		return &t.nodes[i+1]
	}
	at, found := slices.BinarySearchFunc(spans, spans[i].parent, func(s span, id pcommon.SpanID) int {
		return compareIDs(s.id, id)
	})
	if !found || at == i {
		return nil
	}
	return &t.nodes[at]
}

// arrange gives each span its request and its calls.
func (t *tree) arrange() {
	t.order = t.order[:0]
	for i := range t.nodes {
		if n := &t.nodes[i]; n.up == nil {
			t.order = append(t.order, n)
		}
	}
	for i := 0; i < len(t.order); i++ {
		n := t.order[i]
		n.place()
		for child := n.firstChild; child != nil; child = child.nextSibling {
			t.order = append(t.order, child)
		}
	}
}

func (n *node) place() {
	n.top = n
	if n.up != nil {
		n.top = n.up.top
	}
	switch {
	case n.startsRequest():
		n.request = n
		if n.isAwaited() && n.up.outerCall != nil {
			n.up.innerCall.callees++
			n.up.outerCall.allCallees++
			n.up.innerCall.answeredBy(n)
			n.up.outerCall.answeredBy(n)
		}
	case n.up != nil:
		n.request, n.outerCall, n.innerCall = n.up.request, n.up.outerCall, n.up.innerCall
	}
	if n.isCall() {
		n.outerCall, n.innerCall = cmp.Or(n.outerCall, n), n
		n.outerCall.innerAddress = cmp.Or(n.outerCall.innerAddress, n.address)
	}
}

func (n *node) answeredBy(callee *node) {
	if n.callee == nil || callee.duration() > n.callee.duration() {
		n.callee = callee
	}
}

func (n *node) startsRequest() bool {
	switch {
	case n.kind == ptrace.SpanKindConsumer:
		return true
	case n.up == nil:
		return n.parent.IsEmpty() || n.kind == ptrace.SpanKindServer || n.kind == ptrace.SpanKindUnspecified
	case n.kind == ptrace.SpanKindServer:
		// A framework and its HTTP server may each make a span of one request.
		return n.up.party.id != n.party.id || n.up.request == nil || n.up.outerCall != nil || !n.isAwaited()
	}
	return n.up.party.service != n.party.service
}

// isAwaited reports whether a request's caller is known, and waits for the answer.
func (n *node) isAwaited() bool {
	return n.up != nil && n.kind != ptrace.SpanKindConsumer && n.up.kind != ptrace.SpanKindProducer
}

func (n *node) isCall() bool {
	switch n.kind {
	case ptrace.SpanKindClient:
		// A span that is the only one of another service stands for that service's work.
		return n.request != n || n.up == nil || n.firstChild != nil
	case ptrace.SpanKindUnspecified, ptrace.SpanKindInternal:
		if n.request == n {
			return false
		}
		only := n.firstChild
		if only == nil || only.nextSibling != nil {
			return only == nil && n.address != ""
		}
		leaves := only.party.service != n.party.service && only.kind != ptrace.SpanKindConsumer
		return leaves && (n.address != "" || n.kind == ptrace.SpanKindUnspecified)
	}
	return false
}
