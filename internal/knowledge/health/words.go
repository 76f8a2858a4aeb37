package health

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/phrase"
)

type vocabulary map[string]bool

func wordsOf(list string) vocabulary {
	set := vocabulary{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func (v vocabulary) anyOf(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return v[word] })
}

var (
	badWords = wordsOf(`fail fails failed failing failure failures error errors errored err degraded invalid unhealthy stalled
		rejected denied broken unreachable unavailable timeout timedout exceeded aborted conflict conflicted conflicts fatal
		faulted fault crash crashed crashloop backoff lost red down unschedulable misconfigured unable cannot forbidden unauthorized
		noncompliant violation violated blocked stuck corrupt corrupted mismatch unsupported critical terminal recoverable
		unrecoverable fallback expired unresolved problem abnormal inadmissible disconnected offline`)
	// concernWords are bad as a state, but not as a condition's type, where they only inform.
	concernWords = wordsOf(`warn warning yellow`)
	goodWords    = wordsOf(`ready available healthy synced synchronized synchronised reconciled succeeded successful success succeeding
		accepted admitted programmed valid validated resolved established installed deployed applied bound provisioned configured
		initialized connected reachable released launched registered scheduled approved issued ok online green compliant
		operational functional attached`)
	runningWords = wordsOf(`running active exists created enabled up steady normal protected passed serving`)
	doneWords    = wordsOf(`succeeded complete completed finished done`)
	busyWords    = wordsOf(`pending creating provisioning progressing initializing initialising installing deploying updating
		upgrading reconciling starting waiting progress issuing scaling restarting bootstrapping applying preparing stopping syncing`)
	pausedWords = wordsOf(`paused suspended stopped hibernated hibernating hibernation halted disabled cancelled canceled`)
	// meantDown are the words after which "down" is no failure.
	meantDown = wordsOf(`scale scaled scaling shut shutting cool cooling`)
	negations = wordsOf(`not no non without`)
)

func has(text, word string) bool { return slices.Contains(phrase.Words(text), word) }

// soundsBad reports whether a reason or a state names a failure: "FetchFailed", but not "NoError".
func soundsBad(words []string) bool {
	for i, word := range words {
		if word == "down" && i > 0 && meantDown[words[i-1]] {
			continue
		}
		negated := negations.anyOf(words[:i])
		if badWords[word] && !negated || word == "missing" && !negated || negated && (word == "found" || word == "allowed" || word == "permitted") {
			return true
		}
	}
	return false
}

// SoundsBad reports whether a reason, such as an event's, names a failure.
func SoundsBad(reason string) bool { return soundsBad(phrase.Words(reason)) }
