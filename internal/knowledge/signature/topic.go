package signature

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Topic is what a message is about, as far as its words show where no rule fits it.
type Topic int

// The topics.
const (
	// NoTopic is for a message that only says that something failed, or that is not in English.
	NoTopic Topic = iota
	// Dependency is for one about something that the program waits for or calls.
	Dependency
	// Itself is for one about the program's own code, data or settings.
	Itself
	// Something is for one that says what failed, and not whose fault that is.
	Something
)

var (
	ofDependency = regex.New(`(?i)\bwait(?:ing)? (?:for|on)|` +
		`(?:not|never) (?:yet |become |became )?(?:available|ready|reachable|respond|answer|up\b)|unavailable|` +
		`unreachable|connect|refused|time[d ]*out|deadline|retr(?:y|ies)|\d+ (?:tries|attempts)|g[ia]v(?:e|ing) up|` +
		`\b(?:ping|reach|dial|upstream|backend|broker|peers?|quorum|pool|socket)\b|dependenc|data ?source|` +
		`fetch failed|^not ok \d|\b50[234]\b|conex|connex|conness|verbind|połącz|bağlan|подключ|соедин|连接|連線|接続|연결`)
	ofItself = regex.New(`(?i)invalid|illegal(?:argument|\b)|unsupported|unrecogni[sz]ed|malformed|` +
		`\bpars(?:e|ing)\b|syntax|\bnil\b|null|undefined|assert|out of (?:range|bounds)|mismatch|expired|corrupt|` +
		`licen[cs]e|\bmust\b|(?:is|are) required|not set|` +
		`(?:type|key|value|attribute|name|index|import|reference|zerodivision)error|runtime error: |nullpointer|` +
		`segmentation|no module`)
	// englishWords show that a message is English, and with genericWords say nothing of what failed.
	englishWords = strings.Fields(`the is are was were not no to of for has have does did with on at from cannot
		could can be been by or and this it an in`)
	genericWords = strings.Fields(`a fatal error err errors critical crit warn warning info debug panic exception
		unhandled uncaught unexpected unknown internal occurred failed failure fails fail unable start starting
		started startup up boot bootstrap init initialize initialise initialization initialisation initializing setup
		exit exiting exited abort aborting aborted shutting shutdown down stop stopping stopped terminating
		application app service server process program worker main code status check checks self health preflight
		agent daemon daemonset proxy plugin driver container pod network data file request client see log logs details
		more during while after before run running complete completed finish went wrong something level msg time ts`)
)

// TopicOf reads a message.
func TopicOf(message string) Topic {
	message = message[:min(len(message), maxText)]
	if ofDependency.MatchString(message) {
		return Dependency
	}
	english, particular := false, 0
	for _, word := range phrase.Words(message) {
		if slices.Contains(englishWords, word) {
			english = english || len(word) > 2
		} else if !slices.Contains(genericWords, word) && len(word) > 2 && !strings.ContainsAny(word, "0123456789") {
			particular++
		}
	}
	switch {
	case ofItself.MatchString(message):
		return Itself
	case english && particular >= 2:
		return Something
	}
	return NoTopic
}

// IsGeneric reports whether a word is in so many errors that it points to nothing.
func IsGeneric(word string) bool {
	return slices.Contains(genericWords, word) || slices.Contains(englishWords, word)
}

var failedCalls = []string{
	"onnection refused", "ECONNREFUSED", "no such host", "i/o timeout", "o route to host",
	"no endpoints available", "code = Unavailable", " 502", " 503", " 504",
}

// QuotesFailedCall reports whether a text has the words of a call that got no answer, whatever else it says.
func QuotesFailedCall(text string) bool {
	return slices.ContainsFunc(failedCalls, func(words string) bool { return strings.Contains(text, words) })
}

// serverWords has, by the usual port of a server, the words by which its errors and its clients are known.
var serverWords = map[string]*regex.Regexp{
	"5432": regex.New(`(?i)postgres|psycopg|\bpq:|\bpgx?\b|sqlstate|read-only transaction|too many clients|` +
		`connection slots|password authentication|not permitted to log in|` +
		`permission denied for (?:table|schema|relation|database|sequence)`),
	"3306": regex.New(`(?i)mysql|mariadb|access denied for user|read-only option|too many connections|` +
		`command denied to user`),
	"6379": regex.New(`(?i)redis|valkey|NOAUTH|WRONGPASS|NOPERM|NOREPLICAS|MISCONF|MASTERDOWN|read only replica|` +
		`maxmemory|max number of clients|invalid username-password`),
	"27017": regex.New(`(?i)mongo|not ?(?:writable)?primary`),
}

// IsOfServerOn reports whether an error is in the words of the server that usually has that port.
func IsOfServerOn(port, message string) bool {
	return serverWords[port] != nil && serverWords[port].MatchString(message)
}

// IsOfAServer reports whether an error is in the words of any such server.
func IsOfAServer(message string) bool {
	for _, words := range serverWords {
		if words.MatchString(message) {
			return true
		}
	}
	return false
}
