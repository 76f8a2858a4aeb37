// Package redact keeps credentials out of observations, in two ways.
//
// Text, such as a log or an error, is kept, and what is known to be a credential
// is masked: by its name (password=...), its place (the user part of a URL) or its
// shape (a JWT), however the text is escaped, and wherever else it is repeated.
// A bare word with none of these is not found; users add a pattern for it.
//
// The value of a field, a variable or an argument is screened: it is hidden
// unless it is known to be harmless. See Place.
//
// Redacting twice changes nothing more.
package redact

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Mask stands for a credential. It is a plain word, so a URL still parses.
const Mask = "REDACTED"

// Redactor applies the built-in patterns and a user's own. A nil *Redactor
// applies the built-in ones. It is safe for concurrent use.
type Redactor struct {
	patterns []*regexp.Regexp
}

// New adds RE2 patterns to the built-in ones. Where a pattern has groups, the
// first is masked; otherwise the whole match is.
func New(patterns []string) (*Redactor, error) {
	r := &Redactor{}
	var errs []error
	for _, pattern := range patterns {
		re, err := regexp.Compile(pattern)
		switch {
		case err != nil:
			errs = append(errs, fmt.Errorf("redaction pattern %q: %w; use RE2 syntax", pattern, err))
		case re.MatchString(""):
			errs = append(errs,
				fmt.Errorf("redaction pattern %q matches empty text; make it match at least one character", pattern))
		default:
			r.patterns = append(r.patterns, re)
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return r, nil
}

// maxRounds bounds how often a text is read again. A mask can change how the text beside it is read.
const maxRounds = 8

// Text masks the credentials in free text. Text that holds no credential, no
// escape and no stamped lines is returned as it is, with no allocation.
func (r *Redactor) Text(text string) string {
	if isStamped(text) {
		return withoutStamps(text, r.bareText)
	}
	return r.bareText(text)
}

func (r *Redactor) bareText(text string) string {
	var patterns []*regexp.Regexp
	if r != nil {
		patterns = r.patterns
	}
	for range maxRounds {
		var found echoes
		masked := apply(text, find(text, patterns, &found, maxLayers))
		if masked == text {
			break
		}
		text, patterns = masked, nil
	}
	return text
}

// span is a part of the text to mask.
type span struct{ start, end int }

// find returns what to mask in text as it is written, and in each decoding of it.
func find(text string, patterns []*regexp.Regexp, found *echoes, layers int) []span {
	s := scanner{text: text}
	var inner decoded
	if layers > 0 {
		inner = decode(text)
	}
	// A colour code would be taken for a part of a value.
	if !inner.coloured {
		s.scan()
	}
	for _, sp := range s.spans {
		found.add(text[sp.start:sp.end])
	}
	s.spans = append(s.spans, s.guesses...)
	for _, re := range patterns {
		s.match(re)
	}
	if len(inner.edits) > 0 {
		for _, sp := range find(inner.text, patterns, found, layers-1) {
			s.spans = append(s.spans, inner.source(sp))
		}
	}
	found.mask(&s)
	return s.spans
}

func (s *scanner) match(re *regexp.Regexp) {
	for _, m := range re.FindAllStringSubmatchIndex(s.text, -1) {
		if len(m) > 2 && m[2] >= 0 {
			m = m[2:]
		}
		if !withinMask(s.text, m[0], m[1]) {
			s.hide(m[0], m[1])
		}
	}
}

func apply(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for i, sp := range spans {
		if i == 0 || sp.start > done {
			out.WriteString(text[done:sp.start])
			out.WriteString(Mask)
		}
		done = max(done, sp.end)
	}
	out.WriteString(text[done:])
	return out.String()
}
