package wire

import (
	"cmp"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/observation"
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
		about := description{EventObservation + "event", info, e.Object.String() + ": " + e.Reason + ": " + e.Message, e.Object, e.Container}
		if e.Warning {
			about.severity = warn
		}
		return about
	case o.Log != nil:
		return description{EventObservation + "log", info, o.Log.Text, o.Log.Object, o.Log.Container}
	case o.Coverage != nil:
		return description{event: EventObservation + "coverage", severity: info, text: describeCoverage(o.Coverage)}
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
