// Package podstart reports pods that have a node and cannot start their
// containers: over an image, a missing reference, a volume, a device or the sandbox.
//
// What cannot heal by itself is reported at once. The rest is given the time
// that it takes in a healthy cluster, where a Secret may come seconds after its pod.
package podstart

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/eviction"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// detachPatience is how long the controller waits before it forces a volume off a lost node.
	detachPatience  = 7 * time.Minute
	silencePatience = 10 * time.Minute
)

var (
	forReference = detect.Patience{Paging: 45 * time.Second, Asked: 10 * time.Second}
	forError     = detect.Patience{Paging: 2 * time.Minute, Asked: detect.Retried}
	// forMount is longer, since a cloud may turn an attachment down a few times.
	forMount = detect.Patience{Paging: 4 * time.Minute, Asked: 2 * detect.Retried}
)

// Detector reports pods that cannot start.
var Detector = &detect.Detector{ID: "pod-start", Pod: explain}

var imageReasons = []string{
	"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull",
	"ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed",
}

func explain(p *detect.Pass, pod *store.Entry) *finding.Finding {
	if !pod.Deleting().IsZero() || pod.Phase() == "Failed" {
		return nil
	}
	if len(pod.PodSpec().Gates) > 0 || pod.Condition("PodScheduled").False() {
		return nil
	}
	if eviction.Rejected(pod) {
		return blocked(p, pod)
	}
	started := false
	for _, s := range pod.Statuses() {
		switch {
		case slices.Contains(imageReasons, s.Waiting):
			return image(p, pod, s)
		case strings.HasSuffix(s.Waiting, "Error"),
			s.Waiting == "ImageVolumeMountFailed", s.Waiting == "RROUnsupported":
			return creation(p, pod, s)
		case s.Waiting == "" && s.Ended == nil:
			started = true
		}
	}
	if started && behindSidecars(pod) {
		return silent(p, pod)
	}
	isWaiting := func(s observation.ContainerStatus) bool { return s.Waiting != "" }
	if started || pod.Phase() == "Running" && !slices.ContainsFunc(pod.Statuses(), isWaiting) || pod.Phase() == "" {
		return nil
	}
	return setUp(p, pod)
}

// behindSidecars is true of a pod in which nothing runs but ready sidecars, so that its volumes and sandbox are there.
func behindSidecars(pod *store.Entry) bool {
	return pod.Phase() == "Pending" && !slices.ContainsFunc(pod.Statuses(), func(s observation.ContainerStatus) bool {
		return s.Waiting == "" && s.Ended == nil && (!s.Ready || !pod.PodSpec().Container(s.Name).Sidecar)
	})
}

func start(pod *store.Entry, stage finding.Stage, symptom string) *finding.Finding {
	f := finding.New(diagnosis.Stuck, symptom, detect.Later(pod.Created(), pod.Condition("Ready").Since))
	f.Stage = stage
	f.AddInspection("See the pod's events", phrase.KubectlOn(pod.Ref(), "describe"))
	return f
}

func wait(p *detect.Pass, f *finding.Finding, patience detect.Patience) *finding.Finding {
	if f.Cause.Base() == diagnosis.MissingReference {
		patience = forReference
	}
	f.InGracePeriod = (f.Match == nil || !f.Match.Permanent) && p.Waits(f.Since, patience)
	return f
}

func creation(p *detect.Pass, pod *store.Entry, s observation.ContainerStatus) *finding.Finding {
	f := start(pod, finding.Mounting, "cannot start")
	f.Container = s.Name
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), f.Since, "%s: %s %s",
		detect.ContainerName(pod.PodSpec().Container(s.Name)), s.Waiting, s.Message)
	message := s.Message
	if event := pod.Event("Failed"); message == "" && event != nil {
		message = event.Message
		f.AddEvent(event)
	}
	if !p.Read(f, "The kubelet cannot create its container:", message) {
		f.Why = s.Waiting
	}
	return wait(p, f, forError)
}

// blocked explains a pod that a kubelet before 1.31 admits and will not run, as for want of AppArmor.
func blocked(p *detect.Pass, pod *store.Entry) *finding.Finding {
	f := start(pod, finding.Mounting, "cannot start")
	eviction.Explain(p, f, pod)
	return wait(p, f, forReference)
}

// setUp explains a pod in ContainerCreating, of which only the events say why.
func setUp(p *detect.Pass, pod *store.Entry) *finding.Finding {
	var volumes, sandbox []*store.Event
	for _, event := range pod.Events() {
		switch event.Reason {
		case "FailedMount", "FailedAttachVolume", "FailedMapVolume":
			if !overcome(p, event) {
				volumes = append(volumes, event)
			}
		case "FailedCreatePodSandBox", "NetworkNotReady", "FailedCreatePodContainer":
			sandbox = append(sandbox, event)
		}
	}
	pulling := pod.Event("Pulling")
	// Volumes come first, then devices, the sandbox and the image. A later step's event means that earlier ones passed.
	holds := func(event *store.Event) bool {
		return event != nil && (pulling == nil || pulling.Last.Before(event.Last))
	}
	claims, owning := pod.Event("FailedPrepareDynamicResources"), pod.Event("VolumePermissionChangeInProgress")
	switch {
	case holds(claims) && (len(sandbox) == 0 || sandbox[0].Last.Before(claims.Last)):
		return devices(p, pod, claims)
	case len(sandbox) > 0 && holds(sandbox[0]) && (len(volumes) == 0 || !sandbox[0].Last.Before(volumes[0].First)):
		return network(p, pod, sandbox[0])
	case holds(owning) && p.Within(owning.Last, silencePatience):
		return ownership(p, pod, owning)
	case len(volumes) > 0 && holds(volumes[0]):
		return volume(p, pod, p.MostSpecific(volumes))
	}
	return silent(p, pod)
}
