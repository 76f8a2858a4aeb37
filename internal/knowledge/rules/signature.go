package rules

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// signatureRule is an entry under "signatures".
type signatureRule struct {
	ID          string          `yaml:"id" need:"true" doc:"The rule's name, which diagnoses give. The id of a built-in rule replaces that rule."`
	Pattern     string          `yaml:"pattern" need:"true" doc:"An RE2 regular expression, matched anywhere in a line and in any letter case. Its named groups fill the {placeholders}."`
	Cause       diagnosis.Cause `yaml:"cause" need:"true" doc:"A cause that 'rootspan explain' lists, with a detail of your own after a dot if you like."`
	Rank        string          `yaml:"rank" enum:"vague normal outer" doc:"Which of two matching rules wins. Yours default to outer, the highest."`
	Permanent   bool            `yaml:"permanent" doc:"The fault cannot heal by itself, so it is reported at once and ends 'rootspan wait'."`
	Title       string          `yaml:"title" need:"true" doc:"What is wrong, in a few words."`
	Explanation string          `yaml:"explanation" doc:"A sentence or two on why it happens."`
	Fix         string          `yaml:"fix" doc:"What to do. It may use {namespace} and {object}, which is kind/name, and end in a colon and a command."`
	WrongIf     string          `yaml:"wrong_if" doc:"The last step: how to tell if this diagnosis is wrong."`
	Runbook     string          `yaml:"runbook" doc:"A link for the alert."`
	Team        string          `yaml:"team" doc:"The team label of the alert."`
	Matches     []lineExample   `yaml:"matches" need:"true" doc:"Real lines on which this rule must win."`
	Ignores     []lineExample   `yaml:"ignores" doc:"Near misses on which it must not."`

	place    Place
	byUser   bool
	compiled *signature.Rule
}

// lineExample is a line, written alone or with what is expected of it.
type lineExample struct {
	Line  string `yaml:"line" need:"true" doc:"The text of the error."`
	Title string `yaml:"title" doc:"The title that the line must give."`
	Why   string `yaml:"why" doc:"A note for the reader."`
	at    int
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (e *lineExample) UnmarshalYAML(node *yaml.Node) error {
	e.at = node.Line
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&e.Line)
	}
	type fields lineExample
	return node.Decode((*fields)(e))
}

// maxPattern bounds the time that one rule adds to every line read.
const maxPattern = 4096

var ranks = map[string]signature.Rank{"vague": signature.Vague, "normal": signature.Normal, "outer": signature.Outer}

// readSignature returns nil for a rule with no usable pattern.
func readSignature(c *checker, byUser bool) *signatureRule {
	r := &signatureRule{place: c.place(), byUser: byUser}
	c.decode(r)
	rank, known := ranks[r.Rank]
	switch {
	case r.Rank == "" && byUser:
		rank = signature.Outer // a user's rule is there because the built-in ones fell short
	case r.Rank != "" && !known:
		c.failf("rank", "rank is %q; use vague, normal or outer", r.Rank)
	}
	r.compiled = r.compile(rank)
	c.checkCause(r.Cause)
	c.checkRunbook(r.Runbook)
	if r.Title == "" {
		c.failf("title", `no title; say what is wrong in a few words`)
	}
	if len(r.Matches) == 0 {
		c.failf("matches", `no examples; add a real log line under "matches"`)
	}
	if r.Pattern == "" {
		c.failf("pattern", "no pattern; give a regular expression")
		return nil
	}
	if len(r.Pattern) > maxPattern {
		c.failf("pattern", "the pattern is over the limit of %d characters; split the rule", maxPattern)
		return nil
	}
	if err := r.compiled.SetPattern(r.pattern()); err != nil {
		c.failf("pattern", "%s", strings.Replace(err.Error(), "(?i)", "", 1))
		return nil
	}
	if byUser && (signature.Catalogue{r.compiled}).Match("") != nil {
		c.failf("pattern", "the pattern matches an empty line, and so every line; look for a stray | or *")
		return nil
	}
	r.checkPlaceholders(c)
	return r
}

// compile leaves the pattern to be set.
func (r *signatureRule) compile(rank signature.Rank) *signature.Rule {
	return &signature.Rule{
		ID: r.ID, Cause: r.Cause, Rank: rank, Permanent: r.Permanent,
		Title: r.Title, Explanation: r.Explanation, Fix: r.Fix, Runbook: r.Runbook, Team: r.Team,
		// The usual check is written for Kubernetes' own form of the cause, and would mislead after a fix for another.
		OwnCheck: r.byUser && r.Fix != "", WrongIf: r.WrongIf,
	}
}

// pattern is without the line break at the end of a block scalar, which no line holds.
func (r *signatureRule) pattern() string { return strings.TrimRight(r.Pattern, "\n") }

func (r *signatureRule) checkPlaceholders(c *checker) {
	known := slices.Concat(r.compiled.Groups(), signature.Always)
	texts := [][2]string{{"title", r.Title}, {"explanation", r.Explanation}, {"fix", r.Fix}, {"wrong_if", r.WrongIf}}
	for _, field := range texts {
		for _, name := range signature.Placeholders(field[1]) {
			isStep := field[0] == "fix" || field[0] == "wrong_if"
			switch {
			case slices.Contains(known, name), name == signature.Object && isStep:
			case isStep && (name == "name" || name == "kind"):
				c.failf(field[0], "{%s} is no group of the pattern; {object} gives the object as kind/name", name)
			default:
				c.failf(field[0], "{%s} is no group of the pattern; capture it with (?P<%s>…)", name, name)
			}
		}
	}
}

// test asks the whole catalogue, since a rule that matches and always loses is no use.
func (r *signatureRule) test(all signature.Catalogue) Mistakes {
	var mistakes Mistakes
	fail := func(e lineExample, format string, args ...any) {
		mistakes = append(mistakes, Mistake{Place{r.place.File, e.at}, r.ID, fmt.Sprintf(format, args...)})
	}
	for _, e := range r.Matches {
		switch m := all.Match(e.Line); {
		case (signature.Catalogue{r.compiled}).Match(e.Line) == nil:
			fail(e, "the pattern does not match %q", e.Line)
		case m.Rule != r.compiled:
			fail(e, "rule %q wins on %q; match more of the line, or raise the rank", m.ID, e.Line)
		case e.Title != "" && m.Fill(m.Title) != e.Title:
			fail(e, "the title is %q, not %q", m.Fill(m.Title), e.Title)
		}
	}
	for _, e := range r.Ignores {
		if m := all.Match(e.Line); m != nil && m.Rule == r.compiled {
			fail(e, "the pattern matches %q, which it should ignore", e.Line)
		}
	}
	return mistakes
}
