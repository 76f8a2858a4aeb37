package rules

import (
	"regexp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Repeat is an event that tells of work which should be done once, so that it shows a loop if it keeps coming.
type Repeat struct {
	Event      string        `yaml:"event" need:"true" doc:"An RE2 expression for 'Reason: message'. Groups called kind, namespace and name say which object had to be put back."`
	FasterThan time.Duration `yaml:"faster_than" doc:"The longest time between two that is still a loop. Without it, the event must come at every pass, by spec.interval."`
	Title      string        `yaml:"title" doc:"What happens again, such as 'it is issued again'. Required unless the event names an object."`
	Fix        string        `yaml:"fix" doc:"What to do. It may use {name}, {namespace} and {kind}, and end in a colon and a command."`
	Matches    Names         `yaml:"matches" need:"true" doc:"Events that it must match, each as 'Reason: message'."`
	Ignores    Names         `yaml:"ignores" doc:"Near misses that it must not."`

	pattern *regexp.Regexp
}

// Repeat returns the first rule for an event, or nil, and the object that the event names, if any.
func (known Knowledge) Repeat(e *observation.Event) (*Repeat, observation.Ref) {
	for _, k := range known {
		for i, r := range k.Repeats {
			found := r.pattern.FindStringSubmatch(e.Reason + ": " + e.Message)
			if found == nil {
				continue
			}
			group := func(name string) string {
				if at := r.pattern.SubexpIndex(name); at >= 0 {
					return found[at]
				}
				return ""
			}
			return &k.Repeats[i], observation.Ref{
				Kind: group("kind"), Namespace: group("namespace"), Name: group("name"),
			}
		}
	}
	return nil, observation.Ref{}
}

func (r *Repeat) check(c *checker) {
	var err error
	switch r.pattern, err = regexp.Compile(r.Event); {
	case r.Event == "" || len(r.Event) > maxPattern:
		c.failf("repeats", "a repeat needs its event, as a regular expression of up to %d characters", maxPattern)
	case err != nil:
		c.failf("repeats", "%v", err)
	case r.Title == "" && r.pattern.SubexpIndex("name") < 0:
		c.failf("repeats", "a repeat needs a title, or groups called kind and name")
	case len(r.Matches) == 0:
		c.failf("repeats", `no examples; add an event under "matches"`)
	}
	c.checkPlaceholders("repeats", r.Fix)
}

func (k *Kind) testRepeats() (mistakes Mistakes) {
	for _, r := range k.Repeats {
		for i, event := range slices.Concat(r.Matches, r.Ignores) {
			switch must := i < len(r.Matches); {
			case r.pattern == nil || r.pattern.MatchString(event) == must:
			case must:
				mistakes = append(mistakes, Mistake{k.place, k.ID, "a repeat does not match its example " + event})
			default:
				mistakes = append(mistakes, Mistake{k.place, k.ID, "a repeat matches what it should ignore: " + event})
			}
		}
	}
	return mistakes
}
