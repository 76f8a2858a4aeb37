// Package churn reports one writer that never comes to rest: rollouts that do
// not stop, hot loops, releases that upgrade and roll back, and autoscalers that flap.
//
// Much is meant to be busy, so a rate alone is never enough. A new image each
// time is a pipeline at work, a timestamp in an annotation is a heartbeat,
// and a GitOps tool that writes a new value at each sync follows new commits.
//
// A GitOps tool's writes are a loop only where four of them come with no new commit, or twelve come less than
// 20 s apart.
package churn

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	minRollouts = 4
	// Progress is reported in the status, so a hot loop there needs more writes, closer together.
	minStatusWrites, hotStatusPeriod = 30, 2 * time.Second
	minFlickers, minFailures         = 8, 3
	// routineReload is how often pods may be restarted for new configuration, such as a rotated credential.
	routineReload = 15 * time.Minute
)

// Detector reports loops with one writer.
var Detector = &detect.Detector{ID: "churn", Run: run}

func run(p *detect.Pass) {
	proven := func(f *finding.Finding) bool { return f.IsLoop() && f.Rule != "high-generation" }
	if !p.Subject.Known || slices.ContainsFunc(p.Findings, proven) || flapping(p) || rollingBack(p) || repeating(p) {
		return
	}
	fields := writer.Fields(p, minRollouts)
	for _, field := range fields {
		if f := judge(p, field, fields); f != nil {
			writer.Record(p, f, field)
			f.AddInspection("Watch the writes", writer.Watch(p.Subject.Ref()))
			p.Report(f)
			return
		}
	}
}

var (
	timeLike   = regex.New(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d|^"?1\d{9}(?:\d{3})*"?$`)
	canaryStep = regex.New(`(?i)(?:weight|percent|percentage|partition)"?\]?$`)
	headline   = regex.New(`(?:=Ready|=Available|=Healthy|Synced)\]\.status$`)
)

func judge(p *detect.Pass, field *store.Field, all []*store.Field) *finding.Finding {
	last, times, period := field.Last(), writer.Times(field.Writes), writer.Period(field.Writes)
	if writer.Is(p, last.Writer, rules.Person) && field.Total < writer.MinHotWrites || field.Path == "spec.replicas" {
		return nil
	}
	who := writer.Name(p.Store, p.Rules, p.Subject, last)
	f := finding.New(diagnosis.ReconcileLoop, "is rewritten without end", field.First)
	f.Explain("%s has written it %d times in %s, about every %s",
		phrase.Capital(who), field.Total, phrase.Duration(last.Time.Sub(field.First)), phrase.Duration(period))
	synced := writer.Is(p, last.Writer, rules.GitOps)
	switch inTemplate := strings.HasPrefix(field.Path, "spec.template."); {
	case field.InStatus() && flickers(p, field):
		f.Symptom, f.Relayed = "never settles", true
		f.Because(diagnosis.HotLoop, finding.Inferred,
			"%s keeps going back and forth with no change of spec", field.Path)
	// A pass may write the status twice, as it starts and as it ends.
	case field.InStatus() && idleRewrite(field, all, period) && !writer.PollsEvery(p.Subject, 2*period):
		f.Because(diagnosis.HotLoop, finding.Inferred,
			"%s reconciles it every %s, and only %s moves", who, phrase.Duration(period), field.Path)
		f.Explain("Each write of the status most likely wakes the controller again")
		f.AddFix("Read the controller's log for what it does each time; a newer version may have the fix", nil)
	case field.InStatus(), canaryStep.MatchString(field.Path), writer.MayFollowCommits(p, last.Writer, times),
		inTemplate && (keepsUp(p.Subject, field, ".image") || period > routineReload && configurationChanges(p, field)):
		return nil
	case inTemplate:
		f.Symptom = "rolls out without end"
		f.Because(diagnosis.HotLoop, finding.Counted, "%s gives %s a new value each time", who, field.Path)
		f.Explain("The image stays the same, and each write replaces all its pods")
		f.AddFix("Make "+field.Path+" the same for the same input: "+
			"no timestamp, random value or generated secret behind it", nil)
	case writer.IsHot(times) && (synced || !heartbeat(p, field, period)):
		f.Because(diagnosis.HotLoop, finding.Counted, "%s gives %s a new value each time", who, field.Path)
	case synced && field.Total > minRollouts && !strings.Contains(field.Path, "image"):
		f.Because(diagnosis.HotLoop, finding.Inferred,
			"%s gives %s a new value at every sync of one revision", who, field.Path)
	default:
		return nil
	}
	return f
}

func configurationChanges(p *detect.Pass, field *store.Field) bool {
	changes := func(source *store.Entry) bool { return keepsUp(source, field, "") }
	return writer.Is(p, field.Last().Writer, rules.Restarter) ||
		slices.ContainsFunc(writer.Configuration(p.Store, p.Subject), changes)
}

// keepsUp reports whether the object has a field, with a path that ends in suffix,
// that is written at least half as often as the given field.
func keepsUp(e *store.Entry, with *store.Field, suffix string) bool {
	return slices.ContainsFunc(e.History().Fields, func(f *store.Field) bool {
		return strings.HasSuffix(f.Path, suffix) && 2*f.Total >= with.Total
	})
}

// heartbeat is true of a note that a program keeps up to date at its own steady pace.
func heartbeat(p *detect.Pass, field *store.Field, period time.Duration) bool {
	inConfigMap := p.Subject.Kind == "ConfigMap" && strings.HasPrefix(field.Path, "data")
	note := inConfigMap || strings.HasPrefix(field.Path, "metadata") || timeLike.MatchString(field.Last().To)
	return note && period > hotStatusPeriod+time.Second
}

// flickers reports whether a summary condition, such as Ready, keeps turning false.
// Others, such as Active or Reconciling, are meant to come and go.
func flickers(p *detect.Pass, field *store.Field) bool {
	if !headline.MatchString(field.Path) || field.Total < minFlickers || p.Subject.Template() != nil {
		return false
	}
	// A routine pass may say Unknown, and a new revision or spec may fail for a moment.
	notFalse := func(w store.Write) bool { return w.To != `"False"` }
	failures := slices.DeleteFunc(writer.After(field, writer.Revised(p, p.Subject)), notFalse)
	return len(failures) >= minFailures
}

// idleRewrite is true where the status is written again and again with nothing new but a time.
func idleRewrite(field *store.Field, all []*store.Field, period time.Duration) bool {
	if slices.ContainsFunc(all, func(other *store.Field) bool {
		return !timeLike.MatchString(other.Last().To) && 2*other.Total > field.Total
	}) {
		return field.Total >= 2*minStatusWrites && period < hotStatusPeriod/4
	}
	transition := strings.HasSuffix(field.Path, "lastTransitionTime") &&
		field.Total >= writer.MinHotWrites && period < writer.HotPeriod/2
	return transition || field.Total >= minStatusWrites && period < hotStatusPeriod
}
