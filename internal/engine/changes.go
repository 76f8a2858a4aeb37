package engine

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/change"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// Changes lists at most limit of the changes within a time before a report's moment. With objects, it lists only theirs and those of what they stand on.
func (e *Engine) Changes(report diagnosis.Report, within time.Duration, refs []diagnosis.Ref, limit int) diagnosis.Changes {
	reader := change.Reader{Store: e.store, Rules: e.judge.rules, Since: report.Now.Add(-within)}
	var tests []func(*store.Entry) bool
	for _, ref := range refs {
		if entry := e.store.Find(ref); entry != nil {
			tests = append(tests, reader.Around(entry))
		}
	}
	all := reader.All(func(entry *store.Entry) bool {
		return len(refs) == 0 || slices.ContainsFunc(tests, func(fits func(*store.Entry) bool) bool { return fits(entry) })
	})
	shown, numbers := append([]diagnosis.Change{}, all[:min(len(all), limit)]...), new(redact.Numbers)
	for i := range shown {
		shown[i].Text = numbers.Replace(shown[i].Text)
	}
	return diagnosis.Changes{Now: report.Now, Since: reader.Since, Changes: shown, Total: len(all), Gaps: report.Gaps}
}
