package redact

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// key is a name that may have a value after it.
type key struct {
	name   string
	level  sensitivity
	start  int
	quoted bool
}

// pair masks the value that goes with a name. The separator between the two decides how the value is read.
func (s *scanner) pair(start, end int) int {
	k := key{name: s.text[start:end], start: start}
	k.level = classify(k.name)
	if strings.EqualFold(k.name, "key") && s.at(start-1) == ' ' { // API key, Access Key
		k.level = classify(strings.ToLower(strings.TrimLeft(s.text[keyStart(s.text, start-1):start-1], "-")) + "Key")
	}
	if k.level > suspect || isLoginWord(k.name) {
		s.sweep(start, end)
	}
	if k.level >= token {
		s.refusedInput(k, end)
	}
	if k.level == plain || strings.HasSuffix(k.name, ".") {
		return 0
	}
	if next := s.labelledValue(k, end); next > 0 {
		return next
	}
	closed := s.skip(end, "\\\"'`])")
	k.quoted = closed > end
	at := s.skip(closed, " \t")
	switch c := s.at(at); {
	case c == '=' && s.at(at+1) == '=':
		return 0
	case c == '=':
		return s.assignment(k, at)
	case c == ':' && s.at(at+1) == '=', c == '-' && s.at(at+1) == '>':
		return s.assignment(k, at+1)
	case k.level == suspect && !k.quoted:
		return 0
	case c == ':' && s.at(at+1) != ':' && !strings.HasPrefix(s.text[at:], "://"):
		return s.field(k, s.skip(at+1, " \t"))
	case k.name[0] == '-':
		return s.flagValue(k, end)
	case s.startsTag(start) || c == '>' && k.quoted:
		return s.element(k, end)
	case c == '(' && at == end:
		return s.wrapped(k, at)
	case c == ',' || c == '|' && at > closed:
		return s.nextItem(k, at)
	case at > closed:
		return s.sentence(k, at)
	}
	return 0
}

func isLoginWord(name string) bool {
	return len(name) <= len("authentication") && loginWords[strings.ToLower(strings.TrimLeft(name, "-"))]
}

// startsTag reports whether the name at start is that of an XML tag, with or without a namespace.
func (s *scanner) startsTag(start int) bool {
	return s.at(start-1) == '<' || s.at(start-1) == ':' && s.at(keyStart(s.text, start-1)-1) == '<'
}

func (s *scanner) inQuery(start int) bool { return oneOf(s.at(start-1), "?&") }

// lookup matches the code that fetches a credential, as a traceback quotes it: os.environ["...
var lookup = regex.New(`^(?:[a-z_]+\.)+(?:environ|getenv|get|fetch|env|config)[(\[]\\*["']`)

func (s *scanner) assignment(k key, separator int) int {
	at := s.skip(separator+1, ">")
	if s.at(separator-1) == ' ' || at > separator+1 || s.text[separator] == '>' {
		at = s.skip(at, " ")
	}
	if s.at(at) == '\n' && s.at(at-1) == '>' { // PHP's var_dump
		at = s.skip(at, "\n ")
	}
	if next := s.header(k, at); next > 0 {
		return next
	}
	if start, end, ok := s.quotedAt(at); ok {
		// In "password=", "next" the quote ends a string that holds an empty assignment.
		if !k.quoted && (start == len(s.text) || oneOf(s.text[start], ",]} :\n")) {
			return 0
		}
		// A plan shows a change as "old" -> "new".
		if after := s.afterQuote(end); strings.HasPrefix(s.text[after:], " -> ") {
			s.offer(k.level, start, end)
			start, end, _ = s.valueAt(after + len(" -> "))
		}
		return s.offer(k.level, start, end)
	}
	if end, ok := s.braced(k, at); ok {
		return s.offer(k.level, at+1, end)
	}
	if lookup.MatchString(s.text[at:min(len(s.text), at+64)]) {
		return 0
	}
	if next := s.wrapped(k, at); next > 0 {
		return next
	}
	switch {
	case s.inQuery(k.start) && k.level > suspect:
		return s.offer(max(k.level, token), at, s.wordEnd(at, "&"))
	case s.at(k.start-1) == ';':
		return s.offer(k.level, at, s.wordEnd(at, ";"))
	case k.level == password:
		end := at + len(strings.TrimRight(s.text[at:s.wordEnd(at, "")], ";"))
		if end > at && !standsIn(s.text[at:end]) {
			end = s.passphraseEnd(at, end)
		}
		return s.offer(k.level, at, end)
	}
	return s.offer(k.level, at, s.wordEnd(at, ";&"))
}

// braced finds the end of a value in ODBC's quotes, in which }} stands for a brace.
func (s *scanner) braced(k key, at int) (end int, ok bool) {
	if s.at(at) != '{' || strings.HasPrefix(s.text[at:], "{{ ") || strings.HasPrefix(s.text[at:], "{{.") {
		return 0, false
	}
	end = s.until(at, "}\n")
	for end-at < maxValue && strings.HasPrefix(s.text[end:], "}}") {
		end = s.until(end+2, "}\n")
	}
	inString := strings.HasSuffix(strings.TrimRight(s.before(k.start, 4), " "), ";") ||
		strings.HasPrefix(s.text[end:], "};")
	return end, inString || strings.EqualFold(k.name, "pwd") && s.at(end) == '}'
}

// field reads the value of name: value, which is a pair in YAML or JSON but a
// link of an error chain in "failed to fetch token: Get ...".
func (s *scanner) field(k key, at int) int {
	if next := s.header(k, at); next > 0 {
		return next
	}
	if start, end, ok := s.quotedAt(at); ok {
		return s.offer(k.level, start, end)
	}
	if next := s.wrapped(k, at); next > 0 {
		return next
	}
	lineEnd := s.lineEnd(at)
	indent, first := s.indentOf(k.start)
	rest := strings.TrimSpace(s.text[at:lineEnd])
	switch {
	case rest == "":
		return s.nextLine(k, lineEnd)
	case s.text[at] == '{' || strings.HasPrefix(rest, "map["):
		return 0
	case first && strings.Trim(rest, "|>-+") == "":
		return s.indented(lineEnd, indent, func(_, start, end int) { s.hide(start, end) })
	}
	end := s.wordEnd(at, "")
	word := s.text[at:end]
	phraseEnd := end
	if k.level == password && !strings.HasSuffix(word, ":") {
		phraseEnd = s.passphraseEnd(at, end)
	}
	// Go prints {Password:x Host:y} with no space after the colon, which no sentence does.
	tight := s.text[at-1] == ':' && oneOf(s.at(k.start-1), "{[ ") &&
		!strings.Contains(k.name, "-") && !strings.HasSuffix(word, ":")
	switch {
	case standsIn(word) || strings.HasSuffix(rest, " bytes"):
		return 0
	case first && (indent > 0 && k.level == password || word == rest):
		return s.offer(k.level, at, at+len(rest))
	case k.quoted && !s.opensAt(k.start):
		return 0
	case phraseEnd > end:
		return s.offer(k.level, at, phraseEnd)
	case generated(word), tight:
		return s.offer(k.level, at, end)
	case word == rest && readsAsHeader(k, word):
		s.guesses = append(s.guesses, span{at, end})
	case k.level != password || proseWords[word] || word != rest && !oneOf(s.at(end), ",)]}\"'"):
	case strings.Contains(word, "_") || isIdentifier(word): // more likely an error's code
		s.guesses = append(s.guesses, span{at, end})
	default:
		return s.offer(k.level, at, end)
	}
	return 0
}

// readsAsHeader reports whether a name and the one word after it read as a token in a header,
// or under a label for people.
func readsAsHeader(k key, word string) bool {
	return k.level == token && isUpper(k.name[0]) && !proseWords[word] && !isIdentifier(word) && !isURL(word)
}

// opensAt reports whether the quoted name at start is a key in a map, and not a name in a sentence.
func (s *scanner) opensAt(start int) bool {
	before := strings.TrimRight(s.text[:start], "\\\"' \t")
	return before == "" || oneOf(before[len(before)-1], "{[(,\n")
}

// nextLine reads a value that stands alone below its name.
func (s *scanner) nextLine(k key, lineEnd int) int {
	start, end, _ := s.valueAt(s.skip(lineEnd, "\r\n\t -"))
	if strings.Trim(s.text[end:s.lineEnd(end)], "\"' ") != "" || !scrambled(s.text[start:end]) {
		return 0
	}
	return s.offer(k.level, start, end)
}

// element reads <password>value</password>.
func (s *scanner) element(k key, end int) int {
	tagEnd := s.until(end, "<>\n")
	if s.at(tagEnd) != '>' {
		return 0
	}
	start := s.skip(tagEnd+1, " \t\r\n")
	if strings.HasPrefix(s.text[start:], "<![CDATA[") {
		start += len("<![CDATA[")
		return s.offer(k.level, start, s.until(start, "]\n"))
	}
	stop := s.until(start, "<\n")
	// With no closing tag, <password> is a placeholder in a usage line.
	if start > tagEnd+1 && !strings.HasPrefix(s.text[s.skip(stop, " \t\r\n"):], "</") {
		return 0
	}
	if !strings.HasPrefix(s.text[stop:], "</") && !scrambled(s.text[start:stop]) {
		return 0
	}
	return s.offer(k.level, start, stop)
}

// nextItem reads ("password", "value"). A list of names looks the same, so either the two must be alone
// in their brackets or the value must look scrambled.
func (s *scanner) nextItem(k key, comma int) int {
	at := s.skip(comma+1, " <")
	if next := s.header(k, at); next > 0 {
		return next
	}
	start, end, quoted := s.valueAt(at)
	value, after := s.text[start:end], s.at(s.afterQuote(end))
	opener := strings.TrimRight(s.before(k.start, 8), `\"'b`)
	inBrackets := oneOf(after, ")}>") && opener != "" && oneOf(opener[len(opener)-1], "({")
	alone := quoted && inBrackets && classify(value) == plain
	if quoted && after == ':' || !alone && !scrambled(value) {
		return 0
	}
	return s.offer(k.level, start, end)
}
