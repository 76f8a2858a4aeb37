package kubectl

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/regex"
)

var containerInEvent = regex.New(`(?:restarting failed container|^Container)[ =]([-a-z0-9]+) (?:in pod|pod=|failed)`)

// PodFromEvents is for a pod of which only events are shown. It gives the pod the state that the last event
// implies, and reports whether there is such a state.
// Events come in the order in which they were printed or counted, so their ages decide which is the last.
func PodFromEvents(v View, now time.Time) bool {
	var first, last, started time.Time
	var state tree
	for _, event := range v.Events {
		dated := tree{"first": event["firstTimestamp"], "last": event["lastTimestamp"]}
		ResolveAges(dated, now)
		from, _ := time.Parse(time.RFC3339, text(dated, "first"))
		until, _ := time.Parse(time.RFC3339, text(dated, "last"))
		if first.IsZero() || !from.IsZero() && from.Before(first) {
			first = from
		}
		if reason := text(event, "reason"); (reason == "Started" || reason == "Killing") && until.After(started) {
			started = until
		}
		if implied := stateAfter(event); implied != nil && !until.Before(last) {
			state, last = implied, until
		}
	}
	if state == nil || started.After(last) && text(state, "phase") == "Pending" {
		return false
	}
	v.Object["status"] = state
	// Without its first event a pod may be much older than what was quoted of it, so a young age is not believed.
	const oldEnough = 5 * time.Minute
	fromTheStart := slices.ContainsFunc(v.Events, func(event tree) bool { return text(event, "reason") == "Scheduled" })
	if !first.IsZero() && (fromTheStart || now.Sub(first) > oldEnough) {
		set(v.Object, "metadata.creationTimestamp", first.Format(time.RFC3339))
	}
	return true
}

func stateAfter(event tree) tree {
	reason, message := text(event, "reason"), text(event, "message")
	waiting := func(phase, why string) tree {
		status := tree{"state": tree{"waiting": tree{"reason": why}}}
		if m := containerInEvent.FindStringSubmatch(message); m != nil {
			status["name"] = m[1]
		}
		notReady := condition("Ready", "False", "", "")
		return tree{"phase": phase, "conditions": []any{notReady}, "containerStatuses": []any{status}}
	}
	switch {
	case reason == "FailedScheduling":
		return tree{"phase": "Pending"}
	case reason == "FailedMount", reason == "FailedAttachVolume",
		reason == "FailedCreatePodSandBox", reason == "NetworkNotReady":
		return waiting("Pending", "ContainerCreating")
	case strings.Contains(message, "pull image"), strings.Contains(message, "Back-off pulling"),
		strings.Contains(message, "ImagePull"):
		return waiting("Pending", "ImagePullBackOff")
	case reason == "BackOff" && strings.Contains(message, "restarting"),
		reason == "Failed" && strings.Contains(message, "failed to start container") && event["count"] != int64(1):
		return waiting("Running", "CrashLoopBackOff")
	case reason == "Failed" && strings.HasPrefix(message, "Error: "):
		return waiting("Pending", "CreateContainerError")
	}
	return nil
}
