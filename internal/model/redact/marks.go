package redact

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// markPattern matches what stands for a hidden value: its length and its tag, as in REDACTED~17~3F.
var markPattern = regex.New(Mask + `~(\d+)~[0-9A-F]{2}`)

// edges are the characters around a value that are shown, since writers often fight over just one of them.
const edges = " \t\r\n"

// maxEdges is how many of them are shown at most.
const maxEdges = 64

// Mark hides a value, but for its length, the white space around it and a trailing slash or dot.
//
// Equal values get equal marks in any process, so the tag cannot have a secret key. It is one byte of a
// hash, so that one wrong guess in 256 fits it too and no guess is ever confirmed. It has no salt on
// purpose: a password used in several places would then give away another byte in each.
func Mark(value string) string {
	start := len(value) - len(strings.TrimLeft(value, edges))
	core := strings.TrimRight(value[start:], edges)
	if len(value)-len(core) > maxEdges {
		start, core = 0, value
	}
	if core != "" && oneOf(core[len(core)-1], "/.") {
		core = core[:len(core)-1]
	}
	if core == "" || isMasked(core) {
		return value
	}
	return value[:start] + markOf(core, utf8.RuneCountInString(core)) + value[start+len(core):]
}

func markOf(value string, length int) string {
	return fmt.Sprintf("%s~%d~%02X", Mask, length, xxhash.Sum64String(value)>>56)
}

// Another returns a variant of a screened value. It tells apart two different values that were screened
// to the same text, which happens because tags are so short.
func Another(screened string) string {
	m := markPattern.FindStringIndex(screened)
	if m == nil || strings.Count(screened, Mask) > 1 { // which of several differs is not known
		return screened + " (another)"
	}
	tag, _ := strconv.ParseUint(screened[m[1]-2:m[1]], 16, 8) // it matched as two digits
	return fmt.Sprintf("%s%02X%s", screened[:m[1]-2], tag^1, screened[m[1]:])
}

var markRun = regex.New(markPattern.String() + `(?: ` + markPattern.String() + `)+`)

// joinMarks makes one mark of those that follow each other, so that the words of a passphrase do not get a tag each.
func joinMarks(text string) string {
	return markRun.ReplaceAllStringFunc(text, func(run string) string {
		length := strings.Count(run, " ")
		for _, m := range markPattern.FindAllStringSubmatch(run, -1) {
			n, _ := strconv.Atoi(m[1]) // it matched as digits
			length += n
		}
		return markOf(run, length)
	})
}

// wholeMark matches a mark with the edges that Mark leaves, which may be escaped.
var wholeMark = regex.New(`^(?:\s|\\+[nrt])*` + markPattern.String() + `[/.]?(?:\s|\\+[nrt])*$`)

// isMasked reports whether all of value is the mask or a mark.
func isMasked(value string) bool {
	return value == Mask || strings.Contains(value, Mask+"~") && wholeMark.MatchString(value)
}

// withinMask reports whether text[start:end] lies inside the mask or a mark.
func withinMask(text string, start, end int) bool {
	const longest = len(Mask + "~1000000000~FF")
	from := max(0, start-longest)
	near := text[from:min(len(text), start+len(Mask))]
	i := strings.LastIndex(near, Mask)
	if i < 0 {
		return false
	}
	rest, length := text[from+i:min(len(text), from+i+longest)], len(Mask)
	if m := markPattern.FindStringIndex(rest); m != nil && m[0] == 0 {
		length = m[1]
	}
	return end <= from+i+length
}

// Boundary moves a position at which text is to be cut to the start of the mark that it falls in.
func Boundary(text string, at int) int {
	if at < len(text) && withinMask(text, at, at+1) {
		return strings.LastIndex(text[:min(len(text), at+len(Mask))], Mask)
	}
	return at
}

// Numbers rewrites marks for people. It numbers the values that it meets, so that no tag is published.
type Numbers struct{ seen []string }

// Replace turns each mark in text into words such as "(hidden value 2, 17 characters)".
func (n *Numbers) Replace(text string) string {
	if !strings.Contains(text, Mask+"~") {
		return text
	}
	return markPattern.ReplaceAllStringFunc(text, func(mark string) string {
		if !slices.Contains(n.seen, mark) {
			n.seen = append(n.seen, mark)
		}
		length := strings.Split(mark, "~")[1] + " characters"
		if length == "1 characters" {
			length = "1 character"
		}
		return fmt.Sprintf("(hidden value %d, %s)", slices.Index(n.seen, mark)+1, length)
	})
}
