package diagnosisconnector

import (
	"cmp"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/wire"
)

// These show the rhythm, and leave room on the screen for the symptoms.
const (
	maxRuns   = 3
	maxWrites = 10
)

// writeWidth is less than rowWidth, since a writer's service has a long name.
const writeWidth = 26

func shownMoments(d *diagnosis.Diagnosis) []diagnosis.Moment {
	if len(d.Timeline) > 0 && d.Timeline[0].End.IsZero() {
		return last(d.Timeline, maxWrites)
	}
	return last(d.Timeline, maxRuns)
}

// moments returns the latest runs or writes. Without those, a fight has a row for each side.
func (s story) moments(withTimeline bool) (rows []row) {
	var moments []diagnosis.Moment
	if withTimeline {
		moments = shownMoments(s.d)
	}
	sides := s.sides()
	if len(moments) == 0 {
		for i, side := range first(sides, maxWrites) {
			r := write(i, side.Writer, side.Value, sides)
			r.start, r.end = s.onset(), s.d.UpdatedAt
			rows = append(rows, r)
		}
	}
	for i, m := range moments {
		r := row{
			part: partMoment, service: serviceEvidence, name: m.Text + " after " + phrase.Duration(m.End.Sub(m.Time)),
			end: m.End,
		}
		if m.End.IsZero() {
			// A value holds until the next write.
			r = write(sideOf(m, sides), m.Actor, m.Text, sides)
			if r.end = s.d.UpdatedAt; i+1 < len(moments) {
				r.end = moments[i+1].Time
			}
		}
		r.start, r.happened = m.Time, m.Time
		rows = append(rows, r)
	}
	return rows
}

func (s story) sides() []diagnosis.Side {
	if s.d.Fight == nil {
		return nil
	}
	return s.d.Fight.Sides
}

// sideOf also goes by the value, since two writers can have one name.
func sideOf(m diagnosis.Moment, sides []diagnosis.Side) int {
	if i := slices.Index(sides, diagnosis.Side{Writer: m.Actor, Value: m.Text}); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(sides, func(side diagnosis.Side) bool { return side.Writer == m.Actor }); i >= 0 {
		return i
	}
	return len(sides)
}

func write(side int, writer, value string, sides []diagnosis.Side) row {
	other := ""
	if side < len(sides) && len(sides) > 1 {
		other = sides[(side+1)%len(sides)].Value
	}
	who, value := writerWords(writer)+": ", cmp.Or(value, "(absent)")
	return row{
		part: partMoment, service: serviceWriters[min(side, len(serviceWriters)-1)],
		name: who + differing(value, other, max(writeWidth-len(who), rowWidth/3)),
		fill: func(span ptrace.Span) {
			wire.PutText(span.Attributes(), wire.AttrChangeWriter, cmp.Or(writer, "unknown"))
			wire.PutText(span.Attributes(), attrText, value)
		},
	}
}
