package watch

import (
	"context"
	"fmt"
	"slices"

	"github.com/rootspan/rootspan/internal/ingest/rbac"
)

// Access returns the requests that Run would make of this cluster with PodUsage, by discovery alone.
// The groups that did not answer, and so are left out, come second.
func (w *Watcher) Access(ctx context.Context) (needs []rbac.Need, unanswered []string, err error) {
	answer, err := w.discover(ctx)
	if err != nil {
		return nil, nil, err
	}
	for version := range answer.failed {
		unanswered = append(unanswered, version.String())
	}
	slices.Sort(unanswered)

	kinds := watchable(answer.lists)
	for _, pattern := range w.options.Kinds {
		if !slices.ContainsFunc(kinds, func(k kind) bool { return k.matches([]string{pattern}) }) {
			return nil, nil, fmt.Errorf("the API server has no kind %q to watch; "+
				"see those that it has: kubectl api-resources --verbs=watch", pattern)
		}
	}
	needs = []rbac.Need{{Resource: namespaces, Name: "kube-system", Verb: rbac.Get}}
	for _, k := range kinds {
		for _, s := range w.options.scopes(k) {
			need := rbac.Need{Group: s.Group, Resource: s.Resource, Namespace: s.namespace, Verb: rbac.Follow}
			if !s.namespaced { // a namespace itself, chosen by name
				need.Namespace, need.Name = "", s.namespace
			}
			needs = append(needs, need)
			if s.fullName() == pods && !w.options.NoLogs {
				needs = append(needs, rbac.Need{Resource: "pods/log", Namespace: s.namespace, Verb: rbac.Get})
			}
		}
	}
	for _, s := range w.options.usageScopes(answer.lists) {
		needs = append(needs, rbac.Need{Group: s.Group, Resource: s.Resource, Namespace: s.namespace, Verb: rbac.List})
	}
	return needs, unanswered, nil
}
