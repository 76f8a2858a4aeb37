package diagnosisconnector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	maxChanges = 6
	// maxDetailed is how many changes get rows for their values.
	maxDetailed = 3
	// sameWrite is how far apart the cluster may date one write.
	sameWrite   = 5 * time.Second
	maxEpisodes = 3
)

// change is one of a diagnosis's Changes, or its Trigger, or both.
type change struct {
	diagnosis.Change
	trigger bool
}

// is reports whether the evidence tells of the same write. A rollout may be known by the revision that it made.
func (c change) is(e diagnosis.Evidence) bool {
	isRevision := e.Object.Kind == "ReplicaSet" || e.Object.Kind == "ControllerRevision"
	ofRevision := isRevision && strings.HasPrefix(e.Object.Name, c.Object.Name+"-")
	return (c.Object == e.Object || ofRevision) && c.Time.Sub(e.Time).Abs() < sameWrite
}

// changesOf returns the latest changes, and the trigger whether or not it is one of them.
func changesOf(d *diagnosis.Diagnosis) (changes []change) {
	for _, c := range last(d.Changes, maxChanges) {
		changes = append(changes, change{Change: c})
	}
	if d.Trigger == nil {
		return changes
	}
	for i, c := range slices.Backward(changes) {
		if c.is(*d.Trigger) {
			changes[i].trigger = true
			return changes
		}
	}
	writer, text := splitWrite(d.Trigger.Text)
	return append(changes, change{
		diagnosis.Change{Time: d.Trigger.Time, Object: d.Trigger.Object, Writer: writer, Text: text}, true,
	})
}

// verbs are for the changes that have no fields to tell of, and so fit in one row.
var verbs = map[string]string{
	"created": "created", "deleted": "deleted", "restarted": "restarted", "written": "wrote", "wrote": "wrote",
}

// changes gives each a bar that lasts until the onset. One row has no room for who, where and what.
func (s story) changes() (rows []row) {
	changes := changesOf(s.d)
	for i, c := range changes {
		r := row{
			part: partChange, service: serviceChange, name: writerWords(c.Writer) + ": " + objectWords(c.Object),
			start: earlier(cmp.Or(c.Time, s.onset()), s.onset()), end: s.onset(), happened: c.Time,
			fill: func(span ptrace.Span) {
				putEvidence(span, diagnosis.Evidence{Object: c.Object, Source: diagnosis.FromChange, Text: c.Text})
				wire.PutText(span.Attributes(), wire.AttrChangeWriter, cmp.Or(c.Writer, "unknown"))
			},
		}
		if c.trigger {
			r.part = partTrigger
		}
		if word, _, _ := strings.Cut(c.Text, ";"); verbs[word] != "" {
			r.name = writerWords(c.Writer) + " " + verbs[word] + " " + objectWords(c.Object)
		} else if c.trigger || len(changes)-i <= maxDetailed {
			r = r.detailed(editWords(c.Text)...)
		}
		rows = append(rows, r)
	}
	return rows
}

// episodes tells of the times that it happened before, and of what ended them.
func (s story) episodes() (rows []row) {
	shown := first(s.d.Earlier, maxEpisodes)
	for i, e := range shown {
		r := row{
			part: partEarlier, service: serviceEarlier, start: s.d.UpdatedAt, happened: e.Since,
			name: phrase.Duration(s.onset().Sub(e.Since)) + " before",
			fill: func(span ptrace.Span) {
				wire.PutText(span.Attributes(), attrResolution, e.Resolution)
				linkDiagnosis(span, e.ID, "earlier")
			},
		}
		if more := s.d.EarlierCount - len(shown); more > 0 && i == len(shown)-1 {
			r.name += fmt.Sprintf(", and %d more", more)
		}
		rows = append(rows, r.detailed(endedByWords(e.Resolution)...))
	}
	return rows
}

func (r row) detailed(lines ...string) row {
	for _, line := range lines {
		r.children = append(r.children, row{
			part: partDetail, service: r.service, name: line, start: r.start, end: r.end,
		})
	}
	return r
}
