package health

import (
	"fmt"
	"slices"
)

// flagNames are the flags that sum an object up.
var flagNames = wordsOf(`healthy available valid`)

// ratio reads a count such as "1/3".
func (r *fieldReader) ratio(path, value string) {
	var ready, wanted int
	if _, err := fmt.Sscanf(value, "%d/%d", &ready, &wanted); err == nil && ready < wanted && !r.ready {
		r.note(Verdict{State: Waiting, Signal: path + " is " + value})
	}
}

func (r *fieldReader) flag(path string, name []string, set bool) {
	if len(name) > 1 && name[0] == "is" {
		name = name[1:]
	}
	single := len(name) == 1
	sumsUp := single && flagNames[name[0]] || name[0] == "able"
	isWanted := name[0] == "ready" && (single || !r.well) || sumsUp && !r.well
	switch {
	case single && set && slices.Contains([]string{"paused", "suspended", "hibernated"}, name[0]):
		r.aside = Verdict{State: Paused, Signal: path + " is true"}
	case name[0] == "ready" && !r.ready && set:
		r.note(Verdict{State: Healthy, Signal: path + " is true"})
	case !set && !r.ready && isWanted:
		r.note(Verdict{State: Waiting, Signal: path + " is false"})
	case set && !policyNames.anyOf(name) && namesFault(name):
		r.note(Verdict{State: Failed, Signal: path + " is true"})
	}
}

// namesFault reports whether a flag tells of a fault when it is true, as degraded and noQuorum do.
func namesFault(name []string) bool {
	polarity := polarityOf(name)
	return polarity == negative || name[0] == "no" && len(name) > 1 && polarity != positive
}
