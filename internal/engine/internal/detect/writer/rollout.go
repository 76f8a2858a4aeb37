package writer

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// Differences describes what differs in the containers of two specs, or only in the named container.
func Differences(before, after *observation.PodSpec, only string) []string {
	var changes []string
	for _, now := range after.Containers {
		if only != "" && now.Name != only {
			continue
		}
		if before.Container(now.Name).Image == "" && now.Image != "" {
			changes = append(changes, "the containers, adding "+now.Name)
			continue
		}
		was, is := settings(before.Container(now.Name)), settings(now)
		all := maps.Clone(was)
		maps.Copy(all, is)
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(all))) {
			if was[name] != is[name] {
				changes = append(changes, fmt.Sprintf("%s from %s to %s", name, Shown(was[name]), Shown(is[name])))
			}
		}
	}
	return changes
}

func settings(c observation.Container) map[string]string {
	var builtIn *redact.Redactor
	all := map[string]string{
		"the image":            c.Image,
		"the command":          Command(c),
		"its security context": strings.Join(c.Security, ", "),
	}
	for name, value := range c.Limits {
		all["its "+name+" limit"] = value
	}
	for name, value := range c.Requests {
		all["its "+name+" request"] = value
	}
	for env := range c.Env.All {
		value := builtIn.Variable(env.Name, env.Value)
		all["env "+env.Name] = strings.TrimSpace(value + env.From.Name + " " + env.From.Key)
	}
	return all
}

// OfLastRollout returns the manager whose write to a workload was nearest to its last rollout, or nothing.
func OfLastRollout(workload *store.Entry) (name string) {
	rolledOut, nearest := workload.LastRollout(), time.Minute
	for _, m := range workload.Managers() {
		apart := m.Time.Sub(rolledOut).Abs()
		if m.Subresource == "" && m.Name != "kube-controller-manager" && apart <= nearest {
			name, nearest = m.Name, apart
		}
	}
	return name
}
