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
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/wire"
)

// margin is the room at the top of a trace for the rows that point to newer ones.
const margin = (maxPointers + 1) * step

// story lays out one revision of a diagnosis:
//
//	rootspan     the title
//	  [change]   who changed what before the onset
//	  [cause]    why it fails, from the onset on
//	    [seen], [writer A], [writer B], [do]
//	  [hit]      each symptom under what caused it
//	  [earlier]  when it happened before
//	  rootspan   how it stands
//
// A viewer orders rows by time, so what has no time, or matters less, is put at the time of the revision.
type story struct {
	d        *diagnosis.Diagnosis
	recorded bool
}

func storyOf(record wire.Record) story { return story{record.Diagnosis, record.Recorded} }

// revision is the trace of the revision, which ends when that was made.
func (s story) revision() row {
	d, start := s.d, axisStart(s.d)
	title := s.title("for " + phrase.Duration(d.UpdatedAt.Sub(s.onset())))
	if d.State == diagnosis.Resolved {
		title = "Resolved: " + s.title(d.Resolution)
	}
	return s.root(title, start, d.UpdatedAt, append(s.rows(true), s.standing()))
}

// day is the trace that takes the "still open" spans of one day, which would stretch the axis of the revision's own.
// It tells the story again, since that trace may have expired.
func (s story) day(dawn time.Time) row {
	title := "Still open: " + s.title("since "+s.onset().UTC().Format("2 Jan 2006 15:04 MST"))
	root := s.root(title, dawn, dawn, s.rows(false))
	root.end = dawn.Add(wire.TraceDay + instant)
	return root
}

func (s story) root(title string, from, to time.Time, rows []row) row {
	root := row{part: partRoot, service: wire.ServiceName, name: title, start: from, end: to, children: rows}
	root = root.placed(from, to)
	root.start = root.start.Add(-margin)
	root.fill = func(span ptrace.Span) {
		s.describe(span.Attributes())
		s.nameOthers(span)
		linkDiagnosis(span, s.d.ID, "continues")
	}
	return root
}

// title adds what tells apart the traces of a search, which shows nothing else of them.
func (s story) title(age string) string {
	d := s.d
	notes := []string{d.Title, d.Cluster}
	if d.Root.Namespace != "" && !strings.Contains(d.Title, d.Root.Namespace+"/") {
		notes[1] = strings.TrimPrefix(d.Cluster+"/"+d.Root.Namespace, "/")
	}
	notes = append(notes, age)
	if d.Confidence != diagnosis.High && d.State == diagnosis.Open {
		notes = append(notes, string(d.Confidence)+" confidence")
	}
	if s.recorded {
		notes = append(notes, "recorded")
	} else if d.Revision > 1 && d.State == diagnosis.Open {
		notes = append(notes, fmt.Sprint("revision ", d.Revision))
	}
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), " · ")
}

func (s story) onset() time.Time { return cmp.Or(s.d.Since, s.d.OpenedAt) }

func (s story) rows(withTimeline bool) []row {
	evidence, more := s.evidence()
	cause := s.cause()
	cause.children = slices.Concat(s.moments(withTimeline), evidence, s.examples(), s.nextStep())
	symptoms, pods := s.symptoms()
	return slices.Concat(s.changes(), []row{cause}, symptoms, s.episodes(), pods, more)
}

func (s story) cause() row {
	d := s.d
	return row{
		part: partVerdict, service: serviceCause, name: causeWords(d), start: s.onset(), end: d.UpdatedAt,
		happened: d.Since,
		failed:   d.Severity != diagnosis.Info,
		fill: func(span ptrace.Span) {
			s.describe(span.Attributes())
			for _, name := range slices.Sorted(maps.Keys(d.Facts)) {
				putFact(span.Attributes(), attrFactPrefix+strings.ToValidUTF8(name, "\uFFFD"), d.Facts[name])
			}
			for _, id := range d.Absorbed {
				linkDiagnosis(span, id, "absorbed")
			}
		},
	}
}

func (s story) nextStep() []row {
	if len(s.d.NextSteps) == 0 || s.d.State != diagnosis.Open {
		return nil
	}
	return []row{{
		part: partNextStep, service: serviceNextStep, name: shortFields(s.d.Steps()[0].Text), start: s.d.UpdatedAt,
		fill: func(span ptrace.Span) {
			wire.PutText(span.Attributes(), attrNextSteps, strings.Join(s.d.NextSteps, "\n"))
		},
	}}
}

// standing lets a search find the revision by the time when it was made, since backends search by a span's start.
func (s story) standing() row {
	r := s.stillOpen(s.d.UpdatedAt)
	if s.d.State == diagnosis.Resolved {
		r.part, r.name = partResolution, "resolved: "+cmp.Or(endingWords(s.d.Resolution), s.d.Title)
	} else if s.recorded {
		r.name = "open when it was recorded"
	}
	r.fill = func(span ptrace.Span) {
		s.describe(span.Attributes())
		s.nameOthers(span)
		linkDiagnosis(span, s.d.FoldedInto, "folded_into")
	}
	return r
}

func (s story) stillOpen(at time.Time) row {
	return row{
		part: partStillOpen, service: wire.ServiceName, name: "still open", start: at, end: at.Add(instant),
		fill: func(span ptrace.Span) { s.describe(span.Attributes()) },
	}
}

// describe puts every tag on one span, since a search needs one span to hold them all.
func (s story) describe(attrs pcommon.Map) {
	wire.PutDiagnosis(attrs, s.d)
	wire.PutText(attrs, attrExplanation, s.d.Explanation)
	wire.PutText(attrs, attrNextSteps, strings.Join(s.d.NextSteps, "\n"))
	wire.PutText(attrs, attrResolution, s.d.Resolution)
	putTime(attrs, attrSince, s.d.Since)
}

// nameOthers adds an event for each object that another row is about. A search of the service rootspan sees only
// this span, and so finds those objects too.
func (s story) nameOthers(span ptrace.Span) {
	named := map[diagnosis.Ref]bool{{}: true, s.d.Root: true}
	name := func(as part, object diagnosis.Ref) {
		if !named[object] {
			named[object] = true
			event := span.Events().AppendEmpty()
			event.SetName(string(as))
			event.SetTimestamp(span.StartTimestamp())
			wire.PutObject(event.Attributes(), object)
		}
	}
	for _, symptom := range first(s.d.Symptoms, maxSymptoms) {
		name(partSymptom, symptom.Object)
	}
	for _, c := range changesOf(s.d) {
		name(partChange, c.Object)
	}
	for _, e := range first(s.d.Evidence, maxEvidence) {
		name(partEvidence, e.Object)
	}
	// Jaeger sorts the events that it has stored by name, and would not merge a copy that has another order.
	span.Events().Sort(func(a, b ptrace.SpanEvent) bool { return a.Name() < b.Name() })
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

func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
