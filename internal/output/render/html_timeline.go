package render

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// timeline is a chart of runs or writes, with one lane for each actor.
type timeline struct {
	Title    string
	From, To string
	Lanes    []lane
	Marks    []mark
}

type lane struct {
	Name  string
	Marks []mark
}

// mark is a bar, placed in percent of the chart's width.
type mark struct {
	X, Width   string
	When, What string
}

// thinnestMark keeps an instant visible, in percent.
const thinnestMark = 0.7

func timelineOf(d diagnosis.Diagnosis, now time.Time) *timeline {
	moments := slices.DeleteFunc(slices.Clone(d.Timeline), func(m diagnosis.Moment) bool { return m.Time.Unix() <= 0 })
	if len(moments) == 0 {
		return nil
	}
	from, to := extent(moments)
	if d.State == diagnosis.Open && now.After(to) {
		to = now
	}
	percent := func(length time.Duration) float64 {
		return (100 - thinnestMark) * float64(length) / float64(max(to.Sub(from), time.Second))
	}
	chart := &timeline{Title: "Latest writes", From: clock(from, now), To: clock(to, now)}
	for _, m := range moments {
		what, length := join(": ", m.Actor, m.Text), time.Duration(0)
		if m.End.After(m.Time) {
			chart.Title, length = "Latest runs", m.End.Sub(m.Time)
		}
		chart.add(Plain(cmp.Or(m.Actor, laneOfUnnamed(m))), mark{
			X:     fmt.Sprintf("%.2f%%", percent(m.Time.Sub(from))),
			Width: fmt.Sprintf("%.2f%%", max(percent(length), thinnestMark)),
			When:  clock(m.Time, now), What: Plain(what),
		})
	}
	return chart
}

func laneOfUnnamed(m diagnosis.Moment) string {
	if m.End.IsZero() {
		return "unknown writer"
	}
	return "running"
}

func extent(moments []diagnosis.Moment) (from, to time.Time) {
	times := make([]time.Time, 0, 2*len(moments))
	for _, m := range moments {
		times = append(times, m.Time)
		if m.End.After(m.Time) {
			times = append(times, m.End)
		}
	}
	return slices.MinFunc(times, time.Time.Compare), slices.MaxFunc(times, time.Time.Compare)
}

func (t *timeline) add(name string, m mark) {
	t.Marks = append(t.Marks, m)
	i := slices.IndexFunc(t.Lanes, func(l lane) bool { return l.Name == name })
	if i < 0 {
		i = len(t.Lanes)
		t.Lanes = append(t.Lanes, lane{Name: name})
	}
	t.Lanes[i].Marks = append(t.Lanes[i].Marks, m)
}
