// Package unready reports pods that run and never get ready, and init
// containers that never finish.
//
// The log is read for an error that keeps coming back; only without one is the
// probe itself the cause. A container that is killed is package crashloop's.
//
// A pod that drops out of its Service and fails fewer than a quarter of its probes, or has done so since its first
// minute, is seen only while it is out.
package unready

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/probe"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	patience = 5 * time.Minute
	// shortPatience applies where waiting cannot help, and longPatience to init containers, which may copy or migrate.
	shortPatience = time.Minute
	longPatience  = 15 * time.Minute
	// copyPatience applies while the log shows work going on.
	copyPatience = time.Hour
)

// Detector reports unready pods.
var Detector = &detect.Detector{ID: "unready", Pod: explain}

func explain(p *detect.Pass, pod *store.Entry) *finding.Finding {
	if !pod.Deleting().IsZero() || pod.Phase() == "Failed" {
		return nil
	}
	if store.IsReady(pod) {
		return flapping(p, pod)
	}
	for _, s := range pod.Statuses() {
		if !s.Ready && s.Waiting == "" && s.Ended == nil {
			return explainContainer(p, pod, s)
		}
	}
	if node := p.Get("Node", "", pod.NodeName()); node != nil && node.Condition("Ready").Status == "Unknown" {
		return cutOff(pod, node)
	}
	for _, gate := range pod.PodSpec().ReadinessGates {
		if c := pod.Condition(gate); !c.True() {
			f := finding.New(diagnosis.Stuck, "never gets ready", pod.Condition("Ready").Since)
			f.Stage, f.Awaits, f.InGracePeriod = finding.Running, []string{gate}, !p.Outlasted(f.Since, patience)
			f.Because("readiness_probe.gate", finding.Inferred, "its readiness gate %s is not met", gate)
			f.Explain("Its containers are ready. The gate is set by another controller, most often a load balancer's")
			if said := cmp.Or(c.Message, c.Reason); said != "" {
				f.Explain("That controller says %s", phrase.Quote(said))
			} else if c.Status == "" && !pod.Partial() {
				f.Explain("Nothing has written that condition, so its controller may not be running")
			}
			f.SetCheck("If a new pod passes the gate, the controller has only missed this one.")
			f.AddEvidence(diagnosis.FromStatus, pod.Ref(), c.Since, "%s is not True: %s %s", gate, c.Reason, c.Message)
			f.AddFix("Check the health of the pod as that controller sees it", phrase.KubectlOn(pod.Ref(), "describe"))
			return f
		}
	}
	return nil
}

// cutOff explains a pod on a silent node, whose containers still read as ready.
// The finding stays in its grace period, so the node's own finding decides when to report.
func cutOff(pod, node *store.Entry) *finding.Finding {
	since := detect.Later(node.Condition("Ready").Since, pod.Condition("Ready").Since)
	f := finding.New(diagnosis.Stuck, "has pods that are out of service", since)
	f.Stage, f.InGracePeriod = finding.Running, true
	f.Because(diagnosis.NodeNotReady, finding.Stated, "node %s does not report", node.Name())
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), f.Since, "marked not ready with its node %s", node.Name())
	return f
}

var standby = regex.New(`(?i)attempting to acquire leader lease|entering standby|standby mode` +
	`|waiting (?:to become|for) (?:the )?leader(?:ship)?\W*$|not the leader|new leader elected`)

// standsBy is true of a replica that is unready by design, while another leads.
func standsBy(p *detect.Pass, pod *store.Entry, container string) bool {
	_, ready := p.Subject.CountPods()
	log := p.LogOf(pod, container, false)
	if ready == 0 || log == nil {
		return false
	}
	return !log.RecurringError(p.Rules.Signatures).Failed && standby.MatchString(log.Parsed().Message())
}

// ownDelays is how long a container's probes let it take.
func ownDelays(c observation.Container) time.Duration {
	if c.Readiness == nil {
		return probe.Budget(c.Startup)
	}
	return probe.Budget(c.Startup) + time.Duration(c.Readiness.Delay)*time.Second
}

func explainContainer(p *detect.Pass, pod *store.Entry, s observation.ContainerStatus) *finding.Finding {
	if standsBy(p, pod, s.Name) {
		return nil
	}
	c := pod.PodSpec().Container(s.Name)
	since := detect.Later(detect.Later(s.Running, pod.Condition("Ready").Since), pod.Created())
	f := finding.New(diagnosis.Stuck, "runs and is not ready", since)
	f.Stage, f.Container = finding.Running, s.Name
	wait := patience + ownDelays(c)
	initializing := isInit(pod, c, s)
	if initializing {
		f.Symptom, wait = strings.TrimSpace("waits in init container "+s.Name), longPatience
		f.Explain("%s has not finished%s", strings.TrimSpace("Init container "+s.Name), p.For(since))
	} else {
		f.Explain("Container %s has been running without being ready%s", s.Name, p.For(since))
	}
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), since,
		"container %s is running and not ready, with %d restarts", s.Name, s.Restarts)

	failure := probeFailure(pod, s.Name)
	if failure != nil {
		f.AddEvent(failure)
	}
	flaw, flawed := probe.Flaw{}, false
	starting := awaitsStartup(c, failure)
	if starting {
		c.Readiness = c.Startup
	}
	if c.Readiness != nil {
		flaw, flawed = probe.FindFlaw(p, pod, c, c.Readiness, failure)
		// A probe that has passed in this run is set up correctly.
		if pod.LostReadiness(s.Name) {
			flaw.Certain, flaw.Definite = false, false
		}
	}
	asked := wait
	switch {
	case (!flaw.Certain || flaw.Undeclared || failure == nil) && blameLog(p, f, pod, s.Name):
		wait, asked = min(wait, patience), 2*detect.Retried
		if f.Match.Permanent {
			wait = shortPatience
		}
	case initializing:
		f.Because(diagnosis.NoProgress, finding.Guessed, "it does not finish, and shows no error")
		f.Message += " " + strings.Join(c.Command, " ")
	case starting && !flaw.Certain && p.Within(s.Running, probe.Budget(c.Startup)):
		f.Because("no_progress.starting", finding.Inferred,
			"it is still starting, within the %s that its startup probe allows",
			phrase.Duration(probe.Budget(c.Startup)))
	default:
		blameProbe(f, c, failure)
		addFlaw(f, flaw, flawed)
		doubtByLog(p, f, pod, flaw)
		// A server that is still deploying its application answers 404 too.
		if flaw.Certain && starting {
			wait = min(wait, longPatience)
		} else if flaw.Certain && failure != nil {
			wait = 2 * shortPatience
		}
		asked = askedPatience(pod, c, flaw, failure, wait)
	}
	if !flaw.Certain && f.Match == nil && progressing(p, pod, s.Name) {
		wait, asked = max(wait, copyPatience), copyPatience
	}
	if c.Readiness != nil && !starting && keepsFailing(p, failure, c.Readiness) && failure.First.Before(since) {
		f.Since, f.Symptom = failure.First, dropsOut
	}
	if f.Waiting = initializing || waiting.MatchString(f.Message); f.Waiting {
		asked = wait
	}
	f.InGracePeriod = p.Waits(f.Since, detect.Patience{Paging: wait, Asked: asked})
	f.AddInspection("Read its log", phrase.Logs(pod.Ref()))
	return f
}

// askedPatience is short for a probe that is set up wrongly, and for a container that is past its start.
func askedPatience(
	pod *store.Entry, c observation.Container, flaw probe.Flaw, failure *store.Event, usual time.Duration,
) time.Duration {
	switch {
	case failure == nil && !flaw.Definite || c.Readiness == nil:
	case flaw.Definite && (flaw.OfPort || c.Readiness != c.Startup):
		return detect.AtOnce
	case flaw.Certain && c.Readiness != c.Startup:
		return time.Duration(c.Readiness.Delay)*time.Second + detect.Retried
	case pod.LostReadiness(c.Name):
		return detect.Briefly
	}
	return usual
}

// ofTheProgram holds the causes that a probe's command only reports. The fault is the program's, not the probe's.
var ofTheProgram = []diagnosis.Cause{diagnosis.DiskFull, diagnosis.CorruptData, diagnosis.OSLimit}

func addFlaw(f *finding.Finding, flaw probe.Flaw, found bool) {
	if !found {
		return
	}
	f.Why, f.Isolated = f.Why+", since "+flaw.Text, flaw.Certain && !flaw.Undeclared
	f.AddFix(flaw.Fix, flaw.Command)
	if said := flaw.Said; said != nil && slices.Contains(ofTheProgram, said.Cause.Base()) {
		f.Cause, f.Match, f.Rule = said.Cause, said, said.ID
	}
}

// awaitsStartup reports whether it is the startup probe that keeps a container unready.
func awaitsStartup(c observation.Container, failure *store.Event) bool {
	return c.Startup != nil && (c.Readiness == nil || failure != nil && strings.HasPrefix(failure.Message, "Startup"))
}

// isInit also works for a table row, which names no container:
// a pod that is still Pending can only be running an init container.
func isInit(pod *store.Entry, c observation.Container, s observation.ContainerStatus) bool {
	return c.Init && !c.Sidecar || s.Name == "" && pod.Phase() == "Pending"
}

var waiting = regex.New(`(?i)\bwaiting (?:for|on|until)\b`)

var progress = regex.New(`(?i)\d ?%|\b(?:restor|replay|recover|download|copy|index|compact)ing\b` +
	`|WAL segment loaded|\d+ ?(?:/|of) ?\d+ ?[KMG]i?B`)

// doubtByLog lowers the confidence where a failing probe may only reflect a logged error that no signature knows.
func doubtByLog(p *detect.Pass, f *finding.Finding, pod *store.Entry, flaw probe.Flaw) {
	log := p.LogOf(pod, f.Container, false)
	if !flaw.Certain && log != nil && log.RecurringError(p.Rules.Signatures).Failed {
		f.Doubt(finding.OtherError)
	}
}

func progressing(p *detect.Pass, pod *store.Entry, container string) bool {
	log := p.LogOf(pod, container, false)
	return log != nil && !log.RecurringError(p.Rules.Signatures).Failed && progress.MatchString(log.Parsed().Message())
}

// keepsFailing is true where a quarter or more of the probes have failed, for a long time and up to now.
func keepsFailing(p *detect.Pass, failure *store.Event, readiness *observation.Probe) bool {
	if failure == nil || failure.Count < store.ManyFailures || !p.Within(failure.Last, 2*patience) {
		return false
	}
	return failure.Last.Sub(failure.First) <= 4*time.Duration(failure.Count*int(readiness.Period))*time.Second
}

// probeFailure returns the commonest of the ways in which its probe has lately failed.
func probeFailure(pod *store.Entry, container string) *store.Event {
	var latest, commonest *store.Event
	for _, event := range pod.Events() {
		ofOther := event.Container != "" && container != "" && event.Container != container
		if event.Reason != "Unhealthy" || strings.HasPrefix(event.Message, "Liveness") || ofOther {
			continue
		}
		latest = cmp.Or(latest, event)
		if commonest == nil || event.Count > commonest.Count && latest.Last.Sub(event.Last) < patience {
			commonest = event
		}
	}
	return commonest
}

// blameLog reports whether the container's log gives the cause.
func blameLog(p *detect.Pass, f *finding.Finding, pod *store.Entry, container string) bool {
	log := p.LogOf(pod, container, false)
	if log == nil {
		f.LogUnread, f.NotSeen = true, []string{"the container's log"}
		return false
	}
	r := log.RecurringError(p.Rules.Signatures)
	if r.Line == "" {
		return false
	}
	f.Message = r.Line
	f.AddEvidence(diagnosis.FromLog, pod.Ref(), log.Time, "%s", r.Line)
	if r.Match == nil || saysLittle(r.Match) {
		f.Explain("Its log says %s", phrase.Quote(r.Line))
		return false
	}
	// A warning from its start says nothing once the program has gone on to other things.
	if r.Count < 2 && !r.Fatal && log.Parsed().SaysItServes() {
		return false
	}
	f.Explain("Its log keeps saying %s", phrase.Quote(r.Line))
	if f.Adopt(r.Match, pod.Subject().Ref()); r.Count < 2 {
		f.Doubt(finding.IndirectError)
	}
	return true
}

// saysLittle is true of a vague error that names no address and is not about readiness.
func saysLittle(m *signature.Match) bool {
	return m.Rank == signature.Vague && !m.Target.Known() && m.Cause.Base() != diagnosis.ReadinessProbe
}

func blameProbe(f *finding.Finding, c observation.Container, failure *store.Event) {
	f.Because(diagnosis.ReadinessProbe, finding.Inferred, "its readiness probe fails")
	if c.Startup != nil && c.Readiness == c.Startup {
		f.Why = "its startup probe fails"
	}
	if c.Readiness != nil {
		f.Explain("The probe is %s", probe.Describe(c.Readiness))
	}
	if failure != nil {
		f.Explain("The kubelet reports %s", phrase.Quote(failure.Message))
		if probe.TimedOut(failure.Message) {
			f.Class = diagnosis.Timeout
		}
		if !f.LogUnread {
			f.Basis = finding.Stated
		}
	}
}
