package engine

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/incident"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/slim"
)

// screen hides the values in saved state that are not known to be harmless.
func (s *state) screen() {
	for _, saved := range s.Store.Histories {
		for _, field := range saved.History.Fields {
			for i := 0; field != nil && i < len(field.Writes); i++ {
				w := &field.Writes[i]
				w.From, w.To = slim.ScreenValue(field.Path, w.From), slim.ScreenValue(field.Path, w.To)
			}
		}
	}
	for _, episode := range s.Episodes {
		screenEpisode(episode)
	}
}

// Screened returns a saved diagnosis with those values hidden that are not known to be harmless.
func Screened(d diagnosis.Diagnosis) diagnosis.Diagnosis {
	episode := incident.Episode{Published: d}
	screenEpisode(&episode)
	return episode.Published
}

// screenEpisode drops the sentences that may quote a value, since a value cannot be picked out of a sentence. The next
// revision brings them back.
func screenEpisode(e *incident.Episode) {
	d := &e.Published
	if d.Class == diagnosis.ReconcileLoop || d.Trigger != nil || slices.Contains(quoteSettings, d.Cause.Base()) {
		d.Evidence, d.NextSteps, d.Explanation, d.Timeline, d.Trigger = []diagnosis.Evidence{}, []string{}, "", nil, nil
		d.Actions = nil
		e.RevisionKey = incident.RevisionKey{}
	}
	for i := 0; d.Fight != nil && i < len(d.Fight.Sides); i++ {
		d.Fight.Sides[i].Value = slim.ScreenValue(d.Fight.Path, d.Fight.Sides[i].Value)
	}
	var builtIn *redact.Redactor
	*d = d.Rewritten(builtIn.Text).Rewritten(new(redact.Numbers).Replace)
}

// quoteSettings are the causes whose diagnoses quote a container's command or a probe's.
var quoteSettings = []diagnosis.Cause{
	diagnosis.ExitsCleanly, diagnosis.NoController, diagnosis.LivenessProbe, diagnosis.ReadinessProbe,
}
