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
	// kind is the type of the condition that decided.
	kind string
}

var (
	headlines = wordsOf(`ready available healthy succeeded successful success complete completed`)
	// essentials count when false even beside a true headline.
	essentials = wordsOf(`ready available healthy synced reconciled accepted programmed resolvedrefs valid admitted
		released succeeded`)
)

// condition is a condition with its words read.
type condition struct {
	observation.Condition
	// name is the type in lower case, without its domain.
	name         string
	kind, reason []string
	polarity     polarity
}

func parse(c observation.Condition) condition {
	// What follows a double dash is the name of a pod or the like.
	name, _, _ := strings.Cut(c.Type, "--")
	name = name[strings.LastIndexAny(name, "/.")+1:]
	kind := phrase.Words(name)
	return condition{
		Condition: c, name: strings.ToLower(name), kind: kind, reason: phrase.Words(c.Reason),
		polarity: polarityOf(kind),
	}
}

// holds is also true of a condition with no status, which holds by being there.
func (c condition) holds() bool { return c.True() || c.Status == "" }

func (c condition) isHeadline() bool { return headlines[strings.ToLower(c.Type)] }

// readConditions reads a list of conditions in the light of what else the object says.
func readConditions(list []observation.Condition, around setting) reading {
	var conditions []condition
	var r reading
	for _, c := range latestOfEachType(list) {
		parsed := parse(c)
		conditions = append(conditions, parsed)
		if parsed.isHeadline() {
			r.headline, r.serving = true, r.serving || c.True()
		}
	}
	best, rest := -1, Verdict{}
	for _, c := range conditions {
		state := c.read(r.serving || around.well && !r.headline)
		if c.rests() {
			rest = verdictOf(c.Condition, Paused)
		}
		if (state == Waiting || state == Failed) && around.excuses(c, state, r.serving, conditions) {
			continue
		}
		// Of equal states the one that says most wins, since a headline often only points at another.
		weight := int(state)<<20 + len(c.Message)
		if state == Healthy && c.isHeadline() {
			weight += 1 << 19
		}
		if state != Unknown && weight > best {
			best, r.Verdict, r.kind = weight, verdictOf(c.Condition, state), c.Type
		}
	}
	if r.State == Waiting && rest.State == Paused {
		r.Verdict = rest
	}
	return r
}

// excuses reports whether a condition that tells of trouble does not count: its feature is switched off, it only
// informs, or later good news has overtaken it.
func (s setting) excuses(c condition, state State, serving bool, all []condition) bool {
	return s.switchesOff(c) || serving && s.onlyInforms(c) || s.isPast(c, state, all)
}

// read gives the state that one condition speaks for. In an object that is serving, most conditions are optional.
func (c condition) read(serving bool) State {
	switch {
	case c.polarity == aside:
		return Unknown
	case !c.holds() && !c.False() && c.Status != "Unknown" && c.polarity != negative && stateOf(c.Status) != Unknown:
		// Some put a phase where True or False belongs.
		return when(stateOf(c.Status) != Paused && (!serving || stateOf(c.Status) != Waiting), stateOf(c.Status))
	case c.polarity == resting:
		return c.readPause()
	case c.polarity == negative:
		return c.readFault(serving)
	case slices.Contains(c.kind, "progressing"):
		return c.readProgress(serving)
	case c.holds() && doneWords.anyOf(c.kind) && len(c.kind) == 1 && namesTrouble(c.reason):
		return Failed
	case c.holds():
		return when(c.polarity == positive, Healthy)
	case essentials[c.name] && meansRest(c.reason) && pausedWords.anyOf(c.reason):
		return Paused
	case essentials[c.name] && meansRest(c.reason):
		return Waiting // readConditions turns this into Paused, unless something has failed
	case essentials[c.name] && ranToItsEnd(c.reason), !essentials[c.name] && c.isOff():
		return Unknown
	case serving && !essentials[c.name]:
		return c.readOptional()
	}
	return c.readUnmet()
}

func (c condition) readFault(serving bool) State {
	// NotReady is a fault whatever its reason. Beside a true headline, a type such as BackupNotConfigured only informs.
	whole := len(c.kind) == 2 && negations[c.kind[0]] && essentials[c.kind[1]]
	absent := serving && (unwanted.negatedIn(c.kind) || extras.negatedIn(c.kind)) && !failureReported(c.reason)
	return when(c.holds() && (whole || !c.isOff() && !absent), Failed)
}

var extras = wordsOf(`installed deployed`)

func (c condition) readPause() State {
	switch {
	case !c.holds() || negations.anyOf(c.kind):
		return Unknown
	case len(c.kind) == 1 && failureReported(c.reason):
		return Failed
	}
	return when(len(c.kind) == 1 && pausedWords[c.name] || c.kind[len(c.kind)-1] == "paused", Paused)
}

// readOptional reads an unmet condition of an object that says it is well, so only a clear failure counts.
func (c condition) readOptional() State {
	if c.polarity != positive || !c.False() {
		return Unknown
	}
	last := c.kind[len(c.kind)-1]
	unhealthy := last == "healthy" && !busyWords.anyOf(c.reason)
	return when(failureReported(c.reason) || unhealthy || essentials[last] && complains(c.Message), Failed)
}

// readUnmet reads a condition that is False or Unknown and whose type is no bad word.
func (c condition) readUnmet() State {
	wanted := c.polarity == positive
	switch {
	case namesTrouble(c.reason) && (wanted || c.False()):
		return Failed
	case c.name == "active":
		// An object that scales to zero is rightly inactive, and Ready says whether it came back.
		return Unknown
	case c.polarity == step && c.False():
		isAbsent := strings.Contains(c.Message, "does not exist")
		return when(goodWords.negatedIn(c.reason) || complains(c.Message) || isAbsent, Failed)
	case !wanted:
		return when(c.False() && complains(c.Message) && !busyWords.anyOf(c.reason), Failed)
	case c.False() && checkWords.anyOf(c.kind) && !busyWords.anyOf(c.reason):
		return Failed
	}
	return Waiting
}

// checkWords name a check, which does not pass with time.
var checkWords = wordsOf(`valid accepted admitted`)

// readProgress goes by the reason, since Progressing is false both when all is done and when it has given up.
func (c condition) readProgress(serving bool) State {
	if c.False() {
		return when(namesTrouble(c.reason), Failed)
	}
	return when(c.True() && !serving && busyWords.anyOf(c.reason) && !doneWords.endsIn(c.reason), Waiting)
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
	return parse(c).read(false) == Healthy || c.False() && parse(c).polarity == negative
}

// Quote is a condition as a person would give it, "Ready=False (Creating)", or empty for an absent one.
func Quote(c observation.Condition) string { return verdictOf(c, Unknown).Signal }

var finalWords = wordsOf(`stalled terminal invalid exceeded rejected denied aborted unrecoverable`)
