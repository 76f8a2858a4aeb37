package lines

import (
	"strings"
	"time"
	"unicode"

	"github.com/rootspan/rootspan/internal/model/regex"
)

const escape = 0x1b

// escapes matches terminal control sequences: CSI, OSC and character sets.
var escapes = regex.New(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|[()][0-9A-B]|[=>])`)

// Clean removes colour codes and invisible characters from one line, and makes
// it valid UTF-8.
func Clean(text string) string {
	text = unframe(text)
	plain := true
	for i := 0; i < len(text) && plain; i++ {
		plain = text[i] >= ' ' && text[i] < 0x7f || text[i] == '\t'
	}
	if plain {
		return text
	}
	if strings.IndexByte(text, escape) >= 0 {
		text = escapes.ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return r
		case unicode.Is(unicode.Zs, r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp), r == 0xfffe, r == 0xffff:
			return -1
		}
		return r
	}, text)
}

// unframe takes a line out of the box that k9s draws, or out of Markdown's quotes for inline code.
func unframe(text string) string {
	if text == "" || text[0] != '`' && text[0] != "│"[0] {
		return text
	}
	trimmed := strings.TrimRight(text, " ")
	if inner, framed := strings.CutPrefix(trimmed, "│ "); framed && strings.HasSuffix(inner, " │") {
		return strings.TrimRight(inner, " │")
	}
	if len(trimmed) > 2 && trimmed[0] == '`' && strings.IndexByte(trimmed[1:], '`') == len(trimmed)-2 {
		return trimmed[1 : len(trimmed)-1]
	}
	return text
}

// CutStamp splits a CI timestamp from the front of a line. It knows those of
// GitHub Actions (also from `gh run view`), Azure Pipelines, GitLab, Jenkins and `ts`.
func CutStamp(text string) (prefix, rest string) {
	if len(text) < len("00:00:00") || text[0] == ' ' {
		return "", text
	}
	rest = text
	if job, after, tabbed := strings.Cut(text, "\t"); tabbed && job != "" {
		if _, after, tabbed = strings.Cut(after, "\t"); tabbed && trimForm(after, "0000-00-00T") != after {
			rest = after
		}
	}
	clock := trimForm(strings.TrimPrefix(rest, "["), "0000-00-00T", "0000-00-00 ")
	if rest = trimForm(clock, "00:00:00"); rest == clock {
		return "", text
	}
	if fraction := trimForm(rest, ".0", ",0"); fraction != rest {
		rest = strings.TrimLeft(fraction, "0123456789")
	}
	rest = strings.TrimPrefix(trimForm(rest, "Z", "+00:00", "-00:00", "+0000", "-0000"), "]")
	if rest != "" && rest[0] != ' ' {
		return "", text
	}
	rest = trimForm(rest, " 00O ", " 00E ", " 00O+", " 00E+", " ")
	return text[:len(text)-len(rest)], rest
}

// trimForm removes the first of the forms that text starts with. In a form, 0 is any digit.
func trimForm(text string, forms ...string) string {
	for _, form := range forms {
		fits := len(text) >= len(form)
		for i := 0; fits && i < len(form); i++ {
			fits = text[i] == form[i] || form[i] == '0' && text[i] >= '0' && text[i] <= '9'
		}
		if fits {
			return text[len(form):]
		}
	}
	return text
}

var zonedTime = regex.New(`(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?) ?(Z|UTC|[+-]\d\d):?(\d\d)?`)

// timeReach is how far into a line its own timestamp may stand. A time further on is
// part of the message, such as an expiry.
const timeReach = 56

var timeLead = regex.New(`(?i)(?:^[^a-z]*|\t|\b(?:time|timestamp|ts|t|date)"?[=:] ?"?)$`)

// TimeOf returns the time at which a log line was written, if the line gives
// one with its zone.
func TimeOf(text string) time.Time {
	text = text[:min(len(text), timeReach+len(time.RFC3339Nano))]
	at := zonedTime.FindStringSubmatchIndex(text)
	if at == nil || !timeLead.MatchString(text[:at[0]]) {
		return time.Time{}
	}
	zone := text[at[6]:at[7]]
	switch {
	case zone == "Z" || zone == "UTC":
		zone = "Z"
	case at[8] < 0:
		zone += ":00"
	default:
		zone += ":" + text[at[8]:at[9]]
	}
	parsed, err := time.Parse(time.RFC3339, text[at[2]:at[3]]+"T"+text[at[4]:at[5]]+zone)
	if err != nil {
		return time.Time{}
	}
	return parsed.UTC()
}
