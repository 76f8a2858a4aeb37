package traffic

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// row sums up the requests of one operation, or the calls to one.
type row struct {
	callee             *party
	address, operation string
	// part is the own time of requests, and the way of calls.
	total, part observation.Latency
	// marked counts the own errors of requests, and the timeouts of calls.
	errors, marked int
	slowest        examples
	failures       *failures
}

type failures struct {
	examples
	// text is that of the first example.
	text string
}

// examples are the traces with the highest scores, whichever order they came in.
type examples [observation.MaxExamples]example

type example struct {
	id    pcommon.TraceID
	score time.Duration
}

func (e example) beats(other example) bool {
	return other.id.IsEmpty() || e.score > other.score ||
		e.score == other.score && bytes.Compare(e.id[:], other.id[:]) < 0
}

// offer adds a trace if its score is high enough, and reports whether it is now the first example.
func (e *examples) offer(id pcommon.TraceID, score time.Duration) bool {
	next := example{id, score}
	for i := range e {
		if next.beats(e[i]) {
			e[i], next = next, e[i]
		}
		if next.id == id && e[i].id == id || next.id.IsEmpty() {
			break // a trace is listed once
		}
	}
	return e[0] == example{id, score}
}

func (e *examples) ids() (ids []string) {
	for _, example := range e {
		if !example.id.IsEmpty() {
			ids = append(ids, example.id.String())
		}
	}
	return ids
}

// fail offers a failed trace as an example. Those that say most about the error are preferred.
func (r *row) fail(id pcommon.TraceID, text string) {
	if r.failures == nil {
		r.failures = &failures{}
	}
	if r.failures.offer(id, time.Duration(min(len(text), 1))) {
		r.failures.text = text
	}
}

func (r *row) examples(redactor *redact.Redactor) observation.Examples {
	e := observation.Examples{Slowest: r.slowest.ids()}
	if r.failures != nil {
		e.Failed, e.Error = r.failures.ids(), shown(redactor.Text(r.failures.text), maxErrorText)
	}
	return e
}

func (p *pod) traffic(start time.Time, redactor *redact.Redactor) *observation.Traffic {
	byName := func(a, b *row) int {
		return cmp.Or(compareParties(a.callee, b.callee),
			cmp.Compare(a.address, b.address), cmp.Compare(a.operation, b.operation))
	}
	slices.SortFunc(p.requests, byName)
	slices.SortFunc(p.calls, byName)

	t := &observation.Traffic{Start: start, Party: p.party.Party}
	t.Requests, t.Calls = slices.Grow(t.Requests, len(p.requests)), slices.Grow(t.Calls, len(p.calls))
	for _, r := range p.requests {
		t.Requests = append(t.Requests, observation.Requests{
			Operation: r.operation, Total: r.total, Own: r.part,
			Errors: r.errors, OwnErrors: r.marked, Examples: r.examples(redactor),
		})
	}
	for _, r := range p.calls {
		calls := observation.Calls{
			Address: r.address, Operation: r.operation, Total: r.total, Way: r.part,
			Errors: r.errors, Timeouts: r.marked, Examples: r.examples(redactor),
		}
		if r.callee != nil {
			calls.Callee = r.callee.Party
		}
		t.Calls = append(t.Calls, calls)
	}
	return t
}
