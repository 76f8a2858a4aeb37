package redact

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// argumentsFollow matches what a server or a client puts between a command and its arguments.
var argumentsFollow = regex.New(`^,? (?:with args beginning with|args|arguments)[:=] ?\[? ?`)

// redisAuth masks the password of AUTH [user] password, whose name ends at end.
func (s *scanner) redisAuth(end int) int {
	closed := s.skip(end, "\\\"'`")
	at, separators := s.skip(closed, " "), " "
	if label := argumentsFollow.FindString(s.text[closed:min(len(s.text), closed+40)]); label != "" {
		at, separators = closed+len(label), ", "
	} else if strings.HasPrefix(s.text[end:], " default ") &&
		(isUpper(s.text[end-1]) || s.at(end-len("[auth")) == '[') {
		start, stop, _ := s.valueAt(end + len(" default "))
		return s.offer(password, start, stop)
	} else if closed == end || at == closed {
		return 0
	}
	start, stop, quoted := s.quotedAt(at)
	if !quoted {
		return 0
	}
	if from, to, second := s.quotedAt(s.skip(s.afterQuote(stop), separators)); second {
		start, stop = from, to
	}
	return s.offer(password, start, stop)
}

// setsPassword reports whether the > at i starts a password in one of Redis's ACL rules.
func (s *scanner) setsPassword(i int) bool {
	if strings.HasSuffix(s.text[:i], " on ") && strings.Contains(s.before(i, 64), "user ") {
		return true
	}
	if !oneOf(s.at(i-1), " \"'`") {
		return false
	}
	line := s.before(i, 128)
	return strings.Contains(line, "SETUSER") || strings.Contains(line, "setuser")
}
