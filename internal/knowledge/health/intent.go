package health

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// pausedBy names the setting by which somebody has put the object to rest.
func pausedBy(o *observation.Object) string {
	if o.Pod != nil {
		return ""
	}
	signal := ""
	o.Get("spec").ForEach(func(key, value gjson.Result) bool {
		signal = pauseIn(key.Str, value)
		return signal == ""
	})
	if signal != "" || o.BuiltIn() {
		return signal
	}
	for key, value := range o.Annotations.All {
		name := phrase.Words(key[strings.LastIndex(key, "/")+1:])
		isOn := slices.Contains([]string{"", "true", "on"}, strings.ToLower(value))
		if len(name) == 1 && pausedWords[name[0]] && isOn {
			return "annotation " + key
		}
	}
	return ""
}

// pauseIn quotes a field of a spec if it puts the object to rest.
func pauseIn(key string, value gjson.Result) string {
	paused := false
	switch key {
	case "paused", "pause", "suspend", "suspended", "stopped",
		"hibernate", "hibernated", "halted", "disabled", "shutdown":
		paused = value.Type == gjson.True
	case "running", "enabled", "active", "apply":
		paused = value.Type == gjson.False
	case "replicas":
		paused = value.Raw == "0"
	case "managementState", "desiredState", "state", "powerState", "runStrategy", "desiredStatus":
		words := phrase.Words(value.Str)
		paused = len(words) == 1 && (meansRest(words) || words[0] == "off" || words[0] == "removed")
	case "hibernation":
		key, value = key+".enabled", value.Get("enabled")
		paused = value.Type == gjson.True
	case "runPolicy":
		key, value = key+".suspend", value.Get("suspend")
		paused = value.Type == gjson.True
	case "updateStrategy":
		if value.Get("rollingUpdate.paused").Bool() {
			return "its rolling update is paused"
		}
	}
	if !paused {
		return ""
	}
	return "spec." + key + " is " + value.String()
}

var (
	// idleWords name an object that is out of use by design.
	idleWords = wordsOf(`standby superseded idle idled sleeping asleep dormant deactivated unmanaged archived retired`)
	// unwanted follow "not" in the reason of a feature that nobody asked for.
	unwanted = wordsOf(`enabled configured required requested applicable needed used use managed desired necessary`)
	offWords = wordsOf(`disabled skipped unused unconfigured optional off inactive`)
	// cues are what a sound object may wait for without end.
	cues  = wordsOf(`approval consumer schedule trigger manual`)
	waits = wordsOf(`wait waiting awaiting pending`)
	// runners may stand before "completed" in the reason of a task's false Ready.
	runners = wordsOf(`pod job task run workload`)

	offMessage = regex.New(`(?i)\b(?:(?:is|are|been) (?:disabled|turned off|switched off)|` +
		`not (?:enabled|required|requested|applicable|needed))\b`)
)

// meansRest reports whether a reason or a state says that the whole object is at rest on purpose.
func meansRest(words []string) bool {
	if namesTrouble(words) {
		return false
	}
	if negations.anyOf(words) {
		return slices.Equal(words, []string{"not", "enabled"}) || slices.Equal(words, []string{"not", "required"}) ||
			slices.Equal(words, []string{"not", "applicable"}) || slices.Equal(words, []string{"no", "traffic"})
	}
	joined := strings.Join(words, "")
	awaitsCue := waits.anyOf(words) && cues.anyOf(words)
	isDown := strings.HasSuffix(joined, "scaledtozero") || strings.HasSuffix(joined, "scaleddown") ||
		strings.HasSuffix(joined, "poweredoff")
	return pausedWords.anyOf(words) || idleWords.endsIn(words) || joined == "inactive" || awaitsCue || isDown
}

var unsetMessage = regex.New(`(?i)\b(?:is empty|not (?:set|configured))\.?$`)

// isPlaceholder reports whether the object is a default that an operator made, and that nobody has filled in.
func isPlaceholder(o *observation.Object, v Verdict) bool {
	return o.Name == "default" && o.Generation <= 1 && unsetMessage.MatchString(v.Message) &&
		!complains(v.Message) && !failureReported(phrase.Words(v.Signal))
}

// ranToItsEnd reports whether a reason says that the object is not ready because its work is done.
func ranToItsEnd(reason []string) bool {
	return doneWords.endsIn(reason) && (len(reason) == 1 || len(reason) == 2 && runners[reason[0]])
}

// isOff reports whether a condition says that its feature is not in use.
func (c condition) isOff() bool {
	if failureReported(c.reason) || complains(c.Message) {
		return false
	}
	unasked := unwanted.negatedIn(c.reason) || len(c.reason) > 2 && c.reason[0] == "no" && unwanted.endsIn(c.reason)
	if c.polarity == negative {
		// Where the type names a fault, "not configured" may be that very fault, so only "disabled" counts.
		return slices.Contains(c.reason, "disabled") &&
			!eventWords.anyOf(c.kind) && !slices.Contains(c.kind, "degraded")
	}
	// An agent that has stopped reporting leaves its condition unknown.
	if !c.False() && slices.Contains(c.reason, "stopped") {
		return false
	}
	return unasked || strings.EqualFold(c.Reason, "Removed") || meansRest(c.reason) ||
		offWords.anyOf(c.reason) && !namesTrouble(c.reason) || offMessage.MatchString(c.Message)
}

// rests reports whether a condition tells of a rest that explains why the object is not ready, though not why it fails.
func (c condition) rests() bool {
	if essentials[c.name] {
		// What is handed out from a pool is not available while it is in use.
		taken := c.name == "available" && strings.HasSuffix(c.Reason, "InUse") &&
			!namesTrouble(c.reason) && !slices.Contains(c.reason, "already")
		return !c.holds() && (meansRest(c.reason) || taken)
	}
	if c.polarity != resting || !c.True() || negations.anyOf(c.kind) {
		return false
	}
	ofOneFeature := []string{"disabled", "stopped", "cancelled", "canceled", "idle"}
	return len(c.kind) == 1 || !slices.Contains(ofOneFeature, c.kind[len(c.kind)-1])
}

// switchesOff reports whether the spec turns off the feature that a condition is named after.
func (s setting) switchesOff(c condition) bool {
	return len(c.kind) > 1 && !essentials[c.name] && turnsOff(s.spec, c.kind[:len(c.kind)-1], 1)
}

func turnsOff(node gjson.Result, feature []string, depth int) (off bool) {
	if !node.IsObject() {
		return false
	}
	node.ForEach(func(key, value gjson.Result) bool {
		if namesFeature(key.Str, feature) {
			off = isSwitchedOff(value)
		}
		off = off || depth > 0 && turnsOff(value, feature, depth-1)
		return !off
	})
	return off
}

// namesFeature reports whether a key of a spec has the words of a feature, or its first words.
func namesFeature(key string, feature []string) bool {
	isSwitch := func(word string) bool { return word == "enable" || word == "enabled" }
	words := slices.DeleteFunc(phrase.Words(key), isSwitch)
	name, start := strings.Join(words, ""), feature[:min(len(words), len(feature))]
	return len(words) > 0 && name == strings.Join(start, "") || name == strings.Join(feature, "")
}

func isSwitchedOff(value gjson.Result) bool {
	state := value.Get("managementState").Str
	return value.Type == gjson.False || state == "Removed" || state == "Unmanaged" ||
		value.Get("enabled").Type == gjson.False || value.Get("enable").Type == gjson.False ||
		value.Get("disabled").Type == gjson.True
}
