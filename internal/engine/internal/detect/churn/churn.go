// Package churn reports one writer that never comes to rest: rollouts that do
// not stop, hot loops, releases that upgrade and roll back, and autoscalers that flap.
//
// Much is meant to be busy, so a rate alone is never enough. A new image each
// time is a pipeline at work, and a timestamp in an annotation is a heartbeat.
package churn

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	minRollouts = 4
	// A hot loop needs this many writes, this close together; in the status, where progress is reported, more and closer.
	minHotWrites, hotPeriod          = 12, 20 * time.Second
	minStatusWrites, hotStatusPeriod = 30, 2 * time.Second
	minFlickers                      = 8
	// routineReload is how often pods may be restarted for new configuration, such as a rotated credential.
	routineReload = 15 * time.Minute
)

// SelfHeal is the rule of a GitOps object that puts the same revision back again and again.
const SelfHeal = "endless-self-heal"

// Detector reports loops with one writer.
var Detector = &detect.Detector{ID: "churn", Run: run}

func run(p *detect.Pass) {
	if !p.Subject.Known || slices.ContainsFunc(p.Findings, func(f *finding.Finding) bool {
		return f.Class == diagnosis.ReconcileLoop && f.Rule != "high-generation"
	}) {
		return
	}
	if flapping(p) || rollingBack(p) || repeating(p) {
		return
	}
	fields := writer.Fields(p, minRollouts)
	for _, field := range fields {
		if f := judge(p, field, fields); f != nil {
			writer.Record(p, f, field)
			f.AddInspection("Watch the writes", writer.Watch(p.Subject.Ref))
			p.Report(f)
			return
		}
	}
}

var timeLike = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d|^"?1\d{9}(?:\d{3})*"?$`)

func judge(p *detect.Pass, field *store.Field, all []*store.Field) *finding.Finding {
	last, period := field.Last(), writer.Period(field.Writes)
	who := writer.Name(p.Store, p.Subject, last)
	if writer.ToolOf(last.Writer) == writer.Person && field.Total < minHotWrites || field.Path == "spec.replicas" {
		return nil
	}
	f := finding.New(diagnosis.ReconcileLoop, "is rewritten without end", field.First)
	f.Explain("%s has written it %d times in %s, about every %s", phrase.Capital(who), field.Total, phrase.Duration(last.Time.Sub(field.First)), phrase.Duration(period))
	switch inTemplate := strings.HasPrefix(field.Path, "spec.template."); {
	case inTemplate && period > routineReload && configurationChanges(p, field), !field.InStatus() && canaryStep.MatchString(field.Path):
		return nil
	case inTemplate && !imageChanges(p, field):
		f.Symptom = "rolls out without end"
		f.Because(diagnosis.HotLoop, finding.Counted, "%s gives %s a new value each time", who, field.Path)
		f.Explain("The image stays the same, and each write replaces all its pods")
		f.AddFix("Make "+field.Path+" the same for the same input: no timestamp, random value or generated secret behind it", nil)
	case inTemplate:
		return nil
	case !field.InStatus() && field.Total >= minHotWrites && period < hotPeriod && !heartbeat(p, field, period):
		f.Because(diagnosis.HotLoop, finding.Counted, "%s gives %s a new value each time", who, field.Path)
	case !field.InStatus() && writer.ToolOf(last.Writer).GitOps() && field.Total > minRollouts && !sourceMoves(p) && !strings.Contains(field.Path, "image"):
		f.Because(diagnosis.HotLoop, finding.Inferred, "%s gives %s a new value at every sync of one revision", who, field.Path)
	case field.InStatus() && strings.HasSuffix(field.Path, "].status") && field.Total >= minFlickers && p.Subject.Template == nil && flickers(p, field):
		f.Symptom, f.Relayed = "never settles", true
		f.Because(diagnosis.HotLoop, finding.Inferred, "%s keeps going back and forth with no change of spec", field.Path)
	case field.InStatus() && idleRewrite(field, all, period):
		f.Because(diagnosis.HotLoop, finding.Inferred, "%s reconciles it every %s, and only %s moves", who, phrase.Duration(period), field.Path)
		f.Explain("Each write of the status most likely wakes the controller again")
		f.AddFix("Read the controller's log for what it does each time; a newer version may have the fix", nil)
	default:
		return nil
	}
	return f
}

var canaryStep = regexp.MustCompile(`(?i)(?:weight|percent|percentage|partition)"?\]?$`)

func configurationChanges(p *detect.Pass, field *store.Field) bool {
	return strings.EqualFold(field.Last().Writer, "reloader") || slices.ContainsFunc(writer.Configuration(p.Store, p.Subject), func(source *store.Entry) bool {
		return slices.ContainsFunc(source.History().Fields, func(other *store.Field) bool { return 2*other.Total >= field.Total })
	})
}

func imageChanges(p *detect.Pass, field *store.Field) bool {
	return slices.ContainsFunc(p.Subject.History().Fields, func(other *store.Field) bool {
		return strings.HasSuffix(other.Path, ".image") && 2*other.Total >= field.Total
	}) || sourceMoves(p)
}

// sourceMoves is true where each write follows a new commit.
func sourceMoves(p *detect.Pass) bool {
	return slices.ContainsFunc(p.Deployers(), func(source *store.Entry) bool {
		return slices.ContainsFunc(source.History().Fields, func(f *store.Field) bool {
			return (f.Path == "status.sync.revision" || f.Path == "status.lastAppliedRevision") && f.Total >= minRollouts-1
		})
	})
}

// heartbeat is true of a note that a program keeps up to date at its own steady pace.
func heartbeat(p *detect.Pass, field *store.Field, period time.Duration) bool {
	note := p.Subject.Kind == "ConfigMap" && strings.HasPrefix(field.Path, "data") || strings.HasPrefix(field.Path, "metadata") || timeLike.MatchString(field.Last().To)
	return note && period > hotStatusPeriod+time.Second
}

// flickers is true of a condition that sums the object up. Others, such as Active or Reconciling, come and go by right.
func flickers(p *detect.Pass, field *store.Field) bool {
	headline := slices.ContainsFunc([]string{"=Ready]", "=Available]", "Synced]", "=Healthy]"}, func(name string) bool { return strings.Contains(field.Path, name) })
	// Flux says Ready=Unknown during each of its routine passes.
	fails := slices.ContainsFunc(field.Writes, func(w store.Write) bool { return w.To == `"False"` })
	return headline && fails && !slices.ContainsFunc(p.Subject.History().Fields, func(other *store.Field) bool { return strings.HasPrefix(other.Path, "spec") && other.Total > 2 })
}

// idleRewrite is true where the status is written again and again with nothing new but a time.
func idleRewrite(field *store.Field, all []*store.Field, period time.Duration) bool {
	if slices.ContainsFunc(all, func(other *store.Field) bool {
		return !timeLike.MatchString(other.Last().To) && 2*other.Total > field.Total
	}) {
		return field.Total >= 2*minStatusWrites && period < hotStatusPeriod/4
	}
	transition := strings.HasSuffix(field.Path, "lastTransitionTime") && field.Total >= minHotWrites && period < hotPeriod/2
	return transition || field.Total >= minStatusWrites && period < hotStatusPeriod
}

// rollingBack reports a release that is upgraded and rolled back, or installed and removed, again and again.
func rollingBack(p *detect.Pass) bool {
	count := 0
	var undo *store.Event
	for _, event := range p.Subject.Events() {
		if (strings.Contains(event.Reason, "Rollback") || strings.HasPrefix(event.Reason, "Uninstall")) && !event.Warning {
			if count += event.Count; undo == nil {
				undo = event
			}
		}
	}
	if undo == nil {
		return false
	}
	failures := int(max(p.Subject.Get("status.upgradeFailures").Int(), p.Subject.Get("status.installFailures").Int()))
	if max(count, failures) < minRollouts-1 || !p.Within(undo.Last, detect.EventLife) || p.Subject.Condition("Stalled").True() || p.Subject.Condition("Ready").True() {
		return false
	}
	f := finding.New(diagnosis.ReconcileLoop, "upgrades and rolls back without end", undo.First)
	f.Tally = max(count, failures)
	f.Because(finding.RollbackLoop, finding.Counted, "it has been rolled back %d times", f.Tally)
	f.AddEvent(undo)
	if failure := p.MostSpecific(p.Warnings(p.Subject)); failure != nil {
		f.Message = failure.Message
		f.Explain("Each try fails with %s", phrase.Quote(failure.Message))
		f.AddEvent(failure)
	}
	f.AddFix("Fix what makes the upgrade fail, and limit the retries meanwhile", phrase.KubectlOn(p.Subject.Ref, "describe"))
	p.Report(f)
	return true
}
