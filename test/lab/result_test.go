package main

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/test/otlpsink"
	"github.com/rootspan/rootspan/test/truth"
)

var start = time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)

// scored plays a run in which the collector sends one revision a minute, the fault comes at 0:00 and the repair at 1:30.
func scored(oneShot diagnosis.Diagnosis, sent ...diagnosis.Diagnosis) *result {
	r := &result{brokenAt: start, repairedAt: start.Add(90 * time.Second), scenario: &scenario{name: "dns", namespace: "net", Truth: []truth.Fault{
		{Root: []string{"Deployment/net/operator"}, Class: []string{"crashloop"}, Cause: []string{"dns_timeout"}, Mentions: []string{"api.example.net"}},
	}}}
	r.judge(sent[:1], sent[:1], []diagnosis.Diagnosis{oneShot})
	var revisions []otlpsink.Revision
	for i, d := range sent {
		revisions = append(revisions, otlpsink.Revision{Diagnosis: d, Arrived: start.Add(time.Duration(i+1) * time.Minute)})
	}
	r.review(revisions)
	return r
}

func TestARightRunIsTimed(t *testing.T) {
	d := diagnosistest.CrashLoop(start)
	r := scored(d, d, diagnosistest.Resolved(d, start))
	assert.Equal(t, "dns: right", r.summary())
	assert.Equal(t, time.Minute, r.toOpen)
	assert.Equal(t, 30*time.Second, r.toResolve)
}

func TestEachKindOfMistakeFailsTheRun(t *testing.T) {
	d, other := diagnosistest.CrashLoop(start), diagnosistest.Fight(start)
	resolved, wrong, leaky, quiet := diagnosistest.Resolved(d, start), diagnosistest.Sharpened(d, start), d, d
	leaky.Title += databasePassword
	quiet.Severity = diagnosis.Info
	for want, r := range map[string]*result{
		"collector: the cause is dns_not_found, not dns_timeout":     scored(wrong, wrong),
		"one-shot: no diagnosis at Deployment/net/operator":          scored(quiet, d),
		"and the one-shot [Deployment/net/operator (dns_not_found)]": scored(wrong, d),
		"false alarm: Store/shop/orders (field_fight)":               scored(d, d, other),
		"resolved and opened again":                                  scored(d, d, resolved, d),
		"shows the password":                                         scored(d, d, leaky),
	} {
		assert.Contains(t, r.summary(), want)
		assert.False(t, r.passes(), want)
	}
}

func TestASymptomThatIsFoldedLaterIsNoFalseAlarm(t *testing.T) {
	d, symptom := diagnosistest.CrashLoop(start), diagnosistest.Fight(start)
	folded := diagnosistest.Resolved(symptom, start)
	folded.FoldedInto = d.ID
	assert.True(t, scored(d, d, symptom, folded).passes())
}

func TestAKnownFailureMustFail(t *testing.T) {
	d := diagnosistest.CrashLoop(start)
	right, wrong, broken := scored(d, d), scored(diagnosistest.Sharpened(d, start), d), scored(d, d)
	broken.broken = errors.New("the step fault failed")
	for _, r := range []*result{right, wrong, broken} {
		r.KnownFailure = "The lookup is misread."
	}
	assert.NoError(t, (&scorecard{results: []*result{wrong}}).publish(t.TempDir()))
	assert.Error(t, (&scorecard{results: []*result{right}}).publish(t.TempDir()))
	assert.Error(t, (&scorecard{results: []*result{broken}}).publish(t.TempDir()))
	assert.Error(t, (&scorecard{results: []*result{wrong}, strays: []string{"Node//node-1 (evicted)"}}).publish(t.TempDir()))
}
