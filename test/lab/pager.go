package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// routeByTeam sends on only the alerts that have a team, as a user's routes would with no rule file.
const routeByTeam = `
route:
  receiver: nobody
  routes: [{matchers: ['team=~".+"'], receiver: teams, group_by: [team], group_wait: 1s, group_interval: 2s}]
receivers: [{name: nobody}, {name: teams, webhook_configs: [{url: "http://` + hostAddress + `:4318/pager"}]}]
`

// page is an alert as Alertmanager notifies it.
type page struct {
	Labels       map[string]string
	GeneratorURL string
	// Fingerprint is Alertmanager's own, which differs if any label does.
	Fingerprint string
}

// pager keeps the latest form of each alert that reached a team.
type pager struct {
	mu    sync.Mutex
	pages map[string]page
}

func (p *pager) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var notification struct{ Alerts []page }
	if err := json.NewDecoder(r.Body).Decode(&notification); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, alert := range notification.Alerts {
		p.pages[alert.Fingerprint] = alert
	}
}

// of returns the alerts for a diagnosis's root at its severity. A rise in severity is meant to page again.
func (p *pager) of(d diagnosis.Diagnosis) []page {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(p.pages)), func(alert page) bool {
		root := diagnosis.Ref{
			APIVersion: d.Root.APIVersion, Kind: alert.Labels["kind"],
			Namespace: alert.Labels["namespace"], Name: alert.Labels["name"],
		}
		return !root.Same(d.Root) || alert.Labels["severity"] != string(d.Severity)
	})
}

// pagesItsTeam fails unless the namespace's team got one alert, whose link opens a trace with the scenario's rows.
func (l *lab) pagesItsTeam(ctx context.Context, s *scenario, d diagnosis.Diagnosis) error {
	if d.Root.Namespace != s.namespace {
		return nil
	}
	pages := l.pager.of(d)
	if len(pages) != 1 || pages[0].Labels["team"] != s.namespace {
		return fmt.Errorf("the team of %s should get one alert, and these were sent: %v", label(d), pages)
	}
	var answer struct {
		Data []struct {
			Spans []struct{ OperationName string }
		}
	}
	// This build of Jaeger has no UI, so ask for what the UI would.
	link := strings.Replace(strings.TrimPrefix(pages[0].GeneratorURL, "http://"), "/trace/", "/api/traces/", 1)
	if err := get(ctx, link, &answer); err != nil || len(answer.Data) != 1 {
		return errors.Join(fmt.Errorf("the link of %s opens no trace", label(d)), err)
	}
	rows := fmt.Sprint(answer.Data[0].Spans)
	for _, row := range s.Trace {
		if !strings.Contains(rows, row) {
			return fmt.Errorf("the trace of %s does not say %q: %s", label(d), row, rows)
		}
	}
	return nil
}
