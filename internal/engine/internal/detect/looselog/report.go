package looselog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/report"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Complete compares the findings of a one-shot run with the rest of the report that they are from.
// It returns any findings that it adds.
func Complete(p *detect.Pass, findings []*finding.Finding) (added []*finding.Finding) {
	if len(p.Asides()) == 0 {
		return nil
	}
	isAdvisory := func(f *finding.Finding) bool { return f.Advisory }
	findings = slices.DeleteFunc(slices.SortedFunc(slices.Values(findings), finding.Compare), isAdvisory)
	for _, aside := range p.Asides() {
		r := report.Read(aside.Text, p.Rules.Signatures)
		r.Errors = slices.DeleteFunc(r.Errors, func(e report.Error) bool { return isSomePodsLine(p, e, findings) })
		if len(findings) == 0 {
			added = fromReport(p, r, aside)
			findings = added
		}
		seenWhole := func(f *finding.Finding) bool { return f.Subject != nil && f.Subject.Known && !isPasted(f) }
		pasted := slices.DeleteFunc(slices.Clone(findings), seenWhole)
		supplyCause(pasted, r, aside)
		for _, f := range pasted {
			supplyName(f, r)
			supplyClass(f, r)
		}
		if len(pasted) > 0 && r.Complains && !slices.ContainsFunc(findings, pages) {
			pasted[0].InGracePeriod, pasted[0].Severity = false, diagnosis.Warning
			pasted[0].Explain("That alone could pass, but the report tells of trouble")
		}
	}
	return added
}

func fromReport(p *detect.Pass, r report.Reading, aside *store.Log) []*finding.Finding {
	asked := len(r.Errors) > 0 && isAskedAbout(p, r)
	if r.Repeated == "" || p.Objects > 0 || asked && r.Errors[0].Weight > report.Unread {
		if asked {
			return []*finding.Finding{explain(aside, r.Errors[0])}
		}
		return nil
	}
	f := finding.New(diagnosis.ReconcileLoop, "is written again and again", aside.Time)
	f.Root, f.Rule = objectIn(aside, r.Repeated), "log-alone"
	if f.Root.Name == "" {
		f.Root, f.Headline = detect.Callee(f), "A controller keeps writing"
	}
	f.Because(diagnosis.HotLoop, finding.Guessed, "its log repeats %s", phrase.Quote(r.Repeated))
	f.Explain("The report tells of a loop, and the log that it quotes has that record again and again, with no error")
	f.AddEvidence(diagnosis.FromLog, diagnosis.Ref{}, aside.Time, "%s", r.Repeated)
	f.NotSeen = append(f.NotSeen,
		"the writes themselves; `rootspan diagnose` on the cluster would show the field and its writers")
	return []*finding.Finding{f}
}

func pages(f *finding.Finding) bool { return !f.InGracePeriod && f.Severity != diagnosis.Info }

func isPasted(f *finding.Finding) bool {
	return f.Subject.Partial() || f.Pod() != nil && f.Pod().Partial()
}

// isSomePodsLine reports whether an error is in the log or the events of a pod that was seen.
// A pod does not count if it has a finding that still lacks a cause.
func isSomePodsLine(p *detect.Pass, e report.Error, findings []*finding.Finding) bool {
	return slices.ContainsFunc(p.InOrder("Pod", ""), func(pod *store.Entry) bool {
		needsCause := func(f *finding.Finding) bool { return f.Pod() == pod && lacksCause(f) && f.Message != e.Line }
		if slices.ContainsFunc(findings, needsCause) {
			return false
		}
		inLog := func(log *store.Log) bool { return strings.Contains(log.Text, e.Line) }
		inEvent := func(event *store.Event) bool { return event.Warning && strings.Contains(e.Around, event.Message) }
		return slices.ContainsFunc(pod.History().Logs, inLog) || slices.ContainsFunc(pod.Events(), inEvent)
	})
}

func saysAllIsWell(p *detect.Pass) bool {
	saysSo := func(aside *store.Log) bool { return report.Read(aside.Text, nil).AllIsWell }
	return slices.ContainsFunc(p.Asides(), saysSo)
}

// isAskedAbout reports whether the best error is what the report is about. Beside objects that look well,
// it must be a known one that the author complains of, or kubectl's failure to reach something.
func isAskedAbout(p *detect.Pass, r report.Reading) bool {
	best := r.Errors[0]
	showsStatus := slices.ContainsFunc(p.Kinds(), func(kind string) bool {
		hasStatus := func(e *store.Entry) bool { return e.Known && (e.IsPod() || store.HasStatus(e.Object())) }
		return slices.ContainsFunc(p.InOrder(kind, ""), hasStatus)
	})
	switch {
	case strings.HasPrefix(best.Line, fromServer):
		return !showsStatus || best.Match != nil && best.Match.Target.Known()
	case showsStatus:
		isWhole := func(pod *store.Entry) bool { return !pod.Partial() }
		return r.Complains && best.Weight >= report.Classified && !slices.ContainsFunc(p.InOrder("Pod", ""), isWhole)
	}
	return r.HasProse && !r.AllIsWell || best.Weight == report.Known || best.Last || p.Logs == 0
}

// supplyCause gives the best error to the one finding that has no cause, or to those of several that the report names.
func supplyCause(findings []*finding.Finding, r report.Reading, aside *store.Log) {
	i := slices.IndexFunc(r.Errors, func(e report.Error) bool { return !strings.HasPrefix(e.Line, fromServer) })
	if i < 0 || r.Errors[i].Weight < report.Classified {
		return
	}
	e := r.Errors[i]
	if slices.ContainsFunc(findings, func(f *finding.Finding) bool {
		return !lacksCause(f) && f.Message != "" && strings.Contains(e.Around, f.Message)
	}) {
		return
	}
	open := slices.DeleteFunc(slices.Clone(findings), func(f *finding.Finding) bool { return !lacksCause(f) })
	for _, f := range open {
		if len(open) > 1 && !logread.Names(aside.Text, f.Root.Name) {
			continue
		}
		if e.Match == nil && f.Message == e.Line && f.ByWords {
			continue
		}
		f.Message, f.Fixes = e.Line, nil
		f.Explain("The report also quotes %s", e.Match.Quote(e.Line))
		f.AddEvidence(diagnosis.FromLog, diagnosis.Ref{}, aside.Time, "%s", e.Line)
		nameCause(f, e)
		f.Doubt(finding.AssumedLog)
	}
}

func lacksCause(f *finding.Finding) bool { return f.IsVague() || f.Subject == nil && f.IsGuess() }

// supplyName gives a root to a finding whose own input names none.
func supplyName(f *finding.Finding, r report.Reading) {
	standsIn := f.Subject == nil && rootIsStandIn(f)
	if f.Root.Name != observation.Nameless && !standsIn {
		return
	}
	named := report.NamedIn(f.Message)
	if (named.Name == "" || named.Kind == report.AnyKind) && !f.Installer && !strings.HasPrefix(f.Message, fromServer) {
		named = cmp.Or(r.Subject, named)
	}
	fits := f.Subject == nil || f.Root.Kind == named.Kind || f.Root.Kind == report.AnyKind ||
		f.Root.Is("Pod") && store.IsWorkload(named)
	if named.Name != "" && fits {
		f.Root, f.Headline = named, ""
		f.Explain("Going by the report, this is about %s", phrase.Object(named))
	}
}

// rootIsStandIn reports whether the root only stands in for the program, like a callee or a denied account.
func rootIsStandIn(f *finding.Finding) bool {
	return f.Root.Kind == diagnosis.External || f.Root.Kind == report.AnyKind ||
		f.Root.Is("ServiceAccount") || f.Root.Is("Service") && !f.NamedByError
}

// supplyClass takes the author's word for it that a program exits, where its pod was not seen to.
func supplyClass(f *finding.Finding, r report.Reading) {
	ofAProgram := f.Subject == nil && !f.IsLoop() && !f.Installer && !f.Is(beforeAStart...) &&
		(!f.NamedByError || f.Root.Is("ServiceAccount"))
	if f.Is(diagnosis.LivenessProbe) && f.Class != diagnosis.CrashLoop || r.Crashes && ofAProgram {
		f.Class, f.Symptom = diagnosis.CrashLoop, "crash-loops"
		if f.Root.Kind == diagnosis.External {
			f.Headline = "A program crash-loops"
		}
	}
}

// beforeAStart holds the causes that hold up a pod or a change, and make no container exit.
var beforeAStart = []diagnosis.Cause{
	diagnosis.InsufficientResources, diagnosis.PlacementConstraints, diagnosis.QuotaExceeded,
	diagnosis.VolumeUnbound, diagnosis.VolumeAttach, diagnosis.PodNetwork, diagnosis.ImageNotFound, diagnosis.ImageAuth,
	diagnosis.AdmissionDenied, diagnosis.WebhookUnavailable, diagnosis.ImmutableField, diagnosis.Finalizer,
	diagnosis.DisruptionBudget, diagnosis.NodeNotReady, diagnosis.Evicted,
}
