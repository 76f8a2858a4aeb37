package engine

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/looselog"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/miswired"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/budget"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/churn"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/claim"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/clientwait"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/controlplane"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/crashloop"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/deletedpods"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/deletion"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/enrich"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/eviction"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/external"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/fight"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/hardware"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/job"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/logerrors"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/node"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/podstart"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/recreate"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/resize"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/schedule"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/service"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/slowpods"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/status"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/traced"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/unready"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/workload"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/engine/internal/traffic"
	"github.com/rootspan/rootspan/internal/engine/internal/work"
	"github.com/rootspan/rootspan/internal/knowledge/clientlog"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// detectors run in this order. A pod goes to the first that explains it, and later ones see what earlier ones found.
var detectors = []*detect.Detector{
	deletion.Detector, crashloop.Detector, schedule.Detector, podstart.Detector, unready.Detector,
	crashloop.Doomed, eviction.Detector, job.Detector, resize.Detector, hardware.Detector, workload.Detector,
	node.Detector, claim.Detector, service.Detector, budget.Detector, controlplane.Detector, status.Detector,
	deletedpods.Detector, fight.Detector, churn.Detector, recreate.Detector, external.Detector,
	logerrors.Detector, miswired.Detector, slowpods.Detector, traced.Detector, crashloop.Aftermath, enrich.Detector,
}

const (
	// recheck is how often an unchanged subject with findings is judged again, since its neighbours may have changed.
	recheck = 20 * time.Second
	// recheckCost lengthens the waits in a storm: recheck is at least this much for each finding, and outdatedDelay
	// this much for each subject that waits.
	recheckCost = 20 * time.Millisecond
	// outdatedDelay is how soon a subject without findings is judged after a change in what it looked up.
	outdatedDelay = 2 * time.Second
	// subjectCost is the work of judging a healthy subject, and findingCost what each finding adds.
	subjectCost, findingCost = 30, 40
	// maxPasses is how often the judge goes back for what changed while it worked, before a round starts anyway.
	maxPasses = 8
	// keptQueue is the longest queue whose memory is used again.
	keptQueue = 512
)

// news says how urgently a round is needed, going by the findings that a judgement made or ended.
type news int

const (
	noNews news = iota
	// ofGracePeriods means that only findings in their grace period changed, which cannot open a diagnosis.
	ofGracePeriods
	ofFaults
)

func newsOf(findings []*finding.Finding) news {
	switch {
	case len(findings) == 0:
		return noNews
	case slices.ContainsFunc(findings, func(f *finding.Finding) bool { return !f.InGracePeriod }):
		return ofFaults
	}
	return ofGracePeriods
}

// judge keeps the findings up to date.
type judge struct {
	store   *store.Store
	rules   *rules.Set
	matches signature.Memo
	pass    detect.Pass // used again for each subject
	// final is set for the last judgement of a one-shot run.
	final bool

	// queue holds the subjects of the present pass, of which those before next are done.
	queue        []queued
	next, passes int
	// again is when a subject of this pass that has findings is judged once more.
	again time.Time

	findings map[*store.Entry][]*finding.Finding
	// unattached holds the findings that are about no object that was seen.
	unattached []*finding.Finding
	count      int
	timers     timers
	due        map[*store.Entry]time.Time
	failures   map[*store.ClientLog]parsedLog
	// outdated holds the subjects that are due only because their neighbours changed.
	outdated map[*store.Entry]bool
	// othersDue is when the unattached findings next start a round, since the objects that they rest on may change.
	othersDue time.Time

	traffic  traffic.Table
	troubles map[observation.Ref]*traffic.Trouble
	assessed time.Time
}

type parsedLog struct {
	version  int
	failures []clientlog.Failure
}

func newJudge(w *store.Store, set *rules.Set) *judge {
	return &judge{
		store: w, rules: set,
		findings: map[*store.Entry][]*finding.Finding{}, due: map[*store.Entry]time.Time{},
		outdated: map[*store.Entry]bool{},
	}
}

// advance judges the subjects that changed or fell due, as far as the budget goes. It reports whether it has caught up,
// so that the findings are those of one moment. Until then, a symptom may have been judged and its cause not yet.
func (j *judge) advance(budget *work.Budget) (told news, caughtUp bool) {
	for {
		fresh := len(j.queue) == 0
		if fresh {
			j.takeDue()
			budget.Charge(len(j.queue))
			j.passes++
		}
		for ; j.next < len(j.queue); j.next++ {
			if !budget.Take(costOf(j.queue[j.next].subject)) {
				return told, false
			}
			told = max(told, j.subject(j.queue[j.next].subject))
			budget.Charge(findingCost * len(j.pass.Findings))
			if budget.Limit > 0 {
				topology.ReadAhead(j.store, j.rules, j.pass.Subject)
			}
		}
		clear(j.queue)
		if cap(j.queue) > keptQueue {
			j.queue = nil
		}
		j.queue = j.queue[:0]
		if fresh || j.passes >= maxPasses && !j.final {
			break
		}
	}
	j.passes = 0
	if j.others() || len(j.unattached) > 0 && !j.store.Now.Before(j.othersDue) {
		j.othersDue, told = j.again, ofFaults
	}
	return told, true
}

// costOf is known before a subject is judged, so that one with thousands of troubled pods gets a slice to itself.
func costOf(subject *store.Entry) int {
	cost := subjectCost
	for range subject.NotablePods {
		cost++
	}
	return cost
}

func (j *judge) subject(e *store.Entry) news {
	pass := &j.pass
	*pass = detect.Pass{
		Store: j.store, Rules: j.rules, Matches: &j.matches, Subject: e, Asked: j.final,
		Traffic: &j.traffic, Troubles: j.troubles,
	}
	j.store.Follow(e, func() bool {
		if e.Subject() == e {
			pass.Judge(detectors)
		}
		return len(pass.Findings) == 0
	})
	// Objects are applied and deleted one by one. So a fault that appears only because a neighbour changed is not
	// reported until the subject is judged a second time.
	if j.outdated[e] && !j.final && newsOf(pass.Findings) == ofFaults {
		pass.Findings, pass.Wake = nil, j.again
	}
	delete(j.outdated, e)
	before := j.findings[e]
	j.count += len(pass.Findings) - len(before)
	delete(j.findings, e)
	if len(pass.Findings) > 0 {
		j.findings[e] = pass.Findings
		pass.Wake = detect.Earlier(pass.Wake, j.again)
	}
	j.wake(e, pass.Wake)
	return max(newsOf(before), newsOf(pass.Findings))
}

// others judges the API server itself, the clients' logs and, at the end of a dump, logs with no pod.
func (j *judge) others() (changed bool) {
	before := len(j.unattached)
	j.unattached = nil
	if outage := controlplane.Outage(j.store, j.rules); outage != nil {
		j.unattached = append(j.unattached, outage)
	}
	pass, parsed := &detect.Pass{Store: j.store, Rules: j.rules}, map[*store.ClientLog]parsedLog{}
	for _, log := range j.store.Clients() {
		parsed[log] = j.failures[log]
		if parsed[log].version != log.Version {
			parsed[log], changed = parsedLog{log.Version, clientlog.Parse(log.Text)}, true
		}
		j.unattached = append(j.unattached, clientwait.Find(pass, parsed[log].failures, log)...)
	}
	j.failures = parsed
	if j.final && !j.store.Watching() {
		if j.count == 0 && len(j.unattached) == 0 {
			j.unattached = looselog.Find(pass)
		}
		j.unattached = append(j.unattached, looselog.Complete(pass, j.all())...)
	}
	return changed || before != len(j.unattached)
}

func (j *judge) all() []*finding.Finding {
	all := append(make([]*finding.Finding, 0, j.count), j.unattached...)
	for _, findings := range j.findings {
		all = append(all, findings...)
	}
	return all
}
