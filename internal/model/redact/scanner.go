package redact

import "strings"

// scanner collects the spans to mask in one pass over the text.
type scanner struct {
	text  string
	spans []span
	// guesses are masked where they stand, but not wherever else they are repeated.
	guesses []span
	// swept is how far sweep has read.
	swept int
	// reread counts the bytes read in long words, and resume is the end of a word that the scanner gave up on.
	reread, resume int
}

var keyBytes = func() (set [256]bool) {
	for c := range set {
		set[c] = isKeyByte(byte(c))
	}
	return set
}()

func (s *scanner) scan() {
	text := s.text
	for i := 0; i < len(text); i = max(i, s.resume) {
		start := i
		var last uint16
		telling := false
		for ; i < len(text) && keyBytes[text[i]]; i++ {
			last = roll(last, text[i])
			telling = telling || stems[last]
		}
		switch {
		case i > start:
			i = max(i, s.word(start, i, telling || stems[roll(last, 0)]))
		case text[i] == ':' && strings.HasPrefix(text[i:], "://"):
			i = max(i+1, s.url(i+len("://")))
		case text[i] == '@':
			s.login(i)
			i++
		case text[i] == '$':
			i = max(i+1, s.passwordHash(i))
		case text[i] == '>' && s.setsPassword(i):
			i = max(i+1, s.offer(password, i+1, s.wordEnd(i+1, "")))
		default:
			i++
		}
	}
}

// word masks a word that is a credential, or the credential that it announces. Like all readers,
// it returns the position at which to go on, or 0.
func (s *scanner) word(start, end int, telling bool) int {
	if s.text[start] == '-' {
		if next := s.dash(start, end); next > 0 {
			return next
		}
	}
	if end-start >= minShape {
		if next := s.shape(start, end); next > 0 {
			return next
		}
	}
	if s.at(end) == ':' && isDigit(s.at(end+1)) {
		s.passwordFile(start, end)
	}
	if !telling {
		return 0
	}
	s.positional(start, end)
	if next := s.lead(start, end); next > 0 {
		return next
	}
	return s.pair(start, end)
}

// hide masks text[start:end] and returns end.
func (s *scanner) hide(start, end int) int {
	if start < end && !isMasked(s.text[start:end]) {
		s.spans = append(s.spans, span{start, end})
	}
	return end
}

// offer masks text[start:end] if such a value is a credential under a name of that sensitivity.
func (s *scanner) offer(level sensitivity, start, end int) int {
	if start < end && level.hides(s.text[start:end]) {
		return s.hide(start, end)
	}
	return 0
}

// at is the byte at i, or 0 outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// maxValue bounds each search ahead, so that work stays linear.
const maxValue = 16 << 10

// skip returns the first position from i that holds no byte of set.
func (s *scanner) skip(i int, set string) int {
	for i < len(s.text) && oneOf(s.text[i], set) {
		i++
	}
	return i
}

// until returns the first position from i that holds a byte of set.
func (s *scanner) until(i int, set string) int {
	window := s.text[i:min(len(s.text), i+maxValue)]
	if n := strings.IndexAny(window, set); n >= 0 {
		return i + n
	}
	return i + len(window)
}

// before returns up to n bytes that end at i.
func (s *scanner) before(i, n int) string { return s.text[max(0, i-n):i] }

// keyStart finds the start of the name that ends at end.
func keyStart(text string, end int) int {
	start := end
	for start > 0 && end-start < 2*maxKey && isKeyByte(text[start-1]) {
		start--
	}
	return start
}

// keyEnd finds the end of the name that starts at i.
func (s *scanner) keyEnd(i int) int {
	for i < len(s.text) && keyBytes[s.text[i]] {
		i++
	}
	return i
}

const longWord = 1024

// wordEnd finds the end of an unquoted value, less the punctuation of what is around it.
func (s *scanner) wordEnd(at int, stops string) int {
	end := s.until(at, " \t\r\n\"'`\\"+stops)
	word := s.text[at:end]
	if len(word) > longWord {
		// A long word full of names is read once for each. Past a budget it is masked whole.
		if s.reread += len(word); s.reread > 4*len(s.text)+4*maxValue {
			s.resume = s.hide(at, end)
		}
	}
	opened := strings.Count(word, "(") + strings.Count(word, "[") + strings.Count(word, "{")
	closed := strings.Count(word, ")") + strings.Count(word, "]") + strings.Count(word, "}")
	for ; end > at && (s.text[end-1] == ',' || closed > opened && oneOf(s.text[end-1], ")]}")); end-- {
		if s.text[end-1] != ',' {
			closed--
		}
	}
	return end
}

// quotedAt finds the inside of a string whose quotes may be escaped to any depth.
func (s *scanner) quotedAt(at int) (start, end int, ok bool) {
	quote := s.skip(at, `\`)
	if !oneOf(s.at(quote), "\"'`") {
		return 0, 0, false
	}
	depth, start := quote-at, quote+1
	for end = start; ; end++ {
		end = s.until(end, s.text[quote:start]+"\n")
		if s.at(end) != s.text[quote] {
			return start, end, true
		}
		slashes := end - start - len(strings.TrimRight(s.text[start:end], `\`))
		if slashes < depth {
			return start, end - slashes, true
		}
		if (slashes-depth)%(2*depth+2) != 0 {
			continue
		}
		// SQL and connection strings escape a quote by doubling it.
		if depth > 0 || end == start || s.at(end+1) != s.text[quote] || oneOf(s.at(end+2), "\x00 \t\r\n,:)]}") {
			return start, end - depth, true
		}
		end++
	}
}

// afterQuote is the position after the quote that closes a string at end.
func (s *scanner) afterQuote(end int) int { return min(len(s.text), s.skip(end, `\`)+1) }

// stringPrefixes start strings in Python and SQL: b"...", N'...'.
const stringPrefixes = "burNE"

// valueAt finds a string or else a word.
func (s *scanner) valueAt(at int) (start, end int, quoted bool) {
	quote := at
	if oneOf(s.at(at), stringPrefixes) {
		quote++
	}
	if start, end, quoted = s.quotedAt(quote); quoted {
		return start, end, true
	}
	return at, s.wordEnd(at, ""), false
}

func (s *scanner) lineEnd(at int) int {
	end := s.until(at, "\n")
	if end > at && s.text[end-1] == '\r' {
		end--
	}
	return end
}

// indentOf reports whether only indentation stands before start on its line.
func (s *scanner) indentOf(start int) (indent int, first bool) {
	before := strings.TrimRight(s.text[:start], " \t-\"'")
	return start - len(before), before == "" || before[len(before)-1] == '\n'
}

// indented visits the lines after at that are indented by more than indent, and returns the end of the last.
func (s *scanner) indented(at, indent int, visit func(depth, start, end int)) int {
	for {
		line := min(len(s.text), s.until(at, "\n")+1)
		start := s.skip(line, " \t")
		if start-line <= indent {
			return at
		}
		at = s.lineEnd(start)
		visit(start-line, start, at)
	}
}
