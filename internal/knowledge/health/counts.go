package health

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
)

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
	// A replica that has been handed to a user is sound, though it no longer counts as ready.
	handedOut := status.Get("allocatedReplicas").Int() + status.Get("reservedReplicas").Int()
	return spec.Int(), readyNow.Int() + handedOut, counted
}

func readCounts(o *observation.Object) Verdict {
	wanted, ready, counted := Replicas(o)
	if !counted && !o.BuiltIn() {
		wanted, ready, counted = countsInStatus(o.Get("status"))
	}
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

// countPairs are the names under which a status gives what it wants and what is ready.
var countPairs = [][2]string{
	{"desiredReplicas", "readyReplicas"}, {"desiredReplicas", "availableReplicas"},
	{"desiredNumberScheduled", "numberReady"}, {"desired", "ready"},
}

func countsInStatus(status gjson.Result) (wanted, ready int64, counted bool) {
	for _, pair := range countPairs {
		if w, r := status.Get(pair[0]), status.Get(pair[1]); w.Type == gjson.Number && r.Type == gjson.Number {
			return w.Int(), r.Int(), true
		}
	}
	return 0, 0, false
}

// readTally reads a status that only counts its units of work. It needs a total, since a bare count of failures may
// cover the object's whole life.
func readTally(status gjson.Result) Verdict {
	failed, total := status.Get("failed"), max(status.Get("desired").Int(), status.Get("total").Int())
	hasFailures := failed.Type == gjson.Number && failed.Int() != 0
	if !hasFailures || status.Get("active").Int() > 0 || status.Get("succeeded").Int() >= total {
		return Verdict{}
	}
	signal := fmt.Sprintf("status.failed is %d of %d", failed.Int(), total)
	return Verdict{State: Failed, Signal: signal, Since: timeIn(status)}
}
