package diagnosis

import (
	"maps"
	"slices"
)

// Rewritten returns a copy with each text that can quote the cluster passed through rewrite, in a fixed order.
func (d Diagnosis) Rewritten(rewrite func(string) string) Diagnosis {
	if d.Fight != nil {
		fight := *d.Fight
		fight.Sides = rewriteAll(fight.Sides, rewrite, func(s *Side) *string { return &s.Value })
		fight.Path = rewrite(fight.Path)
		d.Fight = &fight
	}
	d.Title, d.Explanation, d.Resolution = rewrite(d.Title), rewrite(d.Explanation), rewrite(d.Resolution)
	d.NextSteps = rewriteAll(d.NextSteps, rewrite, func(s *string) *string { return s })
	d.Actions = slices.Clone(d.Actions)
	for i, a := range d.Actions {
		d.Actions[i].Text = rewrite(a.Text)
		d.Actions[i].Command = rewriteAll(a.Command, rewrite, func(s *string) *string { return s })
	}
	d.Evidence = rewriteAll(d.Evidence, rewrite, func(e *Evidence) *string { return &e.Text })
	d.Symptoms = rewriteAll(d.Symptoms, rewrite, func(s *Symptom) *string { return &s.Summary })
	d.Timeline = rewriteAll(d.Timeline, rewrite, func(m *Moment) *string { return &m.Text })
	d.Traces = rewriteAll(d.Traces, rewrite, func(t *Trace) *string { return &t.Operation })
	d.Changes = rewriteAll(d.Changes, rewrite, func(c *Change) *string { return &c.Text })
	if d.Trigger != nil {
		trigger := *d.Trigger
		trigger.Text = rewrite(trigger.Text)
		d.Trigger = &trigger
	}
	d.Facts = maps.Clone(d.Facts)
	for _, key := range slices.Sorted(maps.Keys(d.Facts)) {
		if text, isText := d.Facts[key].(string); isText {
			d.Facts[key] = rewrite(text)
		}
	}
	return d
}

// rewriteAll copies the items only if one changes.
func rewriteAll[T any](items []T, rewrite func(string) string, textOf func(*T) *string) []T {
	copied := false
	for i := range items {
		if text := rewrite(*textOf(&items[i])); text != *textOf(&items[i]) {
			if !copied {
				items, copied = slices.Clone(items), true
			}
			*textOf(&items[i]) = text
		}
	}
	return items
}
