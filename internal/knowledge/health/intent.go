package health

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// pausedBy names the setting by which somebody has put the object to rest.
func pausedBy(o *observation.Object) string {
	if o.Pod != nil {
		return ""
	}
	signal := ""
	o.Get("spec").ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "paused", "pause", "suspend", "suspended", "stopped", "hibernate":
			if value.Type == gjson.True {
				signal = "spec." + key.Str + " is true"
			}
		case "running", "enabled", "active":
			if value.Type == gjson.False {
				signal = "spec." + key.Str + " is false"
			}
		case "replicas":
			if value.Raw == "0" {
				signal = "spec.replicas is 0"
			}
		case "updateStrategy":
			if value.Get("rollingUpdate.paused").Bool() {
				signal = "its rolling update is paused"
			}
		}
		return signal == ""
	})
	if signal != "" || o.BuiltIn() {
		return signal
	}
	for _, key := range slices.Sorted(maps.Keys(o.Annotations)) {
		name := phrase.Words(key[strings.LastIndex(key, "/")+1:])
		if len(name) == 1 && pausedWords[name[0]] && slices.Contains([]string{"", "true", "on"}, strings.ToLower(o.Annotations[key])) {
			return "annotation " + key
		}
	}
	return ""
}

// Replicas returns how many replicas the object wants and how many are ready,
// where its status counts them.
func Replicas(o *observation.Object) (wanted, ready int64, counted bool) {
	status := o.Get("status")
	if o.Kind == "DaemonSet" {
		wantedPods := status.Get("desiredNumberScheduled")
		return wantedPods.Int(), status.Get("numberReady").Int(), wantedPods.Exists()
	}
	spec, readyNow := o.Get("spec.replicas"), status.Get("readyReplicas")
	if !readyNow.Exists() {
		readyNow = status.Get("availableReplicas")
	}
	// Built-in kinds leave a zero out; in others a missing count says nothing.
	counted = spec.Type == gjson.Number && (readyNow.Exists() || o.BuiltIn() && len(status.Map()) > 0)
	return spec.Int(), readyNow.Int(), counted
}

func readCounts(o *observation.Object) Verdict {
	wanted, ready, counted := Replicas(o)
	switch {
	case !counted:
		return Verdict{}
	case ready >= wanted:
		return Verdict{State: Healthy}
	}
	v := Verdict{State: Waiting, Signal: fmt.Sprintf("%d of %d replicas are ready", ready, wanted), Serving: ready > 0}
	if available := o.Condition("Available"); available.False() {
		v.Since = available.Since
	}
	return v
}

// readLabels hears the operators that put their verdict in a label, so that it can be selected on.
func readLabels(o *observation.Object) Verdict {
	for _, key := range slices.Sorted(maps.Keys(o.Labels)) {
		name, value := phrase.Words(key), phrase.Words(o.Labels[key])
		if strings.Contains(key, "/") && len(name) > 0 && stateNames[name[len(name)-1]] && len(value) == 1 && soundsBad(value) {
			return Verdict{State: Failed, Signal: "label " + key + " is " + o.Labels[key]}
		}
	}
	return Verdict{}
}
