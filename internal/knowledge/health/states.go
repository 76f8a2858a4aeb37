package health

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func (r *fieldReader) stateField(path, value string, parent gjson.Result, depth int) {
	state, words := stateOf(value), phrase.Words(value)
	own := depth == 0 ||
		depth == 1 && (strings.HasPrefix(path, "status.health.") || strings.HasPrefix(path, "status.state."))
	// A lesser field, such as backupState, speaks of one side of the object.
	lesser := depth == 0 && len(phrase.Words(path)) > 2
	r.resting = r.resting || state == Paused
	if own && r.passesOverOwn(state, path, words, lesser) || !own && r.passesOverPart(state, words, parent, depth) {
		return
	}
	v := Verdict{State: state, Signal: path + " is " + phrase.Clip(value, 80), Reason: value, Since: timeIn(parent)}
	v.Final = depth == 0 && len(words) == 1 && (doneWords[words[0]] || words[0] == "successful" || words[0] == "failed")
	if state == Failed || state == Waiting {
		v.Message = cmp.Or(parent.Get("message").Str, parent.Get("reason").Str, parent.Get("description").Str)
	}
	if len(words) > 3 {
		v.Message = cmp.Or(v.Message, value)
	}
	if state == Paused && (lesser || !pausedWords.anyOf(words)) {
		r.aside = v
		return
	}
	r.note(v)
}

// passesOverOwn reports whether a state of the object itself is outweighed by better news.
func (r *fieldReader) passesOverOwn(state State, path string, words []string, lesser bool) bool {
	if state != Waiting && state != Paused {
		return false
	}
	if r.ready || !lesser || has(path, "operation") {
		return r.ready
	}
	return r.well || state == Waiting && (r.running || unwanted.negatedIn(words))
}

// passesOverPart reports whether the state of a part says nothing against the object.
func (r *fieldReader) passesOverPart(state State, words []string, part gjson.Result, depth int) bool {
	// A part may idle or be under way in an object that is well; and a ready object may report on another's failure.
	if state != Failed || r.ready && depth > 1 {
		return true
	}
	// Under a phase that says all is well, only an explicit failure counts. In a task that succeeded none does, since
	// it was retried.
	return r.well && !failureReported(words) || r.succeeded || recordIn(part).overcome()
}

var (
	bareFailures = wordsOf(`failed error errored degraded faulted unhealthy`)
	// labelNames end the names of fields in which such a word is a setting or somebody's name.
	labelNames = wordsOf(`level severity type policy name mode action reason message selector filter threshold`)
)

// isBareFailure reports whether a field of any name holds a word that can only be a state.
func isBareFailure(name []string, value string) bool {
	return bareFailures[strings.ToLower(value)] &&
		!labelNames.endsIn(name) && !policyNames.anyOf(name) && name[0] != "last"
}

// stateOf reads the value of a field such as phase.
func stateOf(value string) State {
	words := phrase.Words(value)
	good := goodWords.anyOf(words) || runningWords.anyOf(words) || doneWords.anyOf(words)
	switch {
	case namesTrouble(words),
		concernWords.anyOf(words) && !negations.anyOf(words) && (!good || !slices.Contains(words, "with")):
		return Failed
	case strings.Count(value, " ") > 2 && isGrievance(value, words, good):
		return Failed
	case meansRest(words) && !slices.Contains(words, "idle"):
		return Paused
	case noComplaint.MatchString(value), negations.anyOf(words) && failureWords.endsIn(words):
		return when(good, Healthy)
	case negations.anyOf(words) && (goodWords.anyOf(words) || runningWords.anyOf(words)):
		return Waiting
	case busyWords.anyOf(words):
		// "ScalingCompleted" is over, and "WaitingForJobComplete" is not.
		endsWell := len(words) > 1 && (doneWords.endsIn(words) || successWords.endsIn(words))
		if endsWell && !waits.anyOf(words) && !negations.anyOf(words) {
			return Healthy
		}
		return Waiting
	}
	return when(good, Healthy)
}

// calmWords make a sentence an account of work done.
var calmWords = wordsOf(`updated started saved stored sync synced nothing unchanged effect added`)

// isGrievance reads a sentence in place of a state, which is a complaint unless something in it says otherwise.
func isGrievance(value string, words []string, good bool) bool {
	isUnwanted := unwanted.negatedIn(words) && !slices.Contains(words, "configured") && !slices.Contains(words, "set")
	if noComplaint.MatchString(value) || isUnwanted {
		return false
	}
	alreadyExists := slices.Contains(words, "already") && slices.Contains(words, "exists")
	if negations.anyOf(words) || alreadyExists || slices.Contains(words, "out") && !good {
		return true
	}
	return !good && !busyWords.anyOf(words) && !meansRest(words) && !calmWords.anyOf(words)
}

// readLabels is for the operators that put a state in a label, so that it can be selected on.
func readLabels(o *observation.Object) Verdict {
	for key, label := range o.Labels.All {
		name, value := phrase.Words(key), phrase.Words(label)
		if strings.Contains(key, "/") && stateNames.endsIn(name) && len(value) == 1 && soundsBad(value) {
			return Verdict{State: Failed, Signal: "label " + key + " is " + label}
		}
	}
	return Verdict{}
}
