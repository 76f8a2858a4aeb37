package redact

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// loginWords have to do with logging in, but do not name a value.
var loginWords = wordSet(`key login logon auth authenticate authentication authenticating unauthorized htpasswd
	license`)

// linesBelow is how many more lines are swept after a name that ends its line.
const linesBelow = 2

// sweep masks the words that look like passwords on a line that speaks of one, whatever the sentence.
// It catches what is missed by the readers that pair a name with its value.
func (s *scanner) sweep(start, end int) {
	from := start - len(s.before(start, 256)) + strings.LastIndexByte(s.before(start, 256), '\n') + 1
	to := s.lineEnd(end)
	if rest := strings.TrimSpace(s.text[end:to]); len(rest) <= len(`"]=>`) || strings.HasSuffix(rest, ":") {
		for range linesBelow {
			to = s.lineEnd(min(len(s.text), s.skip(to, "\r")+1))
		}
	}
	for at := max(from, s.swept); at < to; at++ {
		word := at
		for at < len(s.text) && (isAlnum(s.text[at]) || oneOf(s.text[at], passwordSigns)) {
			at++
		}
		// A part of a path, a dotted name or a call is code. A word after a backslash or a percent sign
		// is judged in the decoded text.
		inCode := oneOf(s.at(word-1), `./\_`) || oneOf(s.at(at), "(/_") || s.at(at) == '.' && isAlnum(s.at(at+1))
		if !inCode && s.at(word-1) != '%' && (looksLikePassword(s.text[word:at]) || s.isLoneMix(word, at)) {
			s.hide(word, at)
		}
	}
	s.swept = max(s.swept, to)
}

// nameLabels come before a word that says who or what, and is no credential.
var nameLabels = wordSet(`user username role host hostname node pod container namespace name database db secret
	service account cluster bucket topic id uid sha commit revision version lookup`)

// isLoneMix reports whether a word has digits among small letters, and nothing around it says that it is a name.
func (s *scanner) isLoneMix(start, end int) bool {
	word := s.text[start:end]
	if len(word) < 8 || strings.ToLower(word) != word || !strings.ContainsAny(trimName(word), digits) {
		return false
	}
	if isTechnical(word) || isMeasure(word) || strings.HasPrefix(word, "0x") {
		return false
	}
	if oneOf(s.at(start-1), "-@$") || s.at(end) == '-' || s.at(end) == ':' && isDigit(s.at(end+1)) {
		return false
	}
	return !Place{name: s.before(start, maxKey)}.named(nameLabels)
}

// quotedInput matches the value that a flag parser or a validator has refused.
var quotedInput = regex.New(`(?:(?:invalid (?:value|argument)|converting) |input_value=)["']([^"'\n]+)["']|` +
	`rejected value \[([^\]\n]+)\]`)

// refusedInput masks what is refused in a sentence about a password or a token, whatever it looks like.
func (s *scanner) refusedInput(k key, end int) {
	from := max(0, k.start-128)
	from += strings.LastIndexByte(s.text[from:k.start], '\n') + 1
	// A validator names the field on one line, and quotes the value on the next.
	near := s.text[from:min(s.lineEnd(min(len(s.text), end+1)), end+160)]
	if !strings.Contains(near, "valid ") && !strings.Contains(near, "value") && !strings.Contains(near, "converting") {
		return
	}
	if m := quotedInput.FindStringSubmatchIndex(near); m != nil {
		s.offer(k.level, from+max(m[2], m[4]), from+max(m[3], m[5]))
	}
}

func isTechnical(word string) bool {
	return slices.ContainsFunc(technicalParts, func(part string) bool { return strings.Contains(word, part) })
}

const passwordSigns = "!#$*+^"

// technicalParts are the words of code that mix letters and digits.
var technicalParts = strings.Fields(`k8s k3s i18n log4j slf4j neo4j beta1 beta2 alpha1 alpha2 sha1 sha2 sha3 sha5
	base64 int32 int64 float64 utf8 x509 pkcs auth2 route53 ipv4 ipv6 e2e 25519 aes g1gc xmx xms xss tls1 location`)

// looksLikePassword reports whether a word mixes letters, digits and signs as passwords do,
// and as names in code do not.
func looksLikePassword(word string) bool {
	if len(word) < 8 || len(word) > 128 {
		return false
	}
	if word[0] == '$' || strings.Contains(word, Mask) || !strings.ContainsAny(word, digits) {
		return false
	}
	lower := strings.ToLower(word)
	if lower == word && !strings.ContainsAny(word, "!#*^") || strings.ToUpper(word) == word || isTechnical(lower) {
		return false
	}
	stem := word[1 : len(word)-1]
	if !strings.ContainsAny(stem, digits+passwordSigns) && strings.ToLower(stem) != stem && isCamel(word) {
		return false // headerName1
	}
	// In EC2RoleError and Http11Processor, a capitalised word follows each number.
	for i := range len(word) {
		rest := word[i+1:] + "   "
		endsNumber := isDigit(word[i]) && !isDigit(rest[0])
		capitalisedWordFollows := isUpper(rest[0]) && isLower(rest[1]) && isLower(rest[2])
		if endsNumber && !capitalisedWordFollows {
			return !isMeasure(word)
		}
	}
	return strings.ContainsAny(word, passwordSigns)
}
