package health

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/phrase"
)

const maxDepth = 4

var (
	stateNames = wordsOf(`phase state status health compliant result verdict outcome condition`)
	// wishes mark a state that is asked for, and not one that holds.
	wishes = wordsOf(`desired target expected requested wanted next`)
	// elsewhere names the parts of a status that tell of the past, or of other objects' own work.
	elsewhere = wordsOf(`history histories previous provider nodes steps tasks runs events resources inventory spec
		computed template config sync commit summary results checks old past attempts violations findings
		vulnerabilities alerts report reports metrics recommendation recommendations interfaces transitions timeline
		log logs`)
)

// readFields reads the fields of a status that are named like a state or an
// error, and the conditions of its parts. Where the object's conditions say
// that it is ready, a field counts only if it tells of a failure.
func readFields(status gjson.Result, conditions reading, around setting) Verdict {
	r := fieldReader{
		sound: conditions.State == Healthy, ready: conditions.State == Healthy && conditions.headline,
		reconciled: allClear[strings.ToLower(conditions.kind)], running: stateOf(around.phase) == Healthy,
		well:      around.well,
		succeeded: around.succeeded || conditions.State == Healthy && successWords[strings.ToLower(conditions.kind)],
	}
	r.walk("status", status, 0)
	if r.resting && strings.EqualFold(r.worst.Reason, "missing") {
		return Verdict{State: Paused, Signal: r.worst.Signal}
	}
	if r.worst.State != Failed && conditions.State != Failed && r.aside.State == Paused {
		return r.aside
	}
	return r.worst
}

type fieldReader struct {
	// sound is set where the conditions tell of no trouble, and ready where a headline among them is true.
	sound, ready bool
	// reconciled is set where the condition that decided would have been made false by an error.
	reconciled bool
	// running is set where the phase is a good one.
	running bool
	// well and succeeded are as in setting.
	well, succeeded bool
	// aside is a pause in a lesser field, such as backupState, which hides no failure.
	aside Verdict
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
		name := phrase.Words(key.Str)
		if len(name) > 0 && !isHistory(name, value, node) {
			r.field(path, key.Str, name, node, value, depth)
		}
		return true
	})
}

func (r *fieldReader) field(parentPath, key string, name []string, parent, value gjson.Result, depth int) {
	path, text := parentPath+"."+key, value.Type == gjson.String
	switch {
	case key == "conditions" && depth == 0:
		r.oddConditions(path, value)
	case key == "conditions":
		r.partConditions(parentPath, value)
	case isErrorName(name):
		r.errorField(path, value, parent, depth)
	case elsewhere.anyOf(name) && value.Type == gjson.JSON:
	case name[len(name)-1] == "conditions" && value.IsArray(),
		key == "condition" && (value.IsArray() || value.Get("type").Exists()):
		r.partConditions(path, value)
	case (key == "terminated" || key == "waiting") && value.IsObject():
		r.containerState(path, value)
	case text && !elsewhere.anyOf(name) && !wishes.anyOf(name) &&
		(stateNames.endsIn(name) || depth == 0 && isBareFailure(name, value.Str)):
		r.stateField(path, value.Str, parent, depth)
	case value.Type == gjson.Number && key == "state" && depth == 0 && strings.Contains(parent.Get("reason").Str, " "):
		// The number cannot be read, but a reason is given only for a state that needs one.
		signal := path + " is " + value.Raw + ", with a reason"
		r.note(Verdict{State: Failed, Signal: signal, Message: parent.Get("reason").Str})
	case depth == 0 && key == "ready" && (statusOf(value) == "True" || statusOf(value) == "False"):
		r.flag(path, name, statusOf(value) == "True")
	case text && (slices.Contains(name, "replicas") || name[0] == "ready"):
		r.ratio(path, value.Str)
	case value.Type == gjson.False && depth == 0 && successWords[key] && !r.ready && parent.Get("reason").Str != "":
		// A task that is still under way has no reason to give.
		r.note(Verdict{State: Failed, Signal: path + " is false, with a reason", Message: parent.Get("reason").Str})
	case value.IsBool() && (depth == 0 || depth == 1 && key == "healthy"):
		r.flag(path, name, value.Bool())
	default:
		r.walk(path, value, depth+1)
	}
}

// timeKeys are the fields that may date a state, the best first.
var timeKeys = []string{
	"lastTransitionTime", "finishedAt", "completionTime", "completionTimestamp", "endTime", "lastUpdated",
	"time", "timestamp",
}

func timeIn(node gjson.Result) time.Time {
	for _, key := range timeKeys {
		if at, err := time.Parse(time.RFC3339, node.Get(key).Str); err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}
