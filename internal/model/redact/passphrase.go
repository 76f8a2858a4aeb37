package redact

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// moreWords matches the words after a password's first, up to the end of the line or the next name=value.
var moreWords = regex.New(`^((?: [\pL\d]+){1,11})(?:\r?$|[,;]? [\w.-]+=)`)

// errorWords show that the words after a password are an error message, and no part of it.
var errorWords = wordSet(`error err failed failure fatal denied refused forbidden unauthorized unexpected unknown unable
	unavailable unreachable unsupported no bad wrong timeout timed exceeded canceled cancelled closed broken eof
	illegal corrupt exit panic retrying ok null nil none`)

// passphraseEnd returns where an unquoted password ends, given its first word. Later words are a part of it
// unless they read as a sentence or an error, which a diagnosis needs.
func (s *scanner) passphraseEnd(start, end int) int {
	if s.at(end) != ' ' {
		return end
	}
	const longest = 256
	rest := s.text[end:min(len(s.text), end+longest)]
	rest, _, _ = strings.Cut(rest, "\n")
	found := moreWords.FindStringSubmatch(rest)
	if found == nil || len(found[1]) == longest {
		return end
	}
	for word := range strings.FieldsSeq(strings.ToLower(s.text[start:end] + found[1])) {
		if proseWords[word] || complaints[word] || errorWords[word] {
			return end
		}
	}
	return end + len(found[1])
}
