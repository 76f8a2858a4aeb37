package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// maxQuoted is how many fields a verdict quotes as its evidence.
const maxQuoted = 3

// Health reads an object by the first rule that has a say, or else by
// convention. It also returns the rule that speaks for the verdict, if any.
func (known Knowledge) Health(o *observation.Object) (health.Verdict, *Kind) {
	if len(known) == 0 {
		return health.Read(o), nil
	}
	r := &reading{evaluation: evaluation{object: o}, verdict: health.Read(o)}
	// A pod has no spec or status in its slim form, so a rule for all kinds could only misread it.
	definesPause := func(k *Kind) bool { return k.Paused != "" }
	if o.Pod != nil || r.verdict.State == health.Paused && !slices.ContainsFunc(known, definesPause) {
		return r.verdict, nil
	}
	decider := r.decide(known)
	if r.verdict.State != health.Failed && r.verdict.State != health.Waiting {
		return r.verdict, decider
	}
	// A rule with no tests of its own speaks for whatever was decided.
	speakers := slices.DeleteFunc(slices.Clone(known), func(k *Kind) bool { return k != decider && len(k.tests) > 0 })
	if decider == nil {
		isSilentOnHealth := func(k *Kind) bool { return !k.defines(health.Healthy) }
		speakers = append(speakers, slices.DeleteFunc(slices.Clone(known), isSilentOnHealth)...)
	}
	r.describe(speakers)
	if i := slices.IndexFunc(speakers, func(k *Kind) bool { return k.Cause != "" || k.Fix != "" }); i >= 0 {
		return r.verdict, speakers[i]
	}
	return r.verdict, decider
}

// Defines reports whether a rule says what a state is for this kind.
func (known Knowledge) Defines(state health.State) bool {
	return slices.ContainsFunc(known, func(k *Kind) bool { return k.defines(state) })
}

func (k *Kind) defines(state health.State) bool {
	return slices.ContainsFunc(k.tests, func(test stateTest) bool { return test.state == state })
}

// reading is one object on its way through the rules.
type reading struct {
	evaluation
	verdict health.Verdict
}

// value is nil where an expression fails. The verdict names the first rule that cost too much.
func (r *reading) value(k *Kind, e *expression) any {
	if e == nil {
		return nil
	}
	value, err := e.eval(&r.evaluation)
	if errors.Is(err, errTooCostly) {
		r.verdict.TooCostly = cmp.Or(r.verdict.TooCostly, k.ID)
	}
	return value
}

func (r *reading) decide(known Knowledge) *Kind {
	paused := r.verdict.State == health.Paused
	for _, k := range known {
		// A pause that convention sees holds against every rule that has no word on pauses.
		if paused && k.Paused == "" {
			continue
		}
		for _, test := range k.tests {
			if r.value(k, test.expression) == true {
				r.adopt(k, test.state, test.expression)
				return k
			}
		}
	}
	// A table row or a description leaves fields out, so that what is not healthy there may be so after all.
	isDecided := r.verdict.State >= health.Waiting || r.verdict.TooCostly != ""
	if isDecided || r.object.Partial || !health.HasStatus(r.object) {
		return nil
	}
	for _, k := range known {
		for _, test := range k.tests {
			if test.state == health.Healthy && k.Waiting == "" {
				r.adopt(k, health.Waiting, test.expression)
				return k
			}
		}
	}
	return nil
}

// adopt takes a rule's state, and quotes the fields that the rule went by.
func (r *reading) adopt(k *Kind, state health.State, by *expression) {
	old := r.verdict
	if old.State != state {
		r.verdict = health.Verdict{
			State: state, Serving: old.Serving || old.State == health.Healthy, TooCostly: old.TooCostly,
		}
		if old.State != health.Healthy {
			r.verdict.Message = old.Message
		}
	}
	if state == health.Healthy {
		r.verdict.Signal = cmp.Or(r.verdict.Signal, fmt.Sprintf("%s by rule %s", state, k.ID))
		return
	}
	var quoted []string
	var since time.Time
	for _, keys := range by.reads() {
		if keys[0] != "conditions" {
			r.verdict.Fields = append(r.verdict.Fields, strings.Join(keys, "."))
		} else if c := r.object.Condition(keys[1]); health.Reassures(c) {
			continue
		} else if c.Since.After(since) {
			since = c.Since
		}
		if text := r.quote(keys); text != "" && !slices.Contains(quoted, text) {
			quoted = append(quoted, text)
		}
	}
	quoted = quoted[:min(len(quoted), maxQuoted)]
	r.verdict.Signal = cmp.Or(strings.Join(quoted, ", "), r.verdict.Signal, fmt.Sprintf("%s by rule %s", state, k.ID))
	r.verdict.Since = cmp.Or(since, r.verdict.Since)
	r.verdict.Message = cmp.Or(r.verdict.Message, r.object.Get("status.message").Str)
}

func (r *reading) quote(keys []string) string {
	if keys[0] == "conditions" {
		return health.Quote(r.object.Condition(keys[1]))
	}
	value := r.variables()["self"]
	for _, key := range keys {
		value = mapOf(value)[key]
	}
	switch value.(type) {
	case string, bool, int64, float64:
		return strings.Join(keys, ".") + " is " + cmp.Or(phrase.Clip(fmt.Sprint(value), 80), "empty")
	}
	return ""
}

// describe lets the first of the rules that gives a message, or a time, have it.
func (r *reading) describe(speakers []*Kind) {
	for _, k := range slices.Backward(speakers) {
		message, _ := r.value(k, k.message).(string)
		r.verdict.Message = cmp.Or(phrase.Clip(message, maxExpression), r.verdict.Message)
		since, _ := r.value(k, k.since).(string)
		if at, err := time.Parse(time.RFC3339, since); err == nil {
			r.verdict.Since = at.UTC()
		}
		if k.Permanent && r.verdict.State == health.Failed {
			r.verdict.Final, r.verdict.Permanent = true, true
		}
	}
}
