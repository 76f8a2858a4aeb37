package redact

import "strings"

// shape is a credential that its issuer marks with a prefix.
type shape struct {
	prefix string
	// length is the least number of characters after the prefix.
	length int
}

// minShape is the least length of the first word of any shape.
const minShape = 6

// shapes is indexed by first byte. It needs only the tokens that isRandom can miss: short ones,
// and those in one letter case.
var shapes = func() (table [256][]shape) {
	for length, prefixes := range map[int]string{
		12: "LTAI sk_live_ sk_test_ rk_live_",
		16: "AKIA ASIA glpat- glrt- gldt- glptt- xoxb- xoxp- xoxa- xoxs- xapp-",
		20: "ya29. GOCSPX- ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glsa_ glc_ hvs. hvb. " +
			"dckr_pat_ whsec_ NRAK- tskey- pypi- lin_api_",
		30: "eyJ AIza hf_ npm_ dop_v1_ doo_v1_ shpat_ shpss_ dapi pul- sqp_ squ_ sbp_ " +
			"rubygems_ PMAK- sk- dp.st. dp.pt.",
		40: "SG. sha256~ AGE-SECRET-KEY- LS0tLS1CRUdJTi", // the last is a PEM block in base64
	} {
		for prefix := range strings.FieldsSeq(prefixes) {
			table[prefix[0]] = append(table[prefix[0]], shape{prefix, length})
		}
	}
	return table
}()

// shape masks a word that is a credential by its prefix, or that looks random.
func (s *scanner) shape(start, end int) int {
	rest := s.text[start:]
	for _, sh := range shapes[rest[0]] {
		if rest[1] != sh.prefix[1] || !strings.HasPrefix(rest, sh.prefix) {
			continue
		}
		stop := s.tokenEnd(start + len(sh.prefix))
		if body := s.text[start+len(sh.prefix) : stop]; len(body) >= sh.length && (isUpper(rest[0]) || !isName(body)) {
			return s.hide(start, stop)
		}
	}
	// A C++ symbol starts with _Z, and a letter after a backslash is an escape.
	if end-start < minRandom || strings.HasPrefix(rest, "_Z") || oneOf(s.at(start-1), `\%`) {
		return 0
	}
	for run := start; run+minRandom <= end; {
		stop := run
		for stop < end && isAlnum(s.text[stop]) {
			stop++
		}
		if stop-run >= minRandom && isRandom(s.text[run:stop]) {
			return s.hide(start, s.tokenEnd(start))
		}
		run = stop + 1
	}
	return 0
}

var hashSchemes = wordSet("1 5 6 y 2a 2b 2y apr1 argon2i argon2id scrypt pbkdf2-sha256")

// passwordHash masks what follows the scheme in $2y$10$..., from which a password can be guessed.
func (s *scanner) passwordHash(at int) int {
	end := s.keyEnd(at + 1)
	if s.at(end) != '$' || !hashSchemes[s.text[at+1:end]] {
		return 0
	}
	if stop := s.wordEnd(end+1, ":"); stop-end > 12 {
		return s.hide(end+1, stop)
	}
	return 0
}

func (s *scanner) tokenEnd(at int) int {
	end := at
	for end < len(s.text) && (isKeyByte(s.text[end]) || oneOf(s.text[end], "+/=~%") ||
		s.text[end] == ':' && end > at && isDigit(s.text[end-1]) && isUpper(s.at(end+1))) {
		end++
	}
	return at + len(strings.TrimRight(s.text[at:end], "."))
}

// pem masks the body of a private key, as far as it goes if it was cut.
func (s *scanner) pem(at int) int {
	label, _, found := strings.Cut(s.text[at:min(len(s.text), at+64)], "-----")
	if !found || !strings.Contains(label, "PRIVATE KEY") {
		return 0
	}
	start := at + len(label) + len("-----")
	if n := strings.Index(s.text[start:min(len(s.text), start+maxValue)], "-----END"); n >= 0 {
		return s.hide(start, start+n)
	}
	end := start
	for next := s.skip(end, " \r\n\\"); s.tokenEnd(next)-next >= 16; next = s.skip(end, " \r\n\\") {
		end = s.tokenEnd(next)
	}
	return s.hide(start, end)
}
