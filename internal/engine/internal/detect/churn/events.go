package churn

import (
	"cmp"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const minRepeats, usualInterval = 8, 10 * time.Minute

// repeating reports work that should be done once, but that an event says is done at every pass.
// It needs no watched writes.
func repeating(p *detect.Pass) bool {
	for _, event := range p.Subject.Events() {
		if event.Warning || event.Count < minRepeats || int64(event.Count) <= p.Subject.Generation() {
			continue
		}
		every := writer.Every(event)
		rule, named := p.Rules.For(p.Subject.Ref()).Repeat(event)
		if rule == nil || !p.Within(event.Last, max(3*every, detect.EventLife)) || !tooOften(p, rule, event) {
			continue
		}
		f := finding.New(diagnosis.ReconcileLoop, "never settles", event.First)
		f.Because(diagnosis.HotLoop, finding.Counted, "%s about every %s", rule.Title, phrase.Duration(every))
		if rule.Fix != "" {
			f.Fixes = append(f.Fixes, rules.FixFor(rule.Fix, p.Subject.Ref()))
		}
		if named.Name != "" {
			f.Rule, f.Relayed, f.Needs = "endless-self-heal", true, []diagnosis.Ref{named}
			f.Because(diagnosis.FieldFight, finding.Inferred, "%s differs again at every pass", phrase.Object(named))
			f.NotSeen = append(f.NotSeen, "the other side's writes")
			f.AddFix("See which field differs and who writes it, then put that value in Git or leave the field out",
				writer.Watch(named))
		}
		f.Tally = event.Count
		f.AddEvent(event)
		f.Explain("Its controller has reported %s %d times in %s",
			phrase.Quote(event.Message), event.Count, phrase.Duration(event.Last.Sub(event.First)))
		p.Report(f)
		return true
	}
	return false
}

// tooOften compares an event's pace with the rule's limit, or else with the subject's interval.
// Commits come at any pace, and only a loop keeps to that interval.
func tooOften(p *detect.Pass, rule *rules.Repeat, event *store.Event) bool {
	every := writer.Every(event)
	if rule.FasterThan > 0 {
		return every < rule.FasterThan
	}
	interval, _ := time.ParseDuration(p.Subject.Get("spec.interval").Str)
	atEveryPass := every >= interval*3/4 && every <= cmp.Or(interval, usualInterval)*5/4 || every < writer.HotPeriod
	return atEveryPass && writer.Revised(p, p.Subject).Before(event.Last.Add(-minRollouts*every))
}

// rollingBack reports a release that is upgraded and rolled back, or installed and removed, again and again.
func rollingBack(p *detect.Pass) bool {
	count := 0
	var undo *store.Event
	for _, event := range p.Subject.Events() {
		undoes := strings.Contains(event.Reason, "Rollback") || strings.HasPrefix(event.Reason, "Uninstall")
		if undoes && !event.Warning {
			if count += event.Count; undo == nil {
				undo = event
			}
		}
	}
	if undo == nil {
		return false
	}
	upgrades := int(p.Subject.Get("status.upgradeFailures").Int())
	installs := int(p.Subject.Get("status.installFailures").Int())
	count = max(count, upgrades, installs)
	if count < minRollouts-1 || !p.Within(undo.Last, detect.EventLife) {
		return false
	}
	if p.Subject.Condition("Stalled").True() || p.Subject.Condition("Ready").True() {
		return false
	}
	f := finding.New(diagnosis.ReconcileLoop, "upgrades and rolls back without end", undo.First)
	f.Tally = count
	f.Because(finding.RollbackLoop, finding.Counted, "it has been rolled back %d times", f.Tally)
	f.AddEvent(undo)
	if failure := p.MostSpecific(p.Warnings(p.Subject)); failure != nil {
		f.Message = failure.Message
		f.Explain("Each try fails with %s", phrase.Quote(failure.Message))
		f.AddEvent(failure)
	}
	f.AddFix("Fix what makes the upgrade fail, and limit the retries meanwhile",
		phrase.KubectlOn(p.Subject.Ref(), "describe"))
	p.Report(f)
	return true
}
