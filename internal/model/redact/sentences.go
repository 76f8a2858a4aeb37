package redact

import "strings"

// proseWords follow the name of a credential in a sentence about it: "--token is required".
var proseWords = wordSet(`is are or and flag flags must to was not via option string when if with cannot requires
	has in for argument the a an of on at by as from that this it can may should will does did could would but
	please value variable parameter property setting field file environment env set provided supplied specified
	given found needs needed instead too directive authentication auth expired mismatch changed updated reset
	rotated created accepted rejected prompt check verification policy`)

// complaints say what is wrong with a credential, at times with an exclamation mark.
var complaints = wordSet("invalid missing empty required incorrect malformed revoked expired")

// linkWords stand between a name and its value in a sentence: "the password has been set to ...".
var linkWords = wordSet("is was be been has will set changed reset generated provided to as by of now")

const maxLinks = 6

// sentence reads a value that only spaces and words tie to its name, as in prose, SQL and many configuration files.
func (s *scanner) sentence(k key, at int) int {
	if next := s.header(k, at); next > 0 {
		return next
	}
	direct := at
	at, announced := s.skipLinks(at)
	start, end, quoted := s.valueAt(at)
	if s.at(at) == '[' || s.at(at) == '(' {
		start, end = at+1, s.until(at, "]) \n")
	}
	if !quoted {
		end = start + len(strings.TrimRight(s.text[start:end], ".;:"))
	}
	// As in "stats auth admin:password".
	user, pass, found := strings.Cut(s.text[start:end], ":")
	if found && isName(user) && scrambled(pass) && !isName(pass) {
		start += len(user) + 1
	}
	value := s.text[start:end]
	// In `secret "db-password" not found` the name is that of an object.
	ofObject := k.quoted || strings.Contains(k.name, "-") && strings.ToLower(k.name) == k.name
	switch {
	case continuesSentence(value, quoted) || s.at(end) == '=':
		return 0
	case scrambled(value) && (!ofObject || !isName(value)):
	case k.level != password || ofObject && !directives[k.name] || !hasLetterOrDigit(value):
		return 0
	case quoted, announced && s.endsClause(end), at == direct && s.isDirective(k, end):
	case at == direct && s.endsClause(end) && k.level.hides(value) && s.introducesValue(k):
		s.guesses = append(s.guesses, span{start, end})
		return 0
	default:
		return 0
	}
	return s.offer(k.level, start, end)
}

// continuesSentence reports whether the word after a credential's name is more prose, or another such name.
func continuesSentence(word string, quoted bool) bool {
	return proseWords[strings.ToLower(word)] || complaints[strings.TrimSuffix(word, "!")] ||
		!quoted && classify(word) > suspect && !scrambled(word)
}

// hasLetterOrDigit counts every character outside ASCII as a letter.
func hasLetterOrDigit(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > 127 || isAlnum(byte(r)) })
}

// introducesValue reports whether a name is likely followed by its value, as "with password" and db_password are.
func (s *scanner) introducesValue(k key) bool {
	return strings.HasSuffix(s.before(k.start, 5), "with ") || strings.Contains(k.name, "_") && !isVariable(k.name)
}

// skipLinks skips words such as "for user app is". A colon after them announces a value.
func (s *scanner) skipLinks(at int) (next int, announced bool) {
	whose := 0
	for range maxLinks {
		start, end, quoted := s.quotedAt(at)
		after := s.afterQuote(end)
		if !quoted {
			start, end = at, s.until(at, " :=\"'\r\n")
			after = end
		}
		word := strings.ToLower(s.text[start:end])
		switch {
		case word == "for" && !quoted:
			whose = 3
		case linkWords[word] && !quoted:
			whose = 0
		case whose > 0 && word != "":
			whose--
		default:
			return at, false
		}
		if at = s.skip(after, " "); oneOf(s.at(at), ":=") {
			return s.skip(at+1, " "), linkWords[word]
		}
	}
	return at, false
}

func (s *scanner) endsClause(end int) bool {
	next := s.at(s.skip(end, ".; \r"))
	return next == 0 || oneOf(next, "\n\"'\\,)]}")
}

// directives are names that are only ever used to set a value, and never in prose.
var directives = wordSet("requirepass masterauth rootpw bindpw auth_pass insecure-password")

// isDirective reports whether a name and the word after it make a line of a configuration file, or Go's {NAME value}.
func (s *scanner) isDirective(k key, valueEnd int) bool {
	_, first := s.indentOf(k.start)
	return directives[k.name] || first && s.endsClause(valueEnd) || s.at(k.start-1) == '{' && isVariable(k.name)
}

// lead reads what follows the words that announce a credential and are not its name.
func (s *scanner) lead(start, end int) int {
	switch s.text[start:end] {
	case "data", "stringData", "Data", "StringData":
		// The path of a patch, to what may be a Secret.
		if s.at(start-1) == '/' && s.at(end) == '/' && strings.Contains(s.before(start, 12), "path") {
			return s.labelledValue(key{level: password, start: start}, s.keyEnd(end+1))
		}
		return s.secretData(start, end)
	case "key", "code": // which several HTTP APIs take as their credential
		if s.at(end) != '=' || !s.inQuery(start) {
			return 0
		}
		if stop := s.wordEnd(end+1, "&"); !isName(s.text[end+1 : stop]) {
			return s.hide(end+1, stop)
		}
	case "Bearer", "bearer", "Basic":
		if s.at(end) != ' ' {
			return 0
		}
		stop := s.tokenEnd(end + 1)
		if whole := s.wordEnd(end+1, ""); whole > stop && looksLikePassword(s.text[end+1:whole]) {
			stop = whole
		}
		if generated(s.text[end+1:stop]) || stop-end > 20 {
			return s.hide(end+1, stop)
		}
	case "AUTH", "auth", "AUTH2":
		return s.redisAuth(end)
	case "--password-stdin", "chpasswd":
		s.standardInput(start)
	case "IDENTIFIED", "identified":
		return s.identifiedBy(end, isUpper(s.text[start]))
	}
	return 0
}

// identifiedBy reads SQL's IDENTIFIED [WITH plugin] BY 'password'.
func (s *scanner) identifiedBy(at int, capitals bool) int {
	for range 3 {
		at = s.skip(at, " ")
		end := s.until(at, " \n")
		word := strings.ToUpper(s.text[at:end])
		if at = end; word != "BY" && word != "AS" {
			continue
		}
		start, end, quoted := s.valueAt(s.skip(at, " "))
		end = start + len(strings.TrimSuffix(s.text[start:end], ";"))
		if value := s.text[start:end]; value != "PASSWORD" && (capitals || quoted && word == "BY" || scrambled(value)) {
			return s.offer(password, start, end)
		}
	}
	return 0
}

// header reads the two HTTP headers whose values have parts.
func (s *scanner) header(k key, at int) int {
	switch name := strings.ToLower(k.name); {
	case strings.HasSuffix(name, "authorization"):
		return s.scheme(s.skip(at, `\"'[`))
	case strings.HasSuffix(name, "cookie") && k.level == ambiguous:
		return s.cookies(s.skip(at, `\"'[`))
	}
	return 0
}

var schemes = wordSet("bearer basic token apikey negotiate ntlm splunk")

// scheme masks what follows the scheme of an Authorization header.
func (s *scanner) scheme(at int) int {
	end := s.keyEnd(at)
	if s.at(end) != ' ' {
		return 0
	}
	stop := s.wordEnd(end+1, "")
	value := s.text[end+1 : stop]
	followsScheme := schemes[strings.ToLower(s.text[at:end])] && !proseWords[value] && value != "token"
	if followsScheme || scrambled(strings.TrimRight(value, "=")) {
		return max(end, s.offer(token, end+1, stop))
	}
	return 0
}

var cookieAttributes = wordSet("path domain expires max-age samesite")

func (s *scanner) cookies(at int) (next int) {
	for end := s.keyEnd(at); end > at && s.at(end) == '='; end = s.keyEnd(at) {
		next = s.wordEnd(end+1, ";")
		if !cookieAttributes[strings.ToLower(s.text[at:end])] {
			s.hide(end+1, next)
		}
		if s.at(next) != ';' {
			break
		}
		at = s.skip(next, "; ")
	}
	return next
}
