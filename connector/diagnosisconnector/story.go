package diagnosisconnector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/render"
	"github.com/rootspan/rootspan/internal/wire"
)

// story tells one revision of a diagnosis in the trace of one day:
//
//	root             the object and how it fails
//	  verdict        the title, from the onset on; another when the cause sharpens
//	    trigger, moments, evidence
//	    symptom      each under what caused it
//	  still open     keeps it in a search of the last hour
//	  resolution
type story struct {
	d      *diagnosis.Diagnosis
	day    int
	trace  pcommon.TraceID
	memory *memory
	out    ptrace.SpanSlice
}

// dawn is when the day of this trace begins.
func (s *story) dawn() time.Time { return s.d.OpenedAt.Add(time.Duration(s.day) * traceLength) }

var classPhrases = map[diagnosis.Class]string{
	diagnosis.CrashLoop:     "crash-loops",
	diagnosis.ReconcileLoop: "never converges",
	diagnosis.Timeout:       "times out",
	diagnosis.Stuck:         "is stuck",
}

// root leaves out the title and cause: a span cannot be changed, and those can.
func (s *story) root() pcommon.SpanID {
	name := render.Object(s.d.Root) + " " + cmp.Or(classPhrases[s.d.FirstClass()], string(s.d.FirstClass()))
	if s.day > 0 {
		name += fmt.Sprintf(" (day %d)", s.day+1)
	}
	return s.add(draft{spanKey: spanKey{part: partRoot}, name: name, start: s.dawn(), fill: func(span ptrace.Span) {
		wire.PutIdentity(span.Attributes(), s.d)
		if s.day > 0 {
			link(span, traceOf(s.d, 0), "continues")
		}
	}})
}

func (s *story) tell() {
	verdict := s.verdict()
	if trigger := s.d.Trigger; trigger != nil {
		s.evidence(verdict, partTrigger, *trigger)
	}
	s.moments(verdict)
	for _, e := range s.d.Evidence {
		s.evidence(verdict, partEvidence, e)
	}
	s.symptoms(verdict)
	if s.d.State == diagnosis.Resolved {
		s.resolution()
	}
}

// finding changes when the verdict does. Titles also change with mere counts.
func (s *story) finding() string {
	return fmt.Sprint(s.d.Cause, " ", s.d.Severity, " ", s.d.Confidence, " ", s.d.Absorbed)
}

func (s *story) verdict() pcommon.SpanID {
	return s.add(draft{
		spanKey: spanKey{partVerdict, s.finding()}, parent: s.root(), name: s.d.Title,
		start: s.d.Since, end: s.d.UpdatedAt, failed: s.d.Severity != diagnosis.Info,
		fill: func(span ptrace.Span) {
			s.describe(span.Attributes())
			for _, name := range slices.Sorted(maps.Keys(s.d.Facts)) {
				putFact(span.Attributes(), attrFactPrefix+name, s.d.Facts[name])
			}
			for _, id := range s.d.Absorbed {
				if trace, ok := wire.TraceID(id); ok {
					link(span, trace, "absorbed")
				}
			}
		},
	})
}

// describe puts every tag on one span, since a search needs one span to hold them all.
func (s *story) describe(attrs pcommon.Map) {
	wire.PutDiagnosis(attrs, s.d)
	wire.PutText(attrs, attrExplanation, s.d.Explanation)
	wire.PutText(attrs, attrNextSteps, strings.Join(s.d.NextSteps, "\n"))
	if !s.d.Since.IsZero() {
		attrs.PutStr(attrSince, s.d.Since.UTC().Format(time.RFC3339))
	}
}

func putFact(attrs pcommon.Map, key string, value any) {
	switch value := value.(type) {
	case int64:
		attrs.PutInt(key, value)
	case float64:
		attrs.PutDouble(key, value)
	case bool:
		attrs.PutBool(key, value)
	default:
		wire.PutText(attrs, key, fmt.Sprint(value))
	}
}

func (s *story) moments(parent pcommon.SpanID) {
	latest := s.d.Timeline[max(0, len(s.d.Timeline)-partLimits[partMoment]):]
	for _, m := range latest {
		if s.day > 0 && m.Time.Before(s.dawn()) {
			continue
		}
		name := "run: " + m.Text
		if m.End.IsZero() {
			name = cmp.Or(m.Actor, "write") + ": " + m.Text
		}
		s.add(draft{
			spanKey: spanKey{partMoment, fmt.Sprint(m.Time.UnixNano(), m.Actor)}, parent: parent,
			name: name, start: m.Time, end: m.End, fill: func(ptrace.Span) {},
		})
	}
}

func (s *story) evidence(parent pcommon.SpanID, kind part, e diagnosis.Evidence) {
	label := string(e.Source)
	if kind == partTrigger {
		label = "changed just before"
	}
	s.add(draft{
		spanKey: spanKey{kind, withoutDigits(e.Text)}, parent: parent, name: label + ": " + e.Text, start: e.Time,
		fill: func(span ptrace.Span) {
			wire.PutObject(span.Attributes(), e.Object)
			wire.PutText(span.Attributes(), attrSource, string(e.Source))
			wire.PutText(span.Attributes(), attrText, e.Text)
			if e.Count > 1 {
				span.Attributes().PutInt(attrCount, int64(e.Count))
			}
		},
	})
}

// withoutDigits makes one subject of a line that returns with another time or count.
func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, text)
}

func (s *story) symptoms(verdict pcommon.SpanID) {
	spans := map[string]pcommon.SpanID{s.d.Root.String(): verdict}
	for _, symptom := range s.d.Symptoms {
		spans[symptom.Object.String()] = s.add(draft{
			spanKey: spanKey{partSymptom, symptom.Object.String()},
			parent:  cmp.Or(spans[symptom.CausedBy.String()], verdict),
			name:    render.Object(symptom.Object) + ": " + symptom.Summary,
			start:   cmp.Or(symptom.Since, s.d.Since), end: s.d.UpdatedAt,
			fill: func(span ptrace.Span) {
				wire.PutObject(span.Attributes(), symptom.Object)
				wire.PutText(span.Attributes(), attrThrough, symptom.Through)
			},
		})
	}
}

func (s *story) resolution() {
	at := cmp.Or(s.d.ResolvedAt, s.d.UpdatedAt)
	s.add(draft{
		spanKey: spanKey{partResolution, fmt.Sprint(s.d.Revision)}, parent: s.root(),
		name: "resolved: " + cmp.Or(s.d.Resolution, s.d.Title), start: at, end: s.d.UpdatedAt,
		fill: func(span ptrace.Span) {
			s.describe(span.Attributes())
			wire.PutText(span.Attributes(), attrResolution, s.d.Resolution)
			if trace, ok := wire.TraceID(s.d.FoldedInto); ok {
				link(span, trace, "folded_into")
			}
		},
	})
}

// markOpen adds a span that starts now, since backends search by a span's start.
func (s *story) markOpen(now time.Time, interval time.Duration) {
	if s.memory.markedAs == s.finding() && now.Sub(s.memory.marked) < interval {
		return
	}
	s.memory.marked, s.memory.markedAs = now, s.finding()
	key := spanKey{part: partStillOpen}
	delete(s.memory.spans, key)
	s.add(draft{
		spanKey: key, parent: s.root(), name: "still open", start: now,
		fill: func(span ptrace.Span) { s.describe(span.Attributes()) },
	})
}
