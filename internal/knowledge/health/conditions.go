package health

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// reading is the verdict of a list of conditions.
type reading struct {
	Verdict
	// headline is set where a condition that sums up the object is present, and serving where it is true.
	headline, serving bool
}

var (
	headlines = wordsOf(`ready available healthy succeeded complete completed`)
	// essentials count when false even beside a true headline.
	essentials = wordsOf(`ready available healthy synced reconciled accepted programmed resolvedrefs valid admitted released succeeded`)
	// asides are false, or true, in objects that are well.
	asides = wordsOf(`upgradeable upgradable update updates deprecated managed disruption`)
)

func readConditions(conditions []observation.Condition) reading {
	conditions = latestOfEachType(conditions)
	var r reading
	for _, c := range conditions {
		if headlines[strings.ToLower(c.Type)] {
			r.headline, r.serving = true, r.serving || c.True()
		}
	}
	best := -1
	for _, c := range conditions {
		state := readCondition(c, r.serving)
		// Of equal states the one that says most wins, since a headline often only points at another.
		weight := int(state)<<20 + len(c.Message)
		if state == Healthy && headlines[strings.ToLower(c.Type)] {
			weight += 1 << 19
		}
		if state != Unknown && weight > best {
			best, r.Verdict = weight, verdictOf(c, state)
		}
	}
	return r
}

// latestOfEachType copes with operators that append to their conditions as to a log.
func latestOfEachType(conditions []observation.Condition) []observation.Condition {
	var latest []observation.Condition
	for _, c := range conditions {
		i := slices.IndexFunc(latest, func(other observation.Condition) bool { return other.Type == c.Type })
		if i < 0 {
			latest = append(latest, c)
		} else if !c.Since.Before(latest[i].Since) {
			latest[i] = c
		}
	}
	return latest
}

func readCondition(c observation.Condition, serving bool) State {
	name := c.Type[strings.LastIndexAny(c.Type, "/.")+1:]
	kind, reason := phrase.Words(name), phrase.Words(c.Reason)
	// A condition with no status holds by being there.
	holds := c.True() || c.Status == ""
	switch {
	case len(kind) == 0 || asides.anyOf(kind) && !badWords.anyOf(kind):
		return Unknown
	case pausedWords[kind[len(kind)-1]]:
		return when(holds && !negations.anyOf(kind) && (len(kind) == 1 || kind[len(kind)-1] == "paused"), Paused)
	case soundsBad(kind), negations[kind[0]] && goodWords.anyOf(kind):
		return when(holds, Failed)
	case slices.Contains(kind, "progressing"):
		return readProgress(c, reason, serving)
	case holds && doneWords.anyOf(kind) && len(kind) == 1 && soundsBad(reason):
		return Failed
	case holds:
		return when(goodWords.anyOf(kind) || doneWords.anyOf(kind), Healthy)
	case pausedWords.anyOf(reason) && !soundsBad(reason):
		return when(essentials[strings.ToLower(name)], Paused)
	}
	return readUnmet(c, kind, reason, serving && !essentials[strings.ToLower(name)])
}

// readUnmet reads a condition that is False or Unknown and whose type is no bad word.
func readUnmet(c observation.Condition, kind, reason []string, optional bool) State {
	wanted := goodWords.anyOf(kind) || doneWords.anyOf(kind)
	switch {
	case optional && (!wanted || !c.False() || !failureReported(reason)):
		return Unknown
	case soundsBad(reason) && (wanted || c.False()):
		return Failed
	case !wanted:
		return Unknown
	case c.False() && (slices.Contains(kind, "valid") || slices.Contains(kind, "accepted") || slices.Contains(kind, "admitted")) && !busyWords.anyOf(reason):
		return Failed
	}
	return Waiting
}

// failureReported is stricter than soundsBad: an optional part may well be "unavailable" or "missing".
func failureReported(reason []string) bool {
	return soundsBad(reason) && slices.ContainsFunc(reason, func(word string) bool {
		return strings.HasPrefix(word, "fail") || strings.HasPrefix(word, "err") || word == "invalid"
	})
}

// readProgress: Progressing is false both when all is done and when it has given up.
func readProgress(c observation.Condition, reason []string, serving bool) State {
	if c.False() {
		return when(soundsBad(reason), Failed)
	}
	return when(c.True() && !serving && busyWords.anyOf(reason), Waiting)
}

func when(met bool, state State) State {
	if met {
		return state
	}
	return Unknown
}

func verdictOf(c observation.Condition, state State) Verdict {
	signal := c.Type
	if c.Status != "" {
		signal += "=" + c.Status
	}
	message := c.Message
	// Some operators put the error where the reason belongs.
	if strings.Contains(c.Reason, " ") {
		message = longer(message, c.Reason)
	} else if c.Reason != "" {
		signal += " (" + c.Reason + ")"
	}
	words := phrase.Words(c.Type)
	final := state == Healthy && len(words) == 1 && doneWords[words[0]] ||
		state == Failed && (finalWords.anyOf(words) || finalWords.anyOf(phrase.Words(c.Reason)))
	return Verdict{State: state, Signal: signal, Reason: c.Reason, Message: message, Since: c.Since, Final: final}
}

// Reassures reports whether a condition is as it would be in an object that is well: Ready=True, or Degraded=False.
func Reassures(c observation.Condition) bool {
	return readCondition(c, false) == Healthy || c.False() && soundsBad(phrase.Words(c.Type))
}

// Quote is a condition as a person would give it, "Ready=False (Creating)", or empty for an absent one.
func Quote(c observation.Condition) string { return verdictOf(c, Unknown).Signal }

var finalWords = wordsOf(`stalled terminal invalid exceeded rejected denied aborted unrecoverable`)
