package kubectl

import (
	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	count      = regex.New(`(\d+) (\w+)`)
	countPaths = map[string]string{
		"desired": "spec.replicas", "updated": "status.updatedReplicas", "total": "status.replicas",
		"current": "status.replicas", "available": "status.availableReplicas",
		"unavailable": "status.unavailableReplicas",
	}
	jobCountPaths = map[string]string{
		"Active": "status.active", "Running": "status.active", "Ready": "status.ready",
		"Succeeded": "status.succeeded", "Failed": "status.failed",
	}
)

// readCounts reads lines such as `3 desired | 3 updated | 3 total`. "Pods
// Status" counts phases, not readiness, and is left alone.
func readCounts(obj tree, kind kinds.Kind, f field) {
	paths := countPaths
	switch {
	case f.key == "Pods Statuses" && kind.Name == "Job":
		paths = jobCountPaths
	case f.key == "Number of Nodes Scheduled with Available Pods":
		set(obj, "status.numberAvailable", number(f.value))
		set(obj, "status.numberReady", number(f.value))
		return
	case f.key != "Replicas":
		return
	}
	for _, m := range count.FindAllStringSubmatch(f.value, -1) {
		if path := paths[m[2]]; path != "" {
			set(obj, path, number(m[1]))
		}
	}
	set(obj, "status.readyReplicas", get(obj, "status.availableReplicas"))
}

// addJobOutcome puts back the condition that ends a Job, which its description leaves out.
func addJobOutcome(v View) {
	if v.Object["kind"] != "Job" || get(v.Object, "status.conditions") != nil {
		return
	}
	var outcome tree
	failed, _ := get(v.Object, "status.failed").(int64)
	if limit, limited := get(v.Object, "spec.backoffLimit").(int64); limited && failed > limit {
		outcome = condition("Failed", "True", "BackoffLimitExceeded", "")
	}
	for _, event := range v.Events {
		if reason := text(event, "reason"); reason == "BackoffLimitExceeded" || reason == "DeadlineExceeded" {
			outcome = condition("Failed", "True", reason, text(event, "message"))
			set(outcome, "lastTransitionTime", event["lastTimestamp"])
		}
	}
	if at := get(v.Object, "status.completionTime"); at != nil {
		outcome = condition("Complete", "True", "", "")
		outcome["lastTransitionTime"] = at
	}
	if outcome != nil {
		add(v.Object, "status.conditions", outcome)
	}
}
