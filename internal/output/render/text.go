package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/fleet"
)

// Text writes a report for a terminal: the thing to fix first on top, gaps last.
func Text(w io.Writer, report diagnosis.Report, style Style) error {
	t := startText(report, style)
	faults := fleet.Faults(report.Diagnoses)
	if len(faults) >= tableFrom {
		t.table(faults)
	}
	for _, fault := range faults {
		t.blank()
		if fault.Shared() {
			t.clusters(fault)
		}
		t.diagnosis(*fault[0])
	}
	return t.finish(w, report)
}

func startText(report diagnosis.Report, style Style) *text {
	t := &text{screen: screen{Style: style}, now: report.Now, nameCluster: manyClusters(report)}
	t.paragraph(margin{}, bold, headline(report)+".")
	t.paragraph(margin{}, faint, basis(report)+".")
	return t
}

func (t *text) finish(w io.Writer, report diagnosis.Report) error {
	if len(report.Gaps) > 0 {
		t.blank()
		t.line(margin{}, yellow, "Not seen")
		for _, gap := range gapSentences(report.Gaps) {
			t.step(hanging("  - ", normal), diagnosis.ParseAction(diagnosis.Inspect, gap))
		}
	}
	_, err := io.WriteString(w, t.String())
	return err
}

// Update writes one revision, as one entry of a stream.
func Update(w io.Writer, d diagnosis.Diagnosis, style Style) error {
	t := &text{screen: screen{Style: style}, now: d.UpdatedAt}
	verb := "opened"
	if d.State == diagnosis.Resolved {
		verb = "resolved"
	} else if d.Revision > 1 {
		verb = "updated"
	}
	t.line(margin{}, faint, join(" ", "──", d.UpdatedAt.UTC().Format("2006-01-02 15:04:05 UTC"), d.Cluster, verb, d.ID))
	t.diagnosis(d)
	t.blank()
	_, err := io.WriteString(w, t.String())
	return err
}

// GapUpdate writes a gap that has just opened, as one entry of a stream.
func GapUpdate(w io.Writer, gap diagnosis.Gap, style Style) error {
	t := &text{screen: screen{Style: style}}
	t.step(hanging("NOT SEEN  ", yellow), diagnosis.ParseAction(diagnosis.Inspect, gapSentence(gap)))
	t.blank()
	_, err := io.WriteString(w, t.String())
	return err
}

// GapClosed writes that a gap has closed, as one entry of a stream.
func GapClosed(w io.Writer, gap diagnosis.Gap, style Style) error {
	t := &text{screen: screen{Style: style}}
	t.paragraph(hanging("SEEN AGAIN  ", green), normal, gap.Subject)
	t.blank()
	_, err := io.WriteString(w, t.String())
	return err
}

type text struct {
	screen
	now         time.Time
	nameCluster bool
}

var statusInks = map[string]ink{"critical": red, "warning": yellow, "info": blue, "resolved": green}

const badgeWidth = 10

func (t *text) title(d diagnosis.Diagnosis) {
	badge := fmt.Sprintf("%-*s", badgeWidth, strings.ToUpper(Plain(status(d))))
	t.paragraph(hanging(badge, statusInks[status(d)]), bold, d.Title)
}

func (t *text) clusters(fault fleet.Fault) {
	t.title(overall(fault))
	for _, d := range fault {
		t.paragraph(indent(badgeWidth), normal, join(" · ", d.Cluster, Object(d.Root), age(*d, t.now), reach(*d)))
	}
	t.blank()
	t.paragraph(indent(badgeWidth), faint, toldByFirst(fault))
}

func (t *text) diagnosis(d diagnosis.Diagnosis) {
	t.title(d)
	cluster := ""
	if t.nameCluster {
		cluster = "cluster " + d.Cluster
	}
	t.paragraph(indent(badgeWidth), normal,
		join(" · ", Object(d.Root), cluster, age(d, t.now), string(d.Cause), string(d.Confidence)+" confidence"))
	if d.State == diagnosis.Resolved {
		if d.Resolution != "" {
			t.paragraph(indent(badgeWidth), faint, d.Resolution)
		}
		return
	}
	if d.Explanation != "" {
		t.blank()
		t.paragraph(indent(2), normal, d.Explanation)
	}
	t.fight(d.Fight)
	todo, checks := diagnosis.Split(d.Steps())
	t.steps("What to do", todo)
	for _, check := range checks {
		t.heading(checkHeading)
		t.step(indent(4), check)
	}
	if !d.Pages() {
		t.why(d)
		return
	}
	t.history(d)
	t.evidence(evidenceOf(d))
	t.symptoms(d)
	t.notSeen(d.NotSeen)
	t.why(d)
	t.blank()
	t.line(hanging("  More: ", faint), faint, "rootspan explain "+string(d.Cause.Base()))
	if d.Rule != "" {
		t.line(hanging("  Rule: ", faint), faint, d.Rule)
	}
	if d.Runbook != "" {
		t.line(hanging("  Runbook: ", faint), normal, d.Runbook)
	}
	if d.Team != "" {
		t.line(hanging("  Team: ", faint), normal, d.Team)
	}
}

func (t *text) heading(title string) {
	t.blank()
	t.paragraph(indent(2), bold, title)
}

func (t *text) steps(title string, steps []diagnosis.Action) {
	for i, step := range steps {
		if i == 0 {
			t.heading(title)
		}
		t.step(hanging(fmt.Sprintf("    %d. ", i+1), normal), step)
	}
}

func (t *text) step(m margin, step diagnosis.Action) {
	sentence, command := step.Parts()
	t.paragraph(m, normal, sentence)
	if command != "" {
		t.line(indent(len(m.rest)+2), cyan, command)
	}
}

func (t *text) notSeen(missing []string) {
	for i, what := range missing {
		if i == 0 {
			t.heading("Would make it surer")
		}
		t.step(hanging("    - ", normal), diagnosis.ParseAction(diagnosis.Inspect, what))
	}
}

func (t *text) why(d diagnosis.Diagnosis) {
	for i, line := range whyLines(d) {
		if i == 0 {
			t.heading(whyHeading)
		}
		words := strings.TrimLeft(line, " ")
		t.line(indent(4+len(line)-len(words)), normal, words)
	}
}

func (t *text) fight(fight *diagnosis.Fight) {
	if fight == nil {
		return
	}
	t.heading("The fight over " + fight.Path)
	widest := 0
	for _, side := range fight.Sides {
		widest = max(widest, len(Plain(writerOf(side))))
	}
	for _, side := range fight.Sides {
		label := fmt.Sprintf("    %-*s  ", widest, Plain(writerOf(side)))
		t.line(hanging(label, normal), cyan, cmp.Or(side.Value, "(removes it)"))
	}
	if fight.Difference != "" {
		t.paragraph(indent(4), faint, "The difference: "+fight.Difference)
	}
}

func (t *text) history(d diagnosis.Diagnosis) {
	for i, example := range d.Traces {
		if i == 0 {
			t.heading(examplesHeading)
		}
		t.line(indent(4), normal, example.ID+"  "+example.String())
	}
	for i, c := range priorChanges(d) {
		if i == 0 {
			t.heading(changesHeading)
		}
		t.paragraph(hanging("    "+clock(c.Time, t.now)+"  ", faint), normal, c.brief())
	}
	if sentence := earlierSentence(d, t.now); sentence != "" {
		t.heading(earlierHeading)
		t.paragraph(indent(4), normal, sentence)
	}
}

func (t *text) evidence(evidence []diagnosis.Evidence) {
	for i, q := range quotesOf(t.now, evidence...) {
		if i == 0 {
			t.heading("Evidence")
		}
		t.paragraph(indent(4), faint, q.From)
		for _, line := range q.Lines {
			t.paragraph(margin{first: "    │ ", rest: "    │ ", ink: faint}, normal, line)
		}
	}
}

func (t *text) symptoms(d diagnosis.Diagnosis) {
	peers, d := withoutPeers(d)
	for i, peer := range peers {
		if i == 0 {
			t.heading(peersHeading)
		}
		t.line(indent(4), normal, Object(peer))
	}
	if d.SymptomCount == 0 {
		return
	}
	t.heading("Fails because of it (" + reach(d) + ")")
	t.line(indent(4), normal, Object(d.Root))
	t.branches("    ", symptomTree(d))
	if more := unlisted(d); more > 0 {
		t.line(indent(4), faint, fmt.Sprintf("and %d more", more))
	}
}

func (t *text) branches(trunk string, branches []*branch) {
	for i, b := range branches {
		fork, onward := "├─ ", "│  "
		if i == len(branches)-1 {
			fork, onward = "└─ ", "   "
		}
		under := "  "
		if len(b.Branches) > 0 {
			under = "│ "
		}
		line := join(": ", Object(b.Object), b.Summary)
		if b.Through != "" {
			line += " (via " + b.Through + ")"
		}
		t.paragraph(margin{first: trunk + fork, rest: trunk + onward + under, ink: faint}, normal, line)
		t.branches(trunk+onward, b.Branches)
	}
}
