package redact

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// Value screens a text that stands at a place. What is not known to be harmless is
// hidden; of a URL, a list or a configuration file, only the parts that are not.
func (r *Redactor) Value(p Place, value string) string {
	switch {
	case value == "":
		return ""
	case p.Secret():
		return r.secret(p, value)
	case p.purpose == BuiltIn || p.isProse(value):
		return r.Text(value)
	}
	screened := r.parts(p, value)
	// A value that looks harmless is still masked if it has a token's prefix or matches a user's pattern.
	masked := r.Text(screened)
	if masked != screened && p.purpose == Shown {
		return Mark(value)
	}
	return masked
}

// isProse reports whether a value is a controller's message, which a diagnosis reads as it does a log.
func (p Place) isProse(value string) bool {
	switch {
	case !p.status:
		return false
	case strings.Contains(value, " "):
		return p.named(proseNames) || p.purpose == Custom && !strings.HasPrefix(value, "{")
	}
	return p.purpose == Custom && p.named(proseNames) && !looksLikePassword(value)
}

func (r *Redactor) secret(p Place, value string) string {
	switch mayRefer := max(p.own, p.above) <= ambiguous; {
	case p.sealed:
	case isSwitch(value) || isExpansion(value) || isPath(value) && strings.Count(value, "/") > 1:
		return r.Text(value)
	case mayRefer && p.status && p.purpose == Custom && strings.Contains(value, " "):
		return r.Text(value)
	case mayRefer && p.own > plain && p.mayName(value), p.purpose == BuiltIn && mayRefer && isName(value):
		return r.Text(value)
	case mayRefer && isPlainURL(value):
		return r.Text(r.url(p, value))
	}
	return p.hide(value)
}

// mayName reports whether a value under a name such as "secret" is kept as the name of an object.
func (p Place) mayName(value string) bool {
	return p.purpose == Custom && isWords(value) && !isNumber(value)
}

var switches = wordSet("true false yes no on off none enabled disabled required optional")

func isSwitch(value string) bool {
	return len(value) <= len("required") && switches[strings.ToLower(value)]
}

// hide replaces a known credential. Only a changed value needs a mark that tells one credential from another.
func (p Place) hide(value string) string {
	if p.purpose == Shown {
		return Mark(value)
	}
	return Mask
}

// maxNesting bounds documents inside documents.
const maxNesting = 40

// parts takes a value apart as far as its form is known, and screens each part.
func (r *Redactor) parts(p Place, value string) string {
	core := strings.Trim(value, edges)
	if core != value && core != "" && !strings.Contains(core, "\n") {
		before, after, _ := strings.Cut(value, core)
		return before + r.parts(p, core) + after
	}
	// No rule looks for a name inside a document or a sentence.
	if p.purpose == Custom && !p.labels && strings.ContainsAny(core, " \n\"=") {
		p.purpose = Setting
	}
	switch p.depth++; {
	case core == "":
		return value
	case p.Secret():
		return r.secret(p, value)
	case p.harmless(value) || p.harmless(strings.TrimSuffix(value, "/")):
		return value
	case p.depth > maxNesting:
		return Mark(value)
	case oneOf(core[0], "{[") && gjson.Valid(core):
		return r.JSON(p, value)
	case strings.Contains(core, "\n"):
		return r.lines(p, value)
	case strings.Contains(value, " "):
		return r.phrase(p, value)
	}
	return r.word(p, value)
}

// word screens a value with no white space that is not harmless as a whole.
func (r *Redactor) word(p Place, value string) string {
	if n := len(value); n > 2 && oneOf(value[0], `"'`) && value[n-1] == value[0] {
		return value[:1] + r.parts(p, value[1:n-1]) + value[:1]
	}
	if m := dsn.FindStringSubmatch(value); m != nil && isHostAndPort(m[4]) {
		return m[1] + p.hide(m[2]) + m[3] + m[4] + m[5] + r.urlPath(p, m[6])
	}
	if isURL(value) {
		return r.urls(p, value)
	}
	if name, rest, found := strings.Cut(value, "="); found && isSettingName(name) && strings.Trim(rest, "=") != "" {
		return r.assignments(p, value)
	}
	// Only a list of addresses or choices is screened item by item. In any other, one item may name the next.
	if items := strings.Split(value, ","); len(items) > 1 {
		for _, item := range items {
			if item != "" && (!p.harmless(item) || classify(item) > suspect) {
				return r.unknown(p, value)
			}
		}
		return value
	}
	return r.unknown(p, value)
}

var urlInText = regex.New(`\b[a-z][a-z0-9+]*://[^\s"'<>]+`)

// unknown hides a value of no known form. In a setting it keeps the hosts of any URLs, which say what the
// container calls.
func (r *Redactor) unknown(p Place, value string) string {
	if p.purpose != Setting || !strings.Contains(value, "://") {
		return Mark(value)
	}
	kept := Mark(strings.TrimRight(value, edges+"/."))
	for _, url := range urlInText.FindAllString(value, 8) {
		scheme, rest, _ := strings.Cut(r.url(p, url), "://")
		rest = rest[strings.LastIndexByte(rest, '@')+1:]
		if host := rest[:strings.IndexAny(rest+"/", "/?#;")]; host != "" && !strings.Contains(host, Mask) {
			kept += " " + scheme + "://" + host
		}
	}
	return kept
}

// dsn matches user:password@tcp(host)/path and user:password@host:port/path.
var dsn = regex.New(`^([\w-]+:)([^/].*)(@tcp\(|@)([a-z0-9.-]+(?::\d+)?)(\)?)(/.*)?$`)

// assignments screens a=b, or several with a separator between them.
func (r *Redactor) assignments(p Place, value string) string {
	var out strings.Builder
	for value != "" {
		name, rest, _ := strings.Cut(value, "=")
		inner := p.Field(name, Siblings{})
		inner.flagged = len(name) > len("-xy") && name[0] == '-' && name[1] != 'D'
		end := len(rest)
		// What follows a password may be a part of it.
		m := nextAssignment.FindStringIndex(rest)
		mayEndHere := m != nil && !inner.Secret() && !strings.Contains(rest[:m[0]], "://")
		if mayEndHere && isSettingName(rest[m[0]+1:m[1]-1]) {
			end = m[0]
		}
		out.WriteString(name + "=" + r.parts(inner, rest[:end]) + rest[end:min(len(rest), end+1)])
		value = rest[min(len(rest), end+1):]
	}
	return out.String()
}

var nextAssignment = regex.New(`[;,&][A-Za-z][\w./ -]*=`)

// isSettingName reports whether a word reads as the name of a flag, a variable or a directive.
func isSettingName(word string) bool {
	name := strings.TrimLeft(strings.TrimPrefix(word, "-D"), "-")
	return name != "" && len(name) <= 2*maxKey && isLower(name[0]|0x20) && !strings.Contains(name, ":") && isWords(name)
}
