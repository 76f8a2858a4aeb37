package slim

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// builtInRules is a Redactor with none of a user's patterns.
var builtInRules *redact.Redactor

// Screen redacts, in place, an observation that was just read from a file, by the same rules as a new one.
func Screen(o *observation.Observation) {
	*o = ScreenChanges(*o)
	s := o.State
	if s == nil {
		return
	}
	s.Body = observation.Body(builtInRules.JSON(redact.Root(purposeOf(s.Ref)), string(s.Body)))
	annotations := map[string]string{}
	for key, value := range s.Annotations.All {
		annotations[key] = annotation(builtInRules, key, value)
	}
	s.Annotations = observation.PairsOf(annotations)
	if s.Pod != nil {
		screenSpec(s.Pod.Spec)
	}
	if s.Template != nil {
		screenSpec(s.Template.Spec)
	}
}

func screenSpec(spec *observation.PodSpec) {
	for i := range spec.Containers {
		c := &spec.Containers[i]
		c.Command = builtInRules.Command(c.Command)
		env := c.Env.List()
		for j, v := range env {
			env[j].Value = builtInRules.Variable(v.Name, v.Value)
		}
		c.Env = observation.EnvOf(env...)
		for _, probe := range []*observation.Probe{c.Liveness, c.Readiness, c.Startup} {
			if probe != nil && probe.Protocol == "exec" {
				probe.Path = builtInRules.Command([]string{probe.Path})[0]
			}
		}
	}
}

// ScreenChanges returns the observation with any changed values screened that its source did not screen.
func ScreenChanges(o observation.Observation) observation.Observation {
	if o.Change != nil && slices.ContainsFunc(o.Change.Fields, unscreened) {
		change := *o.Change
		change.Fields = screenFields(change.Fields)
		o.Change = &change
	}
	if o.State != nil && slices.ContainsFunc(o.State.Drift, unscreened) {
		state := *o.State
		state.Drift = screenFields(state.Drift)
		o.State = &state
	}
	return o
}

func unscreened(field observation.FieldChange) bool { return !field.Screened }

func screenFields(fields []observation.FieldChange) []observation.FieldChange {
	fields = slices.Clone(fields)
	for i := range fields {
		if f := &fields[i]; !f.Screened {
			f.From, f.To, f.Screened = ScreenValue(f.Path, f.From), ScreenValue(f.Path, f.To), true
		}
	}
	return fields
}

// numbered matches the number by which an unscreened change tells masked values apart.
var numbered = regex.New(`(?:^\(hidden | \()value \d+\)$`)

// ScreenValue screens the JSON of a value of which only the path is known. One that was cut is hidden whole.
func ScreenValue(path, value string) string {
	number := numbered.FindString(value)
	if value = value[:len(value)-len(number)]; !gjson.Valid(value) {
		return redact.Mark(value) + number
	}
	return builtInRules.JSON(redact.PlaceOf(redact.Shown, path), value) + number
}
