// Package claim reports PersistentVolumeClaims that get no volume, and says why
// none fits. A claim that waits for its first consumer is not stuck.
package claim

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	shortPatience = time.Minute
	patience      = 5 * time.Minute
	noProvisioner = "kubernetes.io/no-provisioner"
)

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
	if phase != "Pending" && phase != "Lost" || !claim.Deleting.IsZero() {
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
	f.AddEvidence(diagnosis.FromStatus, claim.Ref, since, "phase %s; class %q, %s", phase, className, claim.Get("spec.resources.requests.storage").String())
	if source := claim.Get("spec.dataSource"); source.Exists() {
		f.Needs = []diagnosis.Ref{{Kind: source.Get("kind").Str, Namespace: claim.Namespace, Name: source.Get("name").Str}}
	}
	wait := shortPatience
	switch {
	case phase == "Lost":
		f.Because(diagnosis.VolumeUnbound, finding.Stated, "its volume %s no longer exists", claim.Get("spec.volumeName").Str)
	case event != nil && event.Reason != "FailedBinding":
		f.AddEvent(event)
		if !p.Read(f, "Its provisioner says", event.Message) || f.Match.Rank == signature.Vague {
			f.Because(diagnosis.VolumeUnbound, finding.Stated, "its provisioner fails")
			wait = patience
		}
	case className != "" && class == nil && p.Listed("StorageClass", ""):
		f.Because(diagnosis.MissingReference, finding.Stated, "StorageClass %s does not exist", className)
		f.Missing = diagnosis.Ref{Kind: "StorageClass", Name: className}
	case className == "" && !claim.Partial || claim.Event("FailedBinding") != nil || class != nil && class.Get("provisioner").Str == noProvisioner:
		explainStatic(p, f, className)
	default:
		wait = patience
		explainSilence(p, f, class)
	}
	if pod := claim.Parent(); pod != nil && pod.Pod != nil {
		f.Explain("It is made from an ephemeral volume of %s, so any change belongs in that volumeClaimTemplate", phrase.Object(pod.Subject().Ref))
	}
	f.InGracePeriod = !p.Outlasted(since, wait)
	p.Report(f)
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
	lazy := class != nil && class.Get("volumeBindingMode").Str == "WaitForFirstConsumer" || claim.Event("WaitForFirstConsumer", "WaitForPodScheduled") != nil
	if !lazy {
		return claim.Created, true
	}
	if event := claim.Event("ExternalProvisioning", "Provisioning"); event != nil {
		return event.First, true
	}
	for _, pod := range p.Mounting(claim) {
		lacksVolume := strings.Contains(pod.Condition("PodScheduled").Message, "persistent volumes to bind") || claim.Annotations["volume.kubernetes.io/selected-node"] != ""
		if lacksVolume {
			return detect.Later(claim.Created, pod.Created), true
		}
	}
	return claim.Created, false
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
		f.AddFix("See why the provisioner does not act", phrase.KubectlOn(programs[0].Ref, "logs", "--all-containers", "--tail=50"))
	} else if p.Subject.Event("Provisioning") == nil {
		f.Explain("No workload by such a name was seen, so it may not be installed")
		f.AddFix("Install the driver "+provisioner+", or use a class whose driver runs", phrase.Kubectl("", "get", "storageclasses,csidrivers"))
	}
}

func explainStatic(p *detect.Pass, f *finding.Finding, className string) {
	f.Because(diagnosis.VolumeUnbound, finding.Stated, "no existing volume fits, and class %s makes none", className)
	if className == "" {
		f.Why = "it names no StorageClass, and no existing volume fits"
		var classes []string
		for _, class := range p.All("StorageClass", "") {
			classes = append(classes, class.Name)
		}
		if len(classes) > 0 {
			f.Explain("It got no default class; the cluster has %s", phrase.List(classes))
		}
	}
	if event := p.Subject.Event("FailedBinding"); event != nil {
		f.AddEvent(event)
	}
	volumes := unboundVolumes(p, className)
	if misfits := phrase.ListOf(volumes, func(v *store.Entry) string { return v.Name + " " + misfit(p.Subject, v, className) }); misfits != "" {
		f.Explain("Of the volumes, %s", misfits)
	}
}

// unboundVolumes returns the volumes that are not bound, those of a class first.
func unboundVolumes(p *detect.Pass, className string) []*store.Entry {
	return store.Derive(p.Store, "unbound volumes of "+className, "", []string{"PersistentVolume"}, func() []*store.Entry {
		var ofClass, others []*store.Entry
		for _, volume := range p.InOrder("PersistentVolume", "") {
			switch {
			case volume.Get("status.phase").Str == "Bound":
			case volume.Get("spec.storageClassName").Str == className:
				ofClass = append(ofClass, volume)
			default:
				others = append(others, volume)
			}
		}
		return append(ofClass, others...)
	})
}

func misfit(claim, volume *store.Entry, className string) string {
	has, _ := resource.ParseQuantity(volume.Get("spec.capacity.storage").String())
	needs, _ := resource.ParseQuantity(claim.Get("spec.resources.requests.storage").String())
	holder, phase := volume.Get("spec.claimRef.name").Str, volume.Get("status.phase").Str
	switch mode := claim.Get("spec.accessModes.0").Str; {
	case volume.Get("spec.storageClassName").Str != className:
		return fmt.Sprintf("has class %q", volume.Get("spec.storageClassName").Str)
	case phase == "Released" || holder != "" && holder != claim.Name:
		return fmt.Sprintf("is %s and its claimRef still names %s", phase, holder)
	case has.Cmp(needs) < 0:
		return fmt.Sprintf("holds %s where %s is asked", &has, &needs)
	case !strings.Contains(volume.Get("spec.accessModes").Raw, `"`+mode+`"`):
		return "does not offer " + mode
	case !store.SelectorOf(claim.Get("spec.selector")).Matches(volume.Labels):
		return "lacks the labels that the claim selects"
	}
	return "is tied to a node that the pod cannot use, or has another volumeMode"
}
