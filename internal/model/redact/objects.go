package redact

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// maxWrappers bounds what is peeled off a value, as in Some(Secret { value: b"..." }).
const maxWrappers = 8

// valueLabels name the value inside a wrapper, or beside a name.
var valueLabels = wordSet("value values val inner plaintext default")

// wrapped reads a value inside brackets, constructors and prefixes, as languages print them.
func (s *scanner) wrapped(k key, at int) int {
	from, opener, sure := at, byte(0), false
	for range maxWrappers {
		if start, end, ok := s.quotedAt(at); ok {
			after := s.skip(s.afterQuote(end), " ")
			if !oneOf(s.at(after), ":=") {
				return s.items(k, start, end, opener)
			}
			if !valueLabels[strings.ToLower(s.text[start:end])] {
				return 0
			}
			at, sure = s.skip(after, ":=> "), true
			continue
		}
		next, labelled := s.wrapper(at)
		if next == at {
			break
		}
		if oneOf(s.text[at], "([{") {
			opener = s.text[at]
		}
		at, sure = next, sure || labelled
	}
	switch prefix := s.text[from:at]; {
	case prefix == "[" && k.level >= token: // Go's list of strings or of bytes
		return s.offer(k.level, at, s.until(at, "]\n"))
	case sure, prefix == "[", prefix == "Some(", prefix == "Optional[":
		return s.offer(k.level, at, s.wordEnd(at, ")]}"))
	}
	return 0
}

var lengthNote = regex.New(`^\((?:(?:len=)?\d+|string)\) `)

// wrapper skips one bracket, type or label.
func (s *scanner) wrapper(at int) (next int, labelled bool) {
	if s.at(at) == '(' {
		if note := lengthNote.FindString(s.text[at:min(len(s.text), at+16)]); note != "" {
			return at + len(note), false
		}
	}
	if strings.HasPrefix(s.text[at:], "[]") || strings.HasPrefix(s.text[at:], "<<") {
		return at + 2, false
	}
	if oneOf(s.at(at), "([{&") {
		return s.skip(at+1, " \t\r\n"), false
	}
	end := s.keyEnd(at)
	word := s.text[at:end]
	switch c := s.at(end); {
	case word == "" || isMasked(word) || scrambled(word) && word != "uint8":
	case oneOf(c, ":=") && valueLabels[strings.ToLower(word)]:
		return s.skip(end+1, " "), true
	case oneOf(c, "([{"), len(word) == 1 && oneOf(word[0], stringPrefixes) && oneOf(c, `"'\`):
		return end, false
	case c == ' ' && s.at(end+1) == '{':
		return end + 1, false
	}
	return at, false
}

// items masks a string and those that follow it in a list. In a pair such as auth=("user", "password")
// it masks the second.
func (s *scanner) items(k key, start, end int, opener byte) int {
	for i := 0; ; i++ {
		after := s.afterQuote(end)
		level := k.level
		endsPair := i == 1 && opener == '(' && s.at(after) == ')'
		if endsPair && level == ambiguous && !strings.Contains(strings.ToLower(k.name), "secret") {
			level = password
		}
		// The first argument of a call such as getPassword("db") only names what the call wants.
		startsCall := i == 0 && s.at(k.start+len(k.name)) == '('
		if !startsCall || scrambled(s.text[start:end]) || strings.HasPrefix(k.name, "set") || k.name == "PASSWORD" {
			s.offer(level, start, end)
		}
		nextStart, nextEnd, more := s.quotedAt(s.skip(after, ", \t\r\n"))
		if !more || opener == 0 || s.at(after) != ',' || s.at(s.afterQuote(nextEnd)) == ':' {
			return end
		}
		start, end = nextStart, nextEnd
	}
}

var (
	// valueAfter and valueBefore find the other half of {name: DB_PASSWORD, value: ...}
	// in JSON, YAML, XML, Go and prose.
	valueAfter = regex.New(`^(?i)[\\"'\]]*(?:</\w+>)?[\s,:;]*(?:invalid |rejected |with )?` +
		`[<\\"']*value[\\"']*(?:\s*(?:=>|[:=>])\s*| (\\*["']))`)
	valueBefore = regex.New(`(?i)\bvalue[\\"']*\s*[:=]\s*` +
		`(?:\\*"([^"]*?)\\*"|'([^']*)'|([^\s,"']+))` +
		`[\s,]+[\\"']*(?:name|key|path|field)[\\"']*\s*[:=]\s*[\\"']*(?:/[\w/-]*)?$`)
)

// labelledValue reads a name that is itself a value, with its own value in a field beside it.
func (s *scanner) labelledValue(k key, end int) int {
	ahead := s.text[end:min(len(s.text), end+64)]
	if strings.Contains(ahead, "alue") {
		if m := valueAfter.FindStringSubmatchIndex(ahead); m != nil {
			at := end + m[1] - (m[3] - m[2])
			start, stop, quoted := s.valueAt(at)
			if !quoted && s.at(at-1) == '>' {
				stop = s.until(at, "<\n")
			} else if _, first := s.indentOf(end + strings.Index(ahead, "alue") - 1); first && !quoted {
				stop = s.lineEnd(at)
			}
			return s.offer(k.level, start, stop)
		}
	}
	label := strings.TrimRight(s.before(k.start, 16), "\\\"':= ")
	labelled := s.at(k.start-1) == '/' || strings.HasSuffix(label, "ame") || strings.HasSuffix(label, "ey") ||
		strings.HasSuffix(label, "ath") || strings.HasSuffix(label, "ield")
	if behind := s.before(k.start, 256); labelled && strings.Contains(behind, "alue") && !s.startsItem(k.start) {
		m := valueBefore.FindStringSubmatchIndex(behind)
		for i := 2; i < len(m); i += 2 {
			if from := k.start - len(behind); m[i] >= 0 && !strings.HasSuffix(behind[m[i]:m[i+1]], "}") {
				s.offer(k.level, from+m[i], from+m[i+1])
			}
		}
	}
	return 0
}

// startsItem reports whether the line up to at starts an item of a YAML list.
func (s *scanner) startsItem(at int) bool {
	line := s.before(at, 64)
	return strings.HasPrefix(strings.TrimLeft(line[strings.LastIndexByte(line, '\n')+1:], " "), "- ")
}

// secretReach is how far from its data a Secret's kind is looked for.
const secretReach = 32 << 10

// secretData masks every value under a Secret's data or stringData.
func (s *scanner) secretData(start, end int) int {
	separator := s.skip(end, `\"'`)
	if !oneOf(s.at(separator), ":=") {
		return 0
	}
	at := s.skip(separator+1, "> \t")
	isMap := strings.HasPrefix(s.text[at:], "map[")
	if !isMap && !oneOf(s.at(at), "{\r\n") || end-start == len("data") && !s.nearSecret(at) {
		return 0
	}
	if isMap || s.at(at) == '{' {
		return s.inlineValues(at)
	}
	indent, _ := s.indentOf(start)
	keyDepth := 0
	return s.indented(at, indent, func(depth, start, end int) {
		if keyDepth == 0 {
			keyDepth = depth
		}
		if colon := strings.IndexByte(s.text[start:end], ':'); colon >= 0 && depth == keyDepth {
			start = s.skip(start+colon+1, " ")
		}
		s.hide(start, end)
	})
}

func (s *scanner) nearSecret(at int) bool {
	near := s.text[max(0, at-secretReach):min(len(s.text), at+secretReach)]
	for {
		before, after, found := strings.Cut(near, "Secret")
		if !found {
			return false
		}
		label := strings.TrimRight(before, `\"':=> `)
		isKind := strings.HasSuffix(label, "kind") || strings.HasSuffix(label, "Kind")
		endsWord := after == "" || !isAlnum(after[0])
		if isKind && endsWord || strings.HasPrefix(after, "{") {
			return true
		}
		near = after
	}
}

// inlineValues masks the values of a map on one line, whether JSON, Python or Go wrote it.
func (s *scanner) inlineValues(at int) int {
	if strings.HasPrefix(s.text[at:], "map[string]") {
		at = s.until(at, "{\n")
	} else if s.text[at] == 'm' {
		at += len("map")
	}
	for at = min(len(s.text), at+1); ; {
		name := s.skip(at, ", \t\r\n\\\"'")
		separator := s.skip(s.keyEnd(name), `\"'`)
		if separator == name || !oneOf(s.at(separator), ":=") {
			return at
		}
		at = s.skip(separator+1, "> ")
		start, end, quoted := s.quotedAt(at)
		switch {
		case quoted:
			at = s.afterQuote(s.hide(start, end))
		case s.at(at) == '[':
			at = min(len(s.text), s.hide(at+1, s.until(at, "]\n"))+1)
		default:
			at = s.hide(at, s.until(at, ",]} \n"))
		}
	}
}
