// Package patch writes the commands that change a workload's pods. It never runs them.
package patch

import (
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// templates says where the kinds whose pods can be changed keep their spec.
var templates = map[string]string{
	"Deployment": "spec.template.spec", "StatefulSet": "spec.template.spec", "DaemonSet": "spec.template.spec",
	"CronJob": "spec.jobTemplate.spec.template.spec",
}

// Pods merges fields into the spec of a workload's pods. It is nil for a Job or a pod, whose spec is fixed.
func Pods(workload *store.Entry, fields map[string]any) []string {
	if workload == nil || templates[workload.Kind] == "" || !workload.BuiltIn() {
		return nil
	}
	return Replacing(workload, phrase.Patch(workload.Ref(), phrase.Nest(templates[workload.Kind], fields)))
}

// Container is Pods for the fields of one container.
func Container(workload *store.Entry, c observation.Container, fields map[string]any) []string {
	list := "containers"
	if c.Init {
		list = "initContainers"
	}
	fields["name"] = c.Name
	return Pods(workload, map[string]any{list: []any{fields}})
}

// Restart makes a workload's pods anew. It is nil for a kind that has no rollout.
func Restart(workload *store.Entry) []string {
	if workload == nil || templates[workload.Kind] == "" || workload.IsBatch() {
		return nil
	}
	name := phrase.Resource(workload.Ref()) + "/" + workload.Name()
	return Replacing(workload, phrase.Kubectl(workload.Namespace, "rollout", "restart", name))
}

// Replacing follows a change to a StatefulSet by deleting its pod that is not ready, which it would otherwise never
// replace.
func Replacing(workload *store.Entry, change []string) []string {
	if !workload.Is("StatefulSet") {
		return change
	}
	var stuck *store.Entry
	for pod := range workload.Pods {
		if !store.IsReady(pod) && (stuck == nil || store.Compare(pod, stuck) < 0) {
			stuck = pod
		}
	}
	if stuck == nil {
		return change
	}
	return phrase.Chain(change, phrase.Kubectl(stuck.Namespace, "delete", "pod", stuck.Name()))
}

// Or returns a command, or another where there is none.
func Or(command, other []string) []string {
	if command == nil {
		return other
	}
	return command
}
