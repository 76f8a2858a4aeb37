package diagnosisconnector

import (
	"crypto/sha256"
	"fmt"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/render"
	"github.com/rootspan/rootspan/internal/wire"
)

// Attributes that only spans have.
const (
	attrHost        = "host.name"
	attrJaegerHost  = "ip"
	attrPart        = "rootspan.span.part"
	attrSince       = "rootspan.diagnosis.since"
	attrExplanation = "rootspan.diagnosis.explanation"
	attrNextSteps   = "rootspan.diagnosis.next_steps"
	attrResolution  = "rootspan.diagnosis.resolution"
	attrFactPrefix  = "rootspan.fact."
	attrText        = "rootspan.evidence.text"
	attrSource      = "rootspan.evidence.source"
	attrCount       = "rootspan.evidence.count"
	attrThrough     = "rootspan.symptom.through"
	attrRelation    = "rootspan.link.relation"
)

// part says what a span is in the story.
type part string

const (
	partRoot       part = "root"
	partVerdict    part = "verdict"
	partTrigger    part = "trigger"
	partMoment     part = "moment"
	partEvidence   part = "evidence"
	partSymptom    part = "symptom"
	partStillOpen  part = "still_open"
	partResolution part = "resolution"
)

// partLimits folds repeats: 718 restarts are not 718 spans in one trace.
var partLimits = map[part]int{partVerdict: 20, partTrigger: 5, partMoment: 12, partEvidence: 20, partSymptom: 100}

const (
	maxNameLength = 200
	// instant is the length of a span that has none, since some viewers hide those.
	instant = time.Millisecond
)

// spanKey names a subject that needs only one span, however often revisions repeat it.
type spanKey struct {
	part    part
	subject string
}

// draft is a span before it has an id.
type draft struct {
	spanKey
	parent     pcommon.SpanID
	name       string
	start, end time.Time
	failed     bool
	fill       func(span ptrace.Span)
}

// add sends a span unless its subject has one, and returns the id for its
// children to hang from: the parent's, if the trace has no room for it.
func (s *story) add(d draft) pcommon.SpanID {
	if id, sent := s.memory.spans[d.spanKey]; sent {
		return id
	}
	if limit, limited := partLimits[d.part]; limited && s.memory.counts[d.part] >= limit {
		return d.parent
	}
	span := s.out.AppendEmpty()
	span.SetTraceID(s.trace)
	span.SetParentSpanID(d.parent)
	span.SetName(spanName(d.name))
	// Only server, client and messaging spans count as requests.
	span.SetKind(ptrace.SpanKindInternal)
	start := s.place(d.start)
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(start))
	span.SetEndTimestamp(pcommon.NewTimestampFromTime(later(d.end, start.Add(instant))))
	if d.failed {
		span.Status().SetCode(ptrace.StatusCodeError)
	}
	span.Attributes().PutStr(attrPart, string(d.part))
	d.fill(span)
	span.SetSpanID(hashSpan(span))
	s.memory.spans[d.spanKey] = span.SpanID()
	s.memory.counts[d.part]++
	return span.SpanID()
}

// place gives an unknown time that of the revision, and keeps a later day's trace within its day.
func (s *story) place(t time.Time) time.Time {
	if t.Unix() <= 0 {
		t = s.d.UpdatedAt
	}
	if s.day > 0 {
		return later(t, s.dawn())
	}
	return t
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func spanName(text string) string {
	name := []rune(render.Plain(text))
	if len(name) > maxNameLength {
		return string(name[:maxNameLength-1]) + "…"
	}
	return string(name)
}

// hashSpan derives a span's id from all that it says. Two spans with one id are
// then identical, which backends merge, whoever sent them and however often.
func hashSpan(span ptrace.Span) pcommon.SpanID {
	hash := sha256.New()
	// fmt prints a map in the order of its keys.
	fmt.Fprintf(hash, "%s %s %q %d %d %d %#v", span.TraceID(), span.ParentSpanID(), span.Name(),
		span.StartTimestamp(), span.EndTimestamp(), span.Status().Code(), span.Attributes().AsRaw())
	for _, link := range span.Links().All() {
		fmt.Fprintf(hash, " %s %s", link.TraceID(), link.SpanID())
	}
	return pcommon.SpanID(hash.Sum(nil))
}

// traceOf is the diagnosis's id on its first day, and derived from that on later ones.
func traceOf(d *diagnosis.Diagnosis, day int) pcommon.TraceID {
	if day == 0 {
		id, _ := wire.TraceID(d.ID)
		return id
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s day %d", d.ID, day))
	return pcommon.TraceID(sum[:])
}

// link points to another trace as a whole. A link must name a span too, but the
// ids there cannot be known from here, so it names one made of the trace's id.
func link(span ptrace.Span, trace pcommon.TraceID, relation string) {
	l := span.Links().AppendEmpty()
	l.SetTraceID(trace)
	l.SetSpanID(pcommon.SpanID(trace[:]))
	l.Attributes().PutStr(attrRelation, relation)
}
