// Package phrase holds the small pieces from which diagnoses are worded:
// durations, counts, lists, and commands in which cluster text stays text.
package phrase

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/rootspan/rootspan/internal/model/redact"
)

// Duration is a length of time as one would say it: "30 s", "25 min", "2 days".
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Second:
		return fmt.Sprintf("%.1f s", max(d, 0).Seconds())
	case d < 2*time.Minute:
		return fmt.Sprintf("%d s", d.Round(time.Second)/time.Second)
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", d.Round(time.Minute)/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d h", d.Round(time.Hour)/time.Hour)
	}
	return fmt.Sprintf("%d days", d.Round(day)/day)
}

// Count is a number with its noun: "1 pod", "3 pods".
func Count[N int | int32 | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %s", n, Plural(noun))
}

// Plural is the English plural of a noun or a kind.
func Plural(noun string) string {
	switch {
	case strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "x") || strings.HasSuffix(noun, "ch"):
		return noun + "es"
	case len(noun) > 1 && strings.HasSuffix(noun, "y") && !strings.ContainsAny(noun[len(noun)-2:], "aeou"):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

// List joins the first few items: "a, b, c and 4 more".
func List(items []string) string { return ListOf(items, func(item string) string { return item }) }

// ListOf is List for any type. It calls words only for the things that it shows.
func ListOf[T any](things []T, words func(T) string) string {
	const shown = 4
	var items []string
	for _, thing := range things[:min(len(things), shown)] {
		items = append(items, words(thing))
	}
	switch n := len(things); {
	case n <= 1:
		return strings.Join(items, "")
	case n > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown-1], ", "), n-shown+1)
	default:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
}

// Clip puts a text on one line and keeps both ends of a long one.
func Clip(text string, limit int) string {
	text = OneLine(text)
	if len(text) <= limit {
		return text
	}
	const longWord = 24
	head, tail := text[:redact.Boundary(text, limit*2/5)], text[redact.Boundary(text, len(text)-limit*3/5):]
	if space := strings.LastIndexByte(head, ' '); space > 0 && len(head)-space < longWord {
		head = head[:space]
	}
	if space := strings.IndexByte(tail, ' '); space >= 0 && space < longWord {
		tail = tail[space+1:]
	}
	return strings.ToValidUTF8(head, "") + " … " + strings.ToValidUTF8(tail, "")
}

// OneLine leaves one space between words. It does not copy a text that needs no change.
func OneLine(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= utf8.RuneSelf || c == ' ' && (i == 0 || i == len(text)-1 || text[i+1] == ' ') {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

// Quote sets cluster text off within a sentence.
func Quote(text string) string {
	return "“" + Clip(longQuery.ReplaceAllString(text, "?…"), quoteLength) + "”"
}

const quoteLength = 320

// QuoteKeeping is Quote for a text with decisive words in it. It shortens what stands before and after them.
func QuoteKeeping(text, decisive string) string {
	quote, decisive := Quote(text), OneLine(decisive)
	before, after, found := strings.Cut(OneLine(longQuery.ReplaceAllString(text, "?…")), decisive)
	if !found || strings.Contains(quote, decisive) || len(decisive) > quoteLength {
		return quote
	}
	// Marks at the edges keep the spaces beside the decisive words.
	head := strings.TrimSuffix(Clip(before+"|", quoteLength/2), "|")
	tail := strings.TrimPrefix(Clip("|"+after, quoteLength/3), "|")
	return "“" + head + decisive + tail + "”"
}

// longQuery matches a URL's query that would crowd the error out of a quotation. The evidence keeps it.
var longQuery = regexp.MustCompile(`\?\w+=[^\s"]{60,}`)

// Sentences joins those that are not empty, each with its full stop.
func Sentences(parts ...string) string {
	size := 0
	for _, part := range parts {
		size += len(part) + len(". ")
	}
	var text strings.Builder
	text.Grow(size)
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			text.WriteString(strings.TrimSuffix(part, "."))
			text.WriteString(". ")
		}
	}
	return strings.TrimSuffix(text.String(), " ")
}

// Capital starts a sentence with a phrase.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Words splits an identifier or a sentence into words in lower case: "TLSNotReady" is tls, not, ready.
func Words(text string) []string {
	var words []string
	start := -1
	isUpper := func(i int) bool { return i < len(text) && 'A' <= text[i] && text[i] <= 'Z' }
	isLower := func(i int) bool {
		return i < len(text) && ('a' <= text[i] && text[i] <= 'z' || '0' <= text[i] && text[i] <= '9')
	}
	for i := 0; i <= len(text); i++ {
		inWord := isUpper(i) || isLower(i)
		if start >= 0 && (!inWord || isUpper(i) && (isLower(i-1) || isLower(i+1))) {
			words, start = append(words, strings.ToLower(text[start:i])), -1
		}
		if inWord && start < 0 {
			start = i
		}
	}
	return words
}
