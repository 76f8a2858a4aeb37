package redact

import (
	"iter"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// wordsOf yields the words of a name in lower case, from the last to the first.
func wordsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := trimName(name[max(0, len(name)-2*maxKey):]); rest != ""; {
			start := len(rest) - lastWordLength(rest)
			if !yield(strings.ToLower(rest[start:])) {
				return
			}
			rest = trimName(rest[:start])
		}
	}
}

var (
	// hints are too common to be a reason to hide a value. But next to one, even plain words may be a credential.
	hints = wordSet(`login logon signin user username community unlock word mnemonic seed license licence serial
		code pin otp psk salt pepper nonce jwt hmac sig signature bearer answer recovery magic shared private
		challenge invite voucher activation verify verification authentication authorization sasl sak sk pat admin
		root`)
	hintParts   = strings.Fields("passw passc passk pswd pword secret token cred cookie phrase")
	hintEndings = strings.Fields("key keys pass auth pw pwd")
)

// hintsAtCredential reports whether any word of a name has to do with logging in.
func hintsAtCredential(name string) bool {
	for word := range wordsOf(name) {
		if hints[word] || hints[strings.TrimSuffix(word, "s")] {
			return true
		}
		for _, part := range hintParts {
			if strings.Contains(word, part) {
				return true
			}
		}
		for _, ending := range hintEndings {
			if strings.HasSuffix(word, ending) && word != "bypass" {
				return true
			}
		}
	}
	return false
}

const (
	maxWord       = 18
	maxConsonants = 5
)

// shortCode matches the parts of names that are not words: v2, 01, s3, k8s, http2.
var shortCode = regex.New(`^(?:0?\d|v\d{1,2}(?:(?:alpha|beta)\d)?|[a-z]{1,2}\d[a-z]?|` +
	`(?:http|ipv|tlsv?|utf|sha|aes|rsa|amd|arm|x)\d{1,3})$`)

// isWord reports whether a word in lower case can be pronounced, as random letters seldom can.
func isWord(word string) bool {
	run, odd := 0, 0
	for i := range len(word) {
		switch c := word[i]; {
		case !isLower(c):
			return shortCode.MatchString(word)
		case oneOf(c, "aeiouy"):
			run = 0
		default:
			if run++; run > maxConsonants {
				return false
			}
			if oneOf(c, "jxz") || c == 'q' && !strings.HasPrefix(word[i+1:], "u") {
				odd++
			}
		}
	}
	return word != "" && len(word) <= maxWord && (odd < 2 || len(word) <= 5)
}

// isPlain reports whether value is words and nothing else: team-red, ROUND_ROBIN or PreSync, but not hunter2-prod.
func isPlain(value string) bool {
	words := 0
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '-' || r == '_' || r == '/' }) {
		lower := strings.ToLower(part)
		if part == lower || part == strings.ToUpper(part) || shortCode.MatchString(lower) {
			if !isWord(lower) {
				return false
			}
		} else if !isCamelWords(part) {
			return false
		}
		words++
	}
	return words > 0 && value[len(value)-1] != '-'
}

func isCamelWords(part string) bool {
	notLetter := func(r rune) bool { return r > 127 || !isLower(byte(r)|0x20) }
	if len(part) > maxKey || strings.ContainsFunc(part, notLetter) {
		return false
	}
	words := 0
	for word := range wordsOf(part) {
		if words++; !isWord(word) || len(word) > 3 && !strings.ContainsAny(word, "aeiouy") && !vocabulary[word] {
			return false
		}
	}
	return words == 1 || words*3 <= len(part)
}
