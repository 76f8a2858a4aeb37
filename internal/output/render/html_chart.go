package render

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	maxSymptomLanes = 4
	// These are in percent of the width: what keeps an instant visible, and the room for a number and for a time.
	thinnestMark, numberRoom, timeRoom, timeRoomOnPhone = 0.5, 7.0, 10.0, 27.0
)

// chart has a diagnosis's changes, failures, and runs or writes on one axis.
type chart struct {
	// Changes are numbered in their order. Those too close to tell apart share a label.
	Changes []label
	Lanes   []lane
	Cuts    []cut
	Ticks   []label
	// Moments has the runs or writes as text.
	Moments []fact
}

type label struct{ X, Text, Class string }

type cut struct{ X, Width, Middle, Text string }

type lane struct {
	Name, Class string
	Marks       []mark
}

type mark struct {
	X, Width, Title string
	from, to        time.Time
}

// known is false for the zero time, and for the start of Unix time that a runtime gives a container that never ran.
func known(t time.Time) bool { return t.Unix() > 0 }

// chartOf returns nil where there is no more to draw than one onset.
func chartOf(d diagnosis.Diagnosis, now time.Time) *chart {
	c, end := &chart{}, cmp.Or(d.ResolvedAt, now)
	verb := " fails"
	if d.State == diagnosis.Resolved {
		verb = " failed"
	}
	failing := func(ref diagnosis.Ref, since time.Time, class string) {
		if known(since) {
			title := Plain(Object(ref)) + verb + " from " + clock(since, now)
			marks := []mark{{Title: title, from: since, to: end}}
			c.Lanes = append(c.Lanes, lane{Plain(ref.Kind+" "+ref.Name) + verb, class, marks})
		}
	}
	failing(d.Root, d.Since, "cause")
	c.addMoments(d.Timeline, now)
	getsNoLane := func(s diagnosis.Symptom) bool { return !known(s.Since) || s.Object.Is("Pod") }
	symptoms := slices.DeleteFunc(slices.Clone(d.Symptoms), getsNoLane)
	slices.SortStableFunc(symptoms, func(a, b diagnosis.Symptom) int { return a.Since.Compare(b.Since) })
	for _, s := range symptoms[:min(len(symptoms), maxSymptomLanes)] {
		failing(s.Object, s.Since, "symptom")
	}
	changes := priorChanges(d)
	if len(c.Lanes) == 0 || len(changes)+len(c.Moments)+len(symptoms) == 0 {
		return nil
	}
	c.place(changes, now)
	return c
}

func (c *chart) addMoments(moments []diagnosis.Moment, now time.Time) {
	for _, m := range moments {
		if !known(m.Time) {
			continue
		}
		name := "its latest runs"
		if m.End.IsZero() {
			name = Plain(cmp.Or(m.Actor, "an unknown writer")) + " writes"
		}
		i := slices.IndexFunc(c.Lanes, func(l lane) bool { return l.Name == name })
		if i < 0 {
			i, c.Lanes = len(c.Lanes), append(c.Lanes, lane{Name: name, Class: "actor" + strconv.Itoa(len(c.Lanes)%2)})
		}
		told := fact{clock(m.Time, now), Plain(join(": ", m.Actor, m.Text))}
		c.Moments = append(c.Moments, told)
		c.Lanes[i].Marks = append(c.Lanes[i].Marks, mark{Title: told.Name + " " + told.Value, from: m.Time, to: m.End})
	}
}

func (c *chart) place(changes []priorChange, now time.Time) {
	var times []time.Time
	for _, change := range changes {
		times = append(times, change.Time)
	}
	for _, l := range c.Lanes {
		for _, m := range l.Marks {
			times = append(times, m.from, m.to)
		}
	}
	a := axisOf(slices.DeleteFunc(times, func(t time.Time) bool { return !known(t) }))
	for _, l := range c.Lanes {
		for i, m := range l.Marks {
			l.Marks[i].X, l.Marks[i].Width = percent(a.at(m.from)), percent(thinnestMark)
			if m.to.After(m.from) {
				l.Marks[i].Width = percent(max(a.at(m.to)-a.at(m.from), thinnestMark))
			}
		}
	}
	c.numberChanges(a, changes)
	c.labelAxis(a, now)
}

func (c *chart) numberChanges(a axis, changes []priorChange) {
	labelled, first, at := -1, "", 0.0
	for i, change := range changes {
		if !known(change.Time) {
			continue
		}
		x, number := a.at(change.Time), strconv.Itoa(i+1)
		c.Changes = append(c.Changes, label{X: percent(x)})
		if labelled >= 0 && x-at < numberRoom {
			c.Changes[labelled].Text = first + "–" + number
			continue
		}
		labelled, first, at = len(c.Changes)-1, number, x
		c.Changes[labelled].Text = number
	}
}

func (c *chart) labelAxis(a axis, now time.Time) {
	last := a[len(a)-1]
	c.Ticks = []label{{X: percent(a.at(a[0].from)), Text: clock(a[0].from, now)}}
	previous := a.at(a[0].from)
	for i, s := range a[1:] {
		before := a[i]
		c.Cuts = append(c.Cuts, cut{
			percent(before.right + 1), percent(cutWidth - 2), percent(before.right + cutWidth/2),
			duration(s.from.Sub(before.to)),
		})
		x := a.at(s.from)
		if room := min(x-previous, (last.right-x)/2); room >= timeRoom {
			tick := label{X: percent(x), Text: clock(s.from, now)}
			if room < timeRoomOnPhone {
				tick.Class = "wide"
			}
			c.Ticks, previous = append(c.Ticks, tick), x
		}
	}
	c.Ticks = append(c.Ticks, label{percent(last.right), clock(last.to, now) + " UTC", "last"})
}
