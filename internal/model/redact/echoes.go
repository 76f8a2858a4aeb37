package redact

import (
	"slices"
	"strings"
)

const (
	minEcho, maxEcho = 4, 256
	// minLooseEcho is the length from which a value is found inside other words too.
	minLooseEcho = 8
)

// defaults are passwords that are also the names of programs and users. Masking each mention of one
// would give the password away, and spoil the diagnosis.
var defaults = wordSet(`postgres postgresql mysql mariadb redis mongo mongodb rabbitmq kafka elastic oracle
	cassandra minio keycloak grafana admin root guest user test default password secret token example`)

// echoes holds the values masked in one text, to mask them wherever else they stand in it.
type echoes struct {
	values map[string]bool
	// lengths holds the lengths of the values by their first bytes, so that one pass finds them all.
	lengths map[string][]int
	starts  [256]bool
}

func (e *echoes) add(value string) {
	e.addOne(value)
	// A parser that fails on a password quotes the piece of it at which it failed.
	if len(value) <= maxEcho && strings.ContainsAny(value, "#/?@:% ") {
		isDelimiter := func(r rune) bool { return strings.ContainsRune("#/?@:% ", r) }
		for i, piece := range strings.FieldsFunc(value, isDelimiter) {
			if scrambled(piece) || i == 0 && !strings.Contains(value, " ") && !isURL(value) {
				e.addOne(piece)
			}
		}
	}
}

func (e *echoes) addOne(value string) {
	tooCommon := len(value) < 6 && isNumber(value) || defaults[strings.ToLower(value)] || proseWords[value]
	// A traceback has password=self.db_password, and then an error about that name.
	namesCredential := strings.ContainsAny(value, "._") && isName(value) && classify(value) > suspect &&
		!strings.ContainsAny(value, digits)
	if len(value) < minEcho || len(value) > maxEcho || tooCommon || namesCredential {
		return
	}
	if standsIn(value) || strings.Contains(value, Mask) || strings.Contains(Mask, value) {
		return
	}
	if e.values == nil {
		e.values, e.lengths = map[string]bool{}, map[string][]int{}
	}
	e.values[value], e.starts[value[0]] = true, true
	if start := value[:minEcho]; !slices.Contains(e.lengths[start], len(value)) {
		e.lengths[start] = append(e.lengths[start], len(value))
	}
}

func (e *echoes) mask(s *scanner) {
	for i := 0; e.values != nil && i+minEcho <= len(s.text); i++ {
		if !e.starts[s.text[i]] {
			continue
		}
		for _, length := range e.lengths[s.text[i:i+minEcho]] {
			if end := i + length; end <= len(s.text) && e.values[s.text[i:end]] && s.isEcho(i, end) {
				s.hide(i, end)
			}
		}
	}
}

// isEcho reports whether a repeat of a value is to be masked. A value that reads as a word is not masked
// inside another name or as a host.
func (s *scanner) isEcho(start, end int) bool {
	if value := s.text[start:end]; len(value) >= minLooseEcho && generated(value) {
		return true
	}
	before, after := s.at(start-1), s.at(end)
	continues := isKeyByte(after) && (after != '.' || isAlnum(s.at(end+1)))
	isHost := before == '@' || after == ':' && isDigit(s.at(end+1))
	return !isKeyByte(before) && !continues && !isHost
}
