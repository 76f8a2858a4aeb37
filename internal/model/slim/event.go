package slim

import (
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// coreNames maps the fields of events.k8s.io to their names in the core API.
var coreNames = map[string]string{
	"regarding": "involvedObject", "note": "message", "reportingController": "reportingComponent",
	"deprecatedCount": "count", "deprecatedSource": "source",
	"deprecatedFirstTimestamp": "firstTimestamp", "deprecatedLastTimestamp": "lastTimestamp",
}

func isEvent(ref observation.Ref) bool {
	return ref.Kind == "Event" && (ref.Group() == "" || ref.Group() == "events.k8s.io")
}

func (p *Slimmer) unstructuredEvent(at time.Time, obj tree) []observation.Observation {
	core := without(obj, "eventTime", "series")
	for name, coreName := range coreNames {
		if value, present := obj[name]; present {
			core[coreName] = value
		}
	}
	event := decode[corev1.Event](core)
	// The typed field takes only times with exactly six decimals.
	event.EventTime.Time = nested.Time(obj, "eventTime")
	if series := nested.Map(obj, "series"); series != nil {
		event.Series = &corev1.EventSeries{Count: int32(nested.Number(series, "count"))}
		event.Series.LastObservedTime.Time = nested.Time(series, "lastObservedTime")
	}
	return p.Event(at, event)
}

// Event observes an Event as either recorder writes it.
func (p *Slimmer) Event(at time.Time, e *corev1.Event) []observation.Observation {
	about := e.InvolvedObject
	event := &observation.Event{
		Name: e.Name,
		Object: observation.Ref{
			APIVersion: about.APIVersion, Kind: about.Kind, Namespace: about.Namespace, Name: about.Name,
		},
		UID:      string(about.UID),
		Warning:  e.Type == corev1.EventTypeWarning,
		Reason:   e.Reason,
		Message:  p.message(strings.TrimSpace(strings.TrimPrefix(e.Message, "(combined from similar events): "))),
		Reporter: cmp.Or(e.ReportingController, e.Source.Component),
		First:    firstSet(e.FirstTimestamp.Time, e.EventTime.Time, e.LastTimestamp.Time, e.CreationTimestamp.Time),
		Count:    max(1, int(e.Count)),
	}
	event.Last = firstSet(e.LastTimestamp.Time, event.First)
	if e.Series != nil {
		event.Count = max(event.Count, int(e.Series.Count))
		event.Last = firstSet(e.Series.LastObservedTime.Time, event.Last)
	}
	if _, name, found := strings.Cut(about.FieldPath, "{"); found {
		event.Container = strings.TrimSuffix(name, "}")
	}
	return []observation.Observation{{Time: at, Event: event}}
}

func firstSet(times ...time.Time) time.Time {
	for _, at := range times {
		if at.Unix() > 0 {
			return at.UTC()
		}
	}
	return time.Time{}
}
