package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/traffic"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func (j *judge) observeTraffic(o observation.Observation) {
	switch {
	case o.Traffic != nil:
		j.traffic.Observe(cmp.Or(o.Time, j.store.Now), o.Traffic)
	case o.Usage != nil:
		j.traffic.ObserveUsage(j.store.Now, o.Usage)
	}
}

// assessTraffic marks for judging the objects whose traffic is or was unusual. It runs once in each interval.
func (j *judge) assessTraffic() {
	w := j.store
	switch {
	case j.final:
		j.traffic.Relocate()
	case w.Now.Sub(j.assessed) < observation.Interval:
		return
	default:
		j.traffic.Expire(w.Now)
	}
	before := j.troubles
	j.assessed, j.troubles = w.Now, nil
	if !j.traffic.Empty() {
		j.troubles = j.traffic.Assess(w, j.final)
	}
	for _, ref := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(j.troubles))) {
		w.Mention(ref)
	}
}

// lacksSpans reports whether a diagnosis rests on spans that no longer come, so that it cannot be seen to end.
func (e *Engine) lacksSpans(d diagnosis.Diagnosis) bool {
	if !d.Traced || e.judge.troubles[d.Root] != nil && !e.judge.traffic.Silent(e.store.Now, diagnosis.Ref{}) {
		return false
	}
	root := e.store.Find(d.Root)
	deleted := root != nil && root.Gone || (root == nil || !root.Known) && e.store.Listed(d.Root.Kind, d.Root.Namespace)
	return !deleted && e.judge.traffic.Silent(e.store.Now, d.Root)
}

func (e *Engine) trafficGaps() []diagnosis.Gap {
	const subject = "application traces"
	t := &e.judge.traffic
	from, to := t.Covered()
	gap := diagnosis.Gap{Reason: "assumed", Subject: subject}
	switch {
	case t.Empty():
		return nil
	case e.judge.final && to.Sub(from) < 2*traffic.Learning:
		gap.Reason, gap.Text = "not_judged", e.tooFewSpans().Error()+"."
	case t.Full():
		gap.Reason = "skipped"
		gap.Text = "There are more services or operations than can be followed, so the latest are not judged. " +
			"Send only the traces that matter."
	case e.judge.final:
		gap.Text = fmt.Sprintf("They cover %s to %s UTC, and their start is taken as normal. "+
			"What was slow from the start is not seen.",
			from.Format(time.DateTime), to.Format(time.TimeOnly))
	case slices.ContainsFunc(e.Open(), e.lacksSpans):
		gap.Reason = "unavailable"
		gap.Text = "No spans arrive for the root of a diagnosis that rests on them, so it does not resolve. " +
			"Check the exporter that sends them."
	default:
		return nil
	}
	return []diagnosis.Gap{gap}
}

// tooFewSpans returns an error unless the spans cover enough time to show a change.
func (e *Engine) tooFewSpans() error {
	if from, to := e.judge.traffic.Covered(); to.Sub(from) < 2*traffic.Learning {
		return fmt.Errorf("the spans cover only %s; supply a minute or more, which begins before the fault",
			phrase.Duration(to.Sub(from)))
	}
	return nil
}
