package diagnosisconnector

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

// maxPointers bounds the rows of one trace that lead to newer ones.
const maxPointers = 3

// telling works out which spans one record of a diagnosis calls for.
type telling struct {
	ledger.Arrival
	config *Config
	now    time.Time
	memory *memory

	// out is the spans to send, as OTLP bytes.
	out     []byte
	failure error
}

func (t *telling) tell() {
	d, m := t.Diagnosis, t.memory
	m.dropOld(t.Record)
	goesOn := d.State == diagnosis.Open && !t.Recorded && t.Outcome != ledger.Stale
	if m.refused || t.repeatDue(goesOn) {
		m.repeated, m.refused = t.now, false
		for _, sent := range m.traces {
			t.out = slices.Concat(t.out, sent.spans, sent.lastMark)
		}
	}
	days := wire.DaysOpen(t.Record)
	if id := wire.RevisionTrace(t.Record); days == 0 && m.find(id) == nil {
		t.begin(id, storyOf(t.Record).revision())
		m.grown = t.now
	}
	if days > 0 || goesOn && t.Sent.Sub(d.UpdatedAt) >= t.config.StillOpenInterval {
		t.tellDay(d.UpdatedAt.Add(time.Duration(days)*wire.TraceDay), goesOn)
	}
	if t.Outcome != ledger.Stale {
		t.pointHere()
	}
}

// tellDay keeps an open diagnosis in a search of the last hour. Its marks are at fixed times, so that every
// collector makes the same.
func (t *telling) tellDay(dawn time.Time, goesOn bool) {
	s, id := storyOf(t.Record), wire.DayTrace(t.Record)
	day := t.memory.find(id)
	if day == nil {
		day = t.begin(id, s.day(dawn))
	}
	mark := dawn.Add(max(instant, t.Sent.Sub(dawn).Truncate(t.config.StillOpenInterval)))
	if goesOn && mark.After(day.marked) {
		day.marked, day.lastMark = mark, t.send(id, day.root, s.stillOpen(mark))
	}
}

// repeatDue reports whether to send a trace again, since an exporter's queue may drop spans without saying so.
// A backend merges the spans that it has already.
func (t *telling) repeatDue(goesOn bool) bool {
	longest := rememberFor
	if goesOn {
		longest = t.config.StillOpenInterval
	}
	// A record that comes much sooner than the next resend is a retry.
	return t.config.RepeatSpans && t.Outcome != ledger.New && t.memory.repeatDue(t.now, t.ValidFor/6, longest)
}

func (t *telling) begin(id pcommon.TraceID, root row) *sentTrace {
	sent := &sentTrace{id: id, start: root.start, made: t.Diagnosis.UpdatedAt, revision: t.Diagnosis.Revision}
	w := newSpanWriter(t.Record, id)
	sent.root = w.write(root, pcommon.SpanID{})
	sent.spans = t.encode(w.traces)
	t.memory.add(sent)
	return sent
}

// pointHere puts a row on top of the traces of older revisions, for whoever follows an old link.
// A trace that has one gets another only for a new cause, or for the end.
func (t *telling) pointHere() {
	d := t.Diagnosis
	news, name := fmt.Sprint(d.State, d.Cause), fmt.Sprintf("revision %d: %s", d.Revision, causeWords(d))
	room := maxPointers - 1
	if d.State == diagnosis.Resolved {
		name, room = "resolved: "+endingWords(d.Resolution), maxPointers
	}
	for _, old := range t.memory.traces {
		isOlder := cmp.Or(old.made.Compare(d.UpdatedAt), old.revision-d.Revision) < 0
		if !isOlder || old.pointsTo == news || old.pointers >= room {
			continue
		}
		if t.config.RepeatSpans {
			t.out = append(t.out, old.spans...) // Had its root been lost, the row would be an orphan.
		}
		start := old.start.Add(margin - time.Duration(old.pointers+1)*step)
		old.pointers, old.pointsTo = old.pointers+1, news
		old.spans = slices.Concat(old.spans, t.send(old.id, old.root, row{
			part: partNewer, service: serviceNewer, name: name, start: start, end: start.Add(instant),
			happened: d.UpdatedAt,
			fill:     func(span ptrace.Span) { link(span, wire.PresentTrace(t.Record), "newer") },
		}))
	}
}

func (t *telling) send(trace pcommon.TraceID, parent pcommon.SpanID, r row) []byte {
	w := newSpanWriter(t.Record, trace)
	w.write(r, parent)
	return t.encode(w.traces)
}

func (t *telling) encode(traces ptrace.Traces) []byte {
	data, err := new(ptrace.ProtoMarshaler).MarshalTraces(traces)
	t.out, t.failure = append(t.out, data...), errors.Join(t.failure, err)
	return data
}

func (t *telling) moveTo(out ptrace.Traces) error {
	traces, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces(t.out)
	if err == nil {
		traces.ResourceSpans().MoveAndAppendTo(out.ResourceSpans())
	}
	return errors.Join(t.failure, err)
}
