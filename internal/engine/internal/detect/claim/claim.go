// Package claim reports PersistentVolumeClaims that get no volume, and says why
// none fits. A claim that waits for its first consumer is not stuck.
package claim

import (
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	patience      = 5 * time.Minute
	noProvisioner = "kubernetes.io/no-provisioner"
)

var forRefusal = detect.Patience{Paging: time.Minute, Asked: detect.AtOnce}

// Detector reports unbound claims.
var Detector = &detect.Detector{ID: "claim", Run: run}

func run(p *detect.Pass) {
	if !p.Is("PersistentVolumeClaim") {
		return
	}
	claim := p.Subject
	phase := claim.Get("status.phase").Str
	if phase == "Bound" {
		notGrowing(p)
	}
	if phase != "Pending" && phase != "Lost" || !claim.Deleting().IsZero() {
		return
	}
	className := claim.Get("spec.storageClassName").Str
	class := p.Get("StorageClass", "", className)
	event := p.MostSpecific(p.Warnings(claim))
	since, wanted := wantedSince(p, class)
	if !wanted && event == nil {
		return
	}
	f := finding.New(diagnosis.Stuck, "gets no volume", since)
	f.Because(diagnosis.VolumeUnbound, finding.Inferred, "nothing has made or bound one")
	f.Explain("The claim has been %s%s", phase, p.For(since))
	f.AddEvidence(diagnosis.FromStatus, claim.Ref(), since,
		"phase %s; class %q, %s", phase, className, claim.Get("spec.resources.requests.storage").String())
	if source := claim.Get("spec.dataSource"); source.Exists() {
		kind, name := source.Get("kind").Str, source.Get("name").Str
		f.Needs = []diagnosis.Ref{{Kind: kind, Namespace: claim.Namespace, Name: name}}
	}
	wait := nameCause(p, f, class, event)
	if pod := claim.Parent(); pod != nil && pod.IsPod() {
		f.Explain("It is made from an ephemeral volume of %s, so any change belongs in that volumeClaimTemplate",
			phrase.Object(pod.Subject().Ref()))
	}
	f.InGracePeriod = p.Waits(since, wait)
	p.Report(f)
}

// nameCause says why a claim has no volume, and returns how long that may last. The class and the warning may be nil.
func nameCause(p *detect.Pass, f *finding.Finding, class *store.Entry, event *store.Event) detect.Patience {
	claim, wait := p.Subject, forRefusal
	phase, className := claim.Get("status.phase").Str, claim.Get("spec.storageClassName").Str
	// For a class with no provisioner, Kubernetes reports that no plugin matches, which is as it should be.
	static := class != nil && class.Get("provisioner").Str == noProvisioner ||
		event != nil && strings.Contains(event.Message, noProvisioner)
	switch {
	case phase == "Lost":
		f.Because(diagnosis.VolumeUnbound, finding.Stated,
			"its volume %s no longer exists", claim.Get("spec.volumeName").Str)
	case event != nil && event.Reason != "FailedBinding" && !static:
		f.AddEvent(event)
		if !p.Read(f, "Its provisioner says", event.Message) || f.Match.Rank == signature.Vague {
			f.Because(diagnosis.VolumeUnbound, finding.Stated, "its provisioner fails")
			wait = detect.Patience{Paging: patience, Asked: 2 * detect.Retried}
		} else if !f.Match.Permanent && !f.Is(diagnosis.MissingReference) {
			wait.Asked = detect.Retried
		}
	case className != "" && class == nil && p.Listed("StorageClass", ""):
		f.Because(diagnosis.MissingReference, finding.Stated, "StorageClass %s does not exist", className)
		f.Missing = diagnosis.Ref{Kind: "StorageClass", Name: className}
	case className == "" && !claim.Partial() || claim.Event("FailedBinding") != nil || static:
		if awaitsBinding := explainStatic(p, f, className); awaitsBinding {
			wait.Asked = detect.Retried
		}
	default:
		wait = detect.Always(patience)
		// A provisioner says within seconds that it has begun.
		explainSilence(p, f, class)
		if claim.Event("ExternalProvisioning") != nil && claim.Event("Provisioning") == nil {
			wait.Asked = detect.Retried
		}
	}
	return wait
}

// notGrowing reports a bound claim whose resize fails.
func notGrowing(p *detect.Pass) {
	claim := p.Subject
	event := claim.Event("VolumeResizeFailed", "FileSystemResizeFailed")
	if event == nil || !p.Within(event.Last, detect.EventLife) {
		return
	}
	has, asks := claim.Get("status.capacity.storage").Str, claim.Get("spec.resources.requests.storage").Str
	if has == asks {
		return
	}
	f := finding.New(diagnosis.Stuck, "does not grow", event.First)
	f.Explain("It asks for %s and still has %s", asks, has)
	f.AddEvent(event)
	if !p.Read(f, "Its driver says", event.Message) {
		f.Because("volume_unbound.resize", finding.Inferred, "its driver fails to resize it")
	}
	f.InGracePeriod = !p.Outlasted(f.Since, patience)
	p.Report(f)
}

// wantedSince is when the claim should have begun to get a volume, if it should.
func wantedSince(p *detect.Pass, class *store.Entry) (time.Time, bool) {
	claim := p.Subject
	lazy := class != nil && class.Get("volumeBindingMode").Str == "WaitForFirstConsumer" ||
		claim.Event("WaitForFirstConsumer", "WaitForPodScheduled") != nil
	if !lazy {
		return claim.Created(), true
	}
	if event := claim.Event("ExternalProvisioning", "Provisioning"); event != nil {
		return event.First, true
	}
	for _, pod := range p.Mounting(claim) {
		lacksVolume := strings.Contains(pod.Condition("PodScheduled").Message, "persistent volumes to bind") ||
			claim.Annotations().Get("volume.kubernetes.io/selected-node") != ""
		if lacksVolume {
			return detect.Later(claim.Created(), pod.Created()), true
		}
	}
	return claim.Created(), false
}

func explainSilence(p *detect.Pass, f *finding.Finding, class *store.Entry) {
	provisioner := p.Subject.Provisioner()
	if class != nil {
		provisioner = class.Get("provisioner").Str
	}
	if event := p.Subject.Event("ExternalProvisioning"); event != nil {
		f.AddEvent(event)
		f.Explain("Kubernetes says %s", phrase.Quote(event.Message))
	}
	if provisioner == "" {
		return
	}
	f.Facts["provisioner"], f.Awaits = provisioner, []string{provisioner}
	if p.AskController(f) && f.Match != nil {
		return
	}
	f.Because(diagnosis.VolumeUnbound, finding.Stated, "its provisioner %s has not answered", provisioner)
	if programs, _ := p.Providers(topology.Request{Name: provisioner}); len(programs) > 0 {
		f.AddFix("See why the provisioner does not act",
			phrase.KubectlOn(programs[0].Ref(), "logs", "--all-containers", "--tail=50"))
	} else if p.ExcludesSome() {
		f.AddFix("Find the driver "+provisioner+", which may run in a namespace that is not watched, "+
			"and see why it does not act", phrase.Kubectl("", "get", "pods", "-A"))
	} else if p.Subject.Event("Provisioning") == nil {
		f.Explain("No workload by such a name was seen, so it may not be installed")
		f.AddFix("Install the driver "+provisioner+", or use a class whose driver runs",
			phrase.Kubectl("", "get", "storageclasses,csidrivers"))
	}
}
