package diagnosisconnector

import (
	"cmp"
	"fmt"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	maxEvidence = 20
	// leadingEvidence is how much stands above the symptoms, which must fit on the same screen.
	leadingEvidence = 3
)

// evidence returns the rows for under the cause, and a group with the rest.
func (s story) evidence() (leading, more []row) {
	var rest []row
	said := map[string]bool{}
	for _, e := range first(s.d.Evidence, maxEvidence) {
		if s.hasRow(e) {
			continue
		}
		r := row{
			part: partEvidence, service: serviceEvidence, name: evidenceWords(e, s.d.Root),
			start: cmp.Or(e.Time, s.d.UpdatedAt), happened: e.Time,
			fill: func(span ptrace.Span) { putEvidence(span, e) },
		}
		if visible := cut(r.name, rowWidth); len(leading) < leadingEvidence && !said[visible] && !s.isOfSymptom(e) {
			leading, said[visible] = append(leading, r), true
		} else {
			rest = append(rest, r)
		}
	}
	if len(rest) > 0 {
		more = []row{{
			part: partGroup, service: serviceEvidence, name: fmt.Sprint(len(rest), " more"), start: s.d.UpdatedAt,
			children: rest,
		}}
	}
	return leading, more
}

// examples link to the application's own traces.
func (s story) examples() (rows []row) {
	const shown = 2
	for _, t := range first(s.d.Traces, shown) {
		if id, ok := wire.TraceID(t.ID); ok {
			rows = append(rows, row{
				part: partExample, service: serviceExample, name: t.String(), start: t.Time, happened: t.Time,
				fill: func(span ptrace.Span) { link(span, id, "example") },
			})
		}
	}
	return rows
}

// hasRow reports whether the evidence is a write that is shown as a change, or as one of a fight.
func (s story) hasRow(e diagnosis.Evidence) bool {
	isChange := func(c change) bool { return c.is(e) }
	isWrite := func(m diagnosis.Moment) bool { return m.Time.Equal(e.Time) }
	return e.Source == diagnosis.FromChange && (slices.ContainsFunc(changesOf(s.d), isChange) ||
		e.Object == s.d.Root && slices.ContainsFunc(shownMoments(s.d), isWrite))
}

func (s story) isOfSymptom(e diagnosis.Evidence) bool {
	return slices.ContainsFunc(s.d.Symptoms, func(symptom diagnosis.Symptom) bool {
		ownPod := symptom.Object.Kind == "Pod" && symptom.CausedBy == s.d.Root
		return symptom.Object == e.Object && !ownPod
	})
}

func putEvidence(span ptrace.Span, e diagnosis.Evidence) {
	wire.PutObject(span.Attributes(), e.Object)
	wire.PutText(span.Attributes(), attrSource, string(e.Source))
	wire.PutText(span.Attributes(), attrText, e.Text)
	if e.Count > 1 {
		span.Attributes().PutInt(attrCount, int64(e.Count))
	}
}
