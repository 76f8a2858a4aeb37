package engine

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/change"
	"github.com/rootspan/rootspan/internal/engine/internal/incident"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/redact"
)

func (e *Engine) changeReader() change.Reader {
	return change.Reader{Store: e.store, Rules: e.judge.rules, Log: &e.changes}
}

func (e *Engine) changesBefore(in incident.Incident, onset time.Time) []diagnosis.Change {
	return e.changeReader().Before(in.Finding, in.Via, onset)
}

// TakeChanges returns the changes that have been watched since the last call.
func (e *Engine) TakeChanges() []diagnosis.Change { return numbered(e.changes.TakeNews()) }

// Changes lists at most limit of the changes made within a period before the report's time. Given refs, it lists only
// changes to those objects, to their owners and to what affects them.
func (e *Engine) Changes(
	report diagnosis.Report, within time.Duration, refs []diagnosis.Ref, limit int,
) diagnosis.Changes {
	asked := slices.Clone(refs)
	for _, ref := range refs {
		if entry := e.store.Find(ref); entry != nil {
			for _, owner := range e.store.Owners(entry) {
				asked = append(asked, owner.Ref())
			}
		}
	}
	since := report.Now.Add(-within)
	isAsked := func(ref diagnosis.Ref) bool { return slices.ContainsFunc(asked, ref.Same) }
	all := slices.DeleteFunc(e.changeReader().Since(since), func(c diagnosis.Change) bool {
		return len(asked) > 0 && !c.Concerns(isAsked)
	})
	shown := append([]diagnosis.Change{}, all[:min(len(all), limit)]...)
	return diagnosis.Changes{
		Now: report.Now, Since: since, Changes: numbered(shown), Total: len(all), Gaps: report.Gaps,
	}
}

// numbered replaces the marks of hidden values, which must not leave the process.
func numbered(changes []diagnosis.Change) []diagnosis.Change {
	numbers := new(redact.Numbers)
	for i := range changes {
		changes[i].Text = numbers.Replace(changes[i].Text)
	}
	return changes
}
