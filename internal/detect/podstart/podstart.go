// Package podstart reports pods that have a node and cannot start their
// containers: over an image, a missing reference, a volume or the sandbox.
//
// What cannot heal by itself is reported at once. The rest is given the time
// that it takes in a healthy cluster, where a Secret may come seconds after its pod.
package podstart

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/detect"
	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/observation"
	"github.com/rootspan/rootspan/internal/phrase"
	"github.com/rootspan/rootspan/internal/signature"
	"github.com/rootspan/rootspan/internal/world"
)

const (
	referencePatience = 45 * time.Second
	errorPatience     = 2 * time.Minute
	// detachPatience is how long the controller waits before it forces a volume off a lost node.
	detachPatience  = 7 * time.Minute
	silencePatience = 10 * time.Minute
)

// Detector reports pods that cannot start.
var Detector = &detect.Detector{ID: "pod-start", Pod: explain}

var imageReasons = []string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed"}

func explain(p *detect.Pass, pod *world.Entry) *detect.Finding {
	if !pod.Deleting.IsZero() || pod.Pod.Phase == "Failed" || len(pod.Pod.Spec.Gates) > 0 || pod.Condition("PodScheduled").False() {
		return nil
	}
	started := false
	for _, s := range pod.Pod.Statuses {
		switch {
		case slices.Contains(imageReasons, s.Waiting):
			return image(p, pod, s)
		case strings.HasSuffix(s.Waiting, "Error"):
			return creation(p, pod, s)
		case s.Waiting == "" && s.Ended == nil:
			started = true
		}
	}
	if started || pod.Pod.Phase == "Running" && !slices.ContainsFunc(pod.Pod.Statuses, func(s observation.ContainerStatus) bool { return s.Waiting != "" }) || pod.Pod.Phase == "" {
		return nil
	}
	return setUp(p, pod)
}

func start(pod *world.Entry, stage detect.Stage, symptom string) *detect.Finding {
	f := detect.New(diagnosis.Stuck, symptom, detect.Later(pod.Created, pod.Condition("Ready").Since))
	f.Stage = stage
	f.Look("See the pod's events", phrase.KubectlOn(pod.Ref, "describe"))
	return f
}

func wait(p *detect.Pass, f *detect.Finding, patience time.Duration) *detect.Finding {
	if f.Cause.Base() == diagnosis.MissingReference {
		patience = referencePatience
	}
	f.Waiting = (f.Match == nil || !f.Match.Permanent) && !p.Outlasted(f.Since, patience)
	return f
}

var quotedImage = regexp.MustCompile(`image "([^"]+)"`)

func image(p *detect.Pass, pod *world.Entry, s observation.ContainerStatus) *detect.Finding {
	name := pod.Pod.Spec.Container(s.Name).Image
	var reports []*world.Event
	for _, event := range pod.Events() {
		if found := quotedImage.FindStringSubmatch(event.Message); event.Warning && found != nil && !strings.HasPrefix(event.Message, "Back-off") {
			if name = cmp.Or(name, found[1]); found[1] == name || event.Container == s.Name {
				reports = append(reports, event)
			}
		}
	}
	f := start(pod, detect.Pulling, "cannot pull "+cmp.Or(name, "its image"))
	f.Container, f.Facts["image"] = s.Name, name
	f.Saw(diagnosis.FromStatus, pod.Ref, f.Since, "container %s: %s %s", s.Name, s.Waiting, s.Message)
	message := "Failed to pull: " + cmp.Or(s.Message, s.Waiting)
	if event := p.MostTelling(reports); event != nil && (p.Match(message) == nil || p.Match(event.Message) != nil) {
		message = event.Message
		f.SawEvent(event)
	}
	if !p.Read(f, "The kubelet reports", message) {
		f.Because(diagnosis.Unknown, diagnosis.Low, "the registry's answer was not seen")
		f.Unread = true
		f.NotSeen = append(f.NotSeen, "the pod's Failed event, which holds the registry's answer")
		if s.Waiting == "ImagePullBackOff" && len(reports) == 0 {
			f.Because(diagnosis.ImageNotFound, diagnosis.Low, "most often the name or tag is wrong")
		}
	}
	if f.Cause == diagnosis.Unauthorized || f.Cause.Base() == diagnosis.Forbidden {
		f.Cause = diagnosis.ImageAuth
	}
	if f.Cause == diagnosis.DeadlineExceeded {
		f.Because("response_timeout.pull", diagnosis.Medium, "the pull does not finish in time")
	}
	if !f.Target.Known() && name != "" {
		f.Target = signature.Target{Host: registryOf(name)}
	}
	if f.Cause.Base() == diagnosis.ImageAuth {
		explainPullSecrets(p, f, pod)
	}
	return wait(p, f, errorPatience)
}

func registryOf(image string) string {
	if host, _, nested := strings.Cut(image, "/"); nested && (strings.ContainsAny(host, ".:") || host == "localhost") {
		return host
	}
	return "docker.io"
}

func explainPullSecrets(p *detect.Pass, f *detect.Finding, pod *world.Entry) {
	secrets := pod.Pod.Spec.PullSecrets
	absent := slices.DeleteFunc(slices.Clone(secrets), func(name string) bool {
		return !p.Listed("Secret", pod.Namespace) || p.Get("Secret", pod.Namespace, name) != nil
	})
	switch event := pod.Event("FailedToRetrieveImagePullSecret"); {
	case event != nil || len(absent) > 0:
		f.Say("Its pull secret %s does not exist in namespace %s", phrase.List(secrets), pod.Namespace)
		f.Do("Create the pull secret in this namespace, or correct its name", "")
		if event != nil {
			f.SawEvent(event)
		}
	case len(secrets) > 0:
		f.Say("It uses the pull secret %s", phrase.List(secrets))
	case !pod.Partial:
		f.Say("The pod has no imagePullSecrets")
	}
}

func creation(p *detect.Pass, pod *world.Entry, s observation.ContainerStatus) *detect.Finding {
	f := start(pod, detect.Mounting, "cannot start")
	f.Container = s.Name
	f.Saw(diagnosis.FromStatus, pod.Ref, f.Since, "container %s: %s %s", s.Name, s.Waiting, s.Message)
	message := s.Message
	if event := pod.Event("Failed"); message == "" && event != nil {
		message = event.Message
		f.SawEvent(event)
	}
	if !p.Read(f, "The kubelet cannot create its container:", message) {
		f.Why = s.Waiting
	}
	return wait(p, f, errorPatience)
}

// setUp explains a pod in ContainerCreating, which only its events can.
func setUp(p *detect.Pass, pod *world.Entry) *detect.Finding {
	var volumes, sandbox []*world.Event
	for _, event := range pod.Events() {
		switch event.Reason {
		case "FailedMount", "FailedAttachVolume", "FailedMapVolume":
			volumes = append(volumes, event)
		case "FailedCreatePodSandBox", "NetworkNotReady", "FailedCreatePodContainer":
			sandbox = append(sandbox, event)
		}
	}
	pulling := pod.Event("Pulling")
	// Volumes come first, then the sandbox, then the image; a later step's event ends an earlier one's.
	switch {
	case len(sandbox) > 0 && (pulling == nil || pulling.Last.Before(sandbox[0].Last)) && (len(volumes) == 0 || !sandbox[0].Last.Before(volumes[0].First)):
		return network(p, pod, sandbox[0])
	case len(volumes) > 0 && (pulling == nil || pulling.Last.Before(volumes[0].Last)):
		return volume(p, pod, p.MostTelling(volumes))
	}
	f := start(pod, detect.Mounting, "has not started")
	f.Saw(diagnosis.FromStatus, pod.Ref, f.Since, "phase %s, with no container started", pod.Pod.Phase)
	switch {
	case pod.Pod.Phase == "Unknown":
		f.Symptom = "is in an unknown state"
		f.Because(diagnosis.NodeNotReady, diagnosis.Low, "its node has lost track of it, as after a restart")
	case pulling != nil && pod.Event("Pulled") == nil:
		f.Stage, f.Class = detect.Pulling, diagnosis.Timeout
		f.Because("no_progress.image_pull", diagnosis.Medium, "its image is still being pulled")
		f.Say("The kubelet pulls one image at a time by default, so a large or stalled pull holds up the rest")
		f.SawEvent(pulling)
	default:
		f.Because(diagnosis.NoProgress, diagnosis.Low, "the kubelet gives no reason")
		f.NotSeen = append(f.NotSeen, "an event of the pod that says why; events expire after an hour")
	}
	f.Say("The pod has been waiting%s", p.For(f.Since))
	return wait(p, f, silencePatience)
}

func network(p *detect.Pass, pod *world.Entry, event *world.Event) *detect.Finding {
	f := start(pod, detect.Networking, "gets no pod network")
	f.SawEvent(event)
	f.Said = event.Message
	f.Say("The kubelet cannot create the pod's sandbox: %s", phrase.Quote(event.Message))
	switch m := p.Match(event.Message); {
	case m == nil:
		f.Because(diagnosis.PodNetwork, diagnosis.High, "its sandbox cannot be created")
	case strings.Contains(event.Message, "sandbox image") || strings.Contains(event.Message, "failed pulling image"):
		f.Stage, f.Symptom = detect.Pulling, "cannot pull its sandbox's image"
		f.Adopt(m, pod.Namespace)
	case m.Cause == "missing_reference.on_node" || m.Cause == diagnosis.MissingReference && strings.Contains(m.Group("kind"), "attachment"):
		f.Stage, f.Symptom = detect.Mounting, "cannot start"
		f.Adopt(m, pod.Namespace)
	case slices.Contains([]diagnosis.Cause{diagnosis.PodNetwork, diagnosis.OutOfMemory, diagnosis.DiskFull, diagnosis.OSLimit, diagnosis.ImageNotFound, diagnosis.ImageAuth}, m.Cause.Base()):
		f.Adopt(m, pod.Namespace)
	default:
		f.Because(diagnosis.PodNetwork, diagnosis.High, "the network plugin fails, as %s", m.Fill(m.Title))
	}
	return wait(p, f, errorPatience)
}

// FileServer is the cause of a mount whose NFS or SMB server, the finding's Target, cannot be reached.
const FileServer diagnosis.Cause = "volume_attach.file_server"

var (
	share      = regexp.MustCompile(`-t (?:nfs4?|cifs) (?:-o \S+ )?(?:([\w.-]+):/|//([\w.-]+)/)`)
	unanswered = regexp.MustCompile(`(?i)connection (?:refused|timed out)|no route to host|host is down|network is unreachable`)
)

func volume(p *detect.Pass, pod *world.Entry, event *world.Event) *detect.Finding {
	f := start(pod, detect.Mounting, "cannot mount a volume")
	f.SawEvent(event)
	f.Said = event.Message
	f.Say("The pod has waited%s: %s", p.For(f.Since), phrase.Quote(event.Message))
	m := p.Match(event.Message)
	switch {
	case m != nil && m.Rank > signature.Vague && slices.Contains([]diagnosis.Cause{diagnosis.MissingReference, diagnosis.VolumeAttach, diagnosis.CorruptData}, m.Cause.Base()):
		f.Adopt(m, pod.Namespace)
	case m != nil && m.Rank > signature.Vague:
		f.Because(diagnosis.VolumeAttach, diagnosis.High, "%s", m.Fill(m.Title))
		f.Class, f.Target = m.Class(), m.Target
	case missingSource(p, f, pod):
	case m != nil && m.Class() == diagnosis.Timeout:
		f.Class = diagnosis.Timeout
		f.Because(diagnosis.VolumeAttach, diagnosis.Medium, "attaching or mounting it times out")
	default:
		f.Because(diagnosis.VolumeAttach, diagnosis.High, "the volume's driver fails")
	}
	if server := share.FindStringSubmatch(event.Message); server != nil && unanswered.MatchString(event.Message) {
		f.Cause, f.Target = FileServer, signature.Target{Host: server[1] + server[2]}
		if _, err := netip.ParseAddr(f.Target.Host); err == nil {
			f.Target = signature.Target{IP: f.Target.Host}
		}
		f.Why, f.Facts["endpoint"] = "the file server "+f.Target.Name()+" does not answer", f.Target.Name()
	}
	if f.Cause == "volume_attach.held" {
		return wait(p, f, detachPatience)
	}
	return wait(p, f, 2*errorPatience)
}

// missingSource names the absent ConfigMap or Secret behind a mount that only reports a timeout.
func missingSource(p *detect.Pass, f *detect.Finding, pod *world.Entry) bool {
	for _, v := range pod.Pod.Spec.Volumes {
		if (v.Kind == "ConfigMap" || v.Kind == "Secret") && !v.Optional && strings.Contains(f.Said, v.Name) &&
			p.Listed(v.Kind, pod.Namespace) && p.Get(v.Kind, pod.Namespace, v.Source) == nil {
			f.Because(diagnosis.MissingReference, diagnosis.Medium, "%s %s does not exist", v.Kind, v.Source)
			f.Needs = append(f.Needs, diagnosis.Ref{Kind: v.Kind, Namespace: pod.Namespace, Name: v.Source})
			return true
		}
	}
	return false
}
