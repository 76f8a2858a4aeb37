package health

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/phrase"
)

// setting is what an object says around its conditions, which can change their meaning.
type setting struct {
	spec, conditions gjson.Result
	// phase is the field that sums the object up, in lower case.
	phase string
	// well is set where that field says that all is well, and succeeded where it says that a task has.
	well, succeeded bool
}

var (
	// phaseKeys are in the order in which they speak for the whole object.
	phaseKeys = []string{"phase", "state", "status", "state.phase", "state.state"}
	// wellPhases leaves out Running, Active and Deployed, which an object can be while it is broken.
	wellPhases = wordsOf(`ready healthy available ok online succeeded successful success`)
)

func settingOf(spec, status gjson.Result) setting {
	s := setting{spec: spec, conditions: status.Get("conditions")}
	for _, key := range phaseKeys {
		if value := status.Get(key).Str; value != "" {
			words := phrase.Words(value)
			s.phase = strings.ToLower(value)
			s.well = len(words) <= 2 && wellPhases.endsIn(words) && stateOf(value) == Healthy &&
				(len(words) == 1 || !successWords.endsIn(words))
			s.succeeded = successWords[s.phase]
			return s
		}
	}
	s.well = status.Get("ready").Type == gjson.True
	return s
}

// generation is that of the spec which a condition speaks of, or 0.
func (s setting) generation(c condition) int64 { return s.written(c).Get("observedGeneration").Int() }

// onlyInforms reports whether the controller has marked a condition as no concern.
func (s setting) onlyInforms(c condition) bool {
	return !essentials[c.name] && s.written(c).Get("severity").Str == "Info"
}

// written is a condition with all its fields.
func (s setting) written(c condition) (last gjson.Result) {
	s.conditions.ForEach(func(_, item gjson.Result) bool {
		if item.Get("type").Str == c.Type {
			last = item
		}
		return true
	})
	return last
}
