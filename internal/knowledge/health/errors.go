package health

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/phrase"
)

var (
	errorNames = wordsOf(`error errors failure err`)
	textNames  = wordsOf(`message messages description msg reason details detail`)
	// policyNames mark a setting about errors, and not an error: "onFailure".
	policyNames = wordsOf(`on ignore ignored max allow allowed tolerated`)
	// blanks are written by controllers that always fill the field.
	blanks = wordsOf(`none nil null na ok false 0 noerror noerrors success`)
)

func isErrorName(name []string) bool {
	return !policyNames.anyOf(name) && (errorNames.endsIn(name) || errorNames.anyOf(name) && textNames.endsIn(name))
}

func (r *fieldReader) errorField(path string, value, parent gjson.Result, depth int) {
	first := value
	if value.IsArray() {
		first = value.Get("0")
	}
	message := cmp.Or(first.Str, first.Get("message").Str, first.Get("description").Str,
		first.Get("error").Str, first.Get("reason").Str)
	if !isError(message) {
		return
	}
	// An error is often left behind after a recovery, which a state or a time beside it then shows.
	last, record := has(path, "last"), recordIn(parent)
	leftBehind := (r.ready || saysWell(parent)) && (depth > 0 || last) || r.succeeded ||
		last && r.sound && (depth > 0 || r.reconciled)
	if record.overcome() || leftBehind && (r.ready || !record.standing()) {
		return
	}
	r.note(Verdict{
		State: Failed, Signal: path + " is set", Message: message, Since: timeIn(parent),
		Final: strings.HasPrefix(path, "status.failure"),
	})
}

// isError tells an error from the good news that some controllers put in the same field.
func isError(message string) bool {
	words := phrase.Words(message)
	if message == "" || message == "-" || blanks[strings.Join(words, "")] {
		return false
	}
	good := slices.Contains(words, "successfully") && !negations.anyOf(words) ||
		noComplaint.MatchString(message) && len(words) < 5
	return !good || namesTrouble(words)
}

func saysWell(node gjson.Result) bool {
	well := false
	node.ForEach(func(key, value gjson.Result) bool {
		well = stateNames.endsIn(phrase.Words(key.Str)) && stateOf(value.Str) == Healthy
		return !well
	})
	return well
}

// containerState reads the state of a container, which many operators copy from their pod.
func (r *fieldReader) containerState(path string, state gjson.Result) {
	reason := state.Get("reason").Str
	if !r.ready && !r.succeeded && (state.Get("exitCode").Int() != 0 || failureReported(phrase.Words(reason))) {
		signal := path + " is set"
		if reason != "" {
			signal = path + ".reason is " + phrase.Clip(reason, 80)
		}
		message := state.Get("message").Str
		r.note(Verdict{State: Failed, Signal: signal, Reason: reason, Message: message, Since: timeIn(state)})
	}
}

// readRemarks is for a status that has no state, and tells of a failure in its reason, its message or its times.
func readRemarks(status gjson.Result) Verdict {
	reason, message := status.Get("reason").Str, status.Get("message").Str
	v := Verdict{State: Failed, Reason: reason, Message: message, Since: timeIn(status)}
	switch record := recordIn(status); {
	case record.overcome():
		return Verdict{}
	case failureReported(phrase.Words(reason)) || complains(reason):
		v.Signal = "status.reason is " + phrase.Clip(reason, 80)
	case complains(message):
		v.Signal = "status.message is an error"
	case record.standing() && record.failedField != "":
		v.Signal, v.Since = "status."+record.failedField+" is later than its last success", record.failedAt
	default:
		return readTally(status)
	}
	return v
}
