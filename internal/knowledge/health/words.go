package health

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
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

// endsIn reports whether the last word, which is the head of a name, is in the vocabulary.
func (v vocabulary) endsIn(words []string) bool { return len(words) > 0 && v[words[len(words)-1]] }

// negatedIn reports whether a word of the vocabulary follows "not": "NotRequired", "not yet enabled".
func (v vocabulary) negatedIn(words []string) bool {
	i := slices.Index(words, "not")
	return i >= 0 && v.anyOf(words[i+1:min(i+3, len(words))])
}

var (
	badWords = wordsOf(`fail fails failed failing failure failures error errors errored err degraded invalid
		unhealthy stalled rejected denied broken unreachable unavailable timeout timedout exceeded aborted conflict
		conflicted conflicts fatal faulted fault crash crashed crashloop backoff lost red down unschedulable
		misconfigured unable cannot forbidden unauthorized noncompliant violation violated blocked stuck corrupt
		corrupted mismatch unsupported critical terminal recoverable unrecoverable fallback expired unresolved problem
		abnormal inadmissible disconnected offline`)
	// troubleWords are bad in a status, though an event may have them in passing.
	troubleWords = wordsOf(`insufficient exhausted oom oomkilled deadlock incompatible inaccessible unresponsive
		malformed illegal refused couldnt unsatisfiable unsatisfied infeasible impaired faulty dead bad exception
		panic unsuccessful unauthenticated unready unresolvable inoperable unusable crashing crashlooping erroring nok
		pressure irreconcilable`)
	// failureWords tell of something that went wrong, where other bad words may tell only of what is absent.
	failureWords = wordsOf(`fail fails failed failing failure failures error errors errored err invalid unhealthy
		fatal crashed crashloop backoff oom oomkilled faulted degraded broken corrupt corrupted`)
	// concernWords are bad as a state, but not as a condition's type, where they only inform.
	concernWords = wordsOf(`warn warning yellow`)
	goodWords    = wordsOf(`ready available healthy synced synchronized synchronised reconciled succeeded
		successful success succeeding accepted admitted programmed valid validated resolved established installed
		deployed applied bound provisioned configured initialized connected reachable released launched registered
		scheduled approved issued ok online green compliant operational functional attached successfully`)
	runningWords = wordsOf(`running active exists created enabled up steady normal protected passed serving`)
	doneWords    = wordsOf(`succeeded complete completed finished done`)
	successWords = wordsOf(`succeeded successful success`)
	// curedWords turn a bad word before them into good news: "ErrorResolved".
	curedWords = wordsOf(`resolved recovered cleared fixed repaired remediated healed handled tolerated tolerant
		ignored free`)
	busyWords = wordsOf(`pending creating provisioning progressing initializing initialising installing deploying
		updating upgrading reconciling starting waiting progress issuing scaling restarting bootstrapping applying
		preparing stopping syncing`)
	pausedWords = wordsOf(`paused suspended stopped hibernated hibernating hibernation halted disabled cancelled
		canceled`)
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
		isFault := badWords[word] || word == "missing"
		isNeed := word == "found" || word == "allowed" || word == "permitted"
		if isFault && !negated || isNeed && negated {
			return true
		}
	}
	return false
}

// namesTrouble is soundsBad for the words of a status, where a count may be zero and a fault may be over.
func namesTrouble(words []string) bool {
	isCured := curedWords.endsIn(words) && !negations.anyOf(words) &&
		!slices.Contains(words, "to") && !slices.Contains(words, "be")
	if isCured || len(words) > 0 && words[0] == "recovered" {
		return false
	}
	words = withoutZeroCounts(words)
	i := slices.IndexFunc(words, func(word string) bool { return troubleWords[word] })
	if i >= 0 && !negations.anyOf(words[:i]) {
		return true
	}
	return soundsBad(words) || workingWords.negatedIn(words) || ranOut(words)
}

// ranOut reports whether the words tell of a lack: "OutOfMemory", "NoQuorum".
func ranOut(words []string) bool {
	if len(words) == 2 && words[0] == "no" {
		return supplies[words[1]]
	}
	i := slices.Index(words, "of")
	return i > 0 && words[i-1] == "out" && supplies.anyOf(words[i:]) && !negations.anyOf(words[:i])
}

var supplies = wordsOf(`memory disk space capacity quota quorum leader`)

// workingWords are those whose negation is a fault, and not a matter of time.
var workingWords = wordsOf(`normal working responding`)

// withoutZeroCounts drops "0 failed" and "errors: 0".
func withoutZeroCounts(words []string) []string {
	if !slices.Contains(words, "0") {
		return words
	}
	var kept []string
	for i, word := range words {
		if !failureWords[word] || !slices.Contains(words[max(i-1, 0):min(i+2, len(words))], "0") {
			kept = append(kept, word)
		}
	}
	return kept
}

// failureReported is stricter than namesTrouble: an optional part may well be "unavailable" or "missing".
func failureReported(words []string) bool { return namesTrouble(words) && failureWords.anyOf(words) }

// complaint is how an error reads, as against a sentence that only has a bad word in it.
var complaint = regex.New(`(?i)^(?:error|failed|failure|fatal)\b|` +
	`\b(?:(?:failed|unable) to|could(?: not|n't)|(?:has|have) failed|failed with|` +
	`error (?:while|when|during|occurred)|timed out|deadline exceeded|connection refused|` +
	`(?:permission|access) denied|is (?:invalid|forbidden|unhealthy|not (?:normal|healthy)))\b|` +
	`\b(?:error|failed): +[^0\s]`)

var noComplaint = regex.New(`(?i)\b(?:no|0|without) (?:\w+ )?(?:errors?|failures?|(?:has |have )?failed)\b|^\w+: 0\b`)

// complains reports whether a message is worded as an error.
func complains(message string) bool {
	return complaint.MatchString(message) && !noComplaint.MatchString(message)
}

// SoundsBad reports whether a reason, such as an event's, names a failure.
func SoundsBad(reason string) bool { return soundsBad(phrase.Words(reason)) }
