package podstart

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	share      = regex.New(`-t (?:nfs4?|cifs) (?:-o \S+ )?(?:([\w.-]+):/|//([\w.-]+)/)`)
	unanswered = regex.New(`(?i)connection (?:refused|timed out)|no route to host|host is down|network is unreachable`)
)

// kubeletBehind is the cause of a kubelet that has not read what a volume is made of.
const kubeletBehind diagnosis.Cause = "api_unavailable.kubelet"

// ofVolumes lists the causes that say more of a mount than that it fails.
var ofVolumes = []diagnosis.Cause{
	diagnosis.MissingReference, diagnosis.VolumeAttach, diagnosis.CorruptData,
	diagnosis.NoController, diagnosis.AdmissionDenied,
}

// overcome is true of the few mounts that fail while a kubelet starts.
// A mount that keeps failing is tried again within seconds, so its count grows.
func overcome(p *detect.Pass, event *store.Event) bool {
	const few = 5
	m := p.Match(event.Message)
	return m != nil && m.Cause == kubeletBehind && event.Count < few
}

// ownership explains a pod that waits while the kubelet gives every file of a volume to its fsGroup.
func ownership(p *detect.Pass, pod *store.Entry, event *store.Event) *finding.Finding {
	f := start(pod, finding.Mounting, "cannot mount a volume")
	f.AddEvent(event)
	f.Explain("The pod has waited%s: %s", p.For(f.Since), phrase.Quote(event.Message))
	f.Because("volume_attach.ownership", finding.Stated,
		"the kubelet is still giving each of its files to the pod's fsGroup")
	f.AddFix("Set securityContext.fsGroupChangePolicy to OnRootMismatch, so that this is done only once",
		phrase.KubectlOn(p.Subject.Ref(), "edit"))
	f.OwnCheck = true
	return wait(p, f, detect.Always(silencePatience))
}

func volume(p *detect.Pass, pod *store.Entry, event *store.Event) *finding.Finding {
	f := start(pod, finding.Mounting, "cannot mount a volume")
	f.AddEvent(event)
	f.Message = event.Message
	f.Explain("The pod has waited%s: %s", p.For(f.Since), phrase.Quote(event.Message))
	m := p.Match(event.Message)
	isSpecific := m != nil && m.Rank > signature.Vague
	switch {
	case isSpecific && (slices.Contains(ofVolumes, m.Cause.Base()) || m.Cause == kubeletBehind):
		f.Adopt(m, pod.Subject().Ref())
	case isSpecific:
		f.Because(diagnosis.VolumeAttach, finding.Stated, "%s", m.Fill(m.Title))
		f.Class, f.Target = m.Class(), m.Target
	case missingSource(p, f, pod):
	case m != nil && m.Class() == diagnosis.Timeout:
		f.Class = diagnosis.Timeout
		f.Because(diagnosis.VolumeAttach, finding.Inferred, "attaching or mounting it times out")
	default:
		f.Because(diagnosis.VolumeAttach, finding.Stated, "the volume's driver fails")
	}
	if server := share.FindStringSubmatch(event.Message); server != nil && unanswered.MatchString(event.Message) {
		f.Cause, f.Target = finding.FileServer, signature.Target{Host: server[1] + server[2]}
		if _, err := netip.ParseAddr(f.Target.Host); err == nil {
			f.Target = signature.Target{IP: f.Target.Host}
		}
		f.Why, f.Facts["endpoint"] = "the file server "+f.Target.Name()+" does not answer", f.Target.Name()
	}
	if f.Cause == finding.VolumeHeld {
		return wait(p, f, detect.Always(detachPatience))
	}
	patience := forMount
	// Unlike an attachment, what the node itself refuses does not come right with time.
	if f.Cause == "volume_attach.mount" {
		patience.Asked = detect.Retried
	}
	return wait(p, f, patience)
}

// missingSource names the absent ConfigMap or Secret behind a mount that only reports a timeout.
func missingSource(p *detect.Pass, f *finding.Finding, pod *store.Entry) bool {
	for _, v := range pod.PodSpec().Volumes {
		if (v.Kind == "ConfigMap" || v.Kind == "Secret") && !v.Optional && strings.Contains(f.Message, v.Name) &&
			p.Listed(v.Kind, pod.Namespace) && p.Get(v.Kind, pod.Namespace, v.Source) == nil {
			f.Because(diagnosis.MissingReference, finding.Inferred, "%s %s does not exist", v.Kind, v.Source)
			f.Missing = diagnosis.Ref{Kind: v.Kind, Namespace: pod.Namespace, Name: v.Source}
			return true
		}
	}
	return false
}
