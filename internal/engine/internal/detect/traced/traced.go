// Package traced reports the workloads at which an application's spans show extra time or errors to begin,
// and their callers as symptoms. Every pod may be ready all the while.
//
// Package traffic says where. This one asks Kubernetes why: a CPU limit, a rollout, a node under pressure.
// With no application telemetry it is silent.
package traced

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/traffic"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Detector reads the latest assessment of the traffic.
var Detector = &detect.Detector{ID: "traced", Run: run}

// The finer causes.
const (
	slowService diagnosis.Cause = "response_timeout.slow_service"
	slowPods    diagnosis.Cause = "response_timeout.slow_pods"
	slowWay     diagnosis.Cause = "response_timeout.slow_way"
	throttled   diagnosis.Cause = "response_timeout.cpu_limit"
)

const (
	// mostFail is the share of failed requests from which a workload counts as down.
	mostFail = 0.5
	// queueing is how many times a slow callee's own delay the queue for it can add.
	queueing = 10
	maxPods  = 50
)

func run(p *detect.Pass) {
	t := p.Troubles[p.Subject.Ref()]
	if t == nil {
		return
	}
	var f *finding.Finding
	if len(t.Own) == 0 {
		f = caller(p, t)
	} else {
		f = origin(p, t)
	}
	if f.Stage, f.FailsWork, f.Traced = finding.Running, true, true; t.Failed >= mostFail {
		f.Severity = diagnosis.Critical
	}
	p.Report(f)
}

// worst puts failures first, unless they are few or may be the timeouts that slowness brings.
func worst(faults []*traffic.Fault) *traffic.Fault {
	const many, mayTimeOut = 0.2, 500 * time.Millisecond
	verySlow := slices.ContainsFunc(faults, func(f *traffic.Fault) bool { return f.Extra >= mayTimeOut })
	comesLast := func(f *traffic.Fault) bool { return f.Failing && (verySlow || f.Share() < many) }
	return slices.MinFunc(faults, func(a, b *traffic.Fault) int {
		return cmp.Or(
			finding.FalseFirst(comesLast(a), comesLast(b)), finding.FalseFirst(!a.Failing, !b.Failing),
			cmp.Compare(b.Delay(), a.Delay()), b.Bad-a.Bad)
	})
}

func earliest(faults []*traffic.Fault) time.Time {
	return slices.MinFunc(faults, func(a, b *traffic.Fault) int { return a.Since.Compare(b.Since) }).Since
}

func caller(p *detect.Pass, t *traffic.Trouble) *finding.Finding {
	main := worst(t.Calls)
	f := finding.New(diagnosis.Timeout, suffers(t.Calls), earliest(t.Calls))
	f.Because(diagnosis.ResponseTimeout, finding.Inferred, "%s", measured(main))
	f.OnlySymptom = true
	for _, calls := range t.Calls {
		f.Callees = append(f.Callees, calls.Peers[0])
	}
	f.AddEvidence(diagnosis.FromTrace, p.Subject.Ref(), main.Since, "%s", measured(main))
	return f
}

func origin(p *detect.Pass, t *traffic.Trouble) *finding.Finding {
	main := worst(t.Own)
	f := finding.New(diagnosis.Timeout, "", earliest(t.Own))
	f.Pods, f.Delay = podsOf(p.Subject, main), main.Delay()
	basis := finding.Inferred
	if main.Sure && main.Place != traffic.Unplaced {
		basis = finding.Measured
	}
	for _, fault := range t.Own {
		f.Explain("%s", phrase.Capital(measured(fault)))
		f.AddEvidence(diagnosis.FromTrace, p.Subject.Ref(), fault.Since, "%s", measured(fault))
		if text := errorOf(fault); text != "" {
			f.Explain("A span says %s", phrase.Quote(text))
		}
		addExamples(f, fault)
	}
	tellWhere(f, t, main)
	f.Facts["bad_requests"], f.Facts["requests"] = main.Bad, main.All
	if main.Failing {
		failing(p, f, main, basis)
	} else {
		slow(p, f, t, main, basis)
	}
	if len(main.CalmPeers) > 0 && main.Place != traffic.Inside {
		f.Doubt(finding.PartlySeen)
	}
	if !p.Subject.Known && p.Subject.Kind != diagnosis.External {
		f.NotSeen = append(f.NotSeen, "its pods, their limits and what changed; add the cluster's objects to the spans")
	}
	if len(t.Callers) > 0 {
		nearest := worst(t.Callers).Peers[0]
		ofOthers := func(c *traffic.Fault) bool { return c.Peers[0] != nearest }
		theirs := slices.DeleteFunc(slices.Clone(t.Callers), ofOthers)
		f.Affected = nearest.Name + " " + suffers(theirs)
	}
	return f
}

func slow(p *detect.Pass, f *finding.Finding, t *traffic.Trouble, main *traffic.Fault, basis finding.Sign) {
	times := timesSlower(t, main)
	f.Slow, f.Tally = true, int(times)
	f.Facts["times_slower"], f.Facts["extra_ms"] = times, int(main.Extra.Milliseconds())
	notOnTheWay := func(own *traffic.Fault) bool { return own.Place != traffic.WayIn && own.Place != traffic.WayOut }
	cause := slowService
	switch f.Symptom = "is " + slower(times, main.Extra); {
	case main.Operation != "":
		f.Symptom += " at " + main.Operation
	case main.Pods != nil:
		cause, f.Symptom = slowPods, f.Symptom+" in "+somePods(main)
	case !slices.ContainsFunc(t.Own, notOnTheWay):
		cause = slowWay
	}
	f.Because(cause, basis, "")
	for _, calls := range t.Calls {
		mayExplain := main.Place == traffic.Inside && !calls.Failing && queueing*calls.Delay() >= main.Delay()
		if mayExplain && !t.SpoilsCallsTo(calls.Peers[0]) {
			f.Callees = append(f.Callees, calls.Peers[0])
		}
	}
	if !byLimit(p, f) {
		circumstances(p, f, t)
		adviseOnSlowness(p, f, main)
	}
	f.SetCheck("If the example traces spend their time somewhere else, the root is there")
}

func failing(p *detect.Pass, f *finding.Finding, main *traffic.Fault, basis finding.Sign) {
	f.Class, f.Symptom = diagnosis.Stuck, "fails "+percent(main.Share())+" of "+noun(main)
	if main.Pods != nil {
		f.Symptom += " in " + somePods(main)
	} else if main.Share() >= mostFail && len(main.CalmPeers) == 0 {
		f.Severity = diagnosis.Critical
	}
	f.Because(diagnosis.Unknown, basis, "")
	switch f.Message = errorOf(main); {
	case f.Message != "":
		f.Why = phrase.Clip(f.Message, 110)
		if m := p.Match(f.Message); m != nil {
			f.Adopt(m, p.Subject.Ref())
		}
	case 2*main.Timeouts >= main.Bad:
		f.Class = diagnosis.Timeout
		f.Because(diagnosis.ResponseTimeout, basis, "it does not answer in time")
	}
	if replicas := p.Subject.Get("spec.replicas"); replicas.Exists() && replicas.Int() == 0 {
		f.Because(diagnosis.NoEndpoints, finding.Stated, "it is scaled to zero")
		f.Fixes = nil
		f.AddFix("Scale it up again", phrase.KubectlOn(p.Subject.Ref(), "scale", "--replicas=1"))
	}
	if pod := f.Pod(); pod != nil {
		f.AddInspection("Read its log", phrase.Logs(pod.Ref()))
	}
}

func errorOf(fault *traffic.Fault) string {
	for _, e := range fault.Examples {
		if e.Error != "" {
			return e.Error
		}
	}
	return ""
}

// podsOf returns the pods that a fault names, or all the ready ones if it names none.
func podsOf(subject *store.Entry, fault *traffic.Fault) (pods []*store.Entry) {
	for pod := range subject.Pods {
		named := slices.Contains(fault.Pods, pod.Name()) || slices.Contains(fault.Pods, pod.IP())
		if named || fault.Pods == nil && store.IsReady(pod) && pod.Deleting().IsZero() {
			pods = append(pods, pod)
		}
	}
	slices.SortFunc(pods, store.Compare)
	return pods[:min(len(pods), maxPods)]
}

func addExamples(f *finding.Finding, fault *traffic.Fault) {
	const maxTraces = 4
	for _, e := range fault.Examples {
		known := slices.ContainsFunc(f.Traces, func(old diagnosis.Trace) bool { return old.ID == e.ID })
		if !known && len(f.Traces) < maxTraces {
			trace := diagnosis.Trace{ID: e.ID, Time: e.At, Operation: e.Operation, Failed: fault.Failing}
			f.Traces = append(f.Traces, trace)
		}
	}
}
