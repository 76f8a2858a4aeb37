package observation

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Bounds on what comes from outside. They are well above what rootspan makes.
const (
	maxTrafficRows = 512
	maxTrafficText = 1 << 10
	maxUsage       = 1 << 60
)

// Check verifies that an observation from a file or the network meets the engine's assumptions.
func (o *Observation) Check() error {
	parts := 0
	for _, set := range [...]bool{
		o.State != nil, o.Gone != nil, o.Change != nil, o.Event != nil, o.Log != nil, o.Coverage != nil,
		o.Traffic != nil, o.Usage != nil,
	} {
		if set {
			parts++
		}
	}
	switch {
	case parts != 1:
		return fmt.Errorf("it has %d of state, gone, change, event, log, coverage, traffic and usage, "+
			"and needs one", parts)
	case o.State != nil && o.State.Template != nil && o.State.Template.Spec == nil:
		return fmt.Errorf("%s has a template with no spec", o.State.Ref)
	case o.Traffic != nil:
		return o.Traffic.check()
	case o.Usage != nil:
		return o.Usage.check()
	}
	return nil
}

func (t *Traffic) check() error {
	if t.Start.Unix() < 0 || t.Start.Unix() > math.MaxInt64/1_000_000_000 {
		return errors.New("its traffic has no valid start")
	}
	if rows := max(len(t.Requests), len(t.Calls)); rows > maxTrafficRows {
		return fmt.Errorf("its traffic has %d operations or callees, and may have %d", rows, maxTrafficRows)
	}
	err := t.Party.check()
	for i := 0; i < len(t.Requests) && err == nil; i++ {
		r := &t.Requests[i]
		err = errors.Join(checkTexts(r.Operation), checkCounts(&r.Total, &r.Own, r.Errors, r.OwnErrors), r.check())
	}
	for i := 0; i < len(t.Calls) && err == nil; i++ {
		c := &t.Calls[i]
		err = errors.Join(c.Callee.check(), checkTexts(c.Operation, c.Address),
			checkCounts(&c.Total, &c.Way, c.Errors, c.Timeouts), c.check())
	}
	return err
}

func (p *Party) check() error {
	return checkTexts(p.Service, p.Namespace, p.Kind, p.Workload, p.Pod, p.IP, p.Node)
}

func checkCounts(total, part *Latency, failed, someFailed int) error {
	if !total.Valid() || !part.Valid() {
		return errors.New("its traffic has a histogram with a bucket or a count out of range")
	}
	if all := total.Count(); someFailed < 0 || someFailed > failed || failed > all || part.Count() > all {
		return errors.New("its traffic has a count that is negative, or above its total")
	}
	return nil
}

func (e *Examples) check() error {
	for _, ids := range [...][]string{e.Slowest, e.Failed} {
		if len(ids) > MaxExamples || slices.ContainsFunc(ids, func(id string) bool { return !IsTraceID(id) }) {
			return fmt.Errorf("its examples are not at most %d trace ids of 32 hex digits", MaxExamples)
		}
	}
	return checkTexts(e.Error)
}

// IsTraceID reports whether a text is 32 hex digits.
func IsTraceID(text string) bool {
	return len(text) == 32 && strings.Trim(text, "0123456789abcdef") == ""
}

func checkTexts(texts ...string) error {
	for _, text := range texts {
		if len(text) > maxTrafficText {
			return fmt.Errorf("it has a text of %d bytes, and may have %d", len(text), maxTrafficText)
		}
	}
	return nil
}

func (u *Usage) check() error {
	for _, amount := range [...]float64{u.CPU, float64(u.Memory), float64(u.Periods), float64(u.Throttled)} {
		if amount < 0 || amount > maxUsage {
			return errors.New("its usage has an amount that is negative or too large")
		}
	}
	if u.Pod.Name == "" {
		return errors.New("its usage names no pod")
	}
	return checkTexts(u.Pod.APIVersion, u.Pod.Kind, u.Pod.Namespace, u.Pod.Name, u.Container)
}
