package diagnosisconnector

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/output/render"
	"github.com/rootspan/rootspan/internal/wire"
)

// part says what a span is in the story.
type part string

const (
	partRoot       part = "root"
	partVerdict    part = "verdict"
	partTrigger    part = "trigger"
	partChange     part = "change"
	partMoment     part = "moment"
	partEvidence   part = "evidence"
	partSymptom    part = "symptom"
	partExample    part = "example"
	partNextStep   part = "next_step"
	partEarlier    part = "earlier"
	partStillOpen  part = "still_open"
	partResolution part = "resolution"
	partNewer      part = "newer"
	// partDetail goes on with its parent's text, and partGroup only gathers its children.
	partDetail part = "detail"
	partGroup  part = "group"
)

// A viewer colours a row by its service, and prints that first. These names are short, since they take room from
// the text. No Kubernetes name has brackets, so none can be taken for an application.
const (
	serviceCause    = "[cause]"
	serviceChange   = "[change]"
	serviceEvidence = "[seen]"
	serviceSymptom  = "[hit]"
	serviceExample  = "[example]"
	serviceNextStep = "[do]"
	serviceEarlier  = "[earlier]"
	serviceNewer    = "[newer]"
)

var serviceWriters = []string{"[writer A]", "[writer B]", "[writer C]"}

const (
	maxNameLength  = 200
	maxTitleLength = 400
	// instant is the length of a span that has none, since some viewers hide those.
	instant = time.Millisecond
	// step keeps rows of one time in their order. Jaeger sorts by microseconds.
	step = time.Microsecond
)

// row is a span before it has its place and its id.
type row struct {
	part          part
	service, name string
	start, end    time.Time
	// happened is the true time, where start only gives the row its place.
	happened time.Time
	failed   bool
	fill     func(span ptrace.Span)
	children []row
}

// placed puts a row and its children on the axis, from a time on, so that each lies within its parent.
func (r row) placed(from, to time.Time) row {
	r.start = later(from, earlier(r.start, to))
	r.end = later(r.start.Add(instant), earlier(r.end, to))
	r.children = slices.Clone(r.children)
	slices.SortStableFunc(r.children, func(a, b row) int { return earlier(a.start, to).Compare(earlier(b.start, to)) })
	from = r.start
	for i, child := range r.children {
		r.children[i] = child.placed(from.Add(step), to)
		from, r.end = r.children[i].start, later(r.end, r.children[i].end)
	}
	return r
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// spanWriter turns rows into the spans of one trace.
type spanWriter struct {
	record   wire.Record
	trace    pcommon.TraceID
	traces   ptrace.Traces
	services map[string]ptrace.SpanSlice
}

func newSpanWriter(record wire.Record, trace pcommon.TraceID) *spanWriter {
	return &spanWriter{record: record, trace: trace, traces: ptrace.NewTraces(),
		services: map[string]ptrace.SpanSlice{}}
}

func (w *spanWriter) write(r row, parent pcommon.SpanID) pcommon.SpanID {
	span := w.spansOf(r.service).AppendEmpty()
	span.SetTraceID(w.trace)
	span.SetParentSpanID(parent)
	if r.part == partRoot {
		span.SetName(cut(render.Plain(r.name), maxTitleLength))
	} else {
		span.SetName(spanName(r.name))
	}
	// Only server, client and messaging spans count as requests.
	span.SetKind(ptrace.SpanKindInternal)
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(r.start))
	span.SetEndTimestamp(pcommon.NewTimestampFromTime(r.end))
	if r.failed {
		span.Status().SetCode(ptrace.StatusCodeError)
	}
	span.Attributes().PutStr(attrPart, string(r.part))
	putTime(span.Attributes(), attrTime, r.happened)
	if r.fill != nil {
		r.fill(span)
	}
	span.SetSpanID(hashSpan(r.service, span))
	for _, child := range r.children {
		w.write(child, span.SpanID())
	}
	return span.SpanID()
}

func (w *spanWriter) spansOf(service string) ptrace.SpanSlice {
	if spans, known := w.services[service]; known {
		return spans
	}
	resource := w.traces.ResourceSpans().AppendEmpty()
	attrs := resource.Resource().Attributes()
	wire.PutResource(attrs, w.record.Diagnosis.Cluster, w.record.ClusterUID)
	if service != wire.ServiceName {
		attrs.PutStr(wire.AttrService, service)
		attrs.PutStr(attrServiceGroup, wire.ServiceName)
	}
	// Jaeger moves a child that it suspects of clock skew, unless it names the same host as its parent.
	// Its v3 API reads the one attribute, and the API behind its UI the other.
	attrs.PutStr(attrHost, wire.ServiceName)
	attrs.PutStr(attrJaegerHost, "0.0.0.0")
	scope := resource.ScopeSpans().AppendEmpty()
	scope.Scope().SetName(wire.ScopeName)
	w.services[service] = scope.Spans()
	return scope.Spans()
}

func spanName(text string) string { return cut(render.Plain(text), maxNameLength) }

func putTime(attrs pcommon.Map, key string, t time.Time) {
	if t.Unix() > 0 {
		attrs.PutStr(key, t.UTC().Format(time.RFC3339))
	}
}

// hashSpan derives a span's id from all that it says. Two spans with one id are
// then identical, which backends merge, whoever sent them and however often.
func hashSpan(service string, span ptrace.Span) pcommon.SpanID {
	hash := sha256.New()
	// fmt prints a map in the order of its keys.
	fmt.Fprintf(hash, "%s %s %s %q %d %d %d %#v", span.TraceID(), span.ParentSpanID(), service, span.Name(),
		span.StartTimestamp(), span.EndTimestamp(), span.Status().Code(), span.Attributes().AsRaw())
	for _, link := range span.Links().All() {
		fmt.Fprintf(hash, " %s %s", link.TraceID(), link.SpanID())
	}
	for _, event := range span.Events().All() {
		fmt.Fprintf(hash, " %#v", event.Attributes().AsRaw())
	}
	return pcommon.SpanID(hash.Sum(nil))
}

// link points to another trace as a whole. A link must name a span too, but the
// ids there cannot be known from here, so it names one made of the trace's id.
func link(span ptrace.Span, trace pcommon.TraceID, relation string) {
	l := span.Links().AppendEmpty()
	l.SetTraceID(trace)
	l.SetSpanID(pcommon.SpanID(trace[:]))
	l.Attributes().PutStr(attrRelation, relation)
}

// linkDiagnosis points to the first trace of a diagnosis, if there is one by that id.
func linkDiagnosis(span ptrace.Span, id, relation string) {
	if trace, ok := wire.TraceID(id); ok && trace != span.TraceID() {
		link(span, trace, relation)
	}
}
