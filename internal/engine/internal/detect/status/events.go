package status

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func readEvent(p *detect.Pass, f *finding.Finding, event *store.Event) {
	f.AddEvent(event)
	f.Tally = event.Count
	if !p.Read(f, "Its event "+event.Reason+", seen "+phrase.Count(event.Count, "time")+", says", event.Message) {
		byReason(p, f, event.Reason, event.Message)
	}
}

// ExplainPodEvent takes the cause from one event of an object that was not seen itself.
func ExplainPodEvent(p *detect.Pass, f *finding.Finding, event *store.Event) {
	// The address in a probe's error is the pod's own, so no signature reads it.
	if event.Reason == "Unhealthy" {
		f.AddEvent(event)
		f.Explain("The kubelet reports %s", phrase.Quote(event.Message))
		f.Symptom = "is not ready"
		f.Because(diagnosis.ReadinessProbe, finding.Guessed, "its readiness probe fails")
		if !strings.HasPrefix(event.Message, "Readiness") {
			f.Because(diagnosis.LivenessProbe, finding.Guessed, "its liveness or startup probe fails")
		}
		return
	}
	switch readEvent(p, f, event); {
	case event.Reason == "FailedScheduling" && strings.Contains(event.Message, "Insufficient"):
		f.Because(diagnosis.InsufficientResources, finding.Inferred, "no node has room for it")
	case event.Reason == "FailedScheduling" && strings.Contains(event.Message, "node(s)"):
		f.Because(diagnosis.PlacementConstraints, finding.Inferred, "its rules leave no node")
	case event.Reason == "FailedScheduling" && strings.Contains(event.Message, "unbound"):
		f.Because(diagnosis.VolumeUnbound, finding.Inferred, "its claim has no volume")
	case event.Reason == "FailedCreatePodSandBox" && !f.Is(diagnosis.PodNetwork):
		f.Because(diagnosis.PodNetwork, finding.Inferred, "its sandbox cannot be created")
	case (event.Reason == "FailedMount" || event.Reason == "FailedAttachVolume") && f.IsVague():
		f.Because(diagnosis.VolumeAttach, finding.Inferred, "its volume cannot be attached or mounted")
	case event.Reason == "Evicted" && f.IsVague():
		f.Because(diagnosis.Evicted, finding.Stated, "its pods are evicted")
	case event.Reason == "ProvisioningFailed" && f.IsVague():
		f.Because(diagnosis.VolumeUnbound, finding.Inferred, "its provisioner fails")
	case event.Reason == "BackOff" && strings.Contains(event.Message, "restarting"):
		f.Class, f.Symptom = diagnosis.CrashLoop, "crash-loops"
	case strings.Contains(event.Message, "pull") && f.Is(diagnosis.Unauthorized, diagnosis.Forbidden):
		f.Cause = diagnosis.ImageAuth
	}
}

// fromEventsAlone judges an object of which the input holds only events.
func fromEventsAlone(p *detect.Pass) {
	s := p.Subject
	if len(p.Findings) > 0 || !p.MayBeUnseen(s.Ref()) {
		return
	}
	events := slices.DeleteFunc(p.Warnings(s), func(e *store.Event) bool {
		missedProbe := e.Reason == "Unhealthy" && e.Count < minWarnings && !e.First.IsZero()
		return missedProbe && !strings.HasPrefix(e.Message, "Liveness") || !health.SoundsBad(e.Reason)
	})
	event := p.MostSpecific(events)
	if event == nil {
		return
	}
	f := finding.New(diagnosis.Stuck, "fails", event.First)
	ExplainPodEvent(p, f, event)
	f.Relayed = f.IsVague()
	f.AddInspection("See its status and events", phrase.KubectlOn(event.Object, "describe"))
	f.Doubt(finding.PartlySeen)
	f.NotSeen = append(f.NotSeen, "the object itself, so it may have recovered since")
	// A message quoted with no age is what the person is asking about, unless pods are shown that it may be about.
	quoted := event.First.IsZero() && len(p.InOrder("Pod", "")) == 0
	// So is an error that someone shows with nothing else.
	alone := p.Asked && p.Objects == 0 && p.Events == 1 && !f.IsVague() && event.Reason != "Unhealthy"
	f.InGracePeriod = event.Count < 3 && !quoted && !alone && (f.Match == nil || !f.Match.Permanent)
	p.Report(f)
}
