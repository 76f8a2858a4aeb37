package health

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// reportKinds end the names of kinds whose status tells of other things.
var reportKinds = wordsOf(`report reports finding findings alert alerts metrics violation violations result
	results recommendation event assessment scan audit`)

func isReport(o *observation.Object) bool { return reportKinds.endsIn(phrase.Words(o.Kind)) }

// readReport reads only what a report says about its own making, since listing bad news is its job.
func readReport(o *observation.Object, around setting) Verdict {
	own := slices.DeleteFunc(slices.Clone(o.Conditions), func(c observation.Condition) bool {
		parsed := parse(c)
		ofItsMaking := essentials[parsed.name] || parsed.isHeadline() || parsed.isEvent() || parsed.name == "stalled"
		return !ofItsMaking && parsed.polarity != resting
	})
	verdict := readConditions(own, around).Verdict
	status := o.Get("status")
	r := fieldReader{ready: verdict.State == Healthy}
	for _, key := range []string{"phase", "state", "status"} {
		value := status.Get(key).Str
		if stateOf(value) != Failed || eventWords.anyOf(phrase.Words(value)) || has(value, "found") {
			r.stateField("status."+key, value, status, 0)
		}
	}
	if result := status.Get("result").Str; strings.EqualFold(result, "error") {
		r.stateField("status.result", result, status, 0)
	}
	for _, key := range []string{"error", "errorMessage"} {
		r.errorField("status."+key, status.Get(key), status, 0)
	}
	if r.worst.State > verdict.State {
		return r.worst
	}
	return verdict
}
