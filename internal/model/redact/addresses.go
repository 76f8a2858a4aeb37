package redact

import "strings"

const maxUserInfo = 1024

// url masks the credentials in the URL whose host or user starts at at.
func (s *scanner) url(at int) int {
	window := scanner{text: s.text[:min(len(s.text), at+maxUserInfo)]}
	rest := s.text[at:window.until(at, " \t\r\n\"'\\<>")]
	first := strings.IndexByte(rest, '@')
	if first < 0 {
		s.brokenURL(at, rest)
		return s.webhook(at, rest)
	}
	// A password may hold an unescaped @, so the host starts after the last one.
	host := first + strings.IndexAny(rest[first:]+"/", "/?,")
	userinfo := rest[:strings.LastIndexByte(rest[:host], '@')]
	user, pass, hasPassword := strings.Cut(userinfo, ":")
	switch {
	case strings.ContainsAny(user, "/?["):
	case !hasPassword || strings.HasPrefix(pass, "x-oauth-") || pass == "":
		if (len(user) >= 8 && !isName(user) || unnamelike(user)) && !strings.Contains(user, "@") {
			return s.hide(at, at+len(user))
		}
	case !isPortAndPath(pass, rest[len(userinfo)+1:]) && !standsIn(pass):
		return s.hide(at+len(user)+1, at+len(userinfo))
	}
	return 0
}

// brokenURL masks what stands where a port should, since a space or a quote in a password hides the @ after it.
func (s *scanner) brokenURL(at int, url string) {
	user, pass, found := strings.Cut(url, ":")
	if !found || !isName(user) || strings.Contains(user, "/") || pass == "" {
		return
	}
	isPort := isDigit(pass[0]) && isNumber(pass[:strings.IndexAny(pass+"/", "/?#;:,.)]")])
	if isPort || oneOf(pass[0], "/$") {
		return
	}
	start := at + len(user) + 1
	if end := s.until(at+len(url)+min(1, len(s.text)-at-len(url)), "@ \n"); s.at(end) == '@' {
		s.offer(password, start, end)
	} else if looksLikePassword(pass) {
		s.hide(start, start+len(pass))
	}
}

// isPortAndPath recognises the middle of registry:5000/app@sha256:... and of host:8080/users?mail=a@b.
func isPortAndPath(text, afterAt string) bool {
	rest := strings.TrimLeft(text, digits)
	if port := len(text) - len(rest); port < 2 || port > 5 || rest == "" || !oneOf(rest[0], "/?;") {
		return false
	}
	return strings.HasPrefix(afterAt, "sha") || strings.Contains(rest, "=") || isName(rest)
}

// webhooks are the parts of a URL after which its path is a credential.
var webhooks = []string{
	"hooks.slack.com/services/", "hooks.slack.com/workflows/", "/api/webhooks/", "api.telegram.org/bot",
	"/IncomingWebhook/", "/hooks/catch/",
}

func (s *scanner) webhook(at int, url string) int {
	if !strings.Contains(url, "hook") && !strings.Contains(url, "/bot") {
		return 0
	}
	for _, marker := range webhooks {
		if i := strings.Index(url, marker); i >= 0 {
			start := at + i + len(marker)
			return s.hide(start, s.tokenEnd(start))
		}
	}
	return 0
}

// login masks the password before an @ where no URL scheme announces it: user:password@tcp(host),
// or Oracle's user/password@host.
func (s *scanner) login(at int) {
	before := s.before(at, 256)
	quote := strings.LastIndex(before, `/"`)
	endsInQuoted := quote >= 0 && quote+2 < len(before) &&
		strings.IndexByte(before[quote+2:], '"') == len(before)-quote-3
	if endsInQuoted && strings.Contains(before, "oracle") {
		s.offer(password, at-len(before)+quote+2, at-1)
	}
	before = before[strings.LastIndexAny(before, " \t\n\"'=\\")+1:]
	after := s.text[at+1 : min(len(s.text), at+256)]
	isDSN := strings.HasPrefix(after, "tcp(") || strings.HasPrefix(after, "unix(") || strings.HasPrefix(after, "(")
	if _, rest, isURL := strings.Cut(before, "://"); isURL {
		if before = rest; !isDSN {
			return
		}
	}
	separator, oracle := ":", strings.Contains(before, "jdbc:oracle:")
	if oracle || !strings.Contains(before, ":") {
		separator = "/"
	}
	user, pass, found := strings.Cut(before, separator)
	if !found || strings.HasPrefix(after, "sha") || separator == "/" && (user == "" || strings.Contains(pass, "/")) {
		return
	}
	looksLikeLogin := isDSN || oracle || startsWithEndpoint(after) || unnamelike(pass)
	if looksLikeLogin || separator == "/" && oracleTools[s.program(at)] {
		s.offer(password, at-len(pass), at)
	}
}

var oracleTools = wordSet("sqlplus expdp impdp sqlldr rman")

// startsWithEndpoint reports whether text starts with host:port.
func startsWithEndpoint(text string) bool {
	s := scanner{text: strings.TrimPrefix(text, "//")}
	colon := s.keyEnd(0)
	end := s.skip(colon+1, digits)
	return colon > 0 && s.at(colon) == ':' && end > colon+2 && end <= colon+6 && !isAlnum(s.at(end))
}
