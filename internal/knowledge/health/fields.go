package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const maxDepth = 4

var (
	stateNames = wordsOf(`phase state status health compliant result`)
	errorNames = wordsOf(`error errors failure err`)
	// elsewhere names the parts of a status that tell of the past, or of other objects' own work.
	elsewhere = wordsOf(`history histories previous provider nodes steps tasks runs events resources inventory spec computed
		template config sync commit summary results checks`)
)

// readFields reads the fields of a status that are named like a state or an
// error, and the conditions of its parts. Where the object's conditions say
// that it is ready, a field must speak of a failure to be heard.
func readFields(status gjson.Result, ready bool) Verdict {
	r := fieldReader{ready: ready}
	if r.walk("status", status, 0); r.resting && strings.EqualFold(r.worst.Reason, "missing") {
		return Verdict{State: Paused, Signal: r.worst.Signal}
	}
	return r.worst
}

type fieldReader struct {
	ready bool
	// resting is set where some part is paused, which explains why another is missing.
	resting bool
	worst   Verdict
}

func (r *fieldReader) note(v Verdict) {
	if v.State > r.worst.State || v.State == r.worst.State && len(v.Message) > len(r.worst.Message) {
		v.Final = v.Final || v.State == r.worst.State && r.worst.Final
		r.worst = v
	}
}

func (r *fieldReader) walk(path string, node gjson.Result, depth int) {
	if node.IsArray() {
		for _, item := range node.Array() {
			r.walk(path, item, depth)
		}
		return
	}
	if !node.IsObject() || depth > maxDepth {
		return
	}
	node.ForEach(func(key, value gjson.Result) bool {
		name, here := phrase.Words(key.Str), path+"."+key.Str
		switch {
		case len(name) == 0:
		case key.Str == "conditions":
			if depth > 0 {
				r.partConditions(path, value)
			}
		case isErrorName(name):
			r.errorField(here, value, node, depth)
		case value.Type == gjson.String && stateNames[name[len(name)-1]] && !elsewhere.anyOf(name):
			r.stateField(here, value.Str, node, depth)
		case value.Type == gjson.Number && key.Str == "state" && depth == 0 && strings.Contains(node.Get("reason").Str, " "):
			// The number cannot be read, but a reason is given only for a state that needs one.
			r.note(Verdict{State: Failed, Signal: here + " is " + value.Raw + ", with a reason", Message: node.Get("reason").Str})
		case value.Type == gjson.String && (slices.Contains(name, "replicas") || name[0] == "ready"):
			r.ratio(here, value.Str)
		case value.IsBool() && depth == 0:
			r.flag(here, name, value.Bool())
		case !elsewhere.anyOf(name):
			r.walk(here, value, depth+1)
		}
		return true
	})
}

func isErrorName(name []string) bool {
	last := name[len(name)-1]
	return errorNames[last] || errorNames.anyOf(name) && slices.Contains([]string{"message", "description", "msg", "reason"}, last)
}

func (r *fieldReader) errorField(path string, value, parent gjson.Result, depth int) {
	first := value
	if value.IsArray() {
		first = value.Get("0")
	}
	message := cmp.Or(first.Str, first.Get("message").Str, first.Get("description").Str)
	// An error is often left behind after a recovery, which a state beside it then shows.
	if message == "" || r.ready && (depth > 0 || has(path, "last")) || saysWell(parent) && (depth > 0 || has(path, "last")) {
		return
	}
	r.note(Verdict{State: Failed, Signal: path + " is set", Message: message, Since: timeIn(parent), Final: strings.HasPrefix(path, "status.failure")})
}

func saysWell(node gjson.Result) bool {
	well := false
	node.ForEach(func(key, value gjson.Result) bool {
		name := phrase.Words(key.Str)
		well = len(name) > 0 && stateNames[name[len(name)-1]] && stateOf(value.Str) == Healthy
		return !well
	})
	return well
}

func (r *fieldReader) stateField(path, value string, parent gjson.Result, depth int) {
	state := stateOf(value)
	ownState := depth == 0 || depth == 1 && strings.HasPrefix(path, "status.health.")
	// A part may idle or be under way in an object that is well; and a ready object may report on another's failure.
	r.resting = r.resting || state == Paused
	if state != Failed && !ownState || r.ready && (state == Waiting || state == Paused || state == Failed && depth > 1) {
		return
	}
	words := phrase.Words(value)
	v := Verdict{State: state, Signal: path + " is " + phrase.Clip(value, 80), Reason: value, Since: timeIn(parent)}
	v.Final = depth == 0 && len(words) == 1 && (doneWords[words[0]] || words[0] == "failed")
	if state == Failed || state == Waiting {
		v.Message = cmp.Or(parent.Get("message").Str, parent.Get("reason").Str, parent.Get("description").Str)
	}
	if len(words) > 3 {
		v.Message = cmp.Or(v.Message, value)
	}
	r.note(v)
}

func stateOf(value string) State {
	words := phrase.Words(value)
	switch {
	case soundsBad(words) || concernWords.anyOf(words):
		return Failed
	case strings.Count(value, " ") > 2 && (negations.anyOf(words) || !goodWords.anyOf(words) && !busyWords.anyOf(words) && !doneWords.anyOf(words) && !has(value, "running")):
		return Failed // a sentence in place of a state is a complaint
	case pausedWords.anyOf(words):
		return Paused
	case negations.anyOf(words) && (goodWords.anyOf(words) || runningWords.anyOf(words)), busyWords.anyOf(words):
		return Waiting
	case goodWords.anyOf(words) || runningWords.anyOf(words) || doneWords.anyOf(words):
		return Healthy
	}
	return Unknown
}

// ratio reads a count such as "1/3".
func (r *fieldReader) ratio(path, value string) {
	var ready, wanted int
	if _, err := fmt.Sscanf(value, "%d/%d", &ready, &wanted); err == nil && ready < wanted && !r.ready {
		r.note(Verdict{State: Waiting, Signal: path + " is " + value})
	}
}

func (r *fieldReader) flag(path string, name []string, set bool) {
	switch {
	case name[0] == "ready" && !r.ready && set:
		r.note(Verdict{State: Healthy, Signal: path + " is true"})
	case name[0] == "ready" && !r.ready:
		r.note(Verdict{State: Waiting, Signal: path + " is false"})
	case set && (soundsBad(name) || name[0] == "no" && len(name) > 1):
		r.note(Verdict{State: Failed, Signal: path + " is true"})
	}
}

// partConditions reads the conditions of a listener, a parent or the like.
func (r *fieldReader) partConditions(path string, list gjson.Result) {
	var conditions []observation.Condition
	for _, item := range list.Array() {
		conditions = append(conditions, observation.Condition{
			Type: item.Get("type").Str, Status: item.Get("status").String(), Reason: item.Get("reason").Str,
			Message: item.Get("message").Str, Since: timeIn(item),
		})
	}
	v := readConditions(conditions).Verdict
	if v.State == Failed || !r.ready && v.State != Paused {
		// A listener is "invalid" until its certificate has been issued, so no part has the last word.
		v.Signal, v.Final = path+" has "+v.Signal, false
		r.note(v)
	}
}

func timeIn(node gjson.Result) time.Time {
	for _, key := range []string{"lastTransitionTime", "finishedAt", "completionTime", "completionTimestamp", "endTime", "lastUpdated", "time"} {
		if at, err := time.Parse(time.RFC3339, node.Get(key).Str); err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}
