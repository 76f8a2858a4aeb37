package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// So many cards of each list come ready to read. A served page fetches the body of a later one when it is opened,
// and a file keeps it as text until then, since a browser takes seconds to build thousands.
const readyWhenServed, readyInFile = 20, 100

// card is the row of a diagnosis, or of a fault in many clusters.
type card struct {
	diagnosis.Diagnosis
	Key, Group, Status, Age, Reach string
	// Objects and Words are what the search reads, since the body may not be there.
	Objects, Words string
	// From and To are seconds of Unix time. To is zero while it goes on.
	From, To int64
	// Period is when a resolved one was open.
	Period   string
	Unfolded bool
	// Many marks a fault in many clusters.
	Many bool
	// Body is nil where it has to be fetched. Packed says that it is kept as text.
	Body   *body
	Packed bool
}

// Card returns the item's row, unless it is a change.
func (it item) Card() *card {
	if it.fault == nil {
		return nil
	}
	v, d, now := it.view, overall(it.fault), it.view.nowOf(it.fault[0])
	c := &card{
		Diagnosis: d, Key: it.Key(), Group: it.Group,
		Status: status(d), Age: age(d, now), Reach: reach(d), Many: it.fault.Shared(),
	}
	if !d.Since.IsZero() {
		c.From = d.Since.Unix()
	}
	if d.State == diagnosis.Resolved {
		c.To, c.Period = d.ResolvedAt.Unix(), strings.TrimPrefix(period(d.Since, d.ResolvedAt, now), "from ")
	} else if !v.Page.Clocks[it.fault[0].Cluster].IsZero() {
		c.To = now.Unix()
	}
	if c.Many {
		c.ID, c.Cluster = it.id(), Plain(someOf(it.fault.Clusters()))
	} else {
		c.Objects, c.Words = strings.Join(objectsOf(d), " "), wordsOf(d)
	}
	// An unfolded card would push the other things to fix off the screen.
	alone := len(v.openFaults) < 2 || !v.openFaults[1][0].Pages()
	wanted := v.Page.Query.Get("id") == c.ID
	c.Unfolded = wanted || it.place == 0 && d.State == diagnosis.Open && alone
	served := v.Page.Refresh > 0
	if c.Many || !served || wanted || it.place < readyWhenServed || v.bodies[it.Name] {
		c.Body, c.Packed = v.bodyOf(*it.fault[0], now), !served && !c.Many && it.place >= readyInFile
	}
	return c
}

// id is the anchor of the item's card.
func (it item) id() string {
	if it.fault.Shared() {
		return "fault-" + it.Name
	}
	return it.fault[0].ID
}

func someOf(names []string) string {
	const shown = 8
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown-1], ", "), len(names)-shown+1)
}

// objectsOf returns every object that a diagnosis names, as Kind/namespace/name.
func objectsOf(d diagnosis.Diagnosis) []string {
	objects := []string{d.Root.String()}
	for _, s := range d.Symptoms {
		objects = append(objects, s.Object.String())
	}
	for _, c := range d.Changes {
		objects = append(objects, c.Object.String())
	}
	return append(objects, d.Unlisted...)
}

// wordsOf returns each word that a diagnosis says of the cluster, once.
func wordsOf(d diagnosis.Diagnosis) string {
	texts := []string{d.Explanation, d.Resolution, d.Shared, d.Team}
	for _, e := range d.Evidence {
		texts = append(texts, e.Text)
	}
	for _, s := range d.Symptoms {
		texts = append(texts, s.Summary)
	}
	for _, c := range priorChanges(d) {
		texts = append(texts, c.Writer, c.Text)
	}
	for _, f := range factsOf(d) {
		texts = append(texts, f.Value)
	}
	texts = slices.AppendSeq(texts, maps.Values(d.Labels))
	if d.Fight != nil {
		for _, side := range d.Fight.Sides {
			texts = append(texts, side.Writer, side.Value)
		}
	}
	words := strings.Fields(strings.Join(texts, " "))
	slices.Sort(words)
	return Plain(strings.Join(slices.Compact(words), " "))
}

// body is what an opened card shows.
type body struct {
	diagnosis.Diagnosis
	Todo, Checks []step
	Quotes       []quote
	FactList     []fact
	WhyLines     []string
	Graph        graph
	Chart        *chart
	Prior        []priorRow
	Episodes     []episodeRow
	TimesBefore  string
	TraceURL     diagnosis.TraceURL
}

// priorRow is a change before the onset, under the number that it has on the chart.
type priorRow struct{ When, Lead, Object, Writer, Text string }

// episodeRow is an earlier time. ID is set if its diagnosis is on the page.
type episodeRow struct{ ID, When, Ending string }

func (v *pageView) bodyOf(d diagnosis.Diagnosis, now time.Time) *body {
	d.Absorbed = slices.DeleteFunc(slices.Clone(d.Absorbed), func(id string) bool { return !v.ids[id] })
	todo, checks := diagnosis.Split(d.Steps())
	b := &body{
		TraceURL: v.Page.TraceURL, Diagnosis: d,
		Todo: stepsOf(todo), Checks: stepsOf(checks), Quotes: quotesOf(now, evidenceOf(d)...), FactList: factsOf(d),
		WhyLines: whyLines(d), Graph: graphOf(d, now), Chart: chartOf(d, now), TimesBefore: timesBefore(d),
	}
	for _, c := range priorChanges(d) {
		b.Prior = append(b.Prior, priorRow{
			When: clock(c.Time, now), Lead: c.lead(d.Since),
			Object: Plain(Object(c.Object)), Writer: Plain(c.Writer), Text: Plain(c.Text),
		})
	}
	for _, e := range d.Earlier {
		when := strings.TrimPrefix(period(e.Since, e.ResolvedAt, now), "from ")
		row := episodeRow{When: when, Ending: Plain(ending(e))}
		if v.ids[e.ID] {
			row.ID = e.ID
		}
		b.Episodes = append(b.Episodes, row)
	}
	return b
}

func stepsOf(actions []diagnosis.Action) []step {
	steps := make([]step, len(actions))
	for i, action := range actions {
		sentence, command := action.Parts()
		steps[i] = step{Plain(sentence), Plain(command)}
	}
	return steps
}

type fact struct{ Name, Value string }

func factsOf(d diagnosis.Diagnosis) []fact {
	facts := make([]fact, 0, len(d.Facts))
	for _, name := range slices.Sorted(maps.Keys(d.Facts)) {
		facts = append(facts, fact{Plain(strings.ReplaceAll(name, "_", " ")), Plain(fmt.Sprint(d.Facts[name]))})
	}
	return facts
}
