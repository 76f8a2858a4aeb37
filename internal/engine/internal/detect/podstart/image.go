package podstart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	quotedImage = regex.New(`image "([^"]+)"`)
	// noAnswer fits all that a status says of a pull that backs off, up to Kubernetes 1.31.
	noAnswer = regex.New(`^Failed to pull: (?:\w+|Back-off pulling image(?: "[^"]*")?)$`)
)

// ImageIn returns the image that a kubelet's event names, if any.
func ImageIn(event *store.Event) string {
	if found := quotedImage.FindStringSubmatch(event.Message); found != nil {
		return found[1]
	}
	return ""
}

// failingImage returns the image that cannot be pulled, which may be a volume's, and the events that say why.
func failingImage(pod *store.Entry, s observation.ContainerStatus) (name string, reports []*store.Event) {
	name = pod.PodSpec().Container(s.Name).Image
	for _, v := range pod.PodSpec().Volumes {
		if v.Kind == "Image" && v.Source != "" && strings.Contains(s.Message, v.Source) {
			name = v.Source
		}
	}
	for _, event := range pod.Events() {
		if named := ImageIn(event); event.Warning && named != "" && !strings.HasPrefix(event.Message, "Back-off") {
			if name = cmp.Or(name, named); named == name || event.Container == s.Name {
				reports = append(reports, event)
			}
		}
	}
	return name, reports
}

func image(p *detect.Pass, pod *store.Entry, s observation.ContainerStatus) *finding.Finding {
	name, reports := failingImage(pod, s)
	f := start(pod, finding.Pulling, "cannot pull "+cmp.Or(name, "its image"))
	f.Container, f.Image, f.Facts["image"] = s.Name, name, name
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), f.Since, "%s: %s %s",
		detect.ContainerName(pod.PodSpec().Container(s.Name)), s.Waiting, s.Message)
	message := "Failed to pull: " + cmp.Or(s.Message, s.Waiting)
	if event := p.MostSpecific(reports); event != nil && (p.Match(message) == nil || p.Match(event.Message) != nil) {
		message = event.Message
		f.AddEvent(event)
	}
	switch {
	case p.Read(f, "The kubelet reports", message):
	case !noAnswer.MatchString(message):
		answer := strings.TrimPrefix(message[strings.LastIndex(message, `": `)+1:], ": ")
		f.Because(diagnosis.Unknown, finding.Guessed, "%s", phrase.Clip(answer, 120))
		f.AddFix("No rule fits this error. A pull by hand on node "+pod.NodeName()+
			" shows whether it lies with the registry or the node", nil)
	default:
		f.Because(diagnosis.Unknown, finding.Guessed, "the registry's answer was not seen")
		f.LogUnread = true
		f.NotSeen = append(f.NotSeen, "the pod's Failed event, which holds the registry's answer")
		if s.Waiting == "ImagePullBackOff" {
			f.Because(diagnosis.ImageNotFound, finding.Guessed, "most often the name or tag is wrong")
		}
	}
	if f.Cause == diagnosis.Unauthorized || f.Cause.Base() == diagnosis.Forbidden {
		f.Cause = diagnosis.ImageAuth
	}
	if f.Cause == diagnosis.DeadlineExceeded {
		f.Because("response_timeout.pull", finding.Inferred, "the pull does not finish in time")
	}
	if !f.Target.Known() && name != "" {
		f.Target = signature.Target{Host: observation.Container{Image: name}.Registry()}
	}
	if f.Cause.Base() == diagnosis.ImageAuth {
		explainPullSecrets(p, f, pod)
	}
	if f.Is(diagnosis.DNSNotFound, diagnosis.ImageAuth) || f.Is(diagnosis.TLSError) && !f.IsCall() {
		return wait(p, f, detect.Patience{Paging: forError.Paging, Asked: detect.AtOnce})
	}
	return wait(p, f, forError)
}

func explainPullSecrets(p *detect.Pass, f *finding.Finding, pod *store.Entry) {
	secrets := pod.PodSpec().PullSecrets
	absent := slices.DeleteFunc(slices.Clone(secrets), func(name string) bool {
		return !p.Listed("Secret", pod.Namespace) || p.Get("Secret", pod.Namespace, name) != nil
	})
	switch event := pod.Event("FailedToRetrieveImagePullSecret"); {
	case event != nil || len(absent) > 0:
		f.Explain("Its pull secret %s does not exist in namespace %s", phrase.List(secrets), pod.Namespace)
		f.AddFix("Create the pull secret in this namespace, or correct its name", nil)
		if event != nil {
			f.AddEvent(event)
		}
	case len(secrets) > 0:
		f.Explain("It uses the pull secret %s", phrase.List(secrets))
	case !pod.Partial():
		f.Explain("The pod has no imagePullSecrets")
	}
}
