// Package status reports any object whose own status, events or controller say
// that it is not well, and any that nothing reconciles.
//
// It holds no knowledge of one kind or another; that is in package rules. Slow
// is relative: an object with no error is given several times what others of
// its kind took in this cluster.
package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// errorPatience rides out the errors of a controller whose dependencies are still starting.
	errorPatience = 3 * time.Minute
	// defaultPatience applies where no time has been learned: cloud resources take this long.
	defaultPatience = 30 * time.Minute
	minSamples      = 2
	// news is how long a finished task's failure stays worth reporting.
	news = 24 * time.Hour
)

// Detector reports objects that say themselves that they are not well.
var Detector = &detect.Detector{ID: "status", Run: run}

// judgedElsewhere lists the built-in kinds that have detectors of their own.
var judgedElsewhere = []string{
	"Pod", "Node", "PersistentVolumeClaim", "Namespace", "Service", "Ingress", "PodDisruptionBudget", "PodGroup",
}

func run(p *detect.Pass) {
	s := p.Subject
	if !s.Deleting().IsZero() || s.Gone {
		return
	}
	if !s.Known {
		fromEventsAlone(p)
		return
	}
	verdict, rule := p.Health()
	if verdict.TooCostly != "" {
		tooCostly(p, verdict.TooCostly)
	}
	// Only a rule's own test adds to what the other detectors say of their kinds.
	hasOwnDetector := s.BuiltIn() && (store.IsWorkload(s.Ref()) || slices.Contains(judgedElsewhere, s.Kind))
	failsRule := verdict.State == health.Failed && rule != nil && rule.Failed != ""
	if hasOwnDetector && !failsRule {
		unreconciled(p)
		return
	}
	switch verdict.State {
	case health.Failed, health.Waiting:
		unwell(p, verdict, rule)
	case health.Unknown, health.Healthy:
		if !unreconciled(p) {
			repeatedWarning(p, verdict)
		}
	case health.Paused:
	}
}

func unwell(p *detect.Pass, v health.Verdict, rule *rules.Kind) {
	s := p.Subject
	f := finding.New(diagnosis.Stuck, "is not ready", onset(p, v))
	f.Undated = v.Since.IsZero() && f.Since.Equal(s.Created())
	if v.State == health.Failed {
		f.Symptom = "fails"
	}
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), v.Since, "%s", strings.TrimSuffix(v.Signal+": "+v.Message, ": "))
	f.Explain("%s", tell(v.Signal, p.For(f.Since)))
	explained := findCause(p, f, v)
	unsure := f.Match == nil || f.Match.Rank == signature.Vague
	missing := unsure && missingReferent(p, f)
	if unsure && !missing {
		admitUnseenReferents(p, f)
	}
	byRule := unsure && !missing && v.State == health.Failed && rule != nil && rule.Cause != ""
	if byRule {
		f.Because(rule.Cause, finding.Stated, "%s", phrase.Clip(cmp.Or(v.Message, v.Signal), 140))
		f.Class, f.Match, f.Rule, f.Fixes = classOf(rule.Cause), nil, rule.ID, nil
		f.OwnCheck = rule.Fix != ""
	}
	explained = explained || missing || byRule
	switch {
	case f.Match != nil && f.Match.Permanent, v.Final:
	case explained && (f.Match == nil || f.Match.Rank > signature.Vague) || v.State == health.Failed:
		// A paste with no later time in it does not show that the error is young.
		f.InGracePeriod = p.Waits(f.Since, patienceFor(f)) && (!s.Partial() || v.Since.IsZero() || p.Age(v.Since) > 0)
	default:
		slow(p, f, v)
	}
	neverServed := !v.Serving && !v.Since.IsZero() && v.Since.Sub(s.Created()) < time.Hour
	if v.Final && !p.Within(v.Since, news) && IsTask(p.Rules, s) {
		f.Severity = diagnosis.Info
	} else if s.Kind == "APIService" || neverServed && explained {
		f.Severity = diagnosis.Critical
	}
	credit(f, rule, v.State, s.Ref())
	// A rule's cause is only a fallback. What the object owns or names may have a better one.
	f.Relayed = !missing && (f.IsVague() || !f.IsSure() || byRule)
	f.Overdue = f.Cause == diagnosis.DeadlineExceeded && !f.InGracePeriod
	f.AddInspection("See its status and events", phrase.KubectlOn(s.Ref(), "describe"))
	p.Report(f)
}

// tell makes a sentence of a field's state or a condition, and of how long that has held.
func tell(signal, lasting string) string {
	if !strings.HasPrefix(signal, "status.") {
		signal = "status says " + signal
	}
	if lasting != "" {
		lasting = ", with no change" + lasting
	}
	return "Its " + signal + lasting
}

// refusals holds the causes that do not pass when a dependency has started.
var refusals = []diagnosis.Cause{
	diagnosis.InvalidSpec, diagnosis.Forbidden, diagnosis.Unauthorized,
	diagnosis.QuotaExceeded, diagnosis.AdmissionDenied,
}

func patienceFor(f *finding.Finding) detect.Patience {
	if f.Missing.Name != "" || f.IsSure() && f.Is(refusals...) {
		return detect.Patience{Paging: errorPatience, Asked: detect.Briefly}
	}
	return detect.Always(errorPatience)
}

// IsTask reports whether an object runs once and ends.
func IsTask(known *rules.Set, e *store.Entry) bool {
	ended := e.Get("status.finishedAt").Exists() ||
		e.Get("status.completionTime").Exists() || e.Get("status.completionTimestamp").Exists()
	isTask := func(k *rules.Kind) bool { return k.Task }
	return ended || e.GenerateName() != "" || rules.First(known.For(e.Ref()), isTask)
}

// onset falls back on the last write that was seen, where the status gives no time.
func onset(p *detect.Pass, v health.Verdict) time.Time {
	if !v.Since.IsZero() {
		return v.Since
	}
	since := p.Subject.Created()
	for _, field := range p.Subject.History().Fields {
		namesState := func(w string) bool { return w == "phase" || w == "state" || w == "health" }
		named := field.InStatus() && slices.ContainsFunc(phrase.Words(field.Path), namesState)
		if named || slices.Contains(v.Fields, field.Path) {
			since = detect.Later(since, field.Last().Time)
		}
	}
	return since
}

func slow(p *detect.Pass, f *finding.Finding, v health.Verdict) {
	s := p.Subject
	vaguelyMissing := f.Match != nil && f.Match.Rank == signature.Vague && f.Cause == diagnosis.MissingReference
	if f.Cause == diagnosis.Unknown || vaguelyMissing {
		f.Match, f.Rule = nil, ""
		f.Because(diagnosis.NoProgress, finding.Guessed, "%s%s, with no error", v.Signal, p.For(f.Since))
		if health.SoundsBad(v.Message) || strings.Contains(v.Message, "not ready") {
			f.Why = phrase.Clip(v.Message, 140)
		}
	}
	wait := defaultPatience
	stats := p.Stats(s.Ref())
	usual := rules.First(p.Rules.For(s.Ref()), func(k *rules.Kind) time.Duration { return k.UsualTime })
	switch {
	case len(stats.Samples) >= minSamples:
		median, longest := stats.Usual()
		wait = max(3*median, median+5*time.Minute, min(longest*3/2, 5*median), usual)
		f.Explain("%d others of its kind got ready here in about %s, the slowest in %s",
			len(stats.Samples), phrase.Duration(median), phrase.Duration(longest))
		sample := stats.Samples[0]
		ref := diagnosis.Ref{APIVersion: s.APIVersion, Kind: s.Kind, Namespace: s.Namespace, Name: sample.Name}
		f.AddEvidence(diagnosis.FromStatus, ref, sample.Created,
			"ready %s after it was created", phrase.Duration(sample.Took))
		f.Facts["usual_seconds"], f.Basis = int(median.Seconds()), finding.Inferred
	case usual > 0:
		wait = 3 * usual
		f.Explain("Its kind usually takes about %s", phrase.Duration(usual))
	case s.BuiltIn():
		wait = errorPatience
	}
	f.NotSeen = append(f.NotSeen, "an error from its controller, whose log or provider would say more")
	f.InGracePeriod = !p.Outlasted(f.Since, wait)
}
