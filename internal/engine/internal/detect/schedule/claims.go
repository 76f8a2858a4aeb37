package schedule

import (
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// awaitsClaim fits the scheduler's messages for a claim that a controller has yet to make from the pod's template.
var awaitsClaim = regex.New(`waiting for ephemeral volume controller|ResourceClaim not created yet|pod is not owner`)

// unmadeClaim explains a pod whose volume claim or device claim is not there, and reports whether it is one.
// The scheduler may never have queued such a pod, and then says nothing.
func unmadeClaim(p *detect.Pass, f *finding.Finding, pod *store.Entry) bool {
	if f.Message != "" && !awaitsClaim.MatchString(f.Message) {
		return false
	}
	if event := pod.Event("FailedResourceClaimCreation", "FailedBinding"); event != nil {
		f.AddEvent(event)
		if !p.Read(f, "Its claim cannot be made:", event.Message) {
			f.Why = "its claim cannot be made"
		}
		return true
	}
	for _, claim := range pod.PodSpec().DeviceClaims {
		if absent(p, f, diagnosis.Ref{Kind: claim.Kind, Namespace: pod.Namespace, Name: claim.Name}, pod) {
			return true
		}
	}
	if f.Message == "" {
		return false
	}
	if m := p.Match(f.Message); m != nil {
		f.Adopt(m, pod.Subject().Ref())
	} else {
		f.Because("no_controller.manager", finding.Inferred,
			"kube-controller-manager has not made the claim from its template")
	}
	return true
}

// absent makes an object the cause if its kind was listed without it, and reports whether that is so.
func absent(p *detect.Pass, f *finding.Finding, ref diagnosis.Ref, from *store.Entry) bool {
	if !p.Listed(ref.Kind, ref.Namespace) || p.Get(ref.Kind, ref.Namespace, ref.Name) != nil {
		return false
	}
	f.Because(diagnosis.MissingReference, finding.Stated, "%s %s does not exist", ref.Kind, ref.Name)
	f.AddEvidence(diagnosis.FromStatus, from.Ref(), time.Time{}, "refers to %s %s", ref.Kind, ref.Name)
	f.Missing = ref
	return true
}

// unseenNeeds returns the PodGroup and the claims that a pod names, of those that were not seen.
func unseenNeeds(p *detect.Pass, pod *store.Entry) (missing []diagnosis.Ref) {
	note := func(kind, name string) {
		if name != "" && p.Get(kind, pod.Namespace, name) == nil {
			missing = append(missing, diagnosis.Ref{Kind: kind, Namespace: pod.Namespace, Name: name})
		}
	}
	note("PodGroup", pod.PodSpec().Group)
	for _, claim := range pod.PodSpec().DeviceClaims {
		note(claim.Kind, claim.Name)
	}
	return missing
}

// explainUnseen gives no cause, since a dump with no object of a kind does not show whether that kind was listed.
func explainUnseen(f *finding.Finding, pod *store.Entry, missing []diagnosis.Ref) {
	var names, objects []string
	for _, ref := range missing {
		names, objects = append(names, ref.Kind+" "+ref.Name), append(objects, strings.ToLower(ref.Kind)+"/"+ref.Name)
	}
	list := phrase.List(names)
	f.Why = "it needs " + list + ", which may not exist"
	f.Explain("The scheduler does not queue a pod until its group and its device claims are there")
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), time.Time{}, "refers to %s", list)
	f.NotSeen = append(f.NotSeen, list)
	f.AddFix("Look for what it names, and create what is absent",
		phrase.Kubectl(pod.Namespace, append([]string{"get"}, objects...)...))
	f.AddInspection("If nothing is absent, its group has too few pods or the scheduler does not run", nil)
}

// explainDevices says which devices a pod's claims ask for, and whether any driver offers some.
func explainDevices(p *detect.Pass, f *finding.Finding, pod *store.Entry) {
	f.Because("insufficient_resources.devices", finding.Stated, "no node has free devices for its resource claims")
	if strings.Contains(f.Message, "resourceclaim in use") {
		f.Why = "other pods have reserved its resource claim"
	}
	for _, claim := range pod.PodSpec().DeviceClaims {
		e := p.Get(claim.Kind, pod.Namespace, claim.Name)
		if e == nil {
			f.Explain("It uses %s %s", claim.Kind, claim.Name)
			continue
		}
		var classes []string
		for _, class := range e.Get("spec.@dig:deviceClassName").Array() {
			classes = append(classes, class.Str)
			f.Facts["device_class"], f.Awaits = class.Str, append(f.Awaits, class.Str)
		}
		f.Explain("%s %s asks for devices of class %s", claim.Kind, claim.Name, phrase.List(classes))
		f.AddEvidence(diagnosis.FromStatus, e.Ref(), time.Time{}, "%s", e.Get("spec").Raw)
	}
	if p.Listed("ResourceSlice", "") && len(p.InOrder("ResourceSlice", "")) == 0 {
		f.Explain("There is no ResourceSlice, so no driver offers any device")
		f.AddFix("Install the devices' DRA driver, or see why it publishes nothing", nil)
		return
	}
	f.AddFix("Free or add such devices, or loosen the claim's selectors; see what is offered and who holds it",
		phrase.Kubectl("", "get", "resourceslices,resourceclaims", "-A"))
}

// explainHolder names the pod that has the ReadWriteOncePod claim.
func explainHolder(p *detect.Pass, f *finding.Finding, pod *store.Entry) {
	f.Because(finding.VolumeHeld, finding.Stated, "another pod holds its ReadWriteOncePod claim")
	f.AddFix("Stop the pod that holds it, and use strategy Recreate for this workload", nil)
	for _, v := range pod.PodSpec().Volumes {
		claim := p.Get("PersistentVolumeClaim", pod.Namespace, v.Claim(pod.Name()))
		if claim == nil || !strings.Contains(claim.Get("spec.accessModes").Raw, "ReadWriteOncePod") {
			continue
		}
		for _, other := range p.Mounting(claim) {
			if other.Scheduled() && other.Phase() != "Succeeded" && other.Phase() != "Failed" {
				f.Why = "pod " + other.Name() + " holds its ReadWriteOncePod claim " + claim.Name()
				f.AddEvidence(diagnosis.FromStatus, other.Ref(), time.Time{},
					"uses claim %s on node %s", claim.Name(), other.NodeName())
				return
			}
		}
	}
}
