package diagnosisconnector

import (
	"fmt"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/wire"
)

const maxSymptoms = 100

// symptoms returns a tree of what the root takes down. Pods would push that off the screen, so they have a group of
// their own.
func (s story) symptoms() (tree, after []row) {
	listed := first(s.d.Symptoms, maxSymptoms)
	var pods []row
	effects := map[diagnosis.Ref][]row{}
	// A symptom comes after its cause, so from the end each has its effects already.
	for i, symptom := range slices.Backward(listed) {
		r := s.symptom(symptom)
		r.children = effects[symptom.Object]
		delete(effects, symptom.Object)
		switch {
		case symptom.Object.Kind == "Pod" && len(r.children) == 0:
			pods = slices.Insert(pods, 0, r)
		case slices.ContainsFunc(listed[:i], func(cause diagnosis.Symptom) bool {
			return cause.Object == symptom.CausedBy && cause.Object.Kind != "Pod"
		}):
			effects[symptom.CausedBy] = slices.Insert(effects[symptom.CausedBy], 0, r)
		default:
			tree = slices.Insert(tree, 0, r)
		}
	}
	group := func(name string, rows []row) {
		after = append(after, row{
			part: partGroup, service: serviceSymptom, name: name, start: s.d.UpdatedAt, children: rows,
		})
	}
	if unlisted := s.d.SymptomCount - len(listed); unlisted > 0 {
		group(fmt.Sprint(unlisted, " more, not listed"), nil)
	}
	if count := max(len(pods), s.d.PodCount); count == 1 && len(pods) == 1 && len(tree) == 0 {
		tree = pods
	} else if len(pods) > 0 {
		group(phrase.Count(count, "pod"), pods)
	}
	return tree, after
}

func (s story) symptom(symptom diagnosis.Symptom) row {
	return row{
		part: partSymptom, service: serviceSymptom, name: symptomWords(symptom),
		start: later(symptom.Since, s.onset()), end: s.d.UpdatedAt, happened: symptom.Since,
		fill: func(span ptrace.Span) {
			wire.PutObject(span.Attributes(), symptom.Object)
			wire.PutText(span.Attributes(), attrText, symptom.Summary)
			wire.PutText(span.Attributes(), attrThrough, symptom.Through)
		},
	}
}
