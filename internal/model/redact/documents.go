package redact

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// directive matches a line of a configuration file: its indentation, name, separator, value and end.
var directive = regex.New(`^(\s*(?:- )?)([A-Za-z_][\w./-]*)(\s*=\s*|:\s+|:$|\s+)(.*?)([;,]?\s*|\s*\{\s*)$`)

// lines screens a configuration file. The names of its settings are kept, and each value is judged under its name.
func (r *Redactor) lines(p Place, text string) string {
	type section struct {
		indent int
		place  Place
	}
	open := []section{{-1, p}}
	var siblings Siblings
	if strings.Contains(text, "kind: Secret") {
		siblings.Kind = "Secret"
	}
	lines := strings.Split(text, "\n")
	raw := slices.Clone(lines)
	for i, line := range raw {
		if strings.Trim(line, edges+"{}[]-,") == "" {
			continue
		}
		indent := indentation(line)
		for indent <= open[len(open)-1].indent {
			open = open[:len(open)-1]
		}
		outer := open[len(open)-1].place
		isItem := strings.HasSuffix(line[:indent], "- ")
		if isItem && outer.named(hostNames) && !outer.Secret() && isHostAndPort(strings.Trim(line[indent:], `"'`)) {
			continue
		}
		m := directive.FindStringSubmatch(line)
		if m == nil || !outer.readsAsSetting(m[2], m[3], m[4], m[5]) {
			lines[i] = line[:indent] + Mark(line[indent:])
			continue
		}
		if siblings.Target = ""; (Place{name: m[2]}).named(holders) {
			siblings.Target = SiblingsOf(fieldsAround(raw, i)).Target
		}
		inner := outer.Field(m[2], siblings)
		inner.loose = strings.TrimSpace(m[3]) == ""
		if m[2] == "name" {
			siblings.Name = strings.Trim(m[4], `"'`)
		}
		open = append(open, section{indent, inner})
		if strings.Trim(m[4], "|>-") != "" {
			lines[i] = m[1] + m[2] + m[3] + r.parts(inner, m[4]) + m[5]
		}
	}
	return strings.Join(lines, "\n")
}

// readsAsSetting reports whether the parts of a line at p make a setting whose name can be shown.
func (p Place) readsAsSetting(name, separator, value, end string) bool {
	if !isSettingName(name) || p.Hides(name) {
		return false
	}
	// Under a credential, a line that looks like a setting may be the words of a passphrase.
	if p.Secret() && !strings.HasPrefix(separator, ":") {
		return false
	}
	return value != "" || separator[0] == ':' || strings.Contains(end, "{")
}

// phrase screens one line with spaces in it: flags, assignments, a header, or else something unknown.
func (r *Redactor) phrase(p Place, text string) string {
	first, rest, _ := strings.Cut(text, " ")
	name, _, assigns := strings.Cut(first, "=")
	switch {
	case assigns && isSettingName(name) && strings.Contains(text, ";"):
		return r.assignments(p, text)
	case first[0] == '-' || assigns && isSettingName(name):
		return r.script(p, text, false)
	case strings.HasSuffix(first, ":") && isSettingName(first[:len(first)-1]):
		return first + " " + r.parts(p.Field(first[:len(first)-1], Siblings{}), rest)
	}
	p.hinted = p.hinted || !isDescription(text)
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimSuffix(word, ",")
		hasHiddenPart := word != "" && r.parts(p, word) != word
		if hasHiddenPart || classify(word) > suspect || isNumber(word) && len(word) > maxPlainNumber {
			return r.unknown(p, text)
		}
	}
	return text
}
