// Package report reads what is left of a bug report once its objects, tables and
// descriptions are taken out: the prose, and the errors that it quotes.
//
// It finds the error that says most, the object that the report is about, and
// whether its author says that something is wrong. What the author only
// guesses at is no evidence.
package report

import (
	"html"
	"slices"
	"strings"
	"unicode"

	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Reading is what a report says.
type Reading struct {
	// Errors are those that it quotes, the most telling first.
	Errors []Error
	// Subject is the one object that it names most, if any.
	Subject observation.Ref
	// HasProse marks one with sentences, and Complains one whose sentences tell of trouble.
	HasProse, Complains bool
	// AllIsWell marks one that says so, or only asks whether something is normal.
	AllIsWell bool
	// Crashes marks any mention of a container that keeps exiting.
	Crashes bool
	// Repeated is a controller's record of a write that comes again and again, in a report that tells of a loop.
	Repeated string
	// Short marks a text so brief that someone chose its lines.
	Short bool
}

var (
	// ownWords mark a sentence as the author's.
	ownWords = regex.New(`\b(?:I|i|[Ww]e|[Mm]y|[Oo]ur|[Yy]ou|[Yy]our|[Mm]aybe|[Pp]erhaps|[Pp]robably)\b[ ']|\?\s*$`)
	// sentence is a few words in a row at the start of a line, or a heading.
	sentence  = regex.New(`^[\s>*#-]*(?:\x60[^\x60]+\x60|[\pL'-]+[,.]?)(?: (?:\x60[^\x60]+\x60|[\pL\d'-]+[,.]?)){2}`)
	markup    = regex.New(`^(?:\x60|#+ [A-Z]|\*\*[A-Z]|> )|\w \x60[^\x60]+\x60`)
	quotation = regex.New(`\x60([^\x60]{12,})\x60|"([^"]{20,})"|(?i:error|message|says|see|get|getting)\w*: (\S.{20,})`)
	trouble   = regex.New(`(?i)crash|stuck|fail|error|\bbug\b|issue|problem|restart|pending|broken|not work|unable|` +
		`cannot|can't|keeps?\b|killed|evict|\bhangs?\b`)
	allIsWell = regex.New(`(?i)\b(?:is (?:this|that|it) (?:normal|ok|expected|a problem)|` +
		`(?:is|are|looks?|seems?|works?) (?:fine|healthy|ok) now|has recovered|no (?:errors|problems?|issues?)\b)`)
	crash = regex.New(`(?i)crash|\brestart(?:s|ing|ed| fail)|\b(?:exit(?:s|ed|ing)|dies|dying)\b`)
)

const shortLines = 30

// Printed goes before a line that is known to be a program's, however much it reads like a sentence.
const Printed = "│"

// Read takes the text of a report, with its fences.
func Read(text string, rules signature.Catalogue) Reading {
	text = html.UnescapeString(text)
	r := Reading{
		Subject: subjectOf(text), Crashes: crash.MatchString(text), Short: strings.Count(text, "\n") <= shortLines,
	}
	var quoted []string
	var block strings.Builder
	fenced, hasAuthor := false, false
	endBlock := func() {
		r.Errors = append(r.Errors, errorsIn(block.String(), fenced, rules)...)
		block.Reset()
	}
	for line := range strings.Lines(text) {
		line, printed := strings.CutPrefix(line, Printed)
		isProse := !fenced && !printed && strings.ContainsFunc(sentence.FindString(line), unicode.IsLower)
		r.HasProse = r.HasProse || isProse
		hasAuthor = hasAuthor || isProse && ownWords.MatchString(line) || !printed && markup.MatchString(line)
		r.Complains = r.Complains || isProse && trouble.MatchString(line)
		switch {
		case lines.IsFence(line):
			endBlock()
			fenced = !fenced
		case isProse && ownWords.MatchString(line):
			for _, found := range quotation.FindAllStringSubmatch(line, -1) {
				quoted = append(quoted, found[1]+found[2]+found[3])
			}
		default:
			block.WriteString(strings.Trim(strings.TrimPrefix(line, "> "), ">`\n") + "\n")
		}
	}
	endBlock()
	for _, words := range quoted {
		r.Errors = append(r.Errors, errorsIn(words, true, rules)...)
	}
	slices.SortStableFunc(r.Errors, func(a, b Error) int { return int(b.Weight - a.Weight) })
	if loop.MatchString(text) {
		r.Repeated = repeatedWrite(text)
	}
	r.AllIsWell = allIsWell.MatchString(text)
	// A program's log has sentences about trouble too.
	r.Complains = r.Complains && hasAuthor && !r.AllIsWell
	return r
}

var (
	loop  = regex.New(`(?i)(?:endless|infinite|hot|reconcil\w+)[ -]loop|\b(?:constantly|continuously|endlessly) \w+`)
	write = regex.New(`(?i)\b(?:updat|patch|reconcil)(?:ed|ing)\b`)
)

func repeatedWrite(text string) string {
	seen := map[string]bool{}
	for _, r := range logread.Parse(text).Errors(nil) {
		if key := logread.Gist(r.Line); !r.Failed && write.MatchString(key) {
			if seen[key] {
				return key
			}
			seen[key] = true
		}
	}
	return ""
}
