package alertmanagerexporter

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

// repeatEndedFor is how long the end of an alert is posted, as Alertmanager asks of its clients.
const repeatEndedFor = 5 * time.Minute

// alertNames differ since the usual inhibition rules let an alert mute all milder ones of its name and namespace.
var alertNames = map[diagnosis.Severity]string{
	diagnosis.Critical: "RootspanDiagnosis",
	diagnosis.Warning:  "RootspanDiagnosisWarning",
	diagnosis.Info:     "RootspanDiagnosisInfo",
}

// alert is a postable alert of Alertmanager's v2 API.
type alert struct {
	Labels       map[string]string `json:"labels"`
	Annotations  map[string]string `json:"annotations"`
	StartsAt     time.Time         `json:"startsAt"`
	EndsAt       time.Time         `json:"endsAt"`
	GeneratorURL string            `json:"generatorURL,omitempty"`

	// episode is the id of its diagnosis.
	episode string
}

// identity is what Alertmanager knows an alert by.
func (a alert) identity() string { return fmt.Sprintf("%q", a.Labels) }

// sharedLabel groups the alerts of one fault in many clusters.
const sharedLabel = "shared_fault"

// labelsOf leaves out the cause and title, and keeps the first class, since a new label would be a new alert.
func labelsOf(d *diagnosis.Diagnosis) map[string]string {
	return map[string]string{
		"alertname":   alertNames[d.Severity],
		"fingerprint": d.Fingerprint,
		"cluster":     d.Cluster,
		"namespace":   d.Root.Namespace,
		"kind":        d.Root.Kind,
		"name":        d.Root.Name,
		"class":       string(d.FirstClass()),
		"severity":    string(d.Severity),
		"team":        d.Team,
		sharedLabel:   d.Shared,
	}
}

var notInLabelName = regexp.MustCompile(`\W`)

func (c *Config) alertOf(record wire.Record, end time.Time) alert {
	d, trace := record.Diagnosis, wire.PresentTrace(record).String()
	a := alert{
		episode: d.ID,
		Labels:  labelsOf(d),
		Annotations: map[string]string{
			"summary":      d.Title,
			"description":  d.Explanation,
			"next_steps":   strings.Join(d.NextSteps, "\n"),
			"class":        string(d.Class),
			"cause":        string(d.Cause),
			"confidence":   string(d.Confidence),
			"resolution":   d.Resolution,
			"runbook_url":  d.Runbook,
			"changes":      changesText(d),
			"earlier":      earlierText(d),
			"examples":     c.examplesText(d),
			sharedLabel:    d.Shared,
			"diagnosis_id": d.ID,
			"trace_id":     trace,
		},
		StartsAt:     cmp.Or(d.Since, d.OpenedAt),
		GeneratorURL: diagnosis.TraceURL(c.TraceURL).Of(trace),
	}
	a.Annotations["trace_url"] = a.GeneratorURL
	for _, key := range slices.Sorted(maps.Keys(d.Labels)) {
		name := notInLabelName.ReplaceAllString(key, "_")
		if _, taken := a.Labels[name]; !taken && labelName.MatchString(name) {
			a.Labels[name] = d.Labels[key]
		}
	}
	maps.Copy(a.Labels, c.Labels)
	for _, set := range []map[string]string{a.Labels, a.Annotations} {
		maps.DeleteFunc(set, func(_, value string) bool { return value == "" })
	}
	return a.endingAt(end)
}

// endingAt keeps the start before the end, which a node's clock cannot be trusted to.
func (a alert) endingAt(end time.Time) alert {
	a.EndsAt = end
	if a.StartsAt.After(end) {
		a.StartsAt = end
	}
	return a
}

// board works out what Alertmanager should hold.
type board struct {
	config *Config
	// Both are keyed by identity.
	firing map[string]alert
	ended  map[string]alert
}

// alerts returns what to post now. An alert whose labels no open diagnosis
// has any longer is ended, so a change of severity does not double it.
func (b *board) alerts(l *ledger.Ledger, now time.Time) []alert {
	firing, ended := map[string]alert{}, map[string]alert{}
	maps.Copy(ended, b.ended)
	raised := map[string]alert{}
	for _, set := range []map[string]alert{b.ended, b.firing} {
		for _, a := range set {
			raised[a.episode] = a
		}
	}
	// Another collector may have taken over what is no longer heard of here. Its alert is neither kept up nor ended.
	unheard := map[string]bool{}
	for _, e := range l.Open(now) {
		a := b.alertOf(e.Record, raised, e.Heard.Add(max(b.config.KeepAlive, e.ValidFor)))
		if held, doubled := firing[a.identity()]; e.Lapsed(now) {
			unheard[a.identity()] = true
		} else if b.wanted(e) && (!doubled || a.EndsAt.After(held.EndsAt)) {
			firing[a.identity()] = a
		}
	}
	for identity, a := range b.firing {
		if !unheard[identity] && l.Holds(a.episode) {
			ended[identity] = a.endingAt(now)
		}
	}
	for _, e := range l.Diagnoses() {
		// This covers the alerts that were raised before a restart.
		if e.Diagnosis.State == diagnosis.Resolved && b.wanted(e) && now.Sub(e.Heard) < repeatEndedFor {
			a := b.alertOf(e.Record, raised, e.Heard)
			_, fires := firing[a.identity()]
			if !fires && !e.Diagnosis.ResolvedAt.Before(ended[a.identity()].StartsAt) {
				ended[a.identity()] = a
			}
		}
	}
	maps.DeleteFunc(ended, func(identity string, a alert) bool {
		_, fires := firing[identity]
		return fires || now.Sub(a.EndsAt) > repeatEndedFor
	})
	b.firing, b.ended = firing, ended
	return slices.Concat(sorted(ended), sorted(firing))
}

// alertOf keeps the shared fault that an alert was raised with, since another would page again.
func (b *board) alertOf(record wire.Record, raised map[string]alert, end time.Time) alert {
	a := b.config.alertOf(record, end)
	if old, known := raised[a.episode]; known && old.Labels["severity"] == a.Labels["severity"] {
		if a.Labels[sharedLabel] = old.Labels[sharedLabel]; a.Labels[sharedLabel] == "" {
			delete(a.Labels, sharedLabel)
		}
	}
	return a
}

func (b *board) wanted(e ledger.Entry) bool {
	return e.Diagnosis.Severity.Rank() >= diagnosis.Severity(b.config.MinSeverity).Rank()
}

func sorted(alerts map[string]alert) []alert {
	list := make([]alert, 0, len(alerts))
	for _, identity := range slices.Sorted(maps.Keys(alerts)) {
		list = append(list, alerts[identity])
	}
	return list
}
