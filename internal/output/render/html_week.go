package render

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	// weekStep is how far the present moves before the week is drawn anew.
	weekStep = 5 * time.Minute
	// maxOpenDrawn keeps a storm from covering the week. All that has resolved is drawn.
	maxOpenDrawn                = 20
	maxEndedLanes, maxOpenLanes = 5, 3
	maxDays                     = 8
	maxBarName                  = 24
	// These are in percent of a day: what keeps a short incident in reach of a pointer, and a letter of its name.
	thinnestBar, letterWidth = 0.6, 0.7
	laneHeight, tickHeight   = 18, 10 // pixels
)

// week is a row for each day that a collector remembers, today first. A row runs from midnight to midnight in UTC.
type week struct {
	Days []weekDay
	// Undrawn counts the open diagnoses that are left out.
	Undrawn int
}

type weekDay struct {
	Date, Name string
	Height     int
	// Left and Width give the part of the day that is known.
	Left, Width string
	Bars        []bar
	Ticks       []tick
}

// bar is the part of a diagnosis that lies in one day.
type bar struct {
	ID, Item, Class, Title, X, Width string
	Y                                int
	// Name stands beside it, in a day that has room for all names.
	Name        label
	left, right float64
}

// tick is a change.
type tick struct{ Item, X, Title string }

func (v *pageView) drawnOpen() (drawn []item, undrawn int) {
	for _, it := range v.Open.faults() {
		switch d := it.fault[0]; {
		case !d.Pages() || !v.Page.Clocks[d.Cluster].IsZero():
		case len(drawn) == maxOpenDrawn:
			undrawn++
		default:
			drawn = append(drawn, it)
		}
	}
	return drawn, undrawn
}

// WeekVersion changes with what the week shows.
func (v *pageView) WeekVersion() string {
	if !v.hasWeek() {
		return "none"
	}
	drawn, undrawn := v.drawnOpen()
	return digest(list{Items: drawn}.Version(), count(undrawn, ""),
		v.Resolved.Version(), v.Changes.Version(), stamp(v.Report.Now.Truncate(weekStep)))
}

// hasWeek is false while nothing has resolved, which keeps a healthy cluster's page calm.
func (v *pageView) hasWeek() bool {
	return len(v.Resolved.Items) > 0 && !v.Page.Remembers.IsZero() && v.Page.Remembers.Before(v.Report.Now)
}

// Week returns nil where there is none to show.
func (v *pageView) Week() *week {
	if !v.hasWeek() {
		return nil
	}
	now := v.Report.Now
	drawn, undrawn := v.drawnOpen()
	w, resolved := &week{Undrawn: undrawn}, v.Resolved.faults()
	for start := dayOf(now); start.Add(day).After(v.Page.Remembers) && len(w.Days) < maxDays; start = start.Add(-day) {
		at := func(t time.Time) float64 { return min(max(100*float64(t.Sub(start))/float64(day), 0), 100) }
		row := weekDay{
			Date: start.Format(time.DateOnly), Name: start.Format("Mon Jan 2"),
			Left: percent(at(v.Page.Remembers)), Width: percent(at(now) - at(v.Page.Remembers)),
		}
		barsOf := func(items []item) (bars []bar) {
			for _, it := range items {
				from, to := it.fault.Since(), cmp.Or(it.fault.ResolvedAt(), now)
				if from.Before(start.Add(day)) && !to.Before(start) {
					bars = append(bars, barOf(it, at(from), at(to), now))
				}
			}
			return bars
		}
		row.arrange(barsOf(resolved), barsOf(drawn))
		for _, it := range v.Changes.Items {
			if c := it.change; dayOf(c.Time).Equal(start) {
				title := Plain(c.Time.UTC().Format("15:04 ") + Object(c.Object))
				row.Ticks = append(row.Ticks, tick{it.Name, percent(at(c.Time)), title})
			}
		}
		w.Days = append(w.Days, row)
	}
	return w
}

func barOf(it item, left, right float64, now time.Time) bar {
	d := overall(it.fault)
	left = min(left, 100-thinnestBar)
	b := bar{ID: it.id(), Item: it.Name, Class: string(d.Severity), left: left, right: max(right, left+thinnestBar)}
	b.X, b.Width = percent(b.left), percent(b.right-b.left)
	b.Title = Plain(d.Title) + ", still open"
	if d.State == diagnosis.Resolved {
		b.Class += " ended"
		b.Title = Plain(d.Title) + ", " + period(d.Since, d.ResolvedAt, now)
	}
	if b.Name.Text = Plain(d.Root.Name); len([]rune(b.Name.Text)) > maxBarName {
		b.Name.Text = string([]rune(b.Name.Text)[:maxBarName-1]) + "…"
	}
	return b
}

// arrange keeps what has ended in lanes of its own, where nothing that is open for days can cover it.
func (w *weekDay) arrange(ended, open []bar) {
	top := tickHeight + laneHeight*fillLanes(ended, tickHeight, maxEndedLanes)
	w.Height = max(top+laneHeight*fillLanes(open, top, maxOpenLanes), tickHeight+laneHeight)
	w.Bars = slices.Concat(ended, open)
}

// fillLanes returns the number of lanes that it used. If there are too few, it drops the names, then lets bars overlap.
func fillLanes(bars []bar, top, limit int) int {
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(a.left, b.left) })
	lanes, fits := tryLanes(bars, top, limit)
	if !fits {
		for i := range bars {
			bars[i].Name = label{}
		}
		lanes, _ = tryLanes(bars, top, limit)
	}
	return lanes
}

func tryLanes(bars []bar, top, limit int) (lanes int, fits bool) {
	var ends []float64
	fits = true
	for i := range bars {
		left, right := bars[i].placeName()
		lane := slices.IndexFunc(ends, func(end float64) bool { return end < left })
		switch {
		case lane >= 0:
		case len(ends) < limit:
			lane, ends = len(ends), append(ends, 0)
		default:
			lane, fits = slices.Index(ends, slices.Min(ends)), false
		}
		bars[i].Y, ends[lane] = top+lane*laneHeight, max(ends[lane], right)
	}
	return len(ends), fits
}

// placeName puts the name in the bar, after it or before it, and returns the room that both take.
func (b *bar) placeName() (left, right float64) {
	switch width := letterWidth * float64(len([]rune(b.Name.Text))+1); {
	case b.Name.Text == "":
	case b.right-b.left > width:
		b.Name.X, b.Name.Class = b.X, "inside"
	case b.right+width <= 100:
		b.Name.X = percent(b.right)
		return b.left, b.right + width
	default:
		b.Name.X, b.Name.Class = b.X, "last"
		return b.left - width, b.right
	}
	return b.left, b.right
}
