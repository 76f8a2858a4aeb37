package render

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// quote is evidence as it is shown, safe for any format.
type quote struct {
	From  string
	Lines []string
}

// Text is the lines as one.
func (q quote) Text() string { return strings.Join(q.Lines, "\n") }

// quotesOf shows once what several objects say in the same words.
func quotesOf(now time.Time, evidence ...diagnosis.Evidence) []quote {
	var quotes []quote
	for i, e := range evidence {
		echoes := func(other diagnosis.Evidence) bool {
			return other.Source == e.Source && other.Text == e.Text && other.Object != e.Object
		}
		if slices.ContainsFunc(evidence[:i], echoes) {
			continue
		}
		others := map[diagnosis.Ref]bool{}
		for _, later := range evidence[i:] {
			if echoes(later) {
				others[later.Object] = true
			}
		}
		from := provenance(e, now)
		if len(others) > 0 {
			from += "; the same from " + count(len(others), "other")
		}
		quotes = append(quotes, quote{Plain(from), plainLines(e.Text)})
	}
	return quotes
}

// provenance says where and when a piece of evidence was seen.
func provenance(e diagnosis.Evidence, now time.Time) string {
	text := string(e.Source)
	switch {
	case e.Object.Name == "":
	case e.Source == diagnosis.FromLog && e.Object.Kind != "Pod":
		text += " about " + Object(e.Object)
	default:
		text += " of " + Object(e.Object)
	}
	times := ""
	if e.Count > 1 {
		times = count(e.Count, "time")
	}
	return join(", ", text, times, clock(e.Time, now))
}
