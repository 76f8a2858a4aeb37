// Package signature names the cause in an error's text.
//
// An error is a chain: operations on the left wrap the innermost error on the
// right. So of the rules that match, the one that ends furthest right wins,
// unless a rule's rank says that it changes the meaning of what it wraps (under
// "lookup", a refused connection is about DNS) or that it is too vague to
// outweigh anything. The rules themselves are data; see package rules.
package signature

import (
	"cmp"
	"regexp/syntax"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// maxText bounds the work spent on one error.
const maxText = 8 << 10

// Rank orders rules that match the same text.
type Rank int

// The ranks.
const (
	// Vague names a cause only where nothing else does, and with less confidence.
	Vague Rank = iota - 1
	Normal
	// Outer outweighs the errors that it wraps.
	Outer
)

// Rule ties a pattern to a cause. Its texts may hold {placeholders}.
type Rule struct {
	ID    string
	Cause diagnosis.Cause
	Rank  Rank
	// Permanent marks a fault that cannot heal by itself.
	Permanent               bool
	Title, Explanation, Fix string
	Runbook, Team           string
	// OwnCheck replaces the cause's usual way to tell if the diagnosis is wrong with WrongIf, or with nothing if that
	// is empty.
	OwnCheck bool
	WrongIf  string

	pattern *regex.Regexp
	need    *Need
}

// SetPattern checks a regular expression, which matches in any letter case.
func (r *Rule) SetPattern(pattern string) error {
	parsed, err := syntax.Parse("(?i)"+pattern, syntax.Perl)
	if err == nil {
		r.SetCheckedPattern(pattern, new(needIn(parsed)))
	}
	return err
}

// SetCheckedPattern takes a pattern that SetPattern has accepted before, and its Need, which may be nil.
func (r *Rule) SetCheckedPattern(pattern string, need *Need) {
	r.pattern, r.need = regex.New("(?i)"+pattern), cmp.Or(need, &Need{})
	r.need.mark()
}

// Need returns what a text must contain for the pattern to match.
func (r *Rule) Need() *Need { return r.need }

// Groups returns the names of the pattern's groups.
func (r *Rule) Groups() []string { return r.pattern.Std().SubexpNames() }

// Catalogue is a list of rules. Of two equal matches, the earlier rule wins.
type Catalogue []*Rule

// Match is a rule that fits a text.
type Match struct {
	*Rule
	// Text is what matched, and Target where the failed call went.
	Text   string
	Target Target
	// Inner is the best match within an Outer one, if any.
	Inner  *Match
	groups map[string]string
	span   [2]int
}

// Match returns the best match in one error, or nil.
func (c Catalogue) Match(text string) *Match {
	if len(text) > maxText {
		text = text[:maxText/2] + " " + text[len(text)-maxText/2:]
	}
	lower := newHaystack(text)
	var best, inner *Match
	for _, rule := range c {
		m := rule.match(text, lower)
		if m != nil && m.beats(best) {
			best = m
		}
		if m != nil && m.Rank != Outer && m.beats(inner) {
			inner = m
		}
	}
	if best == nil {
		return nil
	}
	best.Aim(text)
	if inner != best && inner != nil {
		best.Inner, inner.Target = inner, best.Target
	}
	return best
}

func (r *Rule) match(text string, lower *haystack) *Match {
	if !r.need.metBy(lower) {
		return nil
	}
	all := r.pattern.FindAllStringSubmatchIndex(text, 8)
	if all == nil {
		return nil
	}
	at := all[len(all)-1]
	m := &Match{Rule: r, Text: text, span: [2]int{at[0], at[1]}, groups: map[string]string{}}
	for i, name := range r.pattern.Std().SubexpNames() {
		if name != "" && at[2*i] < at[2*i+1] {
			m.groups[name] = text[at[2*i]:at[2*i+1]]
		}
	}
	return m
}

func (m *Match) beats(other *Match) bool {
	switch {
	case other == nil:
		return true
	case m.Rank != other.Rank:
		return m.Rank > other.Rank
	case m.span[1] != other.span[1]:
		return m.span[1] > other.span[1]
	}
	return m.span[0] < other.span[0]
}

// Group returns what a named group of the pattern captured.
func (m *Match) Group(name string) string { return m.groups[name] }

// Key is equal for matches of one rule with the same particulars.
func (m *Match) Key() string {
	if m.Rank == Vague && !m.Target.Known() {
		return m.ID + " " + m.Innermost()
	}
	return m.ID + " " + m.Fill(m.Title)
}

// Innermost is the end of the error chain, from the link that matched.
func (m *Match) Innermost() string {
	start := strings.LastIndex(m.Text[:min(m.span[0]+1, len(m.Text))], ": ")
	if start < 0 {
		return m.Text
	}
	return m.Text[start+2:]
}

// Quote quotes a text that holds the match. A text that is too long is cut so as to keep the words that matched.
func (m *Match) Quote(text string) string {
	if m == nil {
		return phrase.Quote(text)
	}
	return phrase.QuoteKeeping(text, m.Text[m.span[0]:m.span[1]])
}

// Aim fills in the target from the text around the error, where the error does not give it.
func (m *Match) Aim(context string) {
	if !m.Target.Known() && (m.groups["host"] != "" || namesTarget(m.Cause)) {
		m.Target = findTarget(context, m.groups["host"], m.groups["port"])
	}
}

// Class is the shape of the failure, where no container exits over it.
func (m *Match) Class() diagnosis.Class {
	if timedOut.MatchString(m.Text[m.span[0]:m.span[1]]) || m.Inner != nil && m.Inner.Class() == diagnosis.Timeout {
		return diagnosis.Timeout
	}
	switch m.Cause.Base() {
	case diagnosis.DNSTimeout, diagnosis.ConnectTimeout, diagnosis.ResponseTimeout,
		diagnosis.DeadlineExceeded, diagnosis.LeaderElectionLost:
		return diagnosis.Timeout
	default:
		return diagnosis.Stuck
	}
}

var timedOut = regex.New(`(?i)time(d )?out\b[^=]|time(d )?out$|deadline ?exceeded`)
