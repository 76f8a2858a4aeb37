package wire

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// description is what a person sees of an observation in a log store.
type description struct {
	event     string
	severity  plog.SeverityNumber
	text      string
	object    observation.Ref
	container string
}

func describe(o observation.Observation) description {
	const info, warn = plog.SeverityNumberInfo, plog.SeverityNumberWarn
	switch {
	case o.State != nil:
		return description{EventObservation + "state", info, describeState(o.State), o.State.Ref, ""}
	case o.Gone != nil:
		return description{EventObservation + "gone", info, o.Gone.String() + " was deleted", o.Gone.Ref, ""}
	case o.Change != nil:
		return description{EventObservation + "change", info, describeChange(o.Change), o.Change.Object, ""}
	case o.Event != nil:
		e := o.Event
		about := description{
			EventObservation + "event", info, e.Object.String() + ": " + e.Reason + ": " + e.Message, e.Object,
			e.Container,
		}
		if e.Warning {
			about.severity = warn
		}
		return about
	case o.Log != nil:
		return description{EventObservation + "log", info, o.Log.Text, o.Log.Object, o.Log.Container}
	case o.Coverage != nil:
		return description{event: EventObservation + "coverage", severity: info, text: describeCoverage(o.Coverage)}
	case o.Traffic != nil:
		return description{
			EventObservation + "traffic", info, describeTraffic(o.Traffic), objectOf(o.Traffic.Party), "",
		}
	case o.Usage != nil:
		return description{EventObservation + "usage", info, describeUsage(o.Usage), o.Usage.Pod, o.Usage.Container}
	}
	return description{event: EventObservation + "coverage", severity: warn, text: "an empty observation"}
}

func describeState(object *observation.Object) string {
	var text strings.Builder
	text.Grow(128)
	text.WriteString(object.String())
	if !object.Deleting.IsZero() {
		text.WriteString(" Terminating")
	}
	if object.Pod == nil {
		for _, c := range object.Conditions {
			text.WriteString(" " + c.Type + "=" + c.Status)
		}
		return text.String()
	}
	text.WriteString(" " + object.Pod.Phase)
	for _, status := range object.Pod.Statuses {
		if status.Waiting != "" {
			text.WriteString(", " + status.Name + " in " + status.Waiting)
		}
		if status.Restarts > 0 {
			text.WriteString(", " + status.Name + " restarts: " + strconv.Itoa(int(status.Restarts)))
		}
	}
	return text.String()
}

func describeChange(change *observation.Change) string {
	if len(change.Fields) == 0 {
		return change.Object.String() + " was written"
	}
	field := change.Fields[0]
	text := change.Object.String() + ": " + cmp.Or(field.Writer, "an unknown writer") + " changed " + field.Path +
		" from " + cmp.Or(field.From, "nothing") + " to " + cmp.Or(field.To, "nothing")
	if others := len(change.Fields) - 1 + change.Omitted; others > 0 {
		text += ", and " + strconv.Itoa(others) + " more"
	}
	return text
}

func describeCoverage(c *observation.Coverage) string {
	text := strings.TrimSpace(string(c.Status) + " " + cmp.Or(c.Subject, c.Kind))
	if c.Text != "" {
		text += ": " + c.Text
	}
	return text
}

func objectOf(party observation.Party) observation.Ref {
	if party.Pod != "" {
		return observation.Ref{Kind: "Pod", Namespace: party.Namespace, Name: party.Pod}
	}
	return observation.Ref{Kind: party.Kind, Namespace: party.Namespace, Name: party.Workload}
}

func describeTraffic(t *observation.Traffic) string {
	var requests, failed, calls int
	for i := range t.Requests {
		requests, failed = requests+t.Requests[i].Total.Count(), failed+t.Requests[i].Errors
	}
	for i := range t.Calls {
		calls += t.Calls[i].Total.Count()
	}
	return fmt.Sprintf("%s served %s, of which %d failed, and made %s",
		cmp.Or(t.Party.Pod, t.Party.Service, t.Party.Workload, t.Party.IP, "A program with no name"),
		phrase.Count(requests, "request"), failed, phrase.Count(calls, "call"))
}

func describeUsage(u *observation.Usage) string {
	var amounts []string
	if u.CPU > 0 {
		amounts = append(amounts, fmt.Sprintf("%.3f cores", u.CPU))
	}
	if u.Memory > 0 {
		amounts = append(amounts, fmt.Sprintf("%d MiB", u.Memory>>20))
	}
	if u.Periods > 0 {
		amounts = append(amounts, fmt.Sprintf("throttled in %d of %d periods", u.Throttled, u.Periods))
	}
	measured := cmp.Or(strings.Join(amounts, ", "), "nothing measured")
	return strings.TrimSpace(u.Pod.String()+" "+u.Container) + ": " + measured
}

func setSeverity(record plog.LogRecord, severity plog.SeverityNumber) {
	record.SetSeverityNumber(severity)
	switch severity {
	case plog.SeverityNumberError:
		record.SetSeverityText("ERROR")
	case plog.SeverityNumberWarn:
		record.SetSeverityText("WARN")
	default:
		record.SetSeverityText("INFO")
	}
}
