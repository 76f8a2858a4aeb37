package diagnosisconnector

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// This file words a write for a narrow row: the field by its last name, and the values where they differ.

var (
	// fieldPath does not match a host's or a file's name.
	fieldPath = regex.New(`^(?:(?:spec|data|metadata|status|resources)\.|\w+\[)\S+$`)
	// fieldKey is the last name in a path. That of a variable is in its brackets.
	fieldKey = regex.New(`(?:\[name=([^\]]+)\]\.value|\["(?:[^"]*/)?([^"]+)"\]|` +
		`((?:(?:limits|requests|selector)\.)?[^.\[\]]+)(?:\[[^"\]]*\])?)$`)

	writeText = regex.New(`^(.+?) (?:changed (.+)|(wrote|restarted) \S+ \S+)$`)
	// editText matches the first field of a write, which is the most telling.
	editText = regex.New(`^(?:rolled out: |line \d+ of )?(\S+)(?: of \S+)? ` +
		`(?:from ` + valueText + ` to|set to) ` + valueText + `(,| and )?`)
)

const valueText = `("(?:[^"\\]|\\.)*"|\([^)]*\)|\[.*?\]|\{.*?\}|[^\s,]+)`

func fieldWords(path string) string {
	match := fieldKey.FindStringSubmatch(path)
	if match == nil || !fieldPath.MatchString(path) {
		return path
	}
	return cmp.Or(match[1:]...)
}

// shortFields shortens the long paths in a sentence.
func shortFields(sentence string) string {
	words := strings.Fields(sentence)
	for i, word := range words {
		if field := strings.TrimRight(word, ".,:"); len(field) > rowWidth/2 {
			words[i] = fieldWords(field) + word[len(field):]
		}
	}
	return strings.Join(words, " ")
}

// differing leaves out the start that two values have in common, so that a short row still shows where they differ.
func differing(value, other string, width int) string {
	own, others := []rune(value), []rune(other)
	same := 0
	for same < min(len(own), len(others)) && own[same] == others[same] {
		same++
	}
	// Both values are cut at one place, and at the start of a word if there is one.
	from := min(same-width/3, max(len(own), len(others))-width+1)
	if from <= 1 {
		return value
	}
	for i := from; i < same; i++ {
		if !inWord(own[i-1]) && inWord(own[i]) {
			return "…" + string(own[i:])
		}
	}
	return "…" + string(own[from:])
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// splitWrite reads "helm changed dnsPolicy".
func splitWrite(text string) (writer, edit string) {
	if match := writeText.FindStringSubmatch(text); match != nil {
		return match[1], match[2] + match[3]
	}
	return "", text
}

// editWords gives `data.workers from "4" to "four"` as `workers: "4" → "four"`, in two rows where one is too short.
func editWords(text string) []string {
	match := editText.FindStringSubmatch(text)
	if match == nil {
		return []string{shortFields(strings.TrimPrefix(text, "rolled out: "))}
	}
	field, from, to, more := fieldWords(match[1]), match[2], match[3], ""
	if match[4] != "" {
		more = ", and more"
	}
	if from == "" || from == "(absent)" {
		return []string{field + " = " + to + more}
	}
	const width = rowWidth/2 - 2
	from, to = cut(differing(from, to, width), width), differing(to, from, width)
	if line := field + ": " + from + " → " + to + more; utf8.RuneCountInString(line) <= rowWidth {
		return []string{line}
	}
	return []string{field + " was " + differing(match[2], match[3], width) + more, "is now " + to}
}

// endingWords leaves out how long it lasted, where more is known.
func endingWords(resolution string) string {
	if _, more, found := strings.Cut(resolution, ". "); found && strings.HasPrefix(resolution, "It lasted ") {
		return strings.TrimPrefix(more, "Just before it recovered, ")
	}
	return resolution
}

// endedByWords claims no more than the order in time.
func endedByWords(resolution string) []string {
	ending := strings.TrimSuffix(endingWords(resolution), ".")
	if writer, edit := splitWrite(ending); writer != "" && ending != strings.TrimSuffix(resolution, ".") {
		if verb := verbs[edit]; verb != "" {
			return []string{"ended after " + writerWords(writer) + " " + verb + " it"}
		}
		return append([]string{"ended after " + writerWords(writer) + " set"}, editWords(edit)...)
	}
	return []string{cmp.Or(ending, "how it ended is not known")}
}
