package engine

import (
	"cmp"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// The annotations or labels that say who answers for an object, or for everything in a namespace.
const (
	TeamAnnotation    = "rootspan.io/team"
	RunbookAnnotation = "rootspan.io/runbook"
	// teamLabel is what many clusters have already.
	teamLabel = "team"
)

const maxTeam = 63

// route fills in the team, runbook and labels that no rule has set. It looks at the root first, then at its owners, and
// then at its namespace.
func (e *Engine) route(d *diagnosis.Diagnosis) {
	var holders []*store.Entry
	if root := e.store.Find(d.Root); root != nil {
		holders = append([]*store.Entry{root}, e.store.Owners(root)...)
	}
	if namespace := e.store.Get("Namespace", "", d.Root.Namespace); namespace != nil {
		holders = append(holders, namespace)
	}
	for _, holder := range holders {
		d.Team = cmp.Or(d.Team, phrase.Clip(holder.Annotations().Get(TeamAnnotation), maxTeam),
			labelOf(holder, TeamAnnotation), labelOf(holder, teamLabel))
		link := holder.Annotations().Get(RunbookAnnotation)
		isURL := strings.HasPrefix(link, "https://") || strings.HasPrefix(link, "http://")
		if d.Runbook == "" && isURL {
			d.Runbook = link
		}
		for _, key := range e.labels {
			if value := labelOf(holder, key); value != "" && d.Labels[key] == "" {
				if d.Labels == nil {
					d.Labels = map[string]string{}
				}
				d.Labels[key] = value
			}
		}
	}
}

// labelOf reads a label of an object, or of the pods that it makes.
func labelOf(e *store.Entry, key string) string {
	if e.Labels().Get(key) == "" && e.Template() != nil {
		return e.Template().Labels.Get(key)
	}
	return e.Labels().Get(key)
}
