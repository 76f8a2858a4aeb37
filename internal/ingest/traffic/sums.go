package traffic

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

const (
	// intervalWait is how long an interval's sums stay open after its first trace was paired.
	intervalWait = observation.Interval + batchDelay + time.Second

	// In one interval, a pod has maxOperations and maxCallees. Further callees are summed up by
	// their service, and past twice as many, all together.
	maxOperations = 48
	maxCallees    = 96
)

// sums holds the intervals that are still open.
type sums struct {
	redactor  *redact.Redactor
	intervals map[int64]*interval
	// rows counts the pods, operations and callees of all open intervals.
	rows, maxRows int
	now           int64
	counts        *Counts
}

type interval struct {
	start, opened int64
	pods          map[uint64]*pod
	rows          map[rowKey]*row
}

type pod struct {
	party           *party
	requests, calls []*row
}

type rowKey struct {
	pod, callee        uint64
	address, operation string
	isCall             bool
}

func intervalOf(at int64) int64 { return at - at%int64(observation.Interval) }

func (s *sums) podAt(at int64, p *party) (*interval, *pod) {
	start := intervalOf(at)
	in := s.intervals[start]
	if in == nil {
		in = &interval{start: start, opened: s.now, pods: map[uint64]*pod{}, rows: map[rowKey]*row{}}
		s.intervals[start] = in
	}
	found := in.pods[p.id]
	if found == nil {
		found = &pod{party: p}
		in.pods[p.id] = found
		s.rows++
	}
	return in, found
}

// row finds a row, or adds it to a list that is shorter than limit.
func (s *sums) row(in *interval, key rowKey, callee *party, list *[]*row, limit int) *row {
	r := in.rows[key]
	if r == nil && len(*list) < limit {
		r = &row{callee: callee, address: key.address, operation: key.operation}
		in.rows[key], *list = r, append(*list, r)
		s.rows++
	}
	return r
}

// request adds a request to the sums. Its own time is negative where it is unknown.
func (s *sums) request(id pcommon.TraceID, n *node, own time.Duration) {
	in, pod := s.podAt(n.end, n.party)
	r := s.row(in, rowKey{pod: n.party.id, operation: n.operation}, nil, &pod.requests, maxOperations)
	if r == nil {
		s.counts.Folded++
		r = s.row(in, rowKey{pod: n.party.id, operation: observation.Folded}, nil, &pod.requests, maxOperations+1)
	}
	r.total.Add(n.duration())
	if n.outcome.isError() {
		r.errors++
	}
	if own < 0 {
		s.counts.NoOwnTime++
		return
	}
	r.part.Add(own)
	r.slowest.offer(id, own)
	if n.outcome.isError() && !n.callFailed {
		r.marked++
		r.fail(id, n.errorText)
	}
}

func (s *sums) call(id pcommon.TraceID, c call) {
	r := s.callRow(c)
	r.total.Add(c.span.duration())
	switch {
	case c.way >= 0:
		r.part.Add(c.way)
		r.slowest.offer(id, c.way)
	case c.callee == nil:
		r.slowest.offer(id, c.span.duration())
	}
	if !c.outcome.isError() {
		return
	}
	r.errors++
	if c.outcome == timedOut {
		r.marked++
	}
	text := c.span.errorText
	if text == "" && c.callee != nil {
		text = c.callee.errorText
	}
	r.fail(id, text)
}

func (s *sums) callRow(c call) *row {
	in, pod := s.podAt(c.span.end, c.from)
	key := rowKey{pod: c.from.id, address: c.address, operation: c.span.operation, isCall: true}
	var callee *party
	if c.callee != nil {
		callee = c.callee.party
		key.callee, key.operation = callee.id, c.callee.operation
	}
	if r := s.row(in, key, callee, &pod.calls, maxCallees); r != nil {
		return r
	}
	s.counts.Folded++
	if key.operation = observation.Folded; callee != nil {
		service := callee.Party
		service.Pod, service.IP, service.Node = "", "", ""
		callee = newParty(service)
		key.callee = callee.id
	}
	if r := s.row(in, key, callee, &pod.calls, 2*maxCallees); r != nil {
		return r
	}
	key.callee, key.address = 0, observation.Folded
	return s.row(in, key, nil, &pod.calls, 2*maxCallees+1)
}

// makeRoom emits the oldest intervals early. That loses nothing, as several sums of one interval add up.
func (s *sums) makeRoom(send func(*observation.Traffic)) {
	if s.rows > s.maxRows {
		s.emit(func(*interval) bool { return s.rows > s.maxRows*3/4 }, send)
	}
}

// emit sends the intervals that are over, oldest first.
func (s *sums) emit(over func(*interval) bool, send func(*observation.Traffic)) {
	for _, start := range slices.Sorted(maps.Keys(s.intervals)) {
		in := s.intervals[start]
		if !over(in) {
			continue
		}
		delete(s.intervals, start)
		s.rows -= len(in.pods) + len(in.rows)
		pods := slices.SortedFunc(maps.Values(in.pods), func(a, b *pod) int { return compareParties(a.party, b.party) })
		in.pods, in.rows = nil, nil
		for i, pod := range pods {
			send(pod.traffic(time.Unix(0, start).UTC(), s.redactor))
			pods[i] = nil
		}
	}
}

// compareParties puts an absent party first.
func compareParties(a, b *party) int {
	var nobody party
	a, b = cmp.Or(a, &nobody), cmp.Or(b, &nobody)
	return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Pod, b.Pod), cmp.Compare(a.id, b.id))
}
