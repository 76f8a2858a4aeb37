package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/fleet"
)

// Plain makes cluster text safe to show on one line: white space becomes a
// space, and what a terminal would obey, or what reorders text, is spelt out.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t' || r == '\r' || r == '\u2028' || r == '\u2029':
			plain.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

// plainLines is Plain for text whose line breaks matter.
func plainLines(text string) []string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(Plain(line), " ")
	}
	return lines
}

// Object names an object the way people say it: "Deployment shop/api".
func Object(ref diagnosis.Ref) string {
	if ref.Namespace == "" {
		return strings.TrimSpace(ref.Kind + " " + ref.Name)
	}
	return ref.Kind + " " + ref.Namespace + "/" + ref.Name
}

// headline sums up a report. It never calls healthy what was not seen.
func headline(report diagnosis.Report) string {
	return headlineOf(report, fleet.Faults(report.Diagnoses))
}

// headlineOf counts only the given faults of a report.
func headlineOf(report diagnosis.Report, faults []fleet.Fault) string {
	var problems, early, notes, resolved int
	for _, fault := range faults {
		switch d := fault[0]; {
		case d.Pages():
			problems++
		case d.State == diagnosis.Open && d.TooEarly:
			early++
		case d.State == diagnosis.Open:
			notes++
		default:
			resolved++
		}
	}
	text := count(problems, "problem") + " to fix"
	switch blind := len(blindingSentences(report.Gaps)) > 0; {
	case blind && problems == 0:
		text = "Blind: too little can be seen to judge"
	case blind:
		text += ", and blind to others"
	case len(faults) == 0 && report.Seen == diagnosis.Seen{}:
		return "Nothing has been judged"
	case problems == 0 && early > 0:
		text, early = "Too early to tell: "+count(early, "object")+" not ready yet", 0
	case problems == 0 && notes > 0:
		text = "No proven fault"
	case problems == 0 && len(report.Gaps) > 0:
		text = "Nothing to fix in what could be seen"
	case problems == 0:
		text = "Nothing to fix"
	}
	if early > 0 {
		text += fmt.Sprintf(", %d not ready yet", early)
	}
	if notes > 0 {
		text += fmt.Sprintf(", %d to keep an eye on", notes)
	}
	if resolved > 0 {
		text += fmt.Sprintf(", %d resolved", resolved)
	}
	if report.Muted > 0 {
		text += fmt.Sprintf(", %d muted", report.Muted)
	}
	return text
}

// basis says what a report rests on.
func basis(report diagnosis.Report) string {
	seen := report.Seen
	text := fmt.Sprintf("%s, %s and %s",
		count(seen.Objects, "object"), count(seen.Events, "event"), count(seen.Logs, "log"))
	traced := count(seen.Requests, "traced request")
	if seen == (diagnosis.Seen{Requests: seen.Requests}) && seen.Requests > 0 {
		text = traced
	} else if seen.Requests > 0 {
		text = traced + ", " + text
	}
	if report.Now.IsZero() {
		return "Read " + text
	}
	return "As of " + report.Now.UTC().Format("2006-01-02 15:04:05") + " UTC, from " + text
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// status is the one word to show beside a title.
func status(d diagnosis.Diagnosis) string {
	if d.State == diagnosis.Resolved {
		return string(diagnosis.Resolved)
	}
	return string(d.Severity)
}

// age says how long a diagnosis has lasted, or is empty where that is not known.
func age(d diagnosis.Diagnosis, now time.Time) string {
	switch {
	case d.Since.IsZero():
		return ""
	case d.State == diagnosis.Resolved:
		return "lasted " + duration(cmp.Or(d.RecoveredAt, d.ResolvedAt).Sub(d.Since))
	case now.Sub(d.Since) < time.Second:
		return ""
	}
	return "for " + duration(now.Sub(d.Since))
}

// duration gives the two largest units.
func duration(d time.Duration) string {
	pair := func(large time.Duration, largeUnit string, small time.Duration, smallUnit string) string {
		text := strconv.Itoa(int(d/large)) + largeUnit
		if rest := int(d % large / small); rest > 0 {
			text += " " + strconv.Itoa(rest) + smallUnit
		}
		return text
	}
	switch {
	case d >= day:
		return pair(day, "d", time.Hour, "h")
	case d >= time.Hour:
		return pair(time.Hour, "h", time.Minute, "m")
	case d >= time.Minute:
		return pair(time.Minute, "m", time.Second, "s")
	}
	return strconv.Itoa(max(0, int(d/time.Second))) + "s"
}

// clock gives a time in UTC, with as much of its date as differs from now's.
func clock(t, now time.Time) string {
	t, now = t.UTC(), now.UTC()
	switch {
	case t.IsZero():
		return ""
	case t.Year() != now.Year():
		return t.Format("2006-01-02 15:04")
	case t.YearDay() != now.YearDay():
		return t.Format("Jan 2 15:04")
	}
	return t.Format("15:04:05")
}

// reach says how far the damage goes.
func reach(d diagnosis.Diagnosis) string {
	if d.SymptomCount == 0 {
		return ""
	}
	text := count(d.SymptomCount, "symptom")
	if d.PodCount > 1 {
		text += ", " + count(d.PodCount, "pod")
	}
	return text
}

func writerOf(side diagnosis.Side) string { return cmp.Or(side.Writer, "an unknown writer") }

// join is strings.Join without the empty parts.
func join(separator string, parts ...string) string {
	kept := make([]string, 0, len(parts))
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// manyClusters reports whether a diagnosis has to say which cluster it is of.
func manyClusters(report diagnosis.Report) bool {
	for _, d := range report.Diagnoses {
		if d.Cluster != report.Diagnoses[0].Cluster {
			return true
		}
	}
	return false
}
