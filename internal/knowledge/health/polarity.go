package health

import (
	"slices"
	"strings"
)

// polarity is what a condition's type says of the object when it is true.
type polarity int

const (
	neutral polarity = iota
	// positive is wanted: Ready, NoConflicts.
	positive
	// step is usually wanted, but false in a sound object too: SecretFound, Created.
	step
	// negative is a fault: Degraded, NodeNotReady.
	negative
	// resting is a pause: Suspended.
	resting
	// aside is true or false in objects that are well: Upgradeable, RestartRequired.
	aside
)

var (
	stepWords = wordsOf(`found exists exist created passed verified satisfied generated obtained fetched loaded
		running active met present authenticated authorized`)
	// asideHeads end a type that offers or advises.
	asideHeads = wordsOf(`warning warnings warn required needed recommended requested eligible capable possible
		deprecated managed`)
	// chores are what a sound object may never have done, or may be kept from.
	chores = wordsOf(`update updates deprecated disruption deletion eviction drain scale`)
	// offers are what may be available without being wanted.
	offers = wordsOf(`update updates upgrade upgrades new newer`)
	// needs end in "able", but name something that is needed and not a mere ability.
	needs = wordsOf(`available reachable schedulable usable routable writable readable stable table able`)
	// summaries are good whatever stands before them.
	summaries = wordsOf(`ready available healthy valid succeeded successful success ok complete completed synced
		reconciled passed`)
	// sightings take the polarity of what was seen: "ErrorsFound".
	sightings = wordsOf(`found exists exist present active`)
	// verdicts are bad at the start of a type, whatever follows.
	verdicts = wordsOf(`failed unable cannot invalid unsupported missing insufficient`)
	// features are bad as a state, and harmless as the name of a thing.
	features = wordsOf(`fallback timeout offline terminal`)
	// guards are things that an operator provides, whose names begin with a bad word.
	guards = wordsOf(`domain domains budget policy tolerance injection handler handling detection detector page
		pages reporting store letter protection enabled`)
)

// polarityOf goes by the head of a type, which is its last word that means anything.
func polarityOf(kind []string) polarity {
	if len(kind) == 0 {
		return aside
	}
	last := kind[len(kind)-1]
	switch {
	case pausedWords[last], idleWords[last]:
		return resting
	case last == "blocked" && chores.anyOf(kind):
		return aside
	case isBad(last):
	case concernWords[last],
		strings.HasPrefix(last, "upgrad") && isAbility(last),
		last == "available" && offers.anyOf(kind),
		(asideHeads[last] || isAbility(last)) && !verdicts[kind[0]],
		slices.Contains(kind, "disruption") && !namesTrouble(kind):
		return aside
	case chores.anyOf(kind[:1]) && !namesTrouble(kind):
		return neutral
	}
	for i, word := range slices.Backward(kind) {
		before := kind[:i]
		switch {
		case i+1 < len(kind) && guards[kind[i+1]], word == "down" && meantDown.endsIn(before):
		case isBad(word) && negations.anyOf(before):
			return positive
		case isBad(word):
			return negative
		case curedWords[word] && slices.ContainsFunc(before, isBad) && !verdicts[kind[0]] && !negations.anyOf(before):
			return positive
		case goodWords[word] || doneWords[word] || stepWords[word]:
			return polarityOfGood(word, before)
		}
	}
	if ranOut(kind) || namesTrouble(kind) && negations.anyOf(kind) {
		return negative
	}
	return neutral
}

// polarityOfGood reads a type whose head is a good word.
func polarityOfGood(head string, before []string) polarity {
	bad := slices.ContainsFunc(before, isBad) && !guards.anyOf(before)
	switch {
	case negations.anyOf(before) && bad:
		return positive
	case slices.Contains(before, "not") && head != "active",
		len(before) > 0 && before[0] == "no" && goodWords[head],
		negations.endsIn(before) && goodWords[head]:
		return negative
	case negations.anyOf(before):
		return neutral
	case bad && slices.Contains(before, "to"),
		bad && !summaries[head] && (verdicts[before[0]] || sightings[head] && !features.anyOf(before)):
		return negative
	case bad && !summaries[head]:
		return neutral
	case stepWords[head]:
		return step
	}
	return positive
}

func isBad(word string) bool { return badWords[word] || troubleWords[word] || word == "missing" }

// isAbility reports whether a word says what could be done to the object: "migratable", "drainable".
func isAbility(word string) bool { return strings.HasSuffix(word, "able") && !needs[word] }
